"""What an exchange of a few moves would do to the cycles, found from its cuts alone; and making it.

The dropped moves cut the cycles into *segments*, which the added moves join up again. Segment i has the
ends 2i, where it begins, and 2i + 1.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.problem.mates import Node
from tourmodel.runtime.jit import helper
from tourmodel.search.heuristic.local.cover import NONE, Arcs, skew
from tourmodel.search.heuristic.local.numbering import (
    Numbering,
    counts_as_cycle,
    follows,
    locate,
    potential,
    split,
)

SEGMENT = np.dtype(
    [
        ("cycle", "i8"),
        ("begin", "i8"),  # the place of its first node
        ("length", "i8"),
        ("cycle_size", "i8"),
        ("cycle_skew", "c16"),
        ("before", "i8"),  # the node before it
        ("skew", "c16"),
        # After the exchange:
        ("new_cycle", "i8"),
        ("new_begin", "i8"),
        ("is_reversed", "i8"),
        ("shift", "c16"),  # of its potentials
        ("new_size", "i8"),  # of the cycle, in the segment whose first node names it
        ("new_skew", "c16"),
    ]
)
END = np.dtype([("node", "i8"), ("joined", "i8"), ("skew", "c16")])
RESULT = np.dtype([("cuts", "i8"), ("main_size", "i8"), ("cycles", "i8"), ("skew", "c16"), ("load", "c16")])


class Exchange(NamedTuple):
    dropped: np.ndarray  # arcs
    added: np.ndarray  # as many
    keys: np.ndarray  # scratch, to sort the cuts
    segments: np.ndarray  # by cycle and place
    ends: np.ndarray
    result: np.ndarray  # one RESULT: the census afterwards, and the size of the anchor's cycle


def new_exchange(most_cuts: int) -> Exchange:
    dropped, added, keys = np.zeros((3, most_cuts), np.int64)
    tables = (
        np.zeros(rows, kind) for rows, kind in ((most_cuts, SEGMENT), (2 * most_cuts, END), (1, RESULT))
    )
    return Exchange(dropped, added, keys, *(table.view(np.recarray) for table in tables))


@helper
def foresee(graph: Arcs, numbering: Numbering, exchange: Exchange, cuts: int, anchor: Node, way: int) -> None:
    """Fill in the segments and the result.

    The segment of the `anchor` keeps its direction if `way` is 1, and turns round if it is -1. Otherwise its
    cycle runs the way that breaks fewer one-way moves, as all other cycles do.
    """
    census, result, segments = numbering.census[0], exchange.result[0], exchange.segments
    result.cuts, result.cycles, result.skew, result.load = cuts, census.cycles, census.skew, census.load
    _find_segments(graph, numbering, exchange)
    for at in range(cuts):
        _join(graph, exchange, exchange.added[at])
        if len(graph.loads) > 1:
            for arc, sign in ((exchange.added[at], 1), (exchange.dropped[at], -1)):
                result.load += sign * (graph.loads[arc] + graph.loads[graph.arcs[arc].twin])
    main, place = locate(numbering, anchor)
    anchored = _segment_at(exchange, main, place)
    result.main_size = numbering.cycles[main].size
    for turn in range(-1, cuts):
        at = anchored if turn < 0 else turn
        if at == NONE or segments[at].new_cycle != NONE:
            continue
        _trace(numbering, exchange, 2 * at + (turn < 0 and way < 0))
        if segments[at].new_skew.real > 0 and (turn >= 0 or way == 0):
            _trace(numbering, exchange, 2 * at + 1)
        result.cycles += counts_as_cycle(graph, segments[at].new_cycle, segments[at].new_size)
        result.skew += segments[at].new_skew
        if turn < 0:
            result.main_size = segments[at].new_size


@helper
def _find_segments(graph: Arcs, numbering: Numbering, exchange: Exchange) -> None:
    """Also take the cycles that are cut out of the result."""
    segments, ends, keys, result = exchange.segments, exchange.ends, exchange.keys, exchange.result[0]
    for at in range(result.cuts):
        move = graph.arcs[exchange.dropped[at]]
        if not follows(numbering, move.head, move.tail):
            exchange.dropped[at] = move.twin
        cycle, place = locate(numbering, graph.arcs[exchange.dropped[at]].head)
        keys[at] = cycle << 32 | place
    for at in range(result.cuts):
        rank, move = 0, graph.arcs[exchange.dropped[at]]
        for other in range(result.cuts):
            rank += keys[other] < keys[at]
        segments[rank].cycle, segments[rank].begin = keys[at] >> 32, keys[at] & 0xFFFFFFFF
        segments[rank].before, ends[2 * rank].node = move.tail, move.head
    opening = 0
    for at in range(result.cuts):
        segment = segments[at]
        cycle = numbering.cycles[segment.cycle]
        following = at + 1
        if following == result.cuts or segments[following].cycle != segment.cycle:
            following, opening = opening, following
            result.cycles -= counts_as_cycle(graph, segment.cycle, cycle.size)
            result.skew -= cycle.skew
        segment.cycle_size, segment.cycle_skew, segment.new_cycle = cycle.size, cycle.skew, NONE
        segment.length = segments[following].begin - segment.begin + cycle.size * (following <= at)
        ends[2 * at + 1].node = segments[following].before
        segment.skew = potential(numbering, ends[2 * at + 1].node) - potential(numbering, ends[2 * at].node)
        if segment.begin + segment.length > cycle.size:
            segment.skew += cycle.skew
        ends[2 * at].joined = ends[2 * at + 1].joined = NONE


@helper
def _join(graph: Arcs, exchange: Exchange, arc: int) -> None:
    ends, move, one, other = exchange.ends, graph.arcs[arc], 0, 0
    while ends[one].node != move.tail or ends[one].joined != NONE:
        one += 1
    while ends[other].node != move.head or ends[other].joined != NONE or other == one:
        other += 1
    ends[one].joined, ends[one].skew = other, skew(graph, arc)
    ends[other].joined, ends[other].skew = one, -ends[one].skew


@helper
def _trace(numbering: Numbering, exchange: Exchange, first_end: int) -> None:
    """Follow a new cycle, entering its first segment at `first_end`."""
    ends, end, size, total = exchange.ends, first_end, 0, 0j
    while True:
        segment = exchange.segments[end >> 1]
        segment.new_cycle, segment.new_begin, segment.is_reversed = ends[first_end & ~1].node, size, end & 1
        segment.new_size = 0
        if segment.is_reversed:
            total -= segment.skew
        segment.shift = total - potential(numbering, ends[end & ~1].node)
        if not segment.is_reversed:
            total += segment.skew
        size, total, end = size + segment.length, total + ends[end ^ 1].skew, ends[end ^ 1].joined
        if end == first_end:
            break
    exchange.segments[end >> 1].new_size, exchange.segments[end >> 1].new_skew = size, total


@helper
def _segment_at(exchange: Exchange, cycle: int, place: int) -> int:
    """NONE if the cycle is not cut. Its last segment runs on to the places before its first."""
    found = last = NONE
    for at in range(exchange.result[0].cuts):
        if exchange.segments[at].cycle == cycle:
            last = at
            if exchange.segments[at].begin <= place:
                found = at
    return last if found == NONE else found


@helper
def relocate(numbering: Numbering, exchange: Exchange, node: Node) -> tuple[int, int]:
    """The cycle and the place that a node would have after the exchange that was last foreseen."""
    cycle, place = locate(numbering, node)
    at = _segment_at(exchange, cycle, place)
    if at == NONE:
        return cycle, place
    return exchange.segments[at].new_cycle, _new_place(exchange, at, place)


@helper
def _new_place(exchange: Exchange, at: int, place: int) -> int:
    segment = exchange.segments[at]
    along = place - segment.begin + segment.cycle_size * (place < segment.begin)
    return segment.new_begin + (segment.length - 1 - along if segment.is_reversed else along)


@helper
def carry_out(numbering: Numbering, exchange: Exchange) -> None:
    """Bring the numbering up to date with the exchange that was last foreseen."""
    census, result, segments = numbering.census[0], exchange.result[0], exchange.segments
    waiting = NONE  # a list of all pieces of the cycles that are cut
    for at in range(result.cuts):
        split(numbering, segments[at].before, exchange.ends[2 * at].node)
    for at in range(result.cuts):
        cycle = numbering.cycles[segments[at].cycle]
        while cycle.piece != NONE:
            index, piece = cycle.piece, numbering.pieces[cycle.piece]
            cycle.piece, piece.next, waiting = piece.next, waiting, index
    for at in range(result.cuts):
        if segments[at].new_size:
            cycle = numbering.cycles[segments[at].new_cycle]
            cycle.size, cycle.skew, cycle.piece = segments[at].new_size, segments[at].new_skew, NONE
    while waiting != NONE:
        index, piece = waiting, numbering.pieces[waiting]
        place = piece.offset + piece.sign * piece.low
        at = _segment_at(exchange, piece.cycle, place)
        segment, cycle = segments[at], numbering.cycles[segments[at].new_cycle]
        piece.potential += segment.shift + (segment.cycle_skew if place < segment.begin else 0j)
        piece.sign = -piece.sign if segment.is_reversed else piece.sign
        piece.offset, piece.cycle = (
            _new_place(exchange, at, place) - piece.sign * piece.low,
            segment.new_cycle,
        )
        waiting, piece.next, cycle.piece = piece.next, cycle.piece, index
    census.cycles, census.skew, census.load = result.cycles, result.skew, result.load
    result.cuts = 0
