"""The rules `require` and `forbid`."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Self

import numpy as np

from tourmodel.board.board import Board
from tourmodel.board.geometry import Geometry
from tourmodel.board.reading import Reading
from tourmodel.board.values import Move, check_moves, read_moves
from tourmodel.errors import InputError
from tourmodel.rules.ends import GivenEnd
from tourmodel.rules.route import Route
from tourmodel.rules.rule import ListedRule, Marks, Naming, Rule, Setting


class GivenMoves(ListedRule):
    """Moves in either direction: each item is two cells, the lower first."""

    is_basic, is_numbered, is_reversible = True, False, True
    kind: ClassVar[Any]

    @classmethod
    def read(cls, value: Any, geometry: Geometry, reading: Reading) -> Self | None:
        moves = read_moves(geometry.board, value, reading.require if cls is Require else None)
        check_moves(geometry, moves := sorted({(min(move), max(move)) for move in moves}))
        return cls.of(moves)

    def value(self, square: Naming) -> Any:
        return tuple((square(a), square(b)) for a, b in self.items)

    def faults(self, route: Route, first_step: int) -> Iterator[str]:
        moves, name, wanted = np.array(self.items), route.board.name, isinstance(self, Require)
        for a, b in moves[route.makes(*moves.T) != wanted]:
            yield f"the {self.kind} move {name(a)} to {name(b)} is {'not ' * wanted}made"

    def words(self, board: Board) -> str:
        return self.listing(f"{self.kind} move", lambda move: "-".join(map(board.name, move)))

    def is_kept_by(self, to: np.ndarray, board: Board) -> bool:
        return {*map(tuple, np.sort(to[np.array(self.items)]).tolist())} == set(self.items)

    def marks(self, geometry: Geometry) -> Sequence[Marks]:
        return [Marks(self.kind, self.kind, moves=dict.fromkeys(self.items, ""))]


class Require(GivenMoves):
    """The tour makes these moves."""

    key, kind = "require", "required"

    @property
    def needs(self) -> Collection[int]:
        return {cell for move in self.items for cell in move}


class Forbid(GivenMoves):
    """The tour makes none of these moves."""

    key, kind = "forbid", "forbidden"

    def check(self, setting: Setting) -> None:
        for move in sorted(fixed_moves(setting.rules, setting.closed).intersection(self.items)):
            a, b = map(setting.geometry.board.name, move)
            raise InputError(f"the tour is also required to use {a} to {b}")

    def words(self, board: Board) -> str:
        return f"clear of {super().words(board)}"


def fixed_moves(rules: Mapping[str, Rule], closed: bool) -> frozenset[Move]:
    """The required moves, with the one that a closed tour makes from its given end to its start."""
    required = frozenset(rules["require"].parts if "require" in rules else ())
    ends = [rule.cell for rule in rules.values() if isinstance(rule, GivenEnd)]
    return required | {(min(ends), max(ends))} if closed and len(ends) == 2 else required
