"""The strategy `cpsat`: the whole board as one AddCircuit."""

import itertools
import math
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Any

from ortools.sat.python import cp_model

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.errors import InputError, InternalError, UndecidedError
from tourmodel.model.model import Model
from tourmodel.model.steps import clues_clash
from tourmodel.proofs.symmetry import Ways
from tourmodel.search.exact.cpsat import conflicts, symmetry
from tourmodel.search.exact.cpsat.circuit import Connect, add_circuit
from tourmodel.search.exact.cpsat.encoding import TourCircuit
from tourmodel.search.exact.cpsat.objectives import optimise
from tourmodel.search.exact.cpsat.rules import encode
from tourmodel.search.exact.cpsat.running import SOLVED, run_solver
from tourmodel.search.heuristic import beam
from tourmodel.search.job import Job, Outcome

Parameters = Mapping[str, Any]

SIDE_BY_SIDE = ["no_lp", "max_lp", "quick_restart_no_lp", "default_lp"]  # subsolvers for several workers


def search(
    model: Model,
    job: Job,
    rounds: float = math.inf,
    parameters: Parameters = MappingProxyType({}),
    connect: Connect = add_circuit,
) -> Outcome:
    """A tour, the best if there is an objective, or an exhaustive "no".

    The search for a first tour goes in rounds, each with three times the work of the one before, and
    gives up after `rounds`. With `parameters`, CP-SAT searches with just those.
    """
    if model.goal:
        job.tighten(model.goal.plain_bound(model.setting), model.objective)
    if model.symmetry and (objection := Ways(model).objection()):
        return objection
    if clues_clash(model):
        return _refutation(model, job)
    if beam.suits(model) and not (job.constrain or parameters):
        beam.offer_longest(model, job)
    if job.best is not None and job.is_optimal:
        return job.best
    job.say("building the CP-SAT model")
    circuit = encode(model, connect)
    if job.constrain:
        _add_own_constraints(circuit, job)
    cases = symmetry.cases(circuit)
    if not model.objective:
        return _any_tour(circuit, cases, job, _attempts(circuit, job, rounds, parameters)) or _refutation(
            model, job
        )
    if job.best is None and model.covers_all and not parameters:
        if (first := _any_tour(circuit, cases, job, _attempts(circuit, job, rounds, parameters))) is None:
            return _refutation(model, job)
        job.offer(first)
    return _best_tour(circuit, job, parameters) or _refutation(model, job)


def prove(model: Model, job: Job) -> None:
    """Show that `job.best` is optimal, or find the tour that is."""
    job.say("building the CP-SAT model")
    _best_tour(encode(model), job, {}, proving=True)


def _add_own_constraints(circuit: TourCircuit, job: Job) -> None:
    if not callable(job.constrain):
        raise InputError("constrain must be a function that takes the circuit")
    job.constrain(circuit)
    if circuit.model.has_objective():
        raise InputError("constrain may add only constraints; an objective is a key of the model")
    if fault := circuit.model.validate():
        raise InputError(f"constrain left a model that CP-SAT rejects: {fault}")


def _any_tour(
    circuit: TourCircuit, cases: list[cp_model.CpModel], job: Job, attempts: Iterator[Parameters]
) -> Tour | None:
    """None if every case is refuted."""
    for settings in attempts:
        for case in list(cases):
            job.say("searching with CP-SAT")
            status, solver = run_solver(case, job, **settings)
            if status in SOLVED:
                return circuit.tour(solver.boolean_value)
            if status == cp_model.INFEASIBLE:
                cases = [other for other in cases if other is not case]
        if not cases:
            return None
    job.check()
    raise UndecidedError("CP-SAT found neither a tour nor a refutation")


def _attempts(circuit: TourCircuit, job: Job, rounds: float, parameters: Parameters) -> Iterator[Parameters]:
    """Without its LP CP-SAT finds tours fastest, and with all of it refutes fastest: so take turns."""
    workers = {"num_workers": job.workers or 1}
    if parameters:
        yield {**workers, **parameters}
        return
    ways: list[tuple[float, dict[str, Any]]] = [
        (1, {"linearization_level": 0}),
        (1, {"linearization_level": 2}),
    ]
    if circuit.is_numbered:  # the LP learns little from steps, and presolve may or may not pay for itself
        ways = [(4, {"linearization_level": 0, "cp_model_presolve": False}), (4, ways[0][1]), ways[1]]
    if workers["num_workers"] > 1:
        ways = [(4, {"subsolvers": SIDE_BY_SIDE, "num_full_subsolvers": job.workers})]
    effort = max(0.05, (len(circuit.graph) / 1000) ** 2)
    for done in itertools.takewhile(lambda done: done < rounds, itertools.count()):
        seed = (job.seed + done * 1_000_003) % (2**31 - 1)
        for share, way in ways:
            yield {**workers, **way, "random_seed": seed, "max_deterministic_time": share * effort * 3**done}


def _best_tour(circuit: TourCircuit, job: Job, parameters: Parameters, proving: bool = False) -> Tour | None:
    """None if there is no tour."""
    if not job.is_optimal and optimise(circuit, job, parameters, proving) == cp_model.INFEASIBLE:
        if job.best is not None:
            raise InternalError("CP-SAT refuted a model that has a tour")
        return None
    if not job.is_optimal:
        job.check()
        cause = "under the parameters given" if parameters else "just before the time limit"
        raise UndecidedError(f"CP-SAT stopped {cause}")
    return job.best


def _refutation(model: Model, job: Job) -> Reason:
    return conflicts.refutation(model, job, "CP-SAT", conflicts.is_briefly_refuted)
