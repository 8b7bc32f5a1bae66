"""A tour: squares in order."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from tourmodel.board.board import Square
from tourmodel.board.geometry import crossing_patterns, overlap
from tourmodel.memory import reserve
from tourmodel.model.model import Model

BATCH = 1 << 18  # squares handled at a time, which bounds both memory and the wait for Ctrl+C


class Tour:
    """The squares that a piece visits. Iterating gives them in order; `grid` gives their step numbers.

    It is made from `cells` or from `grid`, and works out the other on first use.
    """

    def __init__(
        self, model: Model, cells: np.ndarray | Sequence[int] | None = None, grid: np.ndarray | None = None
    ) -> None:
        self.model = model
        if grid is not None:
            self.grid = grid
        else:
            self.cells = np.asarray(cells, np.int32)

    @staticmethod
    def from_cycle(model: Model, cycle: np.ndarray | Sequence[int]) -> "Tour":
        """A closed tour of these cells, turned to begin and finish where the model says."""
        cells = np.asarray(cycle, np.int32)
        if model.start_cell is not None:
            cells = np.roll(cells, -int(np.argmax(cells == model.start_cell)))
            if model.end_cell not in (None, cells[-1]):
                cells[1:] = cells[:0:-1].copy()
        elif model.end_cell is not None:
            cells = np.roll(cells, -1 - int(np.argmax(cells == model.end_cell)))
        return Tour(model, cells)

    @cached_property
    def grid(self) -> np.ndarray:
        """Step numbers from 1, shaped like the board, with 0 where the tour does not go."""
        grid = np.zeros(self.model.board.shape, np.int32)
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

    def __iter__(self) -> Iterator[Square]:
        for at in range(0, len(self), BATCH):
            yield from self.model.board.squares(self.cells[at : at + BATCH])

    def __repr__(self) -> str:
        return f"<Tour of {len(self):,} squares on {self.model}>"

    @property
    def squares(self) -> list[Square]:
        return list(self)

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
    def closed(self) -> bool:
        """Whether the piece can return to its first square. It may, even where the model does not ask."""
        first, last = sorted(self.end_cells)
        joined = self.model.geometry.joins(np.array([first]), np.array([last]))[0]
        return bool(len(self) >= 3 and joined and (first, last) not in self.model.forbidden_moves)

    @property
    def line(self) -> np.ndarray:
        """The cells along the tour's moves: the first comes again at the end if the model is closed."""
        return np.append(self.cells, self.cells[0]) if self.model.closed else self.cells

    @cached_property
    def turns(self) -> int | None:
        """The squares where the leap changes. None on a wrapped board or a graph."""
        if self.model.is_graph or self.model.wrap != "none":
            return None
        line = np.append(self.cells, self.cells[:2]) if self.model.closed else self.cells
        leaps = (
            np.diff(self.model.board.points(line[at : at + BATCH + 2]), axis=0)
            for at in range(0, len(line), BATCH)
        )
        return sum(int((leap[1:] != leap[:-1]).any(axis=1).sum()) for leap in leaps)

    @cached_property
    def crossings(self) -> int | None:
        """The pairs of moves that meet at a point inside both. None unless the board is flat."""
        if not self.model.is_flat:
            return None
        rows, columns = self.grid.shape
        fitting = (
            leap for leap in self.model.geometry.leaps if abs(leap[0]) < rows and abs(leap[1]) < columns
        )
        used = {leap: made for leap in fitting if leap > (0, 0) and (made := self._makes(leap)).any()}
        total = 0
        for first, second, offset in crossing_patterns(tuple(used)):
            here, there = overlap(self.grid.shape, offset)
            total += int(np.count_nonzero(used[first][here] & used[second][there]))
        return total

    @property
    def value(self) -> int | None:
        """What the tour scores on the model's objective."""
        if self.model.objective == "fewest-turns":
            return self.turns
        if self.model.objective == "fewest-crossings":
            return self.crossings
        return len(self) if self.model.objective == "longest" else None

    def _makes(self, leap: tuple[int, ...]) -> np.ndarray:
        """The squares that the tour joins to the square `leap` away."""
        here, there = overlap(self.grid.shape, leap)
        a, b, made = self.grid[here], self.grid[there], np.zeros(self.grid.shape, bool)
        rows = max(1, BATCH // self.grid.shape[1])
        for at in range(0, len(a), rows):
            band = slice(at, at + rows)
            gap = abs(a[band] - b[band])
            joined = (gap == 1) | (gap == len(self) - 1) if self.model.closed else gap == 1
            made[here][band] = joined & (a[band] > 0) & (b[band] > 0)
        return made
