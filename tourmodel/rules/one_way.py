"""The rule `one_way`."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from tourmodel.board.board import Board
from tourmodel.board.geometry import Geometry
from tourmodel.board.reading import Reading
from tourmodel.board.values import Move, check_moves, read_moves
from tourmodel.rules.route import Route
from tourmodel.rules.rule import ListedRule, Marks, Naming


class OneWay(ListedRule):
    """Each item is two cells. The tour need not move between them, but if it does, then from the first."""

    key = "one_way"
    is_numbered = False

    @classmethod
    def read(cls, value: Any, geometry: Geometry, reading: Reading) -> Self | None:
        board, stated = geometry.board, reading.one_way
        stated = None if stated is None else stated[board.holds(stated).all(axis=1)]
        check_moves(geometry, moves := sorted(set(read_moves(board, value, stated))))
        return cls.of(moves)

    def value(self, square: Naming) -> Any:
        return tuple((square(a), square(b)) for a, b in self.items)

    def faults(self, route: Route, first_step: int) -> Iterator[str]:
        moves, name = np.array(self.items), route.board.name
        later, earlier = route.grid.ravel()[moves].T
        following = earlier % len(route) + 1 if route.returns else earlier + 1
        for a, b in moves[(earlier > 0) & (later == following)]:
            yield f"the tour goes from {name(b)} to {name(a)}, but that move is one-way from {name(a)}"

    def words(self, board: Board) -> str:
        return self.listing("one-way move", lambda move: ">".join(map(board.name, move)))

    def allows(self, path: Sequence[int], cell: int, geometry: Geometry) -> bool:
        return not path or (cell, path[-1]) not in self._moves

    def is_kept_by(self, to: np.ndarray, board: Board) -> bool:
        return {*map(tuple, to[np.array(self.items)].tolist())} == self._moves

    def marks(self, geometry: Geometry) -> Sequence[Marks]:
        return [Marks("one way", "arrow", moves=dict.fromkeys(self.items, ""))]

    @cached_property
    def _moves(self) -> set[Move]:
        return set(self.items)
