"""The Miller-Tucker-Zemlin model as an integer linear program, which needs no cuts.

It is CP-SAT's model with each constraint made linear, so it holds every rule that has an encoder.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import inf
from typing import Any

from ortools.linear_solver import linear_solver_pb2, pywraplp

from tourmodel.errors import InternalError
from tourmodel.io.exports.circuit import comments, named
from tourmodel.model.model import Model
from tourmodel.runtime.budget import checkpoint
from tourmodel.search.exact.mtz import order_variables

Terms = Counter[int]  # a coefficient for each variable


def lp(model: Model) -> Iterator[str]:
    yield from (f"\\ {line}\n" for line in comments(model))
    yield pywraplp.ExportModelAsLpFormat(Linearised(named(model, order_variables).proto).program)


def mps(model: Model) -> Iterator[str]:
    yield from (f"* {line}\n" for line in comments(model))
    yield pywraplp.ExportModelAsMpsFormat(Linearised(named(model, order_variables).proto).program)


class Linearised:
    """`program` has the solutions and the objective of a CpModelProto."""

    def __init__(self, source: Any) -> None:
        self.program = linear_solver_pb2.MPModelProto(name="tour")
        self.ranges: list[tuple[int, int]] = []
        for variable in source.variables:
            self._new(min(variable.domain), max(variable.domain), variable.name)
        for constraint in source.constraints:
            checkpoint()
            self._add(constraint)
        if source.has_objective():
            goal, scale = source.objective, source.objective.scaling_factor or 1
            for index, weight in zip(goal.vars, goal.coeffs, strict=True):
                self.program.variable[index].objective_coefficient += scale * weight
            self.program.maximize = scale < 0
            if goal.offset:  # not every reader takes a constant in the objective
                self.program.variable[self._new(1, 1, "one")].objective_coefficient = scale * goal.offset

    def _new(self, low: int, high: int, name: str = "") -> int:
        self.program.variable.add(
            lower_bound=low, upper_bound=high, is_integer=True, name=name or f"x{len(self.ranges)}"
        )
        self.ranges.append((low, high))
        return len(self.ranges) - 1

    def _add(self, constraint: Any) -> None:
        conditions = list(constraint.enforcement_literal)
        for kind, low, high in (
            ("bool_or", 1, inf),
            ("at_most_one", -inf, 1),
            ("exactly_one", 1, 1),
            ("bool_and", None, inf),
        ):
            if getattr(constraint, f"has_{kind}")():
                literals = list(getattr(constraint, kind).literals)
                terms, constant = _count_of(literals)
                return self._keep(
                    terms, (len(literals) if low is None else low) - constant, high - constant, conditions
                )
        if not constraint.has_linear():
            raise InternalError(f"a constraint has no linear form: {constraint}")
        terms, domain = Terms(), list(constraint.linear.domain)
        for index, weight in zip(constraint.linear.vars, constraint.linear.coeffs, strict=True):
            terms[index] += weight
        if len(domain) == 2:
            return self._keep(terms, domain[0], domain[1], conditions)
        chosen = [self._new(0, 1) for _ in domain[::2]]  # one for each interval
        for choice, least, most in zip(chosen, domain[::2], domain[1::2], strict=True):
            self._keep(terms, least, most, [choice])
        return self._keep(Terms(chosen), 1, inf, conditions)

    def _keep(self, terms: Terms, low: float, high: float, conditions: Sequence[int]) -> None:
        """A bound that a false condition frees, by the least constant that can."""
        ends = [sorted(weight * end for end in self.ranges[index]) for index, weight in terms.items()]
        least, most = sum(end[0] for end in ends), sum(end[1] for end in ends)
        if low == high and not conditions:
            return self._row(terms, low, high)
        failing, constant = _count_of([~literal for literal in conditions])
        for sign, bound, slack in ((1, low, low - least), (-1, -high, most - high)):
            if slack > 0:
                row = Terms({index: sign * weight for index, weight in terms.items()})
                row.update({index: int(slack) * weight for index, weight in failing.items()})
                self._row(row, bound - slack * constant, inf)
        return None

    def _row(self, terms: Terms, low: float, high: float) -> None:
        """A row without variables is a syntax error to some readers, so it gets one that is 0."""
        kept = {index: weight for index, weight in terms.items() if weight} or {self._new(0, 0): 1}
        name = f"c{len(self.program.constraint)}"
        self.program.constraint.add(
            lower_bound=low, upper_bound=high, var_index=kept, coefficient=kept.values(), name=name
        )


def _count_of(literals: Sequence[int]) -> tuple[Terms, int]:
    """How many of them are true, as terms and a constant. The literal ~v is the negation of v."""
    terms = Terms()
    for literal in literals:
        terms[max(literal, ~literal)] += 1 if literal >= 0 else -1
    return terms, sum(literal < 0 for literal in literals)
