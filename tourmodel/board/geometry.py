"""Where leaps land, worked out from coordinates.

The model's validation and the checker rest on this. The strategies' move graph is built another way,
in `moves.py`, so that one mistake cannot fool both.
"""

import itertools
from collections.abc import Iterator
from functools import cache

import numpy as np

from tourmodel.board.board import Board, GraphBoard
from tourmodel.board.piece import Leap

WRAPS = ("none", "cylinder", "mobius", "torus", "klein")
TWISTED = ("mobius", "klein")  # the left edge joins the right one upside down
SYMMETRIES = ("half-turn", "quarter-turn", "mirror")


def wrapped_axes(wrap: str, axes: int) -> tuple[int, ...]:
    return {"none": (), "cylinder": (1,), "mobius": (1,)}.get(wrap, tuple(range(axes)))


class Geometry:
    """The moves of a piece on a board, whatever the rules. `leaps` is empty on a graph."""

    def __init__(self, board: Board, leaps: tuple[Leap, ...], wrap: str) -> None:
        self.board, self.leaps, self.wrap = board, leaps, wrap
        self.wrapped = wrapped_axes(wrap, len(board.shape))

    def key(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """One integer for each move, the same in both directions."""
        return np.minimum(a, b).astype(np.int64) * self.board.mask.size + np.maximum(a, b)

    def joins(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Which of the cells `a` are one move from the cell of `b` at the same place."""
        if isinstance(self.board, GraphBoard):
            return np.isin(self.key(a, b), self.key(*self.board.edges.T))
        shape = self.board.shape
        here, there = _coordinates(a, shape), _coordinates(b, shape)
        gaps = [to - at for at, to in zip(here, there, strict=True)]
        joined = self._is_leap(gaps)
        if self.wrap in TWISTED:
            joined |= self._is_leap([shape[0] - 1 - there[0] - here[0], gaps[1] + shape[1]])
        return joined & (a != b)

    def moves_from(self, cells: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Batches of (from, to): each move that leaves one of `cells` for a square, once."""
        if isinstance(self.board, GraphBoard):
            for a, b in (self.board.edges.T, self.board.edges.T[::-1]):
                leaving = np.isin(a, cells)
                yield a[leaving], b[leaving]
            return
        here = _coordinates(cells, self.board.shape)
        landings = np.array([self._land(here, leap) for leap in self.leaps])
        if self.wrapped:  # two leaps may land on one square
            landings.sort(axis=0)
            landings[1:][landings[1:] == landings[:-1]] = -1
        for to in landings:
            lands = (to >= 0) & (to != cells) & self.board.holds(to)
            yield cells[lands], to[lands]

    def _land(self, here: list[np.ndarray], leap: Leap) -> np.ndarray:
        """The cell that `leap` reaches from each point, or -1 off the board."""
        shape = self.board.shape
        to = [at + length for at, length in zip(here, leap, strict=True)]
        if self.wrap in TWISTED:
            to[0] = np.where(to[1] // shape[1] % 2, shape[0] - 1 - to[0], to[0])
        cells, inside = np.zeros_like(to[0]), np.ones(len(to[0]), bool)
        for axis, (at, side) in enumerate(zip(to, shape, strict=True)):
            if axis in self.wrapped:
                at %= side
            inside &= (at >= 0) & (at < side)
            cells = cells * side + at
        return np.where(inside, cells, -1)

    def _is_leap(self, gaps: list[np.ndarray]) -> np.ndarray:
        """Compare gaps with the leaps, each as one number. On a wrapped axis they count modulo its period."""
        leaps = np.array(self.leaps, np.int64)
        gap_codes, leap_codes = np.zeros(len(gaps[0]), np.int64), np.zeros(len(leaps), np.int64)
        fits = np.ones(len(leaps), bool)
        for axis, (gap, side) in enumerate(zip(gaps, self.board.shape, strict=True)):
            lengths = leaps[:, axis]
            if axis in self.wrapped:
                period = 2 * side if axis == 1 and self.wrap in TWISTED else side
                gap, lengths = gap % period, lengths % period
            else:
                fits &= abs(lengths) < side
            gap_codes, leap_codes = gap_codes * (2 * side) + gap, leap_codes * (2 * side) + lengths
        return np.isin(gap_codes, leap_codes[fits])


def _coordinates(cells: np.ndarray, shape: tuple[int, ...]) -> list[np.ndarray]:
    """As `np.unravel_index`, which is several times slower."""
    found = []
    for side in shape[:0:-1]:
        rest = cells // side
        found.append(cells - rest * side)
        cells = rest
    return [cells, *found[::-1]]


def overlap(shape: tuple[int, ...], offset: tuple[int, ...]) -> tuple[tuple[slice, ...], tuple[slice, ...]]:
    """Slices for the places that stay on the board when moved by `offset`, and for where they go."""
    sides = list(zip(shape, offset, strict=True))
    here = tuple(slice(max(0, -by), max(0, side - max(0, by))) for side, by in sides)
    there = tuple(slice(max(0, by), max(0, side - max(0, -by))) for side, by in sides)
    return here, there


def image(cells: np.ndarray, shape: tuple[int, ...], symmetry: str) -> np.ndarray:
    """Where a symmetry of a flat board takes each cell."""
    rows, columns = shape
    row, column = np.divmod(cells, columns)
    if symmetry == "quarter-turn":
        return column * columns + (rows - 1 - row)
    return (rows - 1 - row if symmetry == "half-turn" else row) * columns + (columns - 1 - column)


@cache
def crossing_patterns(leaps: tuple[Leap, ...]) -> list[tuple[Leap, Leap, Leap]]:
    """Each way for two moves on a flat board to cross, once.

    (first, second, offset) says that the leap `first` from any square crosses the leap `second` from the
    square at `offset` from it. Only forward leaps appear: those that lead to a higher cell.
    """
    patterns: list[tuple[Leap, Leap, Leap]] = []
    for first, second in itertools.combinations([leap for leap in leaps if leap > (0, 0)], 2):
        # They meet where s * first = offset + t * second. Cramer's rule gives s and t, times `area`.
        area = first[0] * second[1] - first[1] * second[0]
        reach = abs(first[1]) + abs(second[1])
        row, column = np.mgrid[-second[0] : first[0] + 1, -reach : reach + 1]
        s = (row * second[1] - column * second[0]) * np.sign(area)
        t = (row * first[1] - column * first[0]) * np.sign(area)
        inside = (s > 0) & (s < abs(area)) & (t > 0) & (t < abs(area))
        offsets = zip(row[inside].tolist(), column[inside].tolist(), strict=True)
        patterns += [(first, second, offset) for offset in offsets]
    return patterns
