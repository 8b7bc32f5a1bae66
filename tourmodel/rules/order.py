"""The rule `order`."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np

from tourmodel.board.board import Board
from tourmodel.board.geometry import Geometry
from tourmodel.board.reading import Reading
from tourmodel.board.values import read_squares
from tourmodel.rules.route import Route
from tourmodel.rules.rule import ListedRule, Marks, Naming


class Order(ListedRule):
    """The tour visits these cells, at rising steps."""

    key = "order"

    @classmethod
    def read(cls, value: Any, geometry: Geometry, reading: Reading) -> Self | None:
        return cls.of(
            read_squares(geometry.board, geometry.board.squares(reading.order) if value is None else value)
        )

    def value(self, square: Naming) -> Any:
        return tuple(map(square, self.items))

    def faults(self, route: Route, first_step: int) -> Iterator[str]:
        name, steps = route.board.name, route.grid.ravel()
        if missed := [cell for cell in self.items if not steps[cell]]:
            yield f"the tour misses {route.board.names(missed)}, which it must visit in order"
        for a, b in pairwise(cell for cell in self.items if steps[cell]):
            if steps[a] > steps[b]:
                at_a, at_b = steps[[a, b]] + first_step - 1
                yield f"{name(a)} must come before {name(b)}, but they are steps {at_a} and {at_b}"

    def words(self, board: Board) -> str:
        return (
            f"{self.listing('square', board.name)} {'in that order' if len(self.items) > 1 else 'on its way'}"
        )

    def allows(self, path: Sequence[int], cell: int, geometry: Geometry) -> bool:
        return cell not in self._before or self._before[cell] in path

    def is_kept_by(self, to: np.ndarray, board: Board) -> bool:
        return all(to[cell] == cell for cell in self.items)

    @property
    def needs(self) -> Collection[int]:
        return self.items

    def marks(self, geometry: Geometry) -> Sequence[Marks]:
        return [Marks("in order", "ring", {cell: str(place) for place, cell in enumerate(self.items, 1)})]

    @cached_property
    def _before(self) -> dict[int, int]:
        return {later: earlier for earlier, later in pairwise(self.items)}
