"""One function for each rule, which adds it to the circuit."""

from collections.abc import Iterable
from functools import singledispatch

import numpy as np
from ortools.sat.python import cp_model

from tourmodel.board.board import Square
from tourmodel.errors import InternalError
from tourmodel.model.model import Model
from tourmodel.model.pairs import crossing_pairs
from tourmodel.model.steps import can_narrow, possible_steps
from tourmodel.rules.clues import Clues
from tourmodel.rules.constraints import Constraints
from tourmodel.rules.one_way import OneWay
from tourmodel.rules.order import Order
from tourmodel.rules.rule import Rule
from tourmodel.rules.sums import Sums, Total, lines_of
from tourmodel.rules.symmetry import Symmetry
from tourmodel.rules.uncrossed import Uncrossed
from tourmodel.rules.visit import Visit
from tourmodel.runtime.budget import checkpoint
from tourmodel.search.exact.cpsat.circuit import Connect, add_circuit, total
from tourmodel.search.exact.cpsat.encoding import TourCircuit
from tourmodel.search.exact.cpsat.terms import term_encoder


def encode(model: Model, connect: Connect = add_circuit) -> TourCircuit:
    """The circuit whose solutions are the tours that keep every rule of `model`. It has no objective."""
    circuit = TourCircuit(model, connect)
    for rule in model.further_rules:
        keep(rule, circuit)
    return circuit


@singledispatch
def keep(rule: Rule, circuit: TourCircuit) -> None:
    raise InternalError(f"the rule {rule.key} has no encoder")


@keep.register
def keep_clues(rule: Clues, circuit: TourCircuit) -> None:
    """A square with a clue is visited at one of its steps. None takes a step that the clues rule out."""
    for cell, steps in rule.items:
        step = circuit.step(circuit.square(cell))
        circuit.model.add_linear_expression_in_domain(step, cp_model.Domain.from_values(steps))
    if can_narrow(circuit.question):
        for step, possible in zip(circuit.steps.values(), possible_steps(circuit.question).T, strict=True):
            checkpoint()
            domain = cp_model.Domain.from_values((np.flatnonzero(possible) + 1).tolist())
            circuit.model.add_linear_expression_in_domain(step, domain)


@keep.register
def keep_constraints(rule: Constraints, circuit: TourCircuit) -> None:
    term_encoder(circuit).require(circuit.question.terms.constraints)


@keep.register
def keep_symmetry(rule: Symmetry, circuit: TourCircuit) -> None:
    """A move is used exactly when its image is."""
    twin = twins(circuit.question)
    for a, b in circuit.graph.edges:
        checkpoint()
        has_image = circuit.graph.has_edge(twin[a], twin[b])
        circuit.model.add(circuit.uses(a, b) == (circuit.uses(twin[a], twin[b]) if has_image else 0))


def twins(model: Model) -> dict[Square, Square]:
    """Each square's image under the model's symmetry."""
    board = model.board
    return dict(
        zip(model.graph, board.squares(Symmetry(model.symmetry).image(board.cells, board)), strict=True)
    )


@keep.register
def keep_uncrossed(rule: Uncrossed, circuit: TourCircuit) -> None:
    """Of two moves that cross, at most one is used."""
    for one, other in crossing_pairs(circuit.question):
        circuit.model.add_at_most_one(circuit.uses(*one), circuit.uses(*other))


@keep.register
def keep_visit(rule: Visit, circuit: TourCircuit) -> None:
    """Nothing is left to add: the circuit can skip only the model's optional squares."""


@keep.register
def keep_one_way(rule: OneWay, circuit: TourCircuit) -> None:
    """The arc against a one-way move is false, if the move is not forbidden altogether."""
    against = ((circuit.square(b), circuit.square(a)) for a, b in rule.items)
    circuit.model.add_bool_and([~circuit.arcs[arc] for arc in against if arc in circuit.arcs])


@keep.register
def keep_order(rule: Order, circuit: TourCircuit) -> None:
    """The tour has passed k of the listed squares once it is on the kth."""
    places = {circuit.square(cell): place for place, cell in enumerate(rule.items, 1)}
    passed = circuit.tallies(places)
    for square, place in places.items():
        circuit.model.add(passed[square] == place)


@keep.register
def keep_sums(rule: Sums, circuit: TourCircuit) -> None:
    """Given squares add up to their total, and each line to its share of all the steps."""
    board = circuit.question.board

    def steps_on(cells: Iterable[int]) -> cp_model.LinearExpr:
        return total([circuit.step(circuit.square(cell)) for cell in cells])

    whole = steps_on(board.cells) if circuit.skips else board.size * (board.size + 1) // 2
    for item in rule.items:
        if isinstance(item, Total):
            circuit.model.add(steps_on(item.cells) == item.total)
        else:
            for cells, shares in lines_of(item, board):
                circuit.model.add(shares * steps_on(cells) == whole)
