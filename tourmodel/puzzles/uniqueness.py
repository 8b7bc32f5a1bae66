"""Ask CaDiCaL for a numbering of a puzzle other than the hidden one. Every rule of the model counts."""

import math
import random
from collections.abc import Mapping, Sequence

import numpy as np

from tourmodel.answer.check_tour import tour_faults
from tourmodel.answer.tour import Tour
from tourmodel.clauses.rules import encode
from tourmodel.clauses.tours import TourClauses
from tourmodel.errors import InternalError
from tourmodel.model.model import Model
from tourmodel.rules.clues import Clues
from tourmodel.search.exact.sat.solver import Solver, reserve
from tourmodel.search.job import Job


def with_clues(model: Model, clues: Mapping[int, int], more: Mapping[int, Sequence[int]] = {}) -> Model:
    """The model with each step, from 0, at its node. `more` has other clues, as a model holds them."""
    cells = model.board.cells
    steps = {**model.clue_steps, **more, **{int(cells[node]): (step + 1,) for step, node in clues.items()}}
    return model.replace(clues=Clues.of(sorted(steps.items())))


def has_other_solution(
    model: Model, hidden: Sequence[int], job: Job, conflicts: float = math.inf
) -> bool | None:
    """Whether another tour fits a model that gives both ends. None if so many conflicts do not tell."""
    clauses = encode(model, directed=True)
    clauses.add_rows(-clauses.arc(hidden[:-1], hidden[1:])[None])
    found = _solved(clauses, job, conflicts)
    return None if found is None else bool(found)


def random_tour(model: Model, rng: random.Random, job: Job, conflicts: float) -> list[int] | None:
    """The nodes of a tour, found by a search that makes its choices at random, or else nothing."""
    clauses = encode(model, directed=True)
    visits = clauses.visits[clauses.visits > 1].tolist()
    choices = [variable if rng.random() < 0.5 else -variable for variable in range(2, clauses.variables + 1)]
    return _solved(clauses, job, conflicts, [*choices, *visits])


def _solved(
    clauses: TourClauses, job: Job, conflicts: float, choices: Sequence[int] = ()
) -> list[int] | None:
    """A checked tour's nodes; no nodes if there is none; None if undecided. Steps rule out subtours."""
    model, firsts = clauses.model, clauses.firsts
    reserve(clauses.variables, len(clauses))
    with Solver(job) as solver:
        for block in clauses.blocks:
            solver.add(block)
        solver.prefer(choices)
        is_solved = solver.solve(conflicts=conflicts)
    if not is_solved:
        return None if is_solved is None else []
    arcs, tails, heads = clauses.board_arcs
    made = solver.values[arcs]
    following = dict(zip(tails[made].tolist(), heads[made].tolist(), strict=True))
    nodes = [int(np.argmax(solver.values[np.abs(firsts).astype(int)] == (firsts > 0)))]
    while (node := following.pop(nodes[-1], nodes[0])) != nodes[0]:
        nodes.append(node)
    if faults := tour_faults(Tour(model, model.board.cells[nodes])):
        raise InternalError(f"the checker rejected a numbering of the puzzle: {faults[0]}")
    return nodes
