"""The pairs of moves that cross, and the pairs that run straight on."""

from collections.abc import Iterator
from operator import add

import numpy as np

from tourmodel.board.board import Square
from tourmodel.board.crossings import Pattern, crossing_patterns
from tourmodel.board.piece import Leap
from tourmodel.model.model import Model
from tourmodel.runtime.budget import checkpoint
from tourmodel.runtime.memory import reserve

Pair = tuple[tuple[Square, Square], tuple[Square, Square]]


def straight_patterns(leaps: tuple[Leap, ...]) -> Iterator[Pattern]:
    return ((leap, leap, np.array([leap])) for leap in leaps)


def crossing_pairs(model: Model) -> Iterator[Pair]:
    return _pairs(model, crossing_patterns(model.geometry.forward_leaps))


def straight_pairs(model: Model) -> Iterator[Pair]:
    return _pairs(model, straight_patterns(model.geometry.forward_leaps))


def _pairs(model: Model, patterns: Iterator[Pattern]) -> Iterator[Pair]:
    ways = []
    for first, second, offsets in patterns:
        reserve(250 * len(offsets), "listing the ways for moves to cross")
        ways += [(first, second, offset) for offset in offsets.tolist()]
    graph, points = model.graph, model.geometry.points(model.board.cells).tolist()
    square_at = dict(zip(map(tuple, points), graph, strict=True))

    def move(point: Leap, leap: Leap) -> tuple[Square, Square]:
        return square_at.get(point), square_at.get(tuple(map(add, point, leap)))

    for point in square_at:
        checkpoint()
        for first, second, offset in ways:
            one = move(point, first)
            if graph.has_edge(*one) and graph.has_edge(
                *(other := move(tuple(map(add, point, offset)), second))
            ):
                yield one, other
