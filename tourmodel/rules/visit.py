"""The rule `visit`."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, Self

import numpy as np

from tourmodel.board.board import Board
from tourmodel.board.geometry import Geometry
from tourmodel.board.reading import Reading
from tourmodel.board.values import read_squares
from tourmodel.rules.route import Route
from tourmodel.rules.rule import ListedRule, Marks, Naming


class Visit(ListedRule):
    """The tour visits these cells, and may leave out any that no rule needs. The list may be empty."""

    key = "visit"
    is_numbered, is_reversible, leaves_out = False, True, True

    @classmethod
    def read(cls, value: Any, geometry: Geometry, reading: Reading) -> Self | None:
        return None if value is None else cls(tuple(read_squares(geometry.board, value)))

    def value(self, square: Naming) -> Any:
        return tuple(map(square, self.items))

    def faults(self, route: Route, first_step: int) -> Iterator[str]:
        if missed := [cell for cell in self.items if not route.grid.flat[cell]]:
            yield f"the tour misses {route.board.names(missed)}, which it must visit"

    def words(self, board: Board) -> str:
        return (
            self.listing("visit", lambda cell: f"to {board.name(cell)}") if self.items else "to any squares"
        )

    def is_kept_by(self, to: np.ndarray, board: Board) -> bool:
        return set(to[list(self.items)].tolist()) == set(self.items)

    @property
    def needs(self) -> Collection[int]:
        return self.items

    def only(self, parts: Sequence[Any]) -> Self:
        return type(self)(tuple(parts))

    def marks(self, geometry: Geometry) -> Sequence[Marks]:
        return [Marks("to visit", "ring", dict.fromkeys(self.items, ""))]
