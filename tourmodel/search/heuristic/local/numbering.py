"""The cycle and the place of every node, kept in a two-level list so that any stretch can be moved quickly.

`order` lists the nodes as they stood at the last renumbering. A *piece* is a range of that list which is
still a stretch of one cycle, read forwards or backwards. A cycle is named by one of its nodes. A node's
*potential* is the sum of the skews from the first place of its cycle, so any stretch's is a difference.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.problem.mates import Node
from tourmodel.runtime.jit import helper
from tourmodel.search.heuristic.local.cover import NONE, Arcs, skew

NODE = np.dtype([("index", "i4"), ("piece", "i4"), ("potential", "c16")])
PIECE = np.dtype(
    [
        ("low", "i4"),
        ("high", "i4"),  # the first index past it
        ("offset", "i4"),  # a node's place is `offset + sign * index`
        ("sign", "i4"),
        ("cycle", "i4"),
        ("next", "i4"),  # another piece of the same cycle, or NONE
        ("potential", "c16"),  # to add to those of its nodes
    ]
)
CYCLE = np.dtype([("size", "i4"), ("piece", "i4"), ("skew", "c16")])
CENSUS = np.dtype(
    [
        ("pieces", "i8"),
        ("splits", "i8"),  # since the last renumbering
        ("cycles", "i8"),  # without the optional nodes that are left out
        ("skew", "c16"),  # of all cycles
        ("load", "c16"),  # of all moves, in both directions
    ]
)


class Numbering(NamedTuple):
    order: np.ndarray
    nodes: np.ndarray
    pieces: np.ndarray
    cycles: np.ndarray  # by name; other rows are stale
    census: np.ndarray  # one CENSUS
    piece_size: int  # at a renumbering


def new_numbering(size: int) -> Numbering:
    nodes, pieces, cycles = (np.zeros(size, kind).view(np.recarray) for kind in (NODE, PIECE, CYCLE))
    census = np.zeros(1, CENSUS).view(np.recarray)
    return Numbering(np.zeros(size, np.int32), nodes, pieces, cycles, census, 8 + 2 * int(size**0.5))


@helper
def locate(numbering: Numbering, node: Node) -> tuple[Node, int]:
    """The node's cycle, and its place there from 0."""
    piece = numbering.pieces[numbering.nodes[node].piece]
    return np.int64(piece.cycle), piece.offset + piece.sign * np.int64(numbering.nodes[node].index)


@helper
def potential(numbering: Numbering, node: Node) -> complex:
    return numbering.nodes[node].potential + numbering.pieces[numbering.nodes[node].piece].potential


@helper
def follows(numbering: Numbering, node: Node, neighbour: Node) -> bool:
    """Whether `node` comes just after its `neighbour` on their cycle."""
    cycle, place = locate(numbering, node)
    gap = place - locate(numbering, neighbour)[1]
    return gap == 1 or gap == 1 - numbering.cycles[cycle].size


@helper
def node_at(numbering: Numbering, cycle: int, place: int) -> Node:
    at = numbering.cycles[cycle].piece
    while True:
        piece = numbering.pieces[at]
        index = (place - piece.offset) * piece.sign
        if piece.low <= index < piece.high:
            return np.int64(numbering.order[index])
        at = piece.next


@helper
def counts_as_cycle(graph: Arcs, node: Node, size: int) -> int:
    return int(size > 1 or not graph.is_optional[node])


@helper
def renumber(graph: Arcs, held: np.ndarray, numbering: Numbering, first_arc: int) -> None:
    """List the cycles afresh, from `first_arc` on. The others run the way that breaks fewer one-way moves."""
    census, filled = numbering.census[0], 0
    census.pieces = census.splits = census.cycles = 0
    census.skew = census.load = 0
    for node in range(len(held)):
        numbering.nodes[node].piece = NONE
    for node in range(-1, len(held)):
        arc = first_arc if node < 0 else held[node, 0]
        root = graph.arcs[arc].tail
        if numbering.nodes[root].piece != NONE:
            continue
        cycle = numbering.cycles[root]
        load = _list_cycle(graph, held, numbering, arc, filled)
        if node >= 0 and cycle.skew.real > 0:
            _list_cycle(graph, held, numbering, held[node, 1], filled)
        for low in range(filled, filled + cycle.size, numbering.piece_size):
            piece = numbering.pieces[census.pieces]
            piece.low, piece.high = low, min(low + numbering.piece_size, filled + cycle.size)
            piece.offset, piece.sign, piece.potential = -filled, 1, 0
            piece.cycle, piece.next, cycle.piece = root, cycle.piece, census.pieces
            census.pieces += 1
        filled += cycle.size
        census.cycles += counts_as_cycle(graph, root, cycle.size)
        census.skew += cycle.skew
        census.load += load


@helper
def _list_cycle(graph: Arcs, held: np.ndarray, numbering: Numbering, arc: int, filled: int) -> complex:
    """Follow `arc` round its cycle, and return the load of the cycle's moves in both directions."""
    root, index, total, load = graph.arcs[arc].tail, filled, 0j, 0j
    piece, room = numbering.census[0].pieces, numbering.piece_size
    while True:
        move = graph.arcs[arc]
        entry = numbering.nodes[move.tail]
        numbering.order[index], entry.index, entry.piece, entry.potential = move.tail, index, piece, total
        index, room = index + 1, room - 1
        if not room:
            piece, room = piece + 1, numbering.piece_size
        if len(graph.loads) > 1:
            total += skew(graph, arc)
            load += graph.loads[arc] + graph.loads[move.twin]
        if move.head == root:
            break
        arc = held[move.head, 0] ^ held[move.head, 1] ^ move.twin
    cycle = numbering.cycles[root]
    cycle.size, cycle.piece, cycle.skew = index - filled, NONE, total
    return load


@helper
def split(numbering: Numbering, a: Node, b: Node) -> None:
    """See that two neighbours on a cycle are in different pieces, unless they are the ends of one."""
    at, census = numbering.nodes[a].piece, numbering.census[0]
    if at != numbering.nodes[b].piece or abs(numbering.nodes[a].index - numbering.nodes[b].index) != 1:
        return
    index = max(numbering.nodes[a].index, numbering.nodes[b].index)
    old, new = numbering.pieces[at], numbering.pieces[census.pieces]
    new.offset, new.sign, new.cycle, new.potential = old.offset, old.sign, old.cycle, old.potential
    new.next, old.next = old.next, census.pieces
    if index - old.low < old.high - index:
        new.low, new.high, old.low = old.low, index, index
    else:
        new.low, new.high, old.high = index, old.high, index
    for index in range(new.low, new.high):
        numbering.nodes[numbering.order[index]].piece = census.pieces
    census.pieces += 1
    census.splits += 1
