"""A model's terms as clauses alone. A linear constraint becomes subsets, a totalizer or an adder network."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations, pairwise

from tourmodel.clauses.formula import FALSE, TRUE
from tourmodel.clauses.term_encoder import Linear, TermEncoder, weighted_sum
from tourmodel.clauses.tours import TourClauses
from tourmodel.runtime.budget import checkpoint
from tourmodel.runtime.memory import reserve

MOST_SUBSETS = 40  # clauses up to which a count is bounded without new variables
MOST_UNARY = 40_000  # a sum's greatest value times its bound, up to which it is counted in unary
BYTES_PER_CLAUSE = 250

Addends = tuple[tuple[int, int], ...]  # literals, each with a positive weight


class TermClauses(TermEncoder):
    def __init__(self, formula: TourClauses) -> None:
        super().__init__(formula.model)
        self.formula = formula
        self.clauses: list[Sequence[int]] = []
        formula.blocks.append(self.clauses)
        self._counters: dict[Addends, list[int]] = {}
        self._totals: dict[Addends, list[int]] = {}
        self._cells = [*self.model.board.cells.tolist(), -1]  # the dummy is -1
        self._visits = dict(zip(self._cells, formula.visits.tolist(), strict=False))
        pairs = [(self._cells[a], self._cells[b]) for a, b in formula.pairs.tolist()]
        self._uses = dict(zip(pairs, formula.uses.tolist(), strict=True))

    def new_bool(self) -> int:
        self.formula.variables += 1
        return self.formula.variables

    def new_int(self, low: int, high: int) -> Linear:
        number = Linear({self.new_bool(): 2**k for k in range((high - low).bit_length())}, low)
        self.keep_between(number, low, high)
        return number

    def add_clause(self, literals: Sequence[int]) -> None:
        if TRUE not in literals:
            self.clauses.append(list(dict.fromkeys(literals)) or [FALSE])

    def visited(self, cell: int) -> int:
        return self._visits[cell]

    def is_end(self, cell: int) -> int:
        return self._uses.get((cell, -1), FALSE)

    def uses(self, a: int, b: int) -> int:
        return self._uses.get((a, b) if a < b else (b, a), FALSE)

    def goes(self, a: int, b: int) -> int:
        return self._arcs.get((a, b), FALSE)

    @cached_property
    def _arcs(self) -> dict[tuple[int, int], int]:
        arcs = zip(*(column.tolist() for column in self.formula.board_arcs), strict=True)
        return {(self._cells[tail], self._cells[head]): arc for arc, tail, head in arcs}

    def step(self, cell: int) -> Linear:
        bits = self.formula.step_bits[self.formula.nodes(cell)].tolist()
        return weighted_sum((2**k, bit) for k, bit in enumerate(bits))

    def priced(self, a: int, b: int, forth: int, back: int) -> list[tuple[int, int]]:
        return [(forth, self.uses(a, b))] if forth == back else super().priced(a, b, forth, back)

    def add_range(self, number: Linear, low: int, high: int, unless: Sequence[int]) -> None:
        least, unit = self.span(number)[0], math.gcd(*number.weights.values())
        addends = tuple(
            (variable if weight > 0 else -variable, abs(weight) // unit)
            for variable, weight in number.weights.items()
        )
        total = sum(weight for _, weight in addends)
        low, high = -((least - low) // unit), (high - least) // unit
        if low > high:
            return self.add_clause(unless)
        if low + high > total:  # it is quicker to count what is false
            addends = tuple((-literal, weight) for literal, weight in addends)
            low, high = total - high, total - low
        cap = high + 1 if high < total else low
        if high == 0:
            clauses = [[-literal] for literal, _ in addends]
        elif high == total and all(weight >= low for _, weight in addends):
            clauses = [[literal for literal, _ in addends]]
        elif total == len(addends) and _subsets(total, low, high) <= MOST_SUBSETS:
            literals = [literal for literal, _ in addends]
            clauses = [list(some) for some in combinations(literals, total - low + 1)]
            clauses += [[-literal for literal in some] for some in combinations(literals, high + 1)]
        elif total * cap <= MOST_UNARY:
            reaches = self._counter(addends, min(total, cap))
            clauses = [[reaches[low]]]
            if high < total:
                clauses.append([-reaches[high + 1]])
        else:
            bits = self._total(addends)
            clauses = _at_most(bits, high) + _at_most([-bit for bit in bits], 2 ** len(bits) - 1 - low)
        for clause in clauses:
            self.add_clause([*clause, *unless])
        return None

    def _counter(self, addends: Addends, cap: int) -> list[int]:
        """A totalizer: its kth literal says that the sum reaches k, for each k up to `cap`."""
        if len(self._counters.get(addends, ())) <= cap:
            checkpoint()
            reserve(BYTES_PER_CLAUSE * 4 * cap * sum(weight for _, weight in addends), "the SAT model")
            self._counters[addends] = self._merged(self._unary(addends), cap)
        return self._counters[addends]

    def _unary(self, addends: Addends) -> list[list[int]]:
        """Unary numbers with the same sum. Literals that each imply the one before are one already."""
        numbers: list[list[int]] = []
        for literal, weight in addends:
            if not numbers or numbers[-1][-1] not in self.inputs.get(literal, ()):
                numbers.append([TRUE])
            numbers[-1] += [literal] * weight
        return numbers

    def _merged(self, numbers: list[list[int]], cap: int) -> list[int]:
        if len(numbers) == 1:
            return numbers[0][: cap + 1]
        half = len(numbers) // 2
        left, right = self._merged(numbers[:half], cap), self._merged(numbers[half:], cap)
        size = min(cap, len(left) + len(right) - 2)
        reaches = [TRUE] + [self.new_bool() for _ in range(size)]
        add = self.clauses.append
        right_pairs = list(pairwise([*right, FALSE]))
        for i, (one, one_more) in enumerate(pairwise([*left, FALSE])):
            for j, (other, other_more) in enumerate(right_pairs[: size - i + 1]):
                if i + j:
                    add([-one, -other, reaches[i + j]])
                if i + j < size:
                    add([one_more, other_more, -reaches[i + j + 1]])
        return reaches

    def _total(self, addends: Addends) -> list[int]:
        """The sum in binary, from the lowest bit, by a network of full adders."""
        if addends in self._totals:
            return self._totals[addends]
        reserve(BYTES_PER_CLAUSE * 14 * sum(weight.bit_count() for _, weight in addends), "the SAT model")
        bits, carries = [], list[int]()
        for place in range(sum(weight for _, weight in addends).bit_length()):
            checkpoint()
            column = [literal for literal, weight in addends if weight >> place & 1] + carries
            carries, done = [], 0
            while len(column) - done > 1:
                inputs = column[done : done + 3]
                done += len(inputs)
                bit, carry = self._full_adder(*inputs)
                column.append(bit)
                carries.append(carry)
            bits.append(column[-1] if column else FALSE)
        self._totals[addends] = bits
        return bits

    def _full_adder(self, a: int, b: int, c: int = FALSE) -> tuple[int, int]:
        bit, carry = self.new_bool(), self.new_bool()
        for sign in (1, -1):
            for x, y, z in ((a, b, c), (b, c, a), (c, a, b)):
                self.add_clause([-sign * x, -sign * y, sign * carry])
                self.add_clause([sign * x, sign * y, -sign * z, sign * bit])
            self.add_clause([-sign * a, -sign * b, -sign * c, sign * bit])
        return bit, carry


def _subsets(count: int, low: int, high: int) -> float:
    if count >= MOST_SUBSETS:
        return math.inf
    return math.comb(count, count - low + 1) + math.comb(count, high + 1)


def _at_most(bits: list[int], bound: int) -> list[list[int]]:
    """A binary number exceeds the bound if it has a 1 where the bound has a 0, and all the 1s above."""
    ones = [place for place in range(len(bits)) if bound >> place & 1]
    return [
        [-bit, *(-bits[above] for above in ones if above > place)]
        for place, bit in enumerate(bits)
        if place not in ones
    ]
