"""The value of an expression on a finished tour. The checker and the oracle rest on this."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from tourmodel.board.tiling import SQUARES
from tourmodel.rules.costs import Costs
from tourmodel.rules.language.compiler import Code, Compiler, Loop
from tourmodel.rules.language.operations import Operations
from tourmodel.rules.language.scope import Scope
from tourmodel.rules.language.syntax import USE_ALL, Expression
from tourmodel.rules.route import Route
from tourmodel.runtime.memory import reserve


class OnTour(Operations):
    """An evaluation on one route. Each table is by cell, with a last entry for places off the board."""

    def __init__(self, scope: Scope, costs: Costs, route: Route) -> None:
        super().__init__(scope.layout, 2 * scope.most_steps)  # so that a model within the limit stays so
        self.scope, self.costs, self.route = scope, costs, route
        self.length = len(route)

    def value(self, expression: Expression) -> int:
        return whole(expression, Interpreter.evaluate(self.scope, expression, self), self.layout.describe)

    @cached_property
    def cost(self) -> int:
        line = self.route.line
        return int(self.costs.prices(self.route.geometry, line[:-1], line[1:]).sum())

    @property
    def crossings(self) -> int:
        return self.route.crossings or 0

    def _table(self, values: np.ndarray) -> memoryview:
        """From a value for each square of the route in turn."""
        table = np.zeros(self.route.board.mask.size + 1, values.dtype)
        table[self.route.cells] = values
        return table.data

    @cached_property
    def _steps(self) -> memoryview:
        return self._table(np.arange(1, self.length + 1, dtype=np.int32))

    @cached_property
    def _arms(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each square in turn: whether it has two moves, and the leaps to those before and after it."""
        reserve(150 * self.length, "measuring the tour's turns")
        points = self.route.geometry.points(self.route.cells)
        has_both = np.ones(self.length, bool)
        has_both[[0, -1]] = self.route.returns
        return has_both, np.roll(points, 1, axis=0) - points, np.roll(points, -1, axis=0) - points

    @cached_property
    def _straight(self) -> memoryview:
        has_both, back, on = self._arms
        return self._table(has_both & (back == -on).all(axis=1))

    @cached_property
    def _turns(self) -> memoryview:
        has_both, back, on = self._arms
        return self._table(has_both & (back != -on).any(axis=1))

    @cached_property
    def _angles(self) -> memoryview:
        has_both, back, on = self._arms
        scale = 1.0 if self.route.geometry.tiling is SQUARES else np.array([3**0.5, 1])
        back, on = back * scale, on * scale
        along = (back * on).sum(axis=1)
        across = np.sqrt(np.maximum(0, (back**2).sum(axis=1) * (on**2).sum(axis=1) - along**2))
        return self._table(np.rint(np.degrees(np.arctan2(across, along))).astype(np.int32) * has_both)

    def call_visited(self, place: Any) -> bool:
        return self._steps[self.cell(place)] > 0

    def call_step(self, place: Any) -> int:
        return self._steps[self.cell(place)]

    def _goes(self, a: int, b: int) -> bool:
        step, then = self._steps[a], self._steps[b]
        if step == self.length and self.route.returns:
            return then == 1
        return step > 0 and then == step + 1

    def _uses(self, a: int, b: int) -> bool:
        return self._goes(a, b) or self._goes(b, a)

    def call_goes(self, a: Any, b: Any) -> bool:
        return self._goes(self.cell(a), self.cell(b))

    def call_uses(self, a: Any, b: Any) -> bool:
        return self._uses(self.cell(a), self.cell(b))

    def call_straight(self, place: Any) -> int:
        return self._straight[self.cell(place)]

    def call_turns(self, place: Any) -> int:
        return self._turns[self.cell(place)]

    def call_angle(self, place: Any) -> int:
        return self._angles[self.cell(place)]

    def call_run(self, start: Any, leap: Any) -> int:
        first = here = self.cell(start)
        count = 0
        for there in self.layout.line(start, leap):
            self.spend(10)
            is_same_move_back = there == first and count == 1
            if is_same_move_back or not self._uses(here, there):
                break
            count, here = count + 1, there
        return count


def whole(expression: Expression, value: Any, describe: Callable[[Any], str]) -> int:
    """The value of a whole constraint or objective, which a list would make true without a word."""
    if isinstance(value, int):
        return int(value)
    cure = f". {USE_ALL}, or sum(...) to count" if isinstance(value, list | tuple) else ""
    raise expression.error(
        expression.tree, f"this gives {describe(value)}, and not true, false or a number{cure}"
    )


class Interpreter(Compiler):
    """It steers as Python does: what need not be worked out is not."""

    def logic(self, is_and: bool, operands: list[Code]) -> Code:
        def work_out(run: Any) -> Any:
            for operand in operands:
                value = operand(run)
                if bool(value) != is_and:
                    break
            return value

        return work_out

    def conditional(self, test: Code, then: Code, otherwise: Code) -> Code:
        return lambda run: then(run) if test(run) else otherwise(run)

    def comparisons(self, first: Code, links: list[tuple[Callable[..., Any], Code]]) -> Code:
        def compare(run: Any) -> bool:
            left = first(run)
            for holds, other in links:
                right = other(run)
                if not holds(run, left, right):
                    return False
                left = right
            return True

        return compare

    def comprehension(self, loops: Sequence[Loop], element: Code, is_list: bool) -> Code:
        (items, bind, conditions), *others = loops
        inner = self.comprehension(others, element, False) if others else None
        is_wanted = self.logic(True, conditions) if conditions else None

        def generate(run: Any) -> Iterator[Any]:
            for item in items(run):
                bind(run, item)
                if is_wanted is None or is_wanted(run):
                    if inner is None:
                        yield element(run)
                    else:
                        yield from inner(run)

        return (lambda run: list(generate(run))) if is_list else generate
