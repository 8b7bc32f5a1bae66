"""A cycle cover as the arcs that each node holds, with running totals of what can be measured of it."""

from typing import NamedTuple

import numpy as np

from tourmodel.problem.mates import Node
from tourmodel.runtime.jit import helper

NONE = -1  # as an arc, it is a spare last row that has no leap

ARC = np.dtype(
    [
        ("tail", "i4"),
        ("head", "i4"),
        ("twin", "i4"),  # the same move the other way
        ("slot", "i4"),  # of its move in `crossings`
        ("guide", "f4"),  # what its move adds to the objective by itself
        ("leap", "i2"),  # from 1, and negated for the opposite leap; the highest number stands for none
        ("is_fixed", "?"),
    ],
    align=True,
)
TALLY = np.dtype([("straights", "i8"), ("crossings", "i8"), ("left_out", "i8")])


class Arcs(NamedTuple):
    """What no search changes. A node that is left out holds its *loop* twice, which is arc `loops + node`.

    An arc's *load* is one complex number for the two things that depend on its direction: the real part is
    1 against a one-way move, and the imaginary part is its price.
    """

    first: np.ndarray  # the arcs from v are `arcs[first[v] : first[v + 1]]`, the cheapest first
    arcs: np.ndarray
    loads: np.ndarray  # of each arc, or just one entry if nothing depends on them
    loops: int
    dummy: int  # or NONE
    is_optional: np.ndarray  # for each node
    crossed: np.ndarray  # for each leap, the offsets from its slot to those that cross it, and then 0
    angles: np.ndarray  # between two leaps
    images: np.ndarray  # row k has each arc's image under the symmetry applied k + 1 times
    turn_weight: float  # in the objective
    crossing_weight: float


class Cover(NamedTuple):
    held: np.ndarray  # the two arcs from each node, or NONE while a walk is under way
    crossings: np.ndarray  # for each slot, how many of the moves that are made cross its move
    tally: np.ndarray  # one TALLY


@helper
def holds(cover: Cover, node: Node, arc: int) -> bool:
    return (cover.held[node, 0] == arc) | (cover.held[node, 1] == arc)


@helper
def toggle(graph: Arcs, cover: Cover, arc: int, sign: int) -> float:
    """Make a move if `sign` is 1, or drop it if it is -1. Return the guided change in the objective."""
    move, tally = graph.arcs[arc], cover.tally[0]
    straights = _hold(graph, cover.held, move.tail, arc, sign)
    straights += _hold(graph, cover.held, move.head, move.twin, sign)
    crossings, kind = cover.crossings[move.slot], abs(move.leap)
    for at in range(graph.crossed.shape[1]):
        if not graph.crossed[kind, at]:
            break
        cover.crossings[move.slot + graph.crossed[kind, at]] += sign
    tally.straights += sign * straights
    tally.crossings += sign * crossings
    tally.left_out += sign * (move.tail == move.head)
    return sign * (move.guide + graph.crossing_weight * crossings - graph.turn_weight * straights)


@helper
def _hold(graph: Arcs, held: np.ndarray, node: Node, arc: int, sign: int) -> int:
    """Take an arc or give it up. Return 1 if it runs straight on from the node's other arc."""
    old, new = (NONE, arc) if sign > 0 else (arc, NONE)
    slot = 0 if held[node, 0] == old else 1
    held[node, slot] = new
    return int(graph.arcs[arc].leap + graph.arcs[held[node, 1 - slot]].leap == 0)


@helper
def skew(graph: Arcs, arc: int) -> complex:
    """By how much the load of an arc exceeds that of its twin."""
    return graph.loads[arc] - graph.loads[graph.arcs[arc].twin] if len(graph.loads) > 1 else 0j
