"""Make terms in their simplest form. A value here is a plain number or a term that is not constant."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from tourmodel.model.terms import Op, Term
from tourmodel.rules.language.limits import bounded

Value = int | Term

TERM_STEPS = 20  # that making or finding a term is charged
TRUTH_OPS = frozenset({Op.VISITED, Op.USES, Op.GOES, Op.STRAIGHT, Op.TURNS})
TRUTH_OPS |= {Op.AT_MOST, Op.EQUAL, Op.NOT, Op.ALL, Op.ANY, Op.DIFFERENT}


def low(value: Value) -> int:
    return value.low if isinstance(value, Term) else value


def high(value: Value) -> int:
    return value.high if isinstance(value, Term) else value


def is_truth(value: Any) -> bool:
    if isinstance(value, Term):
        return value.op in TRUTH_OPS
    return isinstance(value, int) and 0 <= value <= 1


class Builder:
    """It keeps one object for each different term. `spend` is told the steps that each takes."""

    def __init__(self, spend: Callable[[int], None]) -> None:
        self.spend = spend
        self._terms: dict[tuple[Any, ...], Term] = {}

    def make(
        self, op: Op, args: tuple[Term, ...], data: tuple[int, ...], least: int, most: int, key: Any = None
    ) -> Any:
        """The term, or its value if it has only one. `key` stands for args and data whose order is free."""
        self.spend(TERM_STEPS)
        if least == most:
            return bounded(least)
        key = (op, args, data) if key is None else (op, key)
        term = self._terms.get(key)
        if term is None:
            term = self._terms[key] = Term(op, args, data, bounded(int(least)), bounded(int(most)))
        return term

    def term(self, value: Value) -> Term:
        """A number too as a term."""
        if isinstance(value, Term):
            return value
        number = int(value)
        return self._terms.setdefault((number,), Term(Op.SUM, (), (number,), number, number))

    def _gathered(self, parts: Iterable[tuple[int, Value]]) -> tuple[int, dict[Term, int]]:
        """The constant and the weights of a weighted sum, with inner sums and negations opened."""
        weights: dict[Term, int] = {}
        constant = count = 0
        for weight, value in parts:
            count += 1
            if not isinstance(value, Term):
                constant += weight * value
            elif value.op is Op.SUM:
                self.spend(4 * len(value.args))
                constant += weight * value.data[0]
                for inner, term in zip(value.data[1:], value.args, strict=True):
                    weights[term] = weights.get(term, 0) + weight * inner
            elif value.op is Op.NOT:
                constant += weight
                weights[value.args[0]] = weights.get(value.args[0], 0) - weight
            else:
                weights[value] = weights.get(value, 0) + weight
        self.spend(TERM_STEPS + 4 * count)
        if 0 in weights.values():
            weights = {term: weight for term, weight in weights.items() if weight}
        return constant, weights

    def _sum(self, constant: int, weights: dict[Term, int]) -> Value:
        if len(weights) == 1:
            ((term, weight),) = weights.items()
            if (constant, weight) == (0, 1):
                return term
            if (constant, weight) == (1, -1) and is_truth(term):
                return self.negation(term)
        least = most = bounded(constant)
        for term, weight in weights.items():
            least += weight * (term.low if weight > 0 else term.high)
            most += weight * (term.high if weight > 0 else term.low)
        key = (constant, frozenset(weights.items()))
        return self.make(Op.SUM, tuple(weights), (constant, *weights.values()), least, most, key)

    def linear(self, parts: Iterable[tuple[int, Value]]) -> Value:
        """The sum of some values, each times its weight."""
        return self._sum(*self._gathered(parts))

    def _difference(self, a: Value, b: Value) -> tuple[int, Value, int]:
        """`a - b` as `factor * term + constant`. The term's weights share no divisor, and one is positive."""
        constant, weights = self._gathered([(1, a), (-1, b)])
        if not weights:
            return 1, 0, constant
        factor = math.gcd(*weights.values())
        if max(weights.values()) < 0:
            factor = -factor
        return factor, self._sum(0, {term: weight // factor for term, weight in weights.items()}), constant

    def at_most(self, a: Value, b: Value, gap: int = 0) -> Value:
        """Whether `a + gap <= b`."""
        factor, value, constant = self._difference(a, b)
        if factor > 0:
            return self._up_to(value, -(constant + gap) // factor)
        return self.negation(self._up_to(value, (constant + gap - 1) // -factor))

    def _up_to(self, value: Value, limit: int) -> Value:
        if not isinstance(value, Term) or not value.low <= limit < value.high:
            return high(value) <= limit
        if is_truth(value):
            return self.negation(value)
        return self.make(Op.AT_MOST, (value,), (limit,), 0, 1)

    def equal(self, a: Value, b: Value) -> Value:
        factor, value, constant = self._difference(a, b)
        wanted, rest = divmod(-constant, factor)
        if rest or not low(value) <= wanted <= high(value):
            return False
        if not isinstance(value, Term):
            return True
        if is_truth(value):
            return value if wanted else self.negation(value)
        return self.make(Op.EQUAL, (value,), (wanted,), 0, 1)

    def truth(self, value: Value) -> Value:
        if not isinstance(value, Term):
            return bool(value)
        return value if value.op in TRUTH_OPS else self.negation(self.equal(value, 0))

    def negation(self, truth: Value) -> Value:
        if not isinstance(truth, Term):
            return not truth
        return truth.args[0] if truth.op is Op.NOT else self.make(Op.NOT, (truth,), (), 0, 1)

    def junction(self, is_all: bool, truths: Iterable[Value]) -> Value:
        """All of some truth values, or any. It takes no more of them once one has settled it."""
        op = Op.ALL if is_all else Op.ANY
        args: dict[Term, None] = {}
        for truth in truths:
            if not isinstance(truth, Term):
                if bool(truth) != is_all:
                    return not is_all
            elif truth.op is op:
                self.spend(2 * len(truth.args))
                args.update(dict.fromkeys(truth.args))
            else:
                args[truth] = None
        if len(args) < 2:
            return next(iter(args), is_all)
        for arg in args:
            if arg.op is Op.NOT and arg.args[0] in args:
                return not is_all
        return self.make(op, tuple(args), (), 0, 1, frozenset(args))

    def both(self, a: Value, b: Value) -> Value:
        return b if a is True else self.junction(True, (a, b))

    def pair(self, a: Term, b: Term) -> Term:
        """Both, without opening either, so that a chain of n takes n terms of two args."""
        return self.make(Op.ALL, (a, b), (), 0, 1, frozenset((a, b)))

    def implies(self, guard: Value, truth: Value) -> Value:
        if guard is True:
            return truth
        guards = guard.args if isinstance(guard, Term) and guard.op is Op.ALL else (guard,)
        return self.junction(False, [*map(self.negation, guards), truth])

    def choice(self, test: Value, a: Value, b: Value) -> Value:
        """`a if test else b`, where `test` is a truth value."""
        if not isinstance(test, Term):
            return a if test else b
        if test.op is Op.NOT:
            test, a, b = test.args[0], b, a
        a, b = 1 if a is test else a, 0 if b is test else b
        if a is b:
            return a
        if not isinstance(a, Term) and not isinstance(b, Term):
            return self.linear([(1, b), (a - b, test)])
        if is_truth(a) and is_truth(b):
            if not isinstance(b, Term):
                return self.implies(test, a) if b else self.both(test, a)
            if not isinstance(a, Term):
                return self.junction(False, (test, b)) if a else self.both(self.negation(test), b)
            return self.both(self.implies(test, a), self.junction(False, (test, b)))
        args = (test, self.term(a), self.term(b))
        return self.make(Op.CHOICE, args, (), min(low(a), low(b)), max(high(a), high(b)))

    def product(self, a: Value, b: Value) -> Value:
        if not isinstance(a, Term):
            return self.linear([(int(a), b)])
        if not isinstance(b, Term):
            return self.linear([(int(b), a)])
        if is_truth(a) or is_truth(b):
            return self.choice(a, b, 0) if is_truth(a) else self.choice(b, a, 0)
        corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
        least = max(0, min(corners)) if a is b else min(corners)
        return self.make(Op.PRODUCT, (a, b), (), least, max(corners), frozenset((a, b)))

    def quotient(self, value: Value, divisor: int) -> Value:
        if divisor < 0:
            return self.quotient(self.product(-1, value), -divisor)
        if divisor == 1 or not isinstance(value, Term):
            return value if isinstance(value, Term) else value // divisor
        return self.make(Op.QUOTIENT, (value,), (divisor,), value.low // divisor, value.high // divisor)

    def remainder(self, value: Value, divisor: int) -> Value:
        if divisor < 0:
            return self.product(-1, self.remainder(self.product(-1, value), -divisor))
        if low(value) // divisor == high(value) // divisor:
            return self.linear([(1, value), (-divisor, low(value) // divisor)])
        return self.make(Op.REMAINDER, (self.term(value),), (int(divisor),), 0, divisor - 1)

    def extreme(self, is_max: bool, values: Sequence[Value]) -> Value:
        """The greatest or the least of some values, without those that cannot be it."""
        self.spend(8 * len(values))
        choose = max if is_max else min
        least, most = choose(map(low, values)), choose(map(high, values))
        sure = choose(values, key=low if is_max else high)
        rivals = [v for v in values if v is sure or (high(v) > least if is_max else low(v) < most)]
        args = tuple(dict.fromkeys(map(self.term, rivals)))
        if len(args) == 1:
            return sure
        return self.make(Op.MAX if is_max else Op.MIN, args, (), least, most, frozenset(args))

    def absolute(self, value: Value) -> Value:
        if low(value) >= 0:
            return value
        opposite = self.product(-1, value)
        if high(value) <= 0:
            return opposite
        args = (self.term(value), self.term(opposite))
        return self.make(Op.MAX, args, (), 0, max(high(value), high(opposite)), frozenset(args))

    def different(self, values: Sequence[Value]) -> Value:
        self.spend(8 * len(values))
        args = tuple(map(self.term, values))
        if len(set(args)) < len(args):
            return False
        if len(args) < 2 or not any(isinstance(value, Term) for value in values):
            return True
        if len(args) == 2:
            return self.negation(self.equal(*values))
        if max(map(high, values)) - min(map(low, values)) + 1 < len(args):
            return False
        return self.make(Op.DIFFERENT, args, (), 0, 1, frozenset(args))
