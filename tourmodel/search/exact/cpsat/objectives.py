"""The objectives, and the search for their optimum."""

import math
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from tourmodel.answer.tour import Tour
from tourmodel.board.board import Square
from tourmodel.model.pairs import crossing_pairs, straight_pairs
from tourmodel.rules.objectives import costs_in
from tourmodel.search.exact.cpsat.circuit import DUMMY, Arc, Literal, total
from tourmodel.search.exact.cpsat.encoding import TourCircuit, keep_one_direction
from tourmodel.search.exact.cpsat.running import SOLVED, run_solver
from tourmodel.search.job import Job

WORKERS = 8  # even on two cores: it is what brings in CP-SAT's varied subsolvers
PROVERS = {"num_workers": 3, "num_full_subsolvers": 3, "subsolvers": ["max_lp", "no_lp", "core"]}


def most_squares(circuit: TourCircuit) -> None:
    circuit.model.maximize(len(circuit.graph) - total(list(circuit.skips.values())))


def fewest_turns(circuit: TourCircuit) -> None:
    """Every square is a turn, except the ends and those that the tour runs straight through."""
    straights: defaultdict[Square, list[Literal]] = defaultdict(list)
    for one, other in straight_pairs(circuit.question):
        straights[one[1]].append(both(circuit, circuit.uses(*one), circuit.uses(*other)))
    for ways in straights.values():
        circuit.model.add_at_most_one(ways)
    circuit.model.minimize(
        inner_squares(circuit) - total([way for ways in straights.values() for way in ways])
    )


def inner_squares(circuit: TourCircuit) -> Any:
    """How many squares the tour both enters and leaves, once it is made as small as it can be."""
    most = len(circuit.graph) - 2 * (not circuit.closed)
    if not circuit.skips:
        return max(0, most)
    inner = circuit.model.new_int_var(0, len(circuit.graph), "")
    circuit.model.add(inner >= most - total(list(circuit.skips.values())))
    return inner


def fewest_crossings(circuit: TourCircuit) -> None:
    pairs = crossing_pairs(circuit.question)
    circuit.model.minimize(total([both(circuit, circuit.uses(*a), circuit.uses(*b)) for a, b in pairs]))


def cheapest(circuit: TourCircuit) -> None:
    model, arcs = circuit.question, [arc for arc in circuit.arcs if DUMMY not in arc]
    a, b = np.array([[circuit.cells[a], circuit.cells[b]] for a, b in arcs], np.int64).reshape(-1, 2).T
    prices = costs_in(model.rules).prices(model.geometry, a, b).tolist()
    circuit.model.minimize(cp_model.LinearExpr.weighted_sum([circuit.arcs[arc] for arc in arcs], prices))


GOALS = {
    "cheapest": cheapest,
    "longest": most_squares,
    "fewest-turns": fewest_turns,
    "fewest-crossings": fewest_crossings,
}


def both(circuit: TourCircuit, one: Literal, other: Literal) -> Literal:
    made = circuit.model.new_bool_var("")
    circuit.model.add_bool_and(one, other).only_enforce_if(made)
    circuit.model.add_bool_or(~one, ~other, made)
    return made


class Offers(cp_model.CpSolverSolutionCallback):
    def __init__(self, circuit: TourCircuit, job: Job) -> None:
        super().__init__()
        self.circuit, self.job = circuit, job

    def on_solution_callback(self) -> None:
        self.job.offer(self.circuit.tour(self.boolean_value))
        if self.job.is_optimal:
            self.stop_search()


def optimise(
    circuit: TourCircuit, job: Job, parameters: Mapping[str, Any], proving: bool = False
) -> cp_model.CpSolverStatus:
    """Offer each better tour to `job`, and tighten its bound. Return the solver's status.

    `proving` says that `job.best` is probably optimal, so that the work should go into the bound.
    """
    objective = circuit.question.objective or ""
    GOALS[objective](circuit)
    made = set() if job.best is None else arcs_of(job.best)
    if not job.constrain:
        keep_one_direction(circuit, made)
    if made:
        hint(circuit, made, job)

    def tighten(bound: float) -> None:
        if math.isfinite(bound):
            job.tighten(round(bound), objective)

    job.say("optimising with CP-SAT")
    settings = PROVERS if proving and not job.workers else {"num_workers": job.workers or WORKERS}
    status, solver = run_solver(
        circuit.model, job, Offers(circuit, job), on_bound=tighten, **{**settings, **parameters}
    )
    if status in SOLVED:
        tighten(solver.best_objective_bound)
    return status


def arcs_of(tour: Tour) -> set[Arc]:
    squares = tour.squares
    return set(pairwise([*squares, squares[0]] if tour.model.closed else [DUMMY, *squares, DUMMY]))


def hint(circuit: TourCircuit, made: set[Arc], job: Job) -> None:
    """Hint every variable, as a partial hint does harm. The solver works out the rest from the arcs."""
    for arc, literal in circuit.arcs.items():
        circuit.model.add_hint(literal, arc in made)
    status, solver = run_solver(
        circuit.model, job, fix_variables_to_their_hinted_value=True, stop_after_first_solution=True
    )
    circuit.model.clear_hints()
    if status in SOLVED:
        values = solver.response_proto.solution
        circuit.model.proto.solution_hint.vars.extend(range(len(values)))
        circuit.model.proto.solution_hint.values.extend(values)
