"""The Miller-Tucker-Zemlin model as an integer linear program, which needs no cuts.

It is CP-SAT's model with each constraint made linear, so it holds every rule that has an encoder.
"""

from collections import Counter
from collections.abc import Sequence
from math import inf
from typing import Any, Literal, NamedTuple

from tourmodel.errors import InternalError, UnsupportedError
from tourmodel.runtime.budget import checkpoint

Terms = Counter[int]  # a coefficient for each column
MAX_COEFFICIENT = 100_000  # GLPK takes 0.00001 for 0, so a greater one lets it break a row by a whole unit


class Column(NamedTuple):
    """An integer variable."""

    name: str
    low: int
    high: int


class Row(NamedTuple):
    terms: dict[int, int]
    relation: Literal["=", ">="]
    bound: int


class IntegerProgram:
    """The solutions of a CpModelProto. The objective is always minimised, so a maximum `is_negated`."""

    def __init__(self, source: Any) -> None:
        self.columns: list[Column] = []
        self.rows: list[Row] = []
        self.objective = Terms()
        self.is_negated = False
        for variable in source.variables:
            self._add_column(min(variable.domain), max(variable.domain), variable.name)
        for constraint in source.constraints:
            checkpoint()
            self._add_constraint(constraint)
        if source.has_objective():
            goal = source.objective  # CP-SAT too minimises this sum, and scales it by -1 to report a maximum
            self.objective = _weighted(goal.vars, goal.coeffs)
            self.is_negated = goal.scaling_factor < 0
            if goal.offset:  # not every reader takes a constant in the objective
                self.objective[self._add_column(1, 1, "one")] = round(goal.offset)

    def _add_column(self, low: int, high: int, name: str = "") -> int:
        self.columns.append(Column(name or f"x{len(self.columns)}", low, high))
        return len(self.columns) - 1

    def _add_constraint(self, constraint: Any) -> None:
        conditions = list(constraint.enforcement_literal)
        if constraint.has_linear():
            linear = constraint.linear
            self._add_domain(_weighted(linear.vars, linear.coeffs), list(linear.domain), conditions)
        elif constraint.has_bool_or():
            self._add_count(constraint.bool_or.literals, 1, inf, conditions)
        elif constraint.has_bool_and():
            self._add_count(constraint.bool_and.literals, len(constraint.bool_and.literals), inf, conditions)
        elif constraint.has_at_most_one():
            self._add_count(constraint.at_most_one.literals, -inf, 1, conditions)
        elif constraint.has_exactly_one():
            self._add_count(constraint.exactly_one.literals, 1, 1, conditions)
        else:
            raise InternalError(f"a constraint has no linear form: {constraint}")

    def _add_count(self, literals: Sequence[int], low: float, high: float, conditions: Sequence[int]) -> None:
        terms, constant = _count_of(literals)
        self._add_range(terms, low - constant, high - constant, conditions)

    def _add_domain(self, terms: Terms, domain: list[int], conditions: Sequence[int]) -> None:
        """`domain` has the two ends of each interval. Of several, a new variable chooses one."""
        if len(domain) == 2:
            self._add_range(terms, domain[0], domain[1], conditions)
            return
        choices = [self._add_column(0, 1) for _ in domain[::2]]
        for choice, low, high in zip(choices, domain[::2], domain[1::2], strict=True):
            self._add_range(terms, low, high, [choice])
        self._add_count(choices, 1, inf, conditions)

    def _add_range(self, terms: Terms, low: float, high: float, conditions: Sequence[int]) -> None:
        if low == high and not conditions:
            self._add_row(terms, "=", int(low))
            return
        self._add_at_least(terms, low, conditions)
        self._add_at_least(Terms({index: -weight for index, weight in terms.items()}), -high, conditions)

    def _add_at_least(self, terms: Terms, low: float, conditions: Sequence[int]) -> None:
        """A false condition frees the bound, by the least big M that can."""
        least = sum(
            weight * (self.columns[index].low if weight > 0 else self.columns[index].high)
            for index, weight in terms.items()
        )
        if low <= least:
            return
        big_m = int(low) - least
        failing, constant = _count_of([~literal for literal in conditions])
        row = Terms(terms)
        row.update({index: big_m * weight for index, weight in failing.items()})
        self._add_row(row, ">=", int(low) - big_m * constant)

    def _add_row(self, terms: Terms, relation: Literal["=", ">="], bound: int) -> None:
        """A row without variables is a syntax error to some readers, so it gets one that is 0."""
        kept = {index: weight for index, weight in terms.items() if weight} or {self._add_column(0, 0): 1}
        if (largest := max(map(abs, kept.values()))) > MAX_COEFFICIENT:
            raise UnsupportedError(
                f"a row needs the coefficient {largest:,}, and past {MAX_COEFFICIENT:,} an integer solver's "
                "tolerance admits false solutions. Use smaller numbers, or .pb"
            )
        self.rows.append(Row(kept, relation, bound))


def _weighted(indices: Sequence[int], weights: Sequence[int]) -> Terms:
    terms = Terms()
    for index, weight in zip(indices, weights, strict=True):
        terms[index] += weight
    return terms


def _count_of(literals: Sequence[int]) -> tuple[Terms, int]:
    """How many of them are true, as terms and a constant. The literal ~v is the negation of v."""
    terms = Terms()
    for literal in literals:
        terms[max(literal, ~literal)] += 1 if literal >= 0 else -1
    return terms, sum(literal < 0 for literal in literals)
