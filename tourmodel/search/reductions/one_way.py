"""Two ways to be rid of one-way moves: forbid them, or split every node."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.board.board import GraphBoard
from tourmodel.model.model import Model
from tourmodel.problem.problem import Problem
from tourmodel.search.job import Job
from tourmodel.search.reductions.reduction import Reduced

ROUNDS = 2


def forbidding(problem: Problem, job: Job) -> Iterator[Reduced]:
    """A tour that makes none of the one-way moves keeps them all."""
    model = problem.model
    moves = {(min(move), max(move)) for move in model.rules["one_way"].parts} - model.fixed_moves
    forbid = [model.board.points(move).tolist() for move in sorted(moves | model.forbidden_moves)]
    yield Reduced(problem.replace(one_way=None, forbid=forbid), rounds=ROUNDS)


def splitting(problem: Problem, job: Job) -> Iterator[Reduced]:
    """Karp's reduction: node v becomes the path 3v, 3v + 1, 3v + 2, with arcs in at 3v and out at 3v + 2."""
    model, graph = problem.model, problem.graph
    arcs = np.column_stack([graph.moves.origins(), graph.moves.to])[problem.allowed].astype(np.int64)
    start, end = (None if cell is None else graph.nodes(cell) for cell in (model.start_cell, model.end_cell))
    leads: list[tuple[Any, Any]]  # arcs that the tour must take
    if model.closed:
        leads = [(end, start)] if len(model.given_ends) == 2 else []
    else:
        leads = [
            (a, b) for a, b in ((graph.dummy, start), (end, graph.dummy)) if a is not None and b is not None
        ]
    for a, b in leads:
        arcs = arcs[(arcs[:, 0] == a) == (arcs[:, 1] == b)]
    require = []
    for move in graph.nodes(sorted(model.required_moves)).reshape(-1, 2):
        ways = arcs[(np.sort(arcs, axis=1) == move).all(axis=1)]
        if len(ways) != 1:  # the reduction cannot ask for one of two arcs
            return
        require.append((3 * int(ways[0, 0]) + 2, 3 * int(ways[0, 1])))
    paths = np.arange(3 * graph.size).reshape(-1, 3)
    edges = np.vstack([paths[arcs, [2, 0]], paths[:, :2], paths[:, 1:]])

    def lift(tour: Tour) -> np.ndarray:
        cycle = tour.cells if tour.cells[1] == 1 else tour.cells[::-1]
        return graph.tour(cycle[cycle % 3 == 1] // 3).cells

    def refute(reason: Reason) -> Reason:
        rule = model.rules["one_way"]
        text = f"An exhaustive search found none that keeps {rule.words(model.board)}."
        return Reason("search", text, clash=(rule,))

    split = Model(GraphBoard(range(3 * graph.size), edges), start=0, require=require)
    yield Reduced(Problem(split), lift, refute)
