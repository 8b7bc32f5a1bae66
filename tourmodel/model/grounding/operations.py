"""The language's operations on values that may depend on the tour."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from tourmodel.model.grounding.builder import Builder, Value, high, low
from tourmodel.model.terms import Term
from tourmodel.rules.language.limits import MeaningError
from tourmodel.rules.language.operations import SMALL, Operations
from tourmodel.rules.language.places import Layout, Marked, Places

NUMBERS = (int, Term)
Entry = tuple[Value, Any]  # an item, after the truth value that says whether a list has it


@dataclass(eq=False, slots=True)
class Guarded:
    """A list whose items depend on the tour, or a generator."""

    entries: Iterable[Entry]


@dataclass(eq=False, slots=True)
class Either:
    """`then if test else otherwise`, where those are not both numbers."""

    test: Term
    then: Any
    otherwise: Any


def by_cases(method: Callable[..., Any]) -> Callable[..., Any]:
    """Let an operation take an Either, by doing it for each side."""

    @functools.wraps(method)
    def lifted(self: "OpenOperations", *values: Any) -> Any:
        for value in values:
            if type(value) is Either:
                self.spend(30 + 2 * len(values))
                sides = (
                    [side if v is value else v for v in values] for side in (value.then, value.otherwise)
                )
                return self.choose(value.test, *[lifted(self, *side) for side in sides])
        return method(self, *values)

    return lifted


class OpenOperations(Operations):
    """On plain values each operation is the plain one."""

    def __init__(self, layout: Layout, limit: int) -> None:
        super().__init__(layout, limit)
        self.build = Builder(self.spend)

    def is_fixed(self, value: Any) -> bool:
        """Whether no part of it depends on the tour."""
        if type(value) in SMALL or isinstance(value, str | range | Places | Marked):
            return True
        if isinstance(value, list | tuple | dict):
            self.spend(3 * len(value))
            return all(map(self.is_fixed, value.values() if isinstance(value, dict) else value))
        return isinstance(value, slice)

    def fixed(self, role: str, *values: Any) -> None:
        if not all(map(self.is_fixed, values)):
            cure = "Loop over the cases instead, as in sum(x for k in range(9) if step(s) == k)"
            raise MeaningError(f"a value that depends on the tour may not be {role}. {cure}")

    def are_terms(self, what: str, a: Any, b: Any) -> bool:
        """Whether one is a term. The other must then be a number."""
        if type(a) is not Term and type(b) is not Term:
            return False
        if not (isinstance(a, NUMBERS) and isinstance(b, NUMBERS)):
            raise self.mismatch(what, a, b)
        return True

    def choose(self, test: Value, then: Any, otherwise: Any) -> Any:
        if not isinstance(test, Term):
            return then if test else otherwise
        if isinstance(then, NUMBERS) and isinstance(otherwise, NUMBERS):
            return self.build.choice(test, then, otherwise)
        return Either(test, then, otherwise)

    def truth(self, value: Any) -> Value:
        if type(value) is Term:
            return self.build.truth(value)
        if type(value) is Either:
            self.spend(30)
            return self.build.choice(value.test, self.truth(value.then), self.truth(value.otherwise))
        if type(value) is Guarded:
            return self.build.junction(False, (guard for guard, _ in self.entries(value)))
        return bool(value)

    def entries(self, value: Any) -> Iterable[Entry]:
        if type(value) is Guarded:
            self.spend(len(value.entries) if isinstance(value.entries, list) else 0)
            return value.entries
        if type(value) is Either:
            sides = (value.test, value.then), (self.build.negation(value.test), value.otherwise)
            both = self.build.both
            return [(both(test, guard), item) for test, side in sides for guard, item in self.entries(side)]
        return zip(itertools.repeat(True), self.items(value))

    def listed(self, value: Any) -> list[Entry]:
        """The entries of something that is kept or gone through twice."""
        if isinstance(value, range):
            self.allocate(8 * len(value))
        return list(self.entries(value))

    def rounds(self, value: Any, steps: int, least: int) -> Iterable[Entry]:
        if type(value) in (Guarded, Either):
            return super().rounds(iter(self.entries(value)), steps, least)
        return zip(itertools.repeat(True), super().rounds(value, steps, least))

    def invert(self, value: Any) -> Value:
        return self.build.negation(self.truth(value))

    @by_cases
    def add(self, a: Any, b: Any) -> Any:
        if self.are_terms("+", a, b):
            return self.build.linear([(1, a), (1, b)])
        if Guarded in (type(a), type(b)) and isinstance(a, list | Guarded) and isinstance(b, list | Guarded):
            return Guarded([*self.entries(a), *self.entries(b)])
        return super().add(a, b)

    @by_cases
    def subtract(self, a: Any, b: Any) -> Any:
        return self.build.linear([(1, a), (-1, b)]) if self.are_terms("-", a, b) else super().subtract(a, b)

    @by_cases
    def multiply(self, a: Any, b: Any) -> Any:
        return self.build.product(a, b) if self.are_terms("*", a, b) else super().multiply(a, b)

    @by_cases
    def divide(self, a: Any, b: Any) -> Any:
        self.fixed("a divisor", b)
        return self.build.quotient(a, b) if self.are_terms("//", a, b) else super().divide(a, b)

    @by_cases
    def modulo(self, a: Any, b: Any) -> Any:
        self.fixed("a divisor", b)
        return self.build.remainder(a, b) if self.are_terms("%", a, b) else super().modulo(a, b)

    def power(self, a: Any, b: Any) -> Any:
        if not self.is_fixed((a, b)):
            raise MeaningError("a value that depends on the tour may not be part of a power. Write x * x")
        return super().power(a, b)

    @by_cases
    def equal(self, a: Any, b: Any) -> Value:
        if type(a) is Term or type(b) is Term:
            return isinstance(a, NUMBERS) and isinstance(b, NUMBERS) and self.build.equal(a, b)
        if self.is_fixed(a) and self.is_fixed(b):
            return super().equal(a, b)
        if Guarded in (type(a), type(b)):
            return self._equal_lists(a, b) if type(a) is Guarded else self._equal_lists(b, a)
        if isinstance(a, dict) and isinstance(b, dict):
            return a.keys() == b.keys() and self.equal(list(a.values()), [b[key] for key in a])
        if not _are_alike(a, b) or len(a) != len(b):
            return False
        return self.build.junction(True, map(self.equal, a, b))

    def _equal_lists(self, guarded: Guarded, other: Any) -> Value:
        """Each item that is there must equal the other list's item of the same rank."""
        if not isinstance(other, list | Guarded):
            return False
        build = self.build
        truths = [build.equal(self.call_len(guarded), self.call_len(other))]
        others = list(self._ranked(other))
        for guard, rank, item in self._ranked(guarded):
            for other_guard, other_rank, other_item in others:
                meet = build.junction(True, (guard, other_guard, build.equal(rank, other_rank)))
                truths.append(build.implies(meet, self.equal(item, other_item)))
        return build.junction(True, truths)

    def _ranked(self, items: Any) -> Iterator[tuple[Value, Value, Any]]:
        rank: Value = 0
        for guard, item in self.entries(items):
            yield guard, rank, item
            rank = self.build.linear([(1, rank), (1, guard)])

    @by_cases
    def ordered(self, sign: str, a: Any, b: Any) -> Value:
        if self.are_terms(sign, a, b):
            lesser, greater = (a, b) if sign[0] == "<" else (b, a)
            return self.build.at_most(lesser, greater, gap=0 if "=" in sign else 1)
        if not _are_alike(a, b) or (self.is_fixed(a) and self.is_fixed(b)):
            return super().ordered(sign, a, b)
        undecided, holds = [], super().ordered(sign, len(a), len(b))
        for one, other in zip(a, b, strict=False):
            if (tie := self.equal(one, other)) is not True:
                undecided.append((tie, self.ordered(sign[0], one, other)))
            if tie is False:
                break
        for tie, is_before in reversed(undecided):
            holds = self.build.choice(tie, holds, is_before)
        return holds

    def contains(self, item: Any, items: Any) -> Value:
        if type(item) is Either and type(items) is Guarded:
            items = Guarded(self.listed(items))
        return self._contains(item, items)

    @by_cases
    def _contains(self, item: Any, items: Any) -> Value:
        build = self.build
        if self.is_fixed(item) and (isinstance(items, dict) or self.is_fixed(items)):
            return super().contains(item, items)
        if type(item) is Term and isinstance(items, range) and len(items) > 2:
            first, last = sorted((items[0], items[-1]))
            on_beat = build.equal(build.remainder(item, abs(items.step)), first % abs(items.step))
            return build.junction(True, (build.at_most(first, item), build.at_most(item, last), on_beat))
        if isinstance(items, str):
            raise self.mismatch("in", item, items)
        found = (build.both(guard, self.equal(item, other)) for guard, other in self.rounds(items, 10, 10))
        return build.junction(False, found)

    def index(self, items: Any, at: Any) -> Any:
        if type(at) not in SMALL:
            self.fixed("an index", at)
        if type(items) is Either:
            self.spend(30)
            return self.choose(items.test, self.index(items.then, at), self.index(items.otherwise, at))
        if type(items) is Guarded:
            raise MeaningError("which items this list has depends on the tour, so it takes no index")
        return super().index(items, at)

    def cut(self, *bounds: Any) -> slice:
        self.fixed("an index", *bounds)
        return super().cut(*bounds)

    def table(self, keys: list[Any], values: list[Any]) -> dict[Any, Any]:
        self.fixed("the key of a dict", keys)
        return super().table(keys, values)

    def call_range(self, *bounds: Any) -> range:
        self.fixed("a bound of range", *bounds)
        return super().call_range(*bounds)

    coordinate = by_cases(Operations.coordinate)
    call_square = by_cases(Operations.call_square)
    call_near = by_cases(Operations.call_near)
    call_ray = by_cases(Operations.call_ray)
    call_where = by_cases(Operations.call_where)
    call_regions = by_cases(Operations.call_regions)

    def call_sum(self, values: Any, total: Any = 0) -> Any:
        if not isinstance(total, NUMBERS):
            for guard, value in self.entries(values):
                total = self.choose(guard, self.add(total, value), total)
            return total
        return self.build.linear(itertools.chain([(1, total)], map(self._summand, self.entries(values))))

    def _summand(self, entry: Entry) -> tuple[int, Value]:
        guard, value = entry
        if not isinstance(value, NUMBERS):
            raise self.mismatch("sum", value)
        if guard is True:
            return 1, value
        return (1, self.build.choice(guard, value, 0)) if isinstance(value, Term) else (int(value), guard)

    def call_all(self, values: Any) -> Value:
        build = self.build
        return build.junction(True, (build.implies(g, self.truth(v)) for g, v in self.entries(values)))

    def call_any(self, values: Any) -> Value:
        build = self.build
        return build.junction(False, (build.both(g, self.truth(v)) for g, v in self.entries(values)))

    @by_cases
    def call_len(self, values: Any) -> Value:
        if type(values) is Guarded:
            return self.build.linear((1, guard) for guard, _ in self.entries(values))
        return super().call_len(values)

    @by_cases
    def call_abs(self, value: Any) -> Value:
        return self.build.absolute(value) if type(value) is Term else super().call_abs(value)

    def _extreme(self, choose: Callable[..., Any], given: tuple[Any, ...]) -> Any:
        entries = self.listed(given[0] if len(given) == 1 else given)
        values, name = [value for _, value in entries], choose.__name__
        if not entries:
            raise MeaningError(f"{name} has nothing to choose from")
        if all(guard is True for guard, _ in entries) and self.is_fixed(values):
            return super()._extreme(choose, (values,))
        for value in values:
            if not isinstance(value, NUMBERS):
                raise MeaningError(f"{name} takes numbers where it depends on the tour")
        is_any = self.build.junction(False, (guard for guard, _ in entries))
        return self.build.choice(is_any, self._extreme_there(choose is max, entries), 0)

    def _extreme_there(self, is_max: bool, entries: list[Entry]) -> Value:
        """The greatest or the least of the numbers that are there, if any is."""
        loser = min(low(v) for _, v in entries) if is_max else max(high(v) for _, v in entries)
        return self.build.extreme(is_max, [self.build.choice(guard, v, loser) for guard, v in entries])

    def _guards_by_value(self, entries: list[Entry]) -> Iterable[list[Value]]:
        self.weigh([value for _, value in entries])
        groups: dict[Any, list[Value]] = {}
        for guard, value in entries:
            groups.setdefault(value, []).append(guard)
        return groups.values()

    def _at_most_one(self, truths: Iterable[Value]) -> Value:
        return self.build.at_most(self.build.linear((1, truth) for truth in truths), 1)

    def _all_pairs(self, entries: list[Entry], are_equal: bool) -> Value:
        build = self.build
        self.spend(10 * len(entries) ** 2)
        truths = []
        for (guard, value), (other_guard, other) in itertools.combinations(entries, 2):
            equal = self.equal(value, other)
            holds = equal if are_equal else build.negation(equal)
            truths.append(build.implies(build.both(guard, other_guard), holds))
        return build.junction(True, truths)

    def call_same(self, values: Any) -> Value:
        build, entries = self.build, self.listed(values)
        for guard, first in entries:
            if guard is True:
                return build.junction(True, (build.implies(g, self.equal(v, first)) for g, v in entries))
        if all(type(value) in SMALL or type(value) is str for _, value in entries):
            return self._at_most_one(
                build.junction(False, guards) for guards in self._guards_by_value(entries)
            )
        if all(isinstance(value, NUMBERS) for _, value in entries):
            return build.at_most(self._extreme_there(True, entries), self._extreme_there(False, entries))
        return self._all_pairs(entries, are_equal=True)

    def call_different(self, values: Any) -> Value:
        build, entries = self.build, self.listed(values)
        if any(isinstance(value, list | dict | Guarded) for _, value in entries):
            raise MeaningError("different does not take lists. Write tuples")
        if all(self.is_fixed(value) for _, value in entries):
            return build.junction(True, map(self._at_most_one, self._guards_by_value(entries)))
        if not all(isinstance(value, NUMBERS) for _, value in entries):
            return self._all_pairs(entries, are_equal=False)
        spare = itertools.count(
            min(low(value) for _, value in entries) - 1, -1
        )  # for those that are not there
        return build.different([v if g is True else build.choice(g, v, next(spare)) for g, v in entries])


def _are_alike(a: Any, b: Any) -> bool:
    """Whether both are lists, or both tuples."""
    return any(isinstance(a, kind) and isinstance(b, kind) for kind in (list, tuple))
