"""Python's operators and functions on plain values, within the limits."""

import operator
from collections.abc import Callable, Iterable
from typing import Any

from tourmodel.rules.language.limits import MeaningError, Meter, bounded
from tourmodel.rules.language.places import Layout, Marked, Place, Places

SHORT_LOOP = 16  # rounds that are paid for at once
SEQUENCES = (list, tuple, str)
COLLECTIONS = (*SEQUENCES, range, dict)
SMALL = frozenset({int, bool, type(None), Place})  # the types that take one step to compare
ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Operations(Meter):
    """One evaluation: its variables, its steps, and its operations. `call_f` is the function f."""

    def __init__(self, layout: Layout, limit: int) -> None:
        super().__init__(limit)
        self.layout, self.cell = layout, layout.cell
        self.variables: dict[Any, Any] = {}

    def mismatch(self, what: str, *values: Any) -> MeaningError:
        cause = f"{what} has no meaning for {' and '.join(map(self.layout.describe, values))}"
        if any(value is None for value in values):
            cause += ". A map gives None where it has no mark: loop over where(map)"
        return MeaningError(cause)

    def numbers(self, what: str, *values: Any) -> None:
        for value in values:
            if not isinstance(value, int):
                raise self.mismatch(what, *values)

    def add(self, a: Any, b: Any) -> Any:
        if type(a) is Place:
            self.spend(15)
            return self.layout.shifted(a, b)
        if isinstance(a, int) and isinstance(b, int):
            return bounded(a + b)
        if not any(isinstance(a, kind) and isinstance(b, kind) for kind in SEQUENCES) or type(b) is Place:
            raise self.mismatch("+", a, b)
        self.allocate(len(a) + len(b))
        return a + b

    def subtract(self, a: Any, b: Any) -> Any:
        self.numbers("-", a, b)
        return bounded(a - b)

    def multiply(self, a: Any, b: Any) -> Any:
        for items, times in ((a, b), (b, a)):
            if isinstance(items, SEQUENCES) and type(items) is not Place and isinstance(times, int):
                self.allocate(len(items) * max(0, times))
                return items * times
        self.numbers("*", a, b)
        return bounded(a * b)

    def divide(self, a: Any, b: Any) -> Any:
        self.numbers("//", a, b)
        return a // b

    def modulo(self, a: Any, b: Any) -> Any:
        self.numbers("%", a, b)
        return a % b

    def power(self, a: Any, b: Any) -> Any:
        self.numbers("**", a, b)
        if b < 0:
            raise MeaningError("a power below zero is not a whole number")
        return bounded(a ** (b if b <= 64 else 64 + b % 2))  # which is past the limit unless a is 0, 1 or -1

    def negate(self, value: Any) -> Any:
        return self.subtract(0, value)

    def invert(self, value: Any) -> Any:
        return not value

    def equal(self, a: Any, b: Any) -> Any:
        if type(a) not in SMALL:
            self.weigh(a)
        return a == b

    def ordered(self, sign: str, a: Any, b: Any) -> Any:
        if type(a) not in SMALL:
            self.weigh(a)
        try:
            return ORDERS[sign](a, b)
        except TypeError:
            raise self.mismatch(sign, a, b) from None

    def contains(self, item: Any, items: Any) -> Any:
        price = 1 if type(item) in SMALL else self.weigh(item)
        if type(items) is Places and (type(item) is Place or _is_move(item)):
            return item in items.members
        if isinstance(items, range):
            return isinstance(item, int) and int(item) in items
        if isinstance(items, SEQUENCES):
            self.spend(price * len(items) // 2)
        elif not isinstance(items, dict):
            return any(self.equal(item, other) for other in self.items(items))
        return item in items

    def index(self, items: Any, at: Any) -> Any:
        if type(at) not in SMALL:
            self.weigh(at)
        if isinstance(at, slice) and isinstance(items, SEQUENCES):
            self.allocate(len(range(len(items))[at]))
        if isinstance(items, Marked) and type(at) is not Place:
            at = self.layout.place(at)
        try:
            return items[at]
        except (KeyError, IndexError, TypeError):
            describe = self.layout.describe
            missing = "such slice" if isinstance(at, slice) else f"item {describe(at)}"
            raise MeaningError(f"{describe(items)} has no {missing}") from None

    def cut(self, *bounds: Any) -> slice:
        self.numbers("a slice", *(bound for bound in bounds if bound is not None))
        if bounds[2] == 0:
            raise MeaningError("the step of a slice cannot be 0")
        return slice(*bounds)

    def table(self, keys: list[Any], values: list[Any]) -> dict[Any, Any]:
        self.weigh(keys)
        return dict(zip(keys, values, strict=True))

    def coordinate(self, place: Any, axis: int) -> Any:
        return self.layout.place(place)[axis]

    def items(self, value: Any) -> Iterable[Any]:
        """What a loop or a function such as `sum` goes through. A generator pays as it goes."""
        if isinstance(value, COLLECTIONS):
            self.spend(len(value))
        elif not isinstance(value, Iterable):
            raise MeaningError(f"{self.layout.describe(value)} is not a list, and cannot be looped over")
        return value

    def rounds(self, value: Any, steps: int, least: int) -> Iterable[Any]:
        """The items of a loop whose rounds take `steps` each, and at `least` so many with inner loops."""
        if not isinstance(value, COLLECTIONS):
            return self.paying(self.items(value), steps)
        self.expect(len(value) * least)
        if len(value) > SHORT_LOOP:
            return self.pacing(value, steps)
        self.spend(len(value) * steps)
        return value

    def call_sum(self, values: Any, total: Any = 0) -> Any:
        for value in self.items(values):
            if isinstance(value, int) and type(total) is int:
                total += value
            else:
                total = self.add(total, value)
        return bounded(total) if isinstance(total, int) else total

    def call_all(self, values: Any) -> Any:
        return all(self.items(values))

    def call_any(self, values: Any) -> Any:
        return any(self.items(values))

    def _compared(self, values: Any) -> list[Any]:
        if isinstance(values, range | str):
            self.allocate(len(values))
        values = list(self.items(values))
        if not SMALL.issuperset(map(type, values)):
            self.weigh(values)
        return values

    def call_same(self, values: Any) -> Any:
        values = self._compared(values)
        return all(value == values[0] for value in values)

    def call_different(self, values: Any) -> Any:
        values = self._compared(values)
        if any(isinstance(value, list | dict) for value in values):
            raise MeaningError("different does not take lists. Write tuples")
        return len(set(values)) == len(values)

    def _extreme(self, choose: Callable[..., Any], given: tuple[Any, ...]) -> Any:
        """It is 0 on a tour that leaves nothing to choose from."""
        return choose(self._compared(given[0] if len(given) == 1 else given), default=0)

    def call_min(self, *given: Any) -> Any:
        return self._extreme(min, given)

    def call_max(self, *given: Any) -> Any:
        return self._extreme(max, given)

    def call_abs(self, value: Any) -> Any:
        self.numbers("abs", value)
        return abs(value)

    def call_len(self, values: Any) -> Any:
        if not isinstance(values, COLLECTIONS):
            raise self.mismatch("len", values)
        return len(values)

    def call_range(self, *bounds: Any) -> range:
        self.numbers("range", *bounds)
        if bounds[2:] == (0,):
            raise MeaningError("the step of a range cannot be 0")
        return range(*bounds)

    def call_square(self, *given: Any) -> Place:
        self.spend(15)
        return self.layout.square(*given)

    def call_near(self, place: Any) -> list[Place]:
        found = self.layout.near(place)
        self.spend(5 + 4 * len(found))
        return found

    def call_ray(self, start: Any, leap: Any) -> list[Place]:
        layout, first = self.layout, self.cell(start)
        cells = self.paying(layout.line(start, leap), 15)
        return [layout.place_at(cell) for cell in cells if cell != first and layout.is_square(cell)]

    def call_where(self, marks: Any, *mark: Any) -> Places:
        return self.layout.where(marks, *mark)

    def call_regions(self, marks: Any) -> list[Places]:
        return self.layout.regions(marks)


def _is_move(value: Any) -> bool:
    return type(value) is tuple and all(type(end) is Place for end in value)
