"""A model's terms as clauses and linear constraints: the part that the encoders for all solvers share.

What must hold is posted directly, and only what is nested gets a literal. Every helper variable is fixed by
the tour and its numbering, so an enumeration meets no copies.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from tourmodel.clauses.formula import FALSE, TRUE
from tourmodel.model.model import Model
from tourmodel.model.pairs import crossing_pairs
from tourmodel.model.terms import Op, Term
from tourmodel.rules.objectives import costs_in
from tourmodel.runtime.budget import checkpoint
from tourmodel.runtime.memory import reserve

MOST_GATED = 4  # Booleans in a sum, up to which a condition is joined to each
BYTES_PER_PAIR = 3000  # of moves at a square, or of numbers that must differ


class Linear(NamedTuple):
    """`constant`, plus each variable times its weight. No weight is 0."""

    weights: dict[int, int]
    constant: int = 0


Value = int | Linear  # a literal is a variable or its negative, as in DIMACS


def weighted_sum(parts: Iterable[tuple[int, Value]], constant: int = 0) -> Linear:
    weights: dict[int, int] = {}
    for factor, value in parts:
        if isinstance(value, Linear):
            constant += factor * value.constant
            for variable, weight in value.weights.items():
                weights[variable] = weights.get(variable, 0) + factor * weight
        elif value == TRUE:
            constant += factor
        elif value > 0:
            weights[value] = weights.get(value, 0) + factor
        elif value != FALSE:
            constant += factor
            weights[-value] = weights.get(-value, 0) - factor
    return Linear({variable: weight for variable, weight in weights.items() if weight}, constant)


def as_number(value: Value) -> Linear:
    return value if isinstance(value, Linear) else weighted_sum([(1, value)])


def difference(one: Value, other: Value) -> Linear:
    return weighted_sum([(1, one), (-1, other)])


class TermEncoder(ABC):
    """A subclass supplies a solver's variables and its two kinds of constraint, and may replace any lowering.

    `ranges` has the least and the greatest value of each variable that is not Boolean.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self.ranges: dict[int, tuple[int, int]] = {}
        self._values: dict[Term, Value] = {}
        self._gates: dict[tuple[int, ...], int] = {}
        self.inputs: dict[int, tuple[int, ...]] = {}  # of each AND gate
        self._straights: dict[int, int] = {}
        self._angles: dict[int, dict[int, int]] = {}
        self._divisions: dict[tuple[Term, int], tuple[Linear, Linear]] = {}

    @abstractmethod
    def new_bool(self) -> int: ...

    @abstractmethod
    def new_int(self, low: int, high: int) -> Linear: ...

    @abstractmethod
    def add_clause(self, literals: Sequence[int]) -> None: ...

    @abstractmethod
    def add_range(self, number: Linear, low: int, high: int, unless: Sequence[int]) -> None:
        """The number is from `low` to `high`, or a literal of `unless` is true. The range is in its span."""

    @abstractmethod
    def visited(self, cell: int) -> int: ...

    @abstractmethod
    def is_end(self, cell: int) -> int:
        """Whether an open tour starts or ends there."""

    @abstractmethod
    def uses(self, a: int, b: int) -> int:
        """FALSE if the move is forbidden."""

    @abstractmethod
    def goes(self, a: int, b: int) -> int: ...

    @abstractmethod
    def step(self, cell: int) -> Linear: ...

    # Terms.

    def require(self, constraints: Sequence[Term]) -> None:
        waiting = [(term, True) for term in reversed(constraints)]
        posted = set()
        while waiting:
            if (claim := waiting.pop()) in posted:
                continue
            posted.add(claim)
            term, truth = claim
            if term.op == Op.NOT:
                waiting.append((term.args[0], not truth))
            elif term.op == (Op.ALL if truth else Op.ANY):
                checkpoint()
                waiting += [(arg, truth) for arg in reversed(term.args)]
            elif term.op in (Op.ALL, Op.ANY):
                self._require_some(term.args, truth)
            elif term.op == Op.DIFFERENT and truth:
                self.keep_different([self.number(arg) for arg in term.args])
            else:
                self._require_some([term], truth)

    def _require_some(self, terms: Sequence[Term], truth: bool) -> None:
        """One of the terms has this truth value. If the last is a comparison, the others are its guard."""
        sign, last = (1 if truth else -1), terms[-1]
        unless = [sign * self.literal(term) for term in terms[:-1]]
        is_range = last.op == Op.AT_MOST or (last.op == Op.EQUAL and truth)
        if not is_range or last in self._values or _angle_in(last.args[0]):
            self.add_clause([*unless, sign * self.literal(last)])
            return
        number, bound = self._compared(last), last.data[0]
        if last.op == Op.EQUAL:
            self.keep_between(number, bound, bound, unless)
        elif truth:
            self.keep_between(number, None, bound, unless)
        else:
            self.keep_between(number, bound + 1, None, unless)

    def number(self, term: Term) -> Linear:
        return as_number(self.value(term))

    def literal(self, term: Term) -> int:
        value = self.value(term)
        if isinstance(value, Linear):
            value = self._values[term] = -self.is_at_most(value, 0)
        return value

    def value(self, term: Term) -> Value:
        """Terms may be nested deeper than Python can recurse."""
        values, stack = self._values, [term]
        while term not in values:
            if missing := [arg for arg in stack[-1].args if arg not in values]:
                stack += missing
            elif (ready := stack.pop()) not in values:
                values[ready] = self._encoded(ready)
                if len(values) % 256 == 0:
                    checkpoint()
        return values[term]

    def _encoded(self, term: Term) -> Value:
        args, data = term.args, term.data
        match term.op:
            case Op.USES:
                return self.uses(*data)
            case Op.VISITED:
                return self.visited(*data)
            case Op.NOT:
                return -self.literal(args[0])
            case Op.ALL:
                return self.all_of(map(self.literal, args))
            case Op.ANY:
                return self.any_of(map(self.literal, args))
            case Op.SUM:
                return weighted_sum(zip(data[1:], map(self.value, args), strict=True), data[0])
            case Op.STRAIGHT:
                return self.straight(*data)
            case Op.TURNS:
                return self.turns(*data)
            case Op.ANGLE:
                return weighted_sum(self.angles(*data).items())
            case Op.GOES:
                return self.goes(*data)
            case Op.STEP:
                return self.step(*data)
            case Op.LENGTH:
                return self.length()
            case Op.COST:
                return self.cost()
            case Op.CROSSINGS:
                return self.crossings()
            case Op.AT_MOST | Op.EQUAL:
                return self._comparison(term)
            case Op.PRODUCT:
                return self.product(self.number(args[0]), self.number(args[1]), term.low, term.high)
            case Op.QUOTIENT | Op.REMAINDER:
                return self._division(args[0], data[0])[term.op == Op.REMAINDER]
            case Op.MAX:
                return self.greatest([self.number(arg) for arg in args], term.low, term.high)
            case Op.MIN:
                negated = [weighted_sum([(-1, self.value(arg))]) for arg in args]
                return weighted_sum([(-1, self.greatest(negated, -term.high, -term.low))])
            case Op.CHOICE:
                gain = difference(self.value(args[1]), self.value(args[2]))
                return weighted_sum([(1, self.value(args[2])), (1, self.gated(self.literal(args[0]), gain))])
            case Op.DIFFERENT:
                return -self.any_of(self._equalities([self.number(arg) for arg in args]))

    def _comparison(self, term: Term) -> int:
        (arg,), (bound,) = term.args, term.data
        if not (angle := _angle_in(arg)):
            compare = self.is_at_most if term.op == Op.AT_MOST else self.is_equal
            return compare(self._compared(term), bound)
        offset, factor = arg.data if arg.op == Op.SUM else (0, 1)
        least = bound if term.op == Op.EQUAL else -math.inf
        cases = self.angles(*angle.data).items()
        return self.one_of([case for degrees, case in cases if least <= offset + factor * degrees <= bound])

    def _compared(self, comparison: Term) -> Linear:
        """The number in a comparison, without the parts of a sum that count only once it is past the bound.

        A conjunction counts only if its own args do. That cuts short a chain of them, such as a `run`.
        """
        (term,), (bound,) = comparison.args, comparison.data
        if term.op != Op.SUM or min(term.data[1:], default=0) < 0 or any(arg.low < 0 for arg in term.args):
            return self.number(term)
        constant, *weights = term.data
        least_with: dict[Term, int] = {}  # the least that the sum can be if this arg is true
        parts = []
        for weight, arg in zip(weights, term.args, strict=True):
            implied = arg.args if arg.op == Op.ALL else ()
            without = max((least_with.get(other, constant) for other in implied), default=constant)
            least_with[arg] = without + weight
            if without <= bound:
                parts.append((weight, self.value(arg)))
        return weighted_sum(parts, constant)

    def _division(self, term: Term, divisor: int) -> tuple[Linear, Linear]:
        """The quotient and the remainder, as Python has them: a solver's own round toward zero."""
        if (term, divisor) not in self._divisions:
            quotient = self.new_int(term.low // divisor, term.high // divisor)
            remainder = self.new_int(0, divisor - 1)
            rest = weighted_sum([(1, self.value(term)), (-divisor, quotient), (-1, remainder)])
            self.keep_between(rest, 0, 0)
            self._divisions[term, divisor] = quotient, remainder
        return self._divisions[term, divisor]

    # Truth values.

    def all_of(self, literals: Iterable[int]) -> int:
        inputs = tuple(sorted({*literals} - {TRUE}))
        if FALSE in inputs:
            return FALSE
        if len(inputs) <= 1:
            return inputs[0] if inputs else TRUE
        if inputs not in self._gates:
            gate = self._gates[inputs] = self.new_bool()
            self.inputs[gate] = inputs
            for literal in inputs:
                self.add_clause([-gate, literal])
            self.add_clause([gate, *(-literal for literal in inputs)])
        return self._gates[inputs]

    def any_of(self, literals: Iterable[int]) -> int:
        return -self.all_of(-literal for literal in literals)

    def one_of(self, literals: Sequence[int]) -> int:
        """The same as `any_of`, for literals of which no two can be true."""
        return self.any_of(literals)

    def note_exactly_one(self, literals: Sequence[int]) -> None:  # noqa: B027
        """That follows from the other constraints, but may tighten a linear relaxation."""

    # Numbers.

    def span(self, number: Linear) -> tuple[int, int]:
        least = most = number.constant
        for variable, weight in number.weights.items():
            low, high = self.ranges.get(variable, (0, 1))
            least += weight * (low if weight > 0 else high)
            most += weight * (high if weight > 0 else low)
        return least, most

    def keep_between(
        self, number: Linear, low: int | None, high: int | None, unless: Sequence[int] = ()
    ) -> None:
        least, most = self.span(number)
        low = least if low is None else max(low, least)
        high = most if high is None else min(high, most)
        if low > high:
            self.add_clause(unless)
        elif (low, high) != (least, most) and TRUE not in unless:
            self.add_range(number, low, high, unless)

    def is_at_most(self, number: Linear, bound: int) -> int:
        least, most = self.span(number)
        if not least <= bound < most:
            return TRUE if most <= bound else FALSE
        if len(number.weights) == 1 and self.ranges.keys().isdisjoint(number.weights):
            ((variable, weight),) = number.weights.items()
            return -variable if weight > 0 else variable
        holds = self.new_bool()
        self.keep_between(number, None, bound, [-holds])
        self.keep_between(number, bound + 1, None, [holds])
        return holds

    def is_equal(self, number: Linear, value: int) -> int:
        return self.all_of([self.is_at_most(number, value), -self.is_at_most(number, value - 1)])

    def keep_different(self, numbers: Sequence[Linear]) -> None:
        for is_equal in self._equalities(numbers):
            self.add_clause([-is_equal])

    def _equalities(self, numbers: Sequence[Linear]) -> Iterable[int]:
        reserve(BYTES_PER_PAIR * math.comb(len(numbers), 2), f"comparing {len(numbers):,} numbers")
        for one, other in combinations(numbers, 2):
            checkpoint()
            yield self.is_equal(difference(one, other), 0)

    def gated(self, condition: int, number: Linear) -> Linear:
        """The number if the condition holds, and otherwise 0."""
        if len(number.weights) <= MOST_GATED and self.ranges.keys().isdisjoint(number.weights):
            gates = [(weight, self.all_of([condition, bit])) for bit, weight in number.weights.items()]
            return weighted_sum([(number.constant, condition), *gates])
        least, most = self.span(number)
        result = self.new_int(min(0, least), max(0, most))
        self.keep_between(difference(result, number), 0, 0, [-condition])
        self.keep_between(result, 0, 0, [condition])
        return result

    def product(self, one: Linear, other: Linear, low: int, high: int) -> Linear:
        """Long multiplication, by the binary digits of the factor that has fewer variables."""
        one, other = sorted((one, other), key=lambda factor: len(factor.weights))
        if not self.ranges.keys().isdisjoint(one.weights):
            least, most = self.span(one)
            digits = Linear({self.new_bool(): 2**k for k in range((most - least).bit_length())}, least)
            self.keep_between(difference(one, digits), 0, 0)
            one = digits
        rows = [(weight, self.gated(bit, other)) for bit, weight in one.weights.items()]
        return weighted_sum([(one.constant, other), *rows])

    def greatest(self, numbers: Sequence[Linear], low: int, high: int) -> Linear:
        result = self.new_int(low, high)
        gaps = [difference(result, number) for number in numbers]
        for gap in gaps:
            checkpoint()
            self.keep_between(gap, 0, None)
        self.add_clause([self.is_at_most(gap, 0) for gap in gaps])
        return result

    # What is measured of a tour.

    def objective(self) -> Linear:
        """The value of the model's one objective."""
        (goal,), (term,) = self.model.goals, self.model.terms.objectives
        if term is not None:
            return self.number(term)
        measures = {
            "cheapest": self.cost,
            "longest": self.length,
            "fewest-turns": self.all_turns,
            "fewest-crossings": self.crossings,
        }
        return measures[goal.name]()

    def passes(self, cell: int) -> int:
        """Whether the tour makes two moves at the square."""
        return self.all_of([self.visited(cell), -self.is_end(cell)])

    def straight(self, cell: int) -> int:
        if cell not in self._straights:
            moves = self._moves_at(cell)
            lines = [
                self.all_of([move, moves.get(tuple(-length for length in leap), FALSE)])
                for leap, move in moves.items()
                if leap > (0,) * len(leap)
            ]
            self._straights[cell] = self.one_of(lines)
        return self._straights[cell]

    def turns(self, cell: int) -> int:
        passes, straight = self.passes(cell), self.straight(cell)
        turns = self.all_of([passes, -straight])
        self.note_exactly_one([turns, straight, -passes])
        return turns

    def angles(self, cell: int) -> dict[int, int]:
        """For each angle that the tour could have at the square, the literal that says so."""
        if cell in self._angles:
            return self._angles[cell]
        moves = self._moves_at(cell)
        reserve(BYTES_PER_PAIR * math.comb(len(moves), 2), "the angles between moves")
        pairs_with = {leap: [self.all_of([move, self.is_end(cell)])] for leap, move in moves.items()}
        pairs_at: dict[int, list[int]] = {0: [-self.passes(cell)]}
        for one, other in combinations(moves, 2):
            pair = self.all_of([moves[one], moves[other]])
            pairs_with[one].append(pair)
            pairs_with[other].append(pair)
            pairs_at.setdefault(self._degrees(one, other), []).append(pair)
        for leap, pairs in pairs_with.items():
            self.note_exactly_one([*pairs, -moves[leap]])
        self._angles[cell] = {degrees: self.one_of(pairs) for degrees, pairs in pairs_at.items()}
        self.note_exactly_one(list(self._angles[cell].values()))
        return self._angles[cell]

    def all_turns(self) -> Linear:
        return weighted_sum((1, self.turns(cell)) for cell in self.model.board.cells.tolist())

    def length(self) -> Linear:
        return weighted_sum((1, self.visited(cell)) for cell in self.model.board.cells.tolist())

    def cost(self) -> Linear:
        model = self.model
        a, b = model.board.cells[model.moves.pairs()].T
        forth, back = (
            costs_in(model.rules).prices(model.geometry, *way).tolist() for way in ((a, b), (b, a))
        )
        parts = []
        for low, high, there, here in zip(a.tolist(), b.tolist(), forth, back, strict=True):
            parts += self.priced(low, high, there, here)
        return weighted_sum(parts)

    def priced(self, a: int, b: int, forth: int, back: int) -> list[tuple[int, int]]:
        return [(forth, self.goes(a, b)), (back, self.goes(b, a))]

    def crossings(self) -> Linear:
        cell = dict(zip(self.model.graph, self.model.board.cells.tolist(), strict=True))
        return weighted_sum(
            (1, self.all_of(self.uses(cell[a], cell[b]) for a, b in pair))
            for pair in crossing_pairs(self.model)
        )

    def _moves_at(self, cell: int) -> dict[tuple[int, ...], int]:
        """The literal for each move from the square, by its leap."""
        places, first, to = self._layout
        node, point = places[cell]
        moves = {}
        for other in to[first[node] : first[node + 1]]:
            leap = tuple(there - here for here, there in zip(point, places[other][1], strict=True))
            moves[leap] = self.uses(cell, other)
        return moves

    @cached_property
    def _layout(self) -> tuple[dict[int, tuple[int, list[int]]], list[int], list[int]]:
        """Each cell's node and point on the lattice; and the move graph, with cells for neighbours."""
        cells, moves = self.model.board.cells, self.model.moves
        places = dict(zip(cells.tolist(), enumerate(self.model.geometry.points(cells).tolist()), strict=True))
        return places, moves.first.tolist(), cells[moves.to].tolist()

    def _degrees(self, one: tuple[int, ...], other: tuple[int, ...]) -> int:
        """The angle between two leaps. The lattice of hexagons counts columns in half cells."""
        scale = (3, 1) if self.model.tiling == "hex" else (1,) * len(one)
        dot, one_squared, other_squared = (
            sum(unit * x * y for unit, x, y in zip(scale, u, v, strict=True))
            for u, v in ((one, other), (one, one), (other, other))
        )
        return round(math.degrees(math.atan2(math.sqrt(one_squared * other_squared - dot * dot), dot)))


def _angle_in(term: Term) -> Term | None:
    """The angle, if the term is one, perhaps scaled and shifted."""
    if term.op == Op.SUM and len(term.args) == 1:
        term = term.args[0]
    return term if term.op == Op.ANGLE else None
