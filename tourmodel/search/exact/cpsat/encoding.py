"""A model's board, ends and given moves as a circuit, on which rules.py builds."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from tourmodel.answer.tour import Tour
from tourmodel.board.board import Square
from tourmodel.errors import InputError
from tourmodel.model.model import Model
from tourmodel.runtime.budget import checkpoint
from tourmodel.runtime.memory import reserve
from tourmodel.search.exact.cpsat.circuit import DUMMY, Arc, Circuit, Connect, Literal, add_circuit, total

BYTES_PER_ARC = 2000


class TourCircuit(Circuit):
    """The tours of a board as the CP-SAT model `model`. This is what `constrain` is handed.

    Every variable follows from the tour and its numbering, so enumeration meets no copies.
    """

    def __init__(self, question: Model, connect: Connect) -> None:
        reserve(BYTES_PER_ARC * len(question.moves.to), f"CP-SAT on {question.board}")
        self.question, board = question, question.board
        self.is_linear = connect is not add_circuit  # then it keeps to what an integer program can hold
        self.terms: Any = None  # their encoder, once there is one
        self.start, self.end = question.start, question.end
        optional = board.squares(np.flatnonzero(question.optional))
        super().__init__(question.graph, question.closed, self.start, self.end, optional, connect)
        for move in sorted(question.fixed_moves):
            self.require(*board.squares(move))
        if question.closed and len(question.given_ends) == 2 and not question.is_reversible:
            self.model.add_bool_or([self.arcs[self.end, self.start]])  # `tour` could not turn it round

    def square(self, cell: int) -> Square:
        return self.question.board.square(cell)

    def uses(self, a: Any, b: Any) -> Literal:
        """The literal that is true when the tour makes the move between two squares, in either direction."""
        a, b = self._node(a), self._node(b)
        if self.graph.has_edge(a, b):
            return super().uses(a, b)
        board = self.question.board
        low, high = sorted(map(board.cell, (a, b)))
        if (low, high) not in self.question.forbidden_moves:
            raise InputError(f"{board.name(low)} to {board.name(high)} is not {self.question.a_move}")
        return self.model.new_constant(0)

    def step(self, square: Any) -> cp_model.IntVar:
        """The step at which the tour is on a square: from 1, or 0 if it is left out."""
        return self.steps[self._node(square)]

    def tour(self, is_true: Callable[[Literal], bool]) -> Tour:
        """The tour in a solution, given the solver's `boolean_value`."""
        squares = self.order(is_true)
        cells = [self.cells[square] for square in squares]
        if not self.closed:
            return Tour(self.question, cells)
        if not self.is_numbered:
            return Tour.from_cycle(self.question, cells)
        first = next(square for square, literal in self.firsts.items() if is_true(literal))
        return Tour(self.question, np.roll(cells, -squares.index(first)))

    @property
    def is_numbered(self) -> bool:
        return "firsts" in vars(self)

    @cached_property
    def firsts(self) -> dict[Square, Literal]:
        """For each square that could be step 1, the literal that says so."""
        if not self.closed:
            return {b: arc for (a, b), arc in self.arcs.items() if a is DUMMY}
        if self.start is not None:
            if self.end is not None:
                self.model.add_bool_or([self.arcs[self.end, self.start]])
            return {self.start: self.model.new_constant(1)}
        if self.end is not None:
            return {square: self.arcs[self.end, square] for square in self.graph[self.end]}
        firsts = {square: self.model.new_bool_var("") for square in self.graph}
        self.model.add_exactly_one(firsts.values())
        for square, skip in self.skips.items():
            self.model.add_implication(skip, ~firsts[square])
        return firsts

    @cached_property
    def steps(self) -> dict[Square, cp_model.IntVar]:
        """Each square's step. They slow the search, so they are made on first use."""
        return self.tallies(self.graph)

    def tallies(self, counted: Collection[Square]) -> dict[Square, cp_model.IntVar]:
        """For each square, how many of `counted` the tour has visited once it is there; 0 if it never is."""
        model, tally = self.model, {}
        for square in self.graph:
            least = int(square in counted and square not in self.skips)
            tally[square] = model.new_int_var(least, len(counted), "")
        for square, skip in self.skips.items():
            model.add(tally[square] == 0).only_enforce_if(skip)
        for square, first in self.firsts.items():
            model.add(tally[square] == int(square in counted)).only_enforce_if(first)
        for b, neighbours in self.graph.adjacency():
            checkpoint()
            goes_on = [~self.firsts[b]] if self.closed and b in self.firsts else []
            for a in neighbours:
                model.add(tally[b] == tally[a] + (b in counted)).only_enforce_if([self.arcs[a, b], *goes_on])
        return tally

    @cached_property
    def cells(self) -> dict[Square, int]:
        return dict(zip(self.graph, self.question.board.cells.tolist(), strict=True))

    def _node(self, square: Any) -> Square:
        board = self.question.board
        return square if square in self.graph else board.square(board.cell(square))


def one_direction(circuit: TourCircuit, made: Collection[Arc] = ()) -> Any:
    """A constraint that keeps one of a tour and its reverse, if either will do: that with arcs `made`."""
    model = circuit.question
    if circuit.is_numbered or not model.is_reversible or (not model.closed and model.given_ends):
        return True
    if circuit.closed:
        node = min(circuit.graph, key=lambda square: (square in circuit.skips, circuit.graph.degree(square)))
        others = list(circuit.graph[node])
    else:
        node, others = DUMMY, list(circuit.graph)
    others.sort(key=lambda other: (node, other) not in made)
    leaves_for = total([place * circuit.arcs[node, other] for place, other in enumerate(others)])
    comes_from = total([place * circuit.arcs[other, node] for place, other in enumerate(others)])
    return leaves_for <= comes_from
