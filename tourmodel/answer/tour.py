"""A tour: squares in order."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from tourmodel.board.board import Square
from tourmodel.model.model import Model
from tourmodel.rules.objectives import Score
from tourmodel.rules.route import BATCH, Route
from tourmodel.runtime.display import Displayed


class Tour(Route, Displayed):
    """The squares that a piece visits. Iterating gives them in order; `grid` gives their step numbers."""

    model: Model

    def __init__(
        self, model: Model, cells: np.ndarray | Sequence[int] | None = None, grid: np.ndarray | None = None
    ) -> None:
        super().__init__(model.geometry, model.closed, cells, grid)
        model.lend_to(self)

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

    def __iter__(self) -> Iterator[Square]:
        for at in range(0, len(self), BATCH):
            yield from self.board.squares(self.cells[at : at + BATCH])

    def __repr__(self) -> str:
        return f"<Tour of {len(self):,} squares on {self.model}>"

    @property
    def squares(self) -> list[Square]:
        return list(self)

    @property
    def closed(self) -> bool:
        """Whether the piece can return to its first square. It may, even where the model does not ask."""
        first, last = self.end_cells
        is_forbidden = (min(first, last), max(first, last)) in self.model.forbidden_moves
        return len(self) >= 3 and self.geometry.is_move(last, first) and not is_forbidden

    @cached_property
    def value(self) -> Score | None:
        """What the tour scores on the model's objective: a list, if that is one."""
        values = [goal.value(self, self.model.rules) for goal in self.model.goals]
        return values if isinstance(self.model.objective, tuple) else next(iter(values), None)
