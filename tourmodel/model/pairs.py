"""The pairs of moves that cross, and the pairs that run straight on."""

from collections.abc import Iterator
from operator import add

from tourmodel.board.geometry import crossing_patterns
from tourmodel.board.piece import Leap
from tourmodel.budget import checkpoint
from tourmodel.model.model import Model

Point = tuple[int, ...]
Pair = tuple[tuple[Point, Point], tuple[Point, Point]]
Pattern = tuple[Leap, Leap, Leap]  # two leaps, and the offset from the start of one to that of the other


def forward_leaps(model: Model) -> tuple[Leap, ...]:
    """The leaps that fit on the board and lead to a higher cell."""
    shape = model.board.shape
    return tuple(
        leap
        for leap in model.geometry.leaps
        if leap > (0,) * len(shape) and all(abs(by) < side for by, side in zip(leap, shape, strict=True))
    )


def straight_patterns(leaps: tuple[Leap, ...]) -> list[Pattern]:
    return [(leap, leap, leap) for leap in leaps]


def crossing_pairs(model: Model) -> Iterator[Pair]:
    return _pairs(model, crossing_patterns(forward_leaps(model)))


def straight_pairs(model: Model) -> Iterator[Pair]:
    return _pairs(model, straight_patterns(forward_leaps(model)))


def _pairs(model: Model, patterns: list[Pattern]) -> Iterator[Pair]:
    for square in model.graph:
        checkpoint()
        for first, second, offset in patterns:
            if model.graph.has_edge(*(one := _move(square, first))):
                other = _move(tuple(map(add, square, offset)), second)
                if model.graph.has_edge(*other):
                    yield one, other


def _move(square: Point, leap: Leap) -> tuple[Point, Point]:
    return square, tuple(map(add, square, leap))
