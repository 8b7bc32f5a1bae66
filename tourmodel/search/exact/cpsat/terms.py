"""A model's terms on a CP-SAT circuit."""

from collections.abc import Sequence
from typing import Any

from ortools.sat.python import cp_model

from tourmodel.clauses.formula import FALSE, TRUE
from tourmodel.clauses.term_encoder import Linear, TermEncoder
from tourmodel.errors import UnsupportedError
from tourmodel.search.exact.cpsat.circuit import DUMMY, Literal
from tourmodel.search.exact.cpsat.encoding import TourCircuit

LARGEST = 2**53  # CP-SAT reports bounds as doubles
LARGEST_IN_ALL = 2**62  # all its domains together must fit in 64 bits


def term_encoder(circuit: TourCircuit) -> "LinearTerms":
    """The circuit's one encoder, so that its rules and its objective share their helper variables."""
    if circuit.terms is None:
        circuit.terms = LinearTerms(circuit) if circuit.is_linear else NativeTerms(circuit)
    return circuit.terms


class LinearTerms(TermEncoder):
    """Only clauses and linear constraints, which an integer program can hold too."""

    def __init__(self, circuit: TourCircuit) -> None:
        super().__init__(circuit.question)
        self.circuit, self.cp = circuit, circuit.model
        self.squares = {cell: square for square, cell in circuit.cells.items()}
        self.variables: dict[int, cp_model.IntVar] = {}  # by index plus 2, as 1 is the constant TRUE
        self._magnitudes = 0  # of all the integers so far

    def expression(self, number: Linear) -> cp_model.LinearExpr:
        self._check_size(*self.span(number), number.constant)
        variables = [self.variables[variable] for variable in number.weights]
        return cp_model.LinearExpr.weighted_sum(variables, list(number.weights.values())) + number.constant

    def natives(self, literals: Sequence[int]) -> list[Literal]:
        return [self._native(literal) for literal in literals]

    def _native(self, literal: int) -> Literal:
        if literal in (TRUE, FALSE):
            return literal == TRUE
        return self.variables[literal] if literal > 0 else ~self.variables[-literal]

    def new_bool(self) -> int:
        return self._numbered(self.cp.new_bool_var(""))

    def new_int(self, low: int, high: int) -> Linear:
        self._check_size(low, high)
        self._magnitudes += abs(low) + abs(high)
        if self._magnitudes > LARGEST_IN_ALL:
            raise UnsupportedError("the expressions have more large numbers than CP-SAT can hold")
        return self._integer(self.cp.new_int_var(low, high, ""), low, high)

    def add_clause(self, literals: Sequence[int]) -> None:
        if TRUE not in literals:
            self.cp.add_bool_or(self.natives([literal for literal in literals if literal != FALSE]))

    def add_range(self, number: Linear, low: int, high: int, unless: Sequence[int]) -> None:
        conditions = self.natives([-literal for literal in unless if literal != FALSE])
        self.cp.add_linear_constraint(self.expression(number), low, high).only_enforce_if(conditions)

    def visited(self, cell: int) -> int:
        skip = self.circuit.skips.get(self.squares[cell])
        return TRUE if skip is None else -self._numbered(skip)

    def is_end(self, cell: int) -> int:
        square = self.squares[cell]
        return self.any_of([self._arc(DUMMY, square), self._arc(square, DUMMY)])

    def uses(self, a: int, b: int) -> int:
        move = self.squares[a], self.squares[b]
        return self._numbered(self.circuit.uses(*move)) if move in self.circuit.arcs else FALSE

    def goes(self, a: int, b: int) -> int:
        return self._arc(self.squares[a], self.squares[b])

    def step(self, cell: int) -> Linear:
        square = self.squares[cell]
        least = 0 if square in self.circuit.skips else 1
        return self._integer(self.circuit.steps[square], least, len(self.squares))

    def one_of(self, literals: Sequence[int]) -> int:
        possible = [literal for literal in literals if literal != FALSE]
        if len(possible) <= 1:
            return self.any_of(possible)
        some = self.new_bool()
        self.note_exactly_one([*possible, -some])
        return some

    def note_exactly_one(self, literals: Sequence[int]) -> None:
        self.cp.add_exactly_one(self.natives([literal for literal in literals if literal != FALSE]))

    def _arc(self, a: Any, b: Any) -> int:
        return self._numbered(self.circuit.arcs[a, b]) if (a, b) in self.circuit.arcs else FALSE

    def _numbered(self, variable: cp_model.IntVar) -> int:
        self.variables[variable.index + 2] = variable
        return variable.index + 2

    def _integer(self, variable: cp_model.IntVar, low: int, high: int) -> Linear:
        number = self._numbered(variable)
        self.ranges[number] = low, high
        return Linear({number: 1})

    def _check_size(self, *values: int) -> None:
        if (largest := max(map(abs, values))) > LARGEST:
            raise UnsupportedError(f"an expression may reach {largest:,}, and CP-SAT's limit is {LARGEST:,}")


class NativeTerms(LinearTerms):
    """With CP-SAT's own constraints, where they propagate better."""

    def is_equal(self, number: Linear, value: int) -> int:
        least, most = self.span(number)
        if not least < value < most:
            return super().is_equal(number, value)
        holds, expression = self.new_bool(), self.expression(number)
        self.cp.add(expression == value).only_enforce_if(self.natives([holds]))
        self.cp.add(expression != value).only_enforce_if(self.natives([-holds]))
        return holds

    def keep_different(self, numbers: Sequence[Linear]) -> None:
        self.cp.add_all_different([self._affine(number) for number in numbers])

    def product(self, one: Linear, other: Linear, low: int, high: int) -> Linear:
        if any(most - least <= 1 for least, most in map(self.span, (one, other))):
            return super().product(one, other, low, high)
        result = self.new_int(low, high)
        self.cp.add_multiplication_equality(self.expression(result), [self._affine(one), self._affine(other)])
        return result

    def greatest(self, numbers: Sequence[Linear], low: int, high: int) -> Linear:
        result = self.new_int(low, high)
        self.cp.add_max_equality(self.expression(result), [self.expression(number) for number in numbers])
        return result

    def _affine(self, number: Linear) -> cp_model.LinearExpr:
        """The number as an expression of at most one variable."""
        if len(number.weights) <= 1:
            return self.expression(number)
        variable = self.expression(self.new_int(*self.span(number)))
        self.cp.add(variable == self.expression(number))
        return variable
