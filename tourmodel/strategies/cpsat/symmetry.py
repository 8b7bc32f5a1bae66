"""The two ways in which a tour can be symmetric.

A symmetry either shifts a closed tour along itself, or reverses a tour about its pivots: two if it is
closed, and one if it is open. A pivot is a square or a move that is its own image. Once the way is known,
each arc equals one other, and CP-SAT merges them. That gives the speed of a search on the quotient graph,
while the whole circuit still sees to it that the copies join up.
"""

import networkx as nx
from ortools.sat.python import cp_model

from tourmodel.budget import checkpoint
from tourmodel.model.model import Model
from tourmodel.strategies.cpsat.circuit import DUMMY, Node
from tourmodel.strategies.cpsat.encoding import TourCircuit
from tourmodel.strategies.cpsat.rules import twins
from tourmodel.words import plural


def cases(circuit: TourCircuit) -> list[cp_model.CpModel]:
    """Models that hold all the circuit's tours between them, one for each way to be symmetric."""
    model = circuit.question
    if not _has_ways(model):
        return [circuit.model]
    ways = [
        way
        for way, objection in ((_shift, _against_shift), (_reverse, _against_reverse))
        if not objection(model)
    ]
    copies = [circuit.model] if len(ways) == 1 else [circuit.model.clone() for _ in ways]
    for way, copy in zip(ways, copies, strict=True):
        way(circuit, copy, twins(model) | {DUMMY: DUMMY})
    return copies


def objection(model: Model) -> str:
    """Why a model that has no `cases` has no tour."""
    return (
        f"An exhaustive search of the ways to have {model.symmetry} symmetry found none. "
        f"It cannot shift the tour along itself: {_against_shift(model)}. "
        f"Nor can it reverse the tour: {_against_reverse(model)}."
    )


def _has_ways(model: Model) -> bool:
    """A tour that leaves squares out, or whose squares all stay put, is not so simple."""
    if not model.symmetry or not model.covers_all:
        return False
    return any(square != twin for square, twin in twins(model).items())


def _against_shift(model: Model) -> str:
    if not model.closed:
        return "an open tour has ends"
    if fixed := _fixed_squares(model):
        return f"{model.board.name(model.board.cell(fixed[0]))} stays put"
    if not (nx.is_connected(model.graph) and nx.is_bipartite(model.graph)):
        return ""
    steps = model.board.size // (4 if model.symmetry == "quarter-turn" else 2)
    colour = nx.bipartite.color(model.graph)
    for square, twin in twins(model).items():
        if (colour[square] != colour[twin]) != steps % 2:
            lands, image = ("the other", "the same") if steps % 2 else ("the same", "the other")
            name = model.board.name(model.board.cell(square))
            return f"{plural(steps, 'move')} from {name} end on {lands} colour, but its image has {image}"
    return ""


def _against_reverse(model: Model) -> str:
    if model.symmetry == "quarter-turn":
        return "two reversals would put every square back, and two quarter-turns do not"
    needed, squares, moves = 1 + model.closed, len(_fixed_squares(model)), len(_fixed_moves(model))
    if squares > needed:
        return f"that leaves at most {plural(needed, 'square')} in place, and {squares:,} stay put"
    if squares + moves < needed:
        pivots = "two squares or moves that are their" if model.closed else "a square or a move that is its"
        return f"that takes {pivots} own image, and the board has {'only one' if squares + moves else 'none'}"
    return ""


def _shift(circuit: TourCircuit, model: cp_model.CpModel, twin: dict[Node, Node]) -> None:
    for (a, b), arc in circuit.arcs.items():
        checkpoint()
        model.add(arc == circuit.arcs.get((twin[a], twin[b]), 0))


def _reverse(circuit: TourCircuit, model: cp_model.CpModel, twin: dict[Node, Node]) -> None:
    for (a, b), arc in circuit.arcs.items():
        checkpoint()
        model.add(arc == circuit.arcs.get((twin[b], twin[a]), 0))
    pivots = [circuit.uses(*move) for move in _fixed_moves(circuit.question)]
    model.add(sum(pivots) == 1 + circuit.closed - len(_fixed_squares(circuit.question)))


def _fixed_squares(model: Model) -> list[Node]:
    return [square for square, twin in twins(model).items() if square == twin]


def _fixed_moves(model: Model) -> list[tuple[Node, Node]]:
    twin = twins(model)
    return [(a, b) for a, b in model.graph.edges if twin[a] == b]
