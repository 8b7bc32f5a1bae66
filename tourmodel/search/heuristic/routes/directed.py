"""One-way moves, by way of plain tours."""

from contextlib import suppress

import numpy as np

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.board.board import GraphBoard
from tourmodel.errors import UndecidedError
from tourmodel.model.model import Model
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.search import plain
from tourmodel.search.heuristic.routes.paths import CLOSED, arc_prices
from tourmodel.search.job import Job, Outcome
from tourmodel.search.named import WEAVE

ROUNDS = 40  # of forbidding the moves that the last tour made the wrong way
SQUARES_PER_MOVE = 8  # one-way moves are few if there are this many squares for each


def search(model: Model, job: Job) -> Outcome | None:
    if model.board.size <= plain.SMALL_SQUARES:
        return None
    are_few = len(model.rules["one_way"].parts) * SQUARES_PER_MOVE <= model.board.size
    return (by_forbidding(model, job) if are_few else None) or by_splitting(model, job)


def by_forbidding(model: Model, job: Job) -> Tour | None:
    """Forbid the one-way moves: all that are not required or, if that fails, those that tours get wrong."""
    rule = model.rules["one_way"]
    spare = {(min(move), max(move)) for move in rule.parts} - model.fixed_moves
    for banned in (set(spare), set()):
        for _ in range(ROUNDS):
            forbid = [model.board.points(move).tolist() for move in sorted(banned | model.forbidden_moves)]
            if (tour := _woven(model.replace(one_way=None, forbid=forbid), job)) is None:
                break
            ways = [Tour(model, tour.cells), *_reversed(model, tour.cells)]
            wrong = [
                set(zip(way.line[1:].tolist(), way.line.tolist(), strict=False)) & set(rule.parts)
                for way in ways
            ]
            fewest, way = min(zip(wrong, ways, strict=True), key=lambda pair: len(pair[0]))
            if not fewest:
                return way
            if banned == (banned := banned | spare & {(min(move), max(move)) for move in fewest}):
                break
    return None


def _woven(model: Model, job: Job) -> Tour | None:
    with suppress(UndecidedError):
        if isinstance(outcome := WEAVE.run(model, job), Tour):
            return outcome
    job.check()
    return None


def _reversed(model: Model, cells: np.ndarray) -> list[Tour]:
    if len(model.given_ends) > model.closed:
        return []
    return [Tour.from_cycle(model, cells[::-1]) if model.closed else Tour(model, cells[::-1].copy())]


def by_splitting(model: Model, job: Job) -> Outcome | None:
    """Karp's reduction: node v becomes the path 3v, 3v + 1, 3v + 2, with arcs in at 3v and out at 3v + 2."""
    graph, size = TourGraph(model), model.board.size
    arcs = np.column_stack([model.moves.origins(), model.moves.to])[arc_prices(model) != CLOSED].astype(
        np.int64
    )
    start, end = (
        None if cell is None else int(graph.nodes([cell])[0]) for cell in (model.start_cell, model.end_cell)
    )
    if not model.closed:
        firsts, lasts = (np.arange(size) if node is None else np.array([node]) for node in (start, end))
        arcs = np.vstack(
            [arcs, np.column_stack([firsts * 0 + size, firsts]), np.column_stack([lasts, lasts * 0 + size])]
        )
    elif start is not None and end is not None:
        arcs = arcs[(arcs[:, 0] == end) == (arcs[:, 1] == start)]
    require = []
    for a, b in graph.nodes(sorted(model.required_moves)).reshape(-1, 2).tolist():
        ways = arcs[(np.sort(arcs, axis=1) == (a, b)).all(axis=1)]
        if len(ways) != 1:  # the reduction cannot ask for one of two arcs
            return None
        require.append((3 * int(ways[0, 0]) + 2, 3 * int(ways[0, 1])))
    middles = 3 * np.arange(graph.size) + 1
    edges = np.vstack(
        [3 * arcs + (2, 0), np.column_stack([middles - 1, middles]), np.column_stack([middles, middles + 1])]
    )
    outcome = plain.search(Model(GraphBoard(range(3 * graph.size), edges), start=0, require=require), job)
    if not isinstance(outcome, Tour):
        rule = model.rules["one_way"]
        return Reason(
            "search", f"An exhaustive search found none that keeps {rule.words(model.board)}.", clash=(rule,)
        )
    cycle = outcome.cells if outcome.cells[1] == 1 else outcome.cells[::-1]
    nodes = cycle[cycle % 3 == 1] // 3
    if model.closed:
        return Tour.from_cycle(model, graph.cells(nodes))
    return Tour(model, graph.cells(np.roll(nodes, -int(np.argmax(nodes == size)))))
