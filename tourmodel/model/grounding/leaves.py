"""The names that depend on the tour, as terms. What the board settles is a constant."""

import itertools
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tourmodel.board.tiling import SQUARES
from tourmodel.model.grounding.builder import Value
from tourmodel.model.grounding.operations import OpenOperations, by_cases
from tourmodel.model.terms import Op, Term
from tourmodel.rules.costs import Costs
from tourmodel.rules.language.scope import Scope
from tourmodel.runtime.memory import reserve


class Bends(NamedTuple):
    """What two of a square's moves can do."""

    can_go_straight: bool
    can_turn: bool
    least_angle: int
    most_angle: int


class OnAnyTour(OpenOperations):
    def __init__(self, scope: Scope, costs: Costs, closed: bool, covers_all: bool) -> None:
        super().__init__(scope.layout, scope.most_steps)
        self.geometry, self.costs, self.closed, self.covers_all = scope.geometry, costs, closed, covers_all
        self.size = scope.geometry.board.size
        self.passes_all = closed and covers_all  # whether every square has two moves
        self._bends_by_leaps: dict[bytes, Bends] = {}
        self._moves: dict[tuple[Op, int, int], Value] = {}

    @cached_property
    def _fewest_squares(self) -> int:
        return self.size if self.covers_all else min(self.size, 3 if self.closed else 1)

    @cached_property
    def length(self) -> Value:
        return self.build.make(Op.LENGTH, (), (), self._fewest_squares, self.size)

    @cached_property
    def cost(self) -> Value:
        """Each square is left by one move at most, and each but the last by one."""
        tails, heads = self.layout.arcs
        if not len(tails):
            return 0
        prices = self.costs.prices(self.geometry, tails, heads)
        firsts = np.flatnonzero(np.diff(tails, prepend=-1))
        cheapest, dearest = (np.sort(pick.reduceat(prices, firsts)) for pick in (np.minimum, np.maximum))
        last = 0 if self.closed else 1
        least, most = cheapest[: self._fewest_squares - last].sum(), dearest[::-1][: self.size - last].sum()
        return self.build.make(Op.COST, (), (), int(least), int(most))

    @cached_property
    def crossings(self) -> Value:
        """A move can cross only those that begin within two leaps of it."""
        leaps = np.abs(self.geometry.leaps)
        if self.geometry.tiling is SQUARES and leaps.sum(axis=1).max() == 1:
            return 0
        within_reach = min(self.size - 1, (4 * int(leaps.max()) + 1) ** 2)
        return self.build.make(Op.CROSSINGS, (), (), 0, self.size * within_reach // 2)

    @by_cases
    def call_visited(self, place: Any) -> Value:
        if not self.layout.is_square(cell := self.cell(place)):
            return False
        return self.covers_all or self.build.make(Op.VISITED, (), (cell,), 0, 1)

    @by_cases
    def call_step(self, place: Any) -> Value:
        if not self.layout.is_square(cell := self.cell(place)):
            return 0
        return self.build.make(Op.STEP, (), (cell,), int(self.covers_all), self.size)

    def _move(self, op: Op, a: int, b: int) -> Value:
        self.spend(5)
        if (op, a, b) not in self._moves:
            neighbours = self.layout.neighbours(a)
            self.spend(len(neighbours) // 4)
            self._moves[op, a, b] = b in neighbours and self.build.make(op, (), (a, b), 0, 1)
        return self._moves[op, a, b]

    def _uses(self, a: int, b: int) -> Value:
        return self._move(Op.USES, a, b) if a < b else self._move(Op.USES, b, a)

    @by_cases
    def call_goes(self, a: Any, b: Any) -> Value:
        return self._move(Op.GOES, self.cell(a), self.cell(b))

    @by_cases
    def call_uses(self, a: Any, b: Any) -> Value:
        return self._uses(self.cell(a), self.cell(b))

    @by_cases
    def call_run(self, start: Any, leap: Any) -> Value:
        reached: list[Term] = []
        first = here = self.cell(start)
        for there in self.layout.line(start, leap):
            self.spend(10)
            is_same_move_back = there == first and len(reached) == 1
            used = self._uses(here, there)
            if is_same_move_back or not isinstance(used, Term):
                break
            reached.append(self.build.pair(reached[-1], used) if reached else used)
            here = there
        return self.build.linear(zip(itertools.repeat(1), reached))

    @cached_property
    def _leap_sets(self) -> tuple[bytes, int]:
        """For each cell a bit for each leap that is a move from it, and the bytes that a cell has."""
        geometry, board = self.geometry, self.geometry.board
        reserve(board.mask.size * (len(geometry.leaps) + 100), f"listing the moves of {board}")
        forbidden = [a * board.mask.size + b for a, b in self.layout.forbidden]
        points, has = geometry.points(board.cells), np.zeros((board.mask.size, len(geometry.leaps)), bool)
        for number, leap in enumerate(geometry.leaps):
            self.spend(board.size // 4)
            to = geometry.cells_at(points + leap)
            is_allowed = ~np.isin(geometry.key(board.cells, to), forbidden)
            has[board.cells, number] = (to >= 0) & board.holds(to) & is_allowed
        packed = np.packbits(has, axis=1)
        return packed.tobytes(), packed.shape[1]

    def _bends(self, cell: int) -> Bends:
        packed, width = self._leap_sets
        key = packed[cell * width : (cell + 1) * width] if cell >= 0 else b""
        if key not in self._bends_by_leaps:
            chosen = np.flatnonzero(np.unpackbits(np.frombuffer(key, np.uint8)))
            self.spend(500 + len(chosen) ** 2)
            self._bends_by_leaps[key] = self._bends_of(np.array(self.geometry.leaps)[chosen])
        return self._bends_by_leaps[key]

    def _bends_of(self, leaps: np.ndarray) -> Bends:
        if len(leaps) < 2:
            return Bends(False, False, 0, 0)
        one, other = np.triu_indices(len(leaps), 1)
        are_opposite = ~(leaps[one] + leaps[other]).any(axis=1)
        arms = leaps * (1.0 if self.geometry.tiling is SQUARES else np.array([3**0.5, 1]))
        arms /= np.linalg.norm(arms, axis=1, keepdims=True)
        angles = np.rint(np.degrees(np.arccos((arms[one] * arms[other]).sum(axis=1).clip(-1, 1))))
        return Bends(bool(are_opposite.any()), not are_opposite.all(), int(angles.min()), int(angles.max()))

    def _bend(self, op: Op, cell: int, is_possible: bool, has_other_way: bool) -> Value:
        if not is_possible or (self.passes_all and not has_other_way):
            return is_possible
        return self.build.make(op, (), (cell,), 0, 1)

    @by_cases
    def call_straight(self, place: Any) -> Value:
        bends = self._bends(cell := self.cell(place))
        return self._bend(Op.STRAIGHT, cell, bends.can_go_straight, bends.can_turn)

    @by_cases
    def call_turns(self, place: Any) -> Value:
        bends = self._bends(cell := self.cell(place))
        return self._bend(Op.TURNS, cell, bends.can_turn, bends.can_go_straight)

    @by_cases
    def call_angle(self, place: Any) -> Value:
        bends = self._bends(cell := self.cell(place))
        least = bends.least_angle if self.passes_all else 0
        return self.build.make(Op.ANGLE, (), (cell,), least, bends.most_angle)
