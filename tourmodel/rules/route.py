"""Squares in order, with what can be measured of them. Rules and objectives are defined on this."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tourmodel.board.crossings import count_crossings
from tourmodel.board.geometry import Geometry, overlap
from tourmodel.runtime.budget import checkpoint
from tourmodel.runtime.memory import reserve

BATCH = 1 << 18  # squares handled at a time, which bounds both memory and the wait for Ctrl+C


class Route:
    """It is made from `cells` or from `grid`, and works out the other on first use.

    If it `returns`, it also has a move from its last square to its first.
    """

    def __init__(
        self,
        geometry: Geometry,
        returns: bool,
        cells: np.ndarray | Sequence[int] | None = None,
        grid: np.ndarray | None = None,
    ) -> None:
        self.geometry, self.board, self.returns = geometry, geometry.board, returns
        if grid is not None:
            self.grid = grid
        else:
            self.cells = np.asarray(cells, np.int32)

    @cached_property
    def grid(self) -> np.ndarray:
        """Step numbers from 1, shaped like the board, with 0 where the tour does not go."""
        grid = np.zeros(self.board.shape, np.int32)
        grid.ravel()[self.cells] = np.arange(1, len(self.cells) + 1, dtype=np.int32)
        return grid

    @cached_property
    def cells(self) -> np.ndarray:
        """The flat index of each square, in the order visited."""
        reserve(4 * len(self), "listing the tour's squares")
        steps, cells = self.grid.ravel(), np.empty(len(self) + 1, np.int32)
        for at in range(0, len(steps), BATCH):
            batch = steps[at : at + BATCH]
            cells[batch] = np.arange(at, at + len(batch), dtype=np.int32)
        return cells[1:]

    @property
    def is_listed(self) -> bool:
        """Whether `cells` is at hand. On a huge board it is worth doing without."""
        return "cells" in vars(self)

    @cached_property
    def _length(self) -> int:
        return len(self.cells) if self.is_listed else int(np.count_nonzero(self.grid))

    def __len__(self) -> int:
        return self._length

    @cached_property
    def end_cells(self) -> tuple[int, int]:
        """The first cell and the last."""
        if self.is_listed:
            return int(self.cells[0]), int(self.cells[-1])
        return int(np.argmax(self.grid == 1)), int(np.argmax(self.grid))

    def note_path(self, first: int, last: int, length: int) -> None:
        """Keep what the checker has seen, which would cost more passes over a huge grid."""
        self.end_cells, self._length = (first, last), length

    @property
    def line(self) -> np.ndarray:
        """The cells along the moves: the first comes again at the end if the route returns."""
        return np.append(self.cells, self.cells[0]) if self.returns else self.cells

    def makes(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Which of the moves between the cells `a` and `b` are made, in either direction."""
        return self._are_neighbours(self.grid.ravel()[a], self.grid.ravel()[b])

    @cached_property
    def turns(self) -> int | None:
        """The squares where the leap changes. None on a wrapped board or a graph."""
        if not self.geometry.has_turns:
            return None
        line, total = np.append(self.cells, self.cells[:2]) if self.returns else self.cells, 0
        for at in range(0, len(line), BATCH):
            if at:
                checkpoint()
            leaps = np.diff(self.geometry.points(line[at : at + BATCH + 2]), axis=0)
            total += int((leaps[1:] != leaps[:-1]).any(axis=1).sum())
        return total

    @cached_property
    def crossings(self) -> int | None:
        """The pairs of moves that meet at a point inside both. None unless the board is flat."""
        if not self.geometry.is_flat:
            return None
        grid = self.geometry.tiling.spread(self.grid)
        masks = ((leap, self._leaps_from(grid, leap)) for leap in self.geometry.forward_leaps)
        return count_crossings({leap: made for leap, made in masks if made.any()})

    def _leaps_from(self, grid: np.ndarray, leap: tuple[int, ...]) -> np.ndarray:
        """The places that the route joins to the place `leap` away."""
        here, there = overlap(grid.shape, leap)
        made, rows = np.zeros(grid.shape, bool), max(1, BATCH // grid.shape[1])
        for band in (slice(at, at + rows) for at in range(0, len(grid), rows)):
            made[here][band] = self._are_neighbours(grid[here][band], grid[there][band])
        return made

    def _are_neighbours(self, steps: np.ndarray, others: np.ndarray) -> np.ndarray:
        gap = abs(steps - others)
        follow = (gap == 1) | (gap == len(self) - 1) if self.returns else gap == 1
        return follow & (steps > 0) & (others > 0)
