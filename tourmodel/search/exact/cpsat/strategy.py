"""The strategy `cpsat`: the whole board as one AddCircuit."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Any

from ortools.sat.python import cp_model

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.errors import InputError, UndecidedError
from tourmodel.model.model import Model
from tourmodel.model.steps import clues_clash
from tourmodel.problem.problem import Problem
from tourmodel.proofs.symmetry import SymmetryCases
from tourmodel.search.exact import beam
from tourmodel.search.exact.cpsat import conflicts, symmetry
from tourmodel.search.exact.cpsat.circuit import Connect, add_circuit
from tourmodel.search.exact.cpsat.encoding import TourCircuit
from tourmodel.search.exact.cpsat.objectives import PROVERS, add_objective, optimise
from tourmodel.search.exact.cpsat.rules import encode
from tourmodel.search.exact.cpsat.running import SOLVED, run_solver
from tourmodel.search.job import Job, Outcome

Parameters = Mapping[str, Any]

SIDE_BY_SIDE = ["no_lp", "max_lp", "quick_restart_no_lp", "default_lp"]  # subsolvers for several workers
FIRST_OPTIMISATION = 8.0  # deterministic seconds, over all workers


def search(
    model: Model,
    job: Job,
    rounds: float = math.inf,
    parameters: Parameters = MappingProxyType({}),
    connect: Connect = add_circuit,
) -> Outcome:
    """A tour, the best if there is an objective, or an exhaustive "no".

    It gives up after `rounds` of the search for a first tour. With `parameters`, CP-SAT has just those.
    """
    for done, outcome in enumerate(_turns(model, job, parameters, connect, [parameters]), 1):
        if outcome is not None:
            return outcome
        if done >= rounds and job.best is None:
            break
    job.check()
    if model.objective and job.best is not None:
        cause = "under the parameters given" if parameters else "just before the time limit"
        raise UndecidedError(f"CP-SAT stopped {cause}")
    raise UndecidedError("CP-SAT found neither a tour nor a refutation")


def turns(problem: Problem, job: Job) -> Iterator[Outcome | None]:
    """The same in turns. A turn of optimisation starts afresh from `job.best`, whoever found that."""
    efforts = (
        {"max_deterministic_time": FIRST_OPTIMISATION * 2**turn, "random_seed": _seed(job, turn)}
        for turn in itertools.count()
    )
    return _turns(problem.model, job, {}, add_circuit, efforts)


def prove(model: Model, job: Job) -> None:
    """Show that `job.best` is optimal, or find the tour that is. The work goes into the bound."""
    job.say("building the CP-SAT model")
    add_objective(circuit := encode(model))
    optimise(circuit, job, {} if job.workers else PROVERS)
    if not job.is_optimal:
        job.check()
        raise UndecidedError("CP-SAT stopped just before the time limit")


def _turns(
    model: Model, job: Job, parameters: Parameters, connect: Connect, optimisations: Iterable[Parameters]
) -> Iterator[Outcome | None]:
    if model.goal:
        job.tighten(model.goal.plain_bound(model.setting), model.objective)
    if outcome := _without_solver(model, job, parameters):
        yield outcome
        return
    job.say("building the CP-SAT model")
    circuit = encode(model, connect)
    if job.constrain:
        _add_own_constraints(circuit, job)
    if not model.objective or (model.covers_all and not parameters):
        cases = symmetry.cases(circuit)
        for attempts in _rounds(circuit, job, parameters):
            if model.objective and job.best is not None:
                break
            tour = _any_tour(circuit, cases, job, attempts)
            if not cases or (tour and not model.objective):
                yield tour or _refutation(model, job)
                return
            if tour:
                job.offer(tour)
            else:
                yield None
    if not model.objective:
        return
    add_objective(circuit)
    for settings in optimisations:
        if not (job.is_optimal or optimise(circuit, job, settings)):
            yield _refutation(model, job)
            return
        if job.is_optimal:
            yield job.best
            return
        yield None


def _without_solver(model: Model, job: Job, parameters: Parameters) -> Outcome | None:
    if reason := conflicts.misplaced_end(model):
        return reason
    if model.symmetry and (objection := SymmetryCases(model).objection()):
        return objection
    if clues_clash(model):
        return _refutation(model, job)
    if beam.suits(model) and not (job.constrain or parameters):
        beam.offer_longest(model, job)
    return job.best if job.is_optimal else None


def _add_own_constraints(circuit: TourCircuit, job: Job) -> None:
    if not callable(job.constrain):
        raise InputError("constrain must be a function that takes the circuit")
    job.constrain(circuit)
    if circuit.model.has_objective():
        raise InputError("constrain may add only constraints; an objective is a key of the model")
    if fault := circuit.model.validate():
        raise InputError(f"constrain left a model that CP-SAT rejects: {fault}")


def _any_tour(
    circuit: TourCircuit, cases: list[cp_model.CpModel], job: Job, attempts: list[Parameters]
) -> Tour | None:
    """The cases that are refuted are taken off their list."""
    for settings in attempts:
        for case in list(cases):
            job.say("searching with CP-SAT")
            status, solver = run_solver(case, job, **settings)
            if status in SOLVED:
                return circuit.tour(solver.boolean_value)
            if status == cp_model.INFEASIBLE:
                cases.remove(case)
    return None


def _rounds(circuit: TourCircuit, job: Job, parameters: Parameters) -> Iterator[list[Parameters]]:
    """The attempts of each round, which has three times the work of the one before.

    Without its LP CP-SAT finds tours fastest, and with all of it refutes fastest: so a round tries both.
    """
    workers = job.workers or 1
    if parameters:
        yield [{"num_workers": workers, **parameters}]
        return
    no_lp, full_lp = {"linearization_level": 0}, {"linearization_level": 2}
    ways: list[tuple[float, Parameters]] = [(1, no_lp), (1, full_lp)]
    if circuit.is_numbered:  # the LP learns little from steps, and presolve may or may not pay for itself
        ways = [(4, {**no_lp, "cp_model_presolve": False}), (4, no_lp), (1, full_lp)]
    if workers > 1:
        ways = [(4, {"subsolvers": SIDE_BY_SIDE, "num_full_subsolvers": workers})]
    effort = max(0.05, (len(circuit.graph) / 1000) ** 2)
    for done in itertools.count():
        common = {"num_workers": workers, "random_seed": _seed(job, done)}
        yield [{**common, **way, "max_deterministic_time": share * effort * 3**done} for share, way in ways]


def _seed(job: Job, turn: int) -> int:
    return (job.seed + turn * 1_000_003) % (2**31 - 1)


def _refutation(model: Model, job: Job) -> Reason:
    return conflicts.refutation(model, job, "CP-SAT", conflicts.is_briefly_refuted)
