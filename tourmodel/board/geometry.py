"""Where leaps land, worked out from coordinates.

The model's validation and the checker rest on this. The strategies' move graph is built another way,
in `moves.py`, so that one mistake cannot fool both.
"""

from collections.abc import Iterator

import numpy as np

from tourmodel.board.board import Board, GraphBoard
from tourmodel.board.piece import Leap, Piece
from tourmodel.board.tiling import SQUARES, Tiling

WRAPS = ("none", "cylinder", "mobius", "torus", "klein")
TWISTED = ("mobius", "klein")  # the left edge joins the right one upside down


def wrapped_axes(wrap: str, axes: int) -> tuple[int, ...]:
    return {"none": (), "cylinder": (1,), "mobius": (1,)}.get(wrap, tuple(range(axes)))


class Geometry:
    """The moves of a piece on a board, whatever the rules. `leaps` lie on the lattice; a graph has none."""

    def __init__(
        self, board: Board, piece: Piece, wrap: str, tiling: Tiling = SQUARES, removed: tuple[int, ...] = ()
    ) -> None:
        self.board, self.piece, self.wrap, self.tiling = board, piece, wrap, tiling
        self.removed = removed  # the holes that were made after the board was read
        self.leaps = () if isinstance(board, GraphBoard) else tiling.directions(piece, len(board.shape))
        self.shape = tiling.lattice_shape(board.shape)
        self.wrapped = wrapped_axes(wrap, len(board.shape))

    @property
    def is_flat(self) -> bool:
        """Whether the board has rows and columns, and no edges joined."""
        return len(self.shape) == 2 and self.wrap == "none"

    @property
    def has_turns(self) -> bool:
        return bool(self.leaps) and self.wrap == "none"

    @property
    def kind(self) -> str:
        """What a board that is not flat is."""
        return "a graph" if not self.leaps else "a box" if self.wrap == "none" else "a wrapped board"

    @property
    def a_move(self) -> str:
        """Such as "a knight's move"."""
        if not self.leaps:
            return "an edge of the graph"
        return f"{'an' if str(self.piece)[0] in 'aeiou' else 'a'} {self.piece}'s move"

    @property
    def forward_leaps(self) -> tuple[Leap, ...]:
        """The leaps that fit on the board and lead to a higher cell."""
        forward = self.leaps[len(self.leaps) // 2 :]
        return tuple(leap for leap in forward if (np.abs(leap) < self.shape).all())

    def points(self, cells: np.ndarray) -> np.ndarray:
        """Where cells lie on the tiling's lattice, a row each."""
        return np.stack(self._coordinates(cells.astype(np.int64)), axis=-1)

    def cells_at(self, points: np.ndarray) -> np.ndarray:
        """The cell at each point of the lattice, or -1 off the board."""
        return self._cell(list(np.moveaxis(points, -1, 0)))

    def is_move(self, a: int, b: int) -> bool:
        return bool(self.joins(np.array([a]), np.array([b]))[0])

    def key(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """One integer for each move, the same in both directions."""
        return np.minimum(a, b).astype(np.int64) * self.board.mask.size + np.maximum(a, b)

    def joins(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Which of the cells `a` are one move from the cell of `b` at the same place."""
        if isinstance(self.board, GraphBoard):
            known, keys = self.board.edge_keys, self.key(a, b)
            return np.searchsorted(known, keys) < np.searchsorted(known, keys, side="right")
        shape, here, there = self.shape, self._coordinates(a), self._coordinates(b)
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
        here = self._coordinates(cells)
        landings = np.array([self._land(here, leap) for leap in self.leaps])
        if self.wrapped:  # two leaps may land on one square
            landings.sort(axis=0)
            landings[1:][landings[1:] == landings[:-1]] = -1
        for to in landings:
            lands = (to >= 0) & (to != cells) & self.board.holds(to)
            yield cells[lands], to[lands]

    def _land(self, here: list[np.ndarray], leap: Leap) -> np.ndarray:
        """The cell that `leap` reaches from each point, or -1 off the board."""
        to = [at + length for at, length in zip(here, leap, strict=True)]
        if self.wrap in TWISTED:
            to[0] = np.where(to[1] // self.shape[1] % 2, self.shape[0] - 1 - to[0], to[0])
        for axis in self.wrapped:
            to[axis] %= self.shape[axis]
        return self._cell(to)

    def _cell(self, point: list[np.ndarray]) -> np.ndarray:
        cells, inside = np.zeros_like(point[0]), np.ones(point[0].shape, bool)
        for at, side in zip(self.tiling.from_lattice(point), self.board.shape, strict=True):
            inside &= (at >= 0) & (at < side)
            cells = cells * side + at
        return np.where(inside, cells, -1)

    def _coordinates(self, cells: np.ndarray) -> list[np.ndarray]:
        """`np.unravel_index` is several times slower."""
        found = []
        for side in self.board.shape[:0:-1]:
            rest = cells // side
            found.append(cells - rest * side)
            cells = rest
        return self.tiling.to_lattice([cells, *found[::-1]])

    def _is_leap(self, gaps: list[np.ndarray]) -> np.ndarray:
        """Compare gaps with the leaps, each as one number. On a wrapped axis they count modulo its period."""
        leaps = np.array(self.leaps, np.int64)
        gap_codes, leap_codes = np.zeros(len(gaps[0]), np.int64), np.zeros(len(leaps), np.int64)
        fits = np.ones(len(leaps), bool)
        for axis, (gap, side) in enumerate(zip(gaps, self.shape, strict=True)):
            lengths = leaps[:, axis]
            if axis in self.wrapped:
                period = 2 * side if axis == 1 and self.wrap in TWISTED else side
                gap, lengths = gap % period, lengths % period
            else:
                fits &= abs(lengths) < side
            gap_codes, leap_codes = gap_codes * (2 * side) + gap, leap_codes * (2 * side) + lengths
        return np.isin(gap_codes, leap_codes[fits])


def overlap(shape: tuple[int, ...], offset: tuple[int, ...]) -> tuple[tuple[slice, ...], tuple[slice, ...]]:
    """Slices for the places that stay on the board when moved by `offset`, and for where they go."""
    sides = list(zip(shape, offset, strict=True))
    here = tuple(slice(max(0, -by), max(0, side - max(0, by))) for side, by in sides)
    there = tuple(slice(max(0, by), max(0, side - max(0, -by))) for side, by in sides)
    return here, there
