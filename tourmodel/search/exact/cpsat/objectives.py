"""The objectives, and the search for their optimum."""

import math
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from ortools.sat.python import cp_model

from tourmodel.answer.tour import Tour
from tourmodel.errors import InternalError
from tourmodel.search.exact.cpsat.circuit import DUMMY, Arc
from tourmodel.search.exact.cpsat.encoding import TourCircuit, one_direction
from tourmodel.search.exact.cpsat.running import SOLVED, run_solver
from tourmodel.search.exact.cpsat.terms import term_encoder
from tourmodel.search.job import Job

WORKERS = 8  # even on two cores: it is what brings in CP-SAT's varied subsolvers
PROVERS = {"num_workers": 3, "num_full_subsolvers": 3, "subsolvers": ["max_lp", "no_lp", "core"]}


def add_objective(circuit: TourCircuit) -> None:
    (goal,), terms = circuit.question.goals, term_encoder(circuit)
    value = terms.expression(terms.objective())
    if goal.sense > 0:
        circuit.model.minimize(value)
    else:
        circuit.model.maximize(value)


class Offers(cp_model.CpSolverSolutionCallback):
    def __init__(self, circuit: TourCircuit, job: Job) -> None:
        super().__init__()
        self.circuit, self.job = circuit, job

    def on_solution_callback(self) -> None:
        self.job.offer(self.circuit.tour(self.boolean_value))
        if self.job.is_optimal:
            self.stop_search()


def optimise(circuit: TourCircuit, job: Job, parameters: Mapping[str, Any]) -> bool:
    """Offer each tour better than `job.best`, and tighten the bound. False if there is no tour at all.

    The circuit must have its objective, and is left as it is.
    """
    program = circuit.model.clone()
    if not job.constrain:
        program.add(one_direction(circuit, () if job.best is None else arcs_of(job.best)))
    if job.best is not None:
        hint(circuit, program, job.best, job)

    def tighten(bound: float) -> None:
        if math.isfinite(bound):
            job.tighten(round(bound), circuit.question.objective)

    job.say("optimising with CP-SAT")
    settings = {"num_workers": job.workers or WORKERS, **parameters}
    status, solver = run_solver(program, job, Offers(circuit, job), on_bound=tighten, **settings)
    if status in SOLVED:
        tighten(solver.best_objective_bound)
    if status == cp_model.INFEASIBLE and job.best is not None:
        raise InternalError("CP-SAT refuted a model that has a tour")
    return status != cp_model.INFEASIBLE


def arcs_of(tour: Tour) -> set[Arc]:
    squares = tour.squares
    return set(pairwise([*squares, squares[0]] if tour.model.closed else [DUMMY, *squares, DUMMY]))


def hint(circuit: TourCircuit, program: cp_model.CpModel, tour: Tour, job: Job) -> None:
    """Hint every variable, as a partial hint does harm. The solver works out the rest from the arcs."""
    made = arcs_of(tour)
    for arc, literal in circuit.arcs.items():
        program.add_hint(literal, arc in made)
    if circuit.closed and circuit.is_numbered and not tour.model.given_ends:
        program.add_hint(circuit.firsts[next(iter(tour))], True)
    status, solver = run_solver(
        program, job, fix_variables_to_their_hinted_value=True, stop_after_first_solution=True
    )
    program.clear_hints()
    if status in SOLVED:
        values = solver.response_proto.solution
        program.proto.solution_hint.vars.extend(range(len(values)))
        program.proto.solution_hint.values.extend(values)
