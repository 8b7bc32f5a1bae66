"""Propose exchanges by random walks along moves that are made and moves that are not, in turn.

A walk drops a move, which leaves two loose nodes: the tail and the head. It joins the head to a neighbour and
drops one of that neighbour's moves, which makes a new head. It goes on until the head can join the tail at a
cost that the heat allows, or gives up and undoes it all. Steps that seem cheap are the likelier.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.problem.mates import Node
from tourmodel.problem.rng import randint
from tourmodel.runtime.jit import helper
from tourmodel.search.heuristic.local.cover import NONE, Arcs, holds, toggle
from tourmodel.search.heuristic.local.numbering import follows
from tourmodel.search.heuristic.local.state import State, trial

MOST_CUTS = 20
LOOKS = 24  # arcs from a node that one step considers: the cheapest half, and the others at random
STEEP = 64  # `odds` has so many entries on each side of 0
GRAIN = 4  # of them for each unit of the objective


class Scratch(NamedTuple):
    changed: np.ndarray  # the last walk that changed each arc: no walk changes a move twice
    closing: np.ndarray  # the arc from each node to the tail in row 0, and to the dummy in row 1; or NONE
    odds: np.ndarray  # how likely a step is, by its guided cost
    options: np.ndarray  # rows of an arc to add and an arc to drop
    totals: np.ndarray  # the sum of the odds up to each option


class Plan(NamedTuple):
    """The settings of one walk."""

    allowed: float  # the rise in energy
    hope: float  # the guided cost up to which an exchange is worth a trial
    slack: float  # how far past that the walk may stray
    cuts: int  # at most
    lure: float  # by which the odds of a step rise if the walk could then close
    keeps_direction: bool  # whether to reverse nothing


@helper
def walk(graph: Arcs, state: State, scratch: Scratch, arc: int, plan: Plan) -> bool:
    """Begin by dropping `arc`, and return whether an exchange was accepted."""
    cover, exchange, status = state.cover, state.exchange, state.status[0]
    if graph.arcs[arc].head == graph.dummy:
        arc = graph.arcs[arc].twin
    if graph.arcs[arc].is_fixed:
        return False
    tail, head = np.int64(graph.arcs[arc].tail), np.int64(graph.arcs[arc].head)
    way = (1 if follows(state.numbering, head, tail) else -1) * plan.keeps_direction
    status.walk += 1
    _mark_closing(graph, scratch, tail, True)
    exchange.dropped[0], cuts, is_accepted = arc, 1, False
    change = _change(graph, state, scratch, arc, -1)
    while cuts < plan.cuts and change < plan.hope + plan.slack and not is_accepted:
        add, drop = _choose_step(graph, state, scratch, tail, head, way, plan.lure)
        if add == NONE:
            break
        change += _change(graph, state, scratch, drop, -1) + _change(graph, state, scratch, add, 1)
        exchange.added[cuts - 1], exchange.dropped[cuts] = add, drop
        cuts, head = cuts + 1, np.int64(graph.arcs[drop].head)
        last = scratch.closing[int(tail == graph.dummy), head]
        if last == NONE or scratch.changed[last] == status.walk or holds(cover, head, last):
            continue
        exchange.added[cuts - 1] = last
        if change + toggle(graph, cover, last, 1) <= plan.hope:
            is_accepted = _try_with_images(graph, state, scratch, cuts, plan.allowed)
        if not is_accepted:
            toggle(graph, cover, last, -1)
    if not is_accepted:
        _swap(graph, state, exchange.added, 0, cuts - 1, exchange.dropped, cuts)
    _mark_closing(graph, scratch, tail, False)
    return is_accepted


@helper
def _choose_step(
    graph: Arcs, state: State, scratch: Scratch, tail: Node, head: Node, way: int, lure: float
) -> tuple[int, int]:
    """An arc to add from `head`, and one to drop from its far end. Adding its loop leaves `head` out."""
    arcs, cover, stamp = graph.arcs, state.cover, state.status[0].walk
    first, degree = graph.first[head], graph.first[head + 1] - graph.first[head]
    behind, row = max(cover.held[head, 0], cover.held[head, 1]), int(tail == graph.dummy)
    count, total = 0, 0.0
    for look in range(-int(graph.is_optional[head]), min(degree, LOOKS)):
        add = graph.loops + head if look < 0 else first + look
        if degree > LOOKS and 2 * look >= LOOKS:
            add = first + randint(state.rng, degree)
        new = arcs[add]
        if new.head == tail or new.head == graph.dummy or add == behind or scratch.changed[add] == stamp:
            continue
        if way and graph.loads[new.twin if way > 0 else add].real:
            continue
        straights = int(new.leap + arcs[behind].leap == 0)
        price = new.guide + graph.crossing_weight * cover.crossings[new.slot]
        for slot in range(2):
            drop, kept = cover.held[new.head, slot], cover.held[new.head, 1 - slot]
            old = arcs[drop]
            if old.is_fixed or scratch.changed[drop] == stamp or old.head == graph.dummy:
                continue
            if way and drop < graph.loops and follows(state.numbering, old.head, old.tail) != (way > 0):
                continue
            beyond = cover.held[old.head, 0] ^ cover.held[old.head, 1] ^ old.twin
            gained = straights + (arcs[new.twin].leap + arcs[kept].leap == 0)
            lost = (old.leap + arcs[kept].leap == 0) + (arcs[old.twin].leap + arcs[beyond].leap == 0)
            cost = price - old.guide - graph.crossing_weight * cover.crossings[old.slot]
            cost += graph.turn_weight * (lost - gained)
            odds = scratch.odds[int(min(max(GRAIN * cost + STEEP, 0), 2 * STEEP))]
            total += odds if scratch.closing[row, old.head] == NONE else lure * odds
            scratch.options[count, 0], scratch.options[count, 1], scratch.totals[count] = add, drop, total
            count += 1
    if not count:
        return NONE, NONE
    drawn, chosen = total * randint(state.rng, 1 << 30) / (1 << 30), 0
    while scratch.totals[chosen] < drawn:
        chosen += 1
    return scratch.options[chosen, 0], scratch.options[chosen, 1]


@helper
def _try_with_images(graph: Arcs, state: State, scratch: Scratch, cuts: int, allowed: float) -> bool:
    """A symmetric cover stays so, if the exchange is repeated at each of its images."""
    exchange, stamp, count = state.exchange, state.status[0].walk, cuts
    _stamp(graph, scratch, exchange.added[cuts - 1], stamp)
    for times in range(len(graph.images)):
        for at in range(cuts):
            drop, add = graph.images[times, exchange.dropped[at]], graph.images[times, exchange.added[at]]
            if not graph.arcs[drop].is_fixed and stamp not in (scratch.changed[drop], scratch.changed[add]):
                _stamp(graph, scratch, drop, stamp)
                _stamp(graph, scratch, add, stamp)
                exchange.dropped[count], exchange.added[count] = drop, add
                count += 1
    copies = 1 + len(graph.images)
    if count == cuts * copies:
        _swap(graph, state, exchange.dropped, cuts, count, exchange.added, count)
        if trial(graph, state, count, allowed * copies, 0, False):
            return True
        _swap(graph, state, exchange.added, cuts, count, exchange.dropped, count)
    for at in range(cuts, count):
        _stamp(graph, scratch, exchange.dropped[at], 0)
        _stamp(graph, scratch, exchange.added[at], 0)
    _stamp(graph, scratch, exchange.added[cuts - 1], 0)
    return False


@helper
def _swap(
    graph: Arcs, state: State, going: np.ndarray, first: int, gone: int, coming: np.ndarray, come: int
) -> None:
    """Drop the moves `going[first:gone]`, and make the moves `coming[first:come]`."""
    for at in range(first, gone):
        toggle(graph, state.cover, going[at], -1)
    for at in range(first, come):
        toggle(graph, state.cover, coming[at], 1)


@helper
def _change(graph: Arcs, state: State, scratch: Scratch, arc: int, sign: int) -> float:
    _stamp(graph, scratch, arc, state.status[0].walk)
    return toggle(graph, state.cover, arc, sign)


@helper
def _stamp(graph: Arcs, scratch: Scratch, arc: int, stamp: int) -> None:
    scratch.changed[arc] = scratch.changed[graph.arcs[arc].twin] = stamp


@helper
def _mark_closing(graph: Arcs, scratch: Scratch, tail: Node, is_marked: bool) -> None:
    if tail == graph.dummy:
        return
    for arc in range(graph.first[tail], graph.first[tail + 1]):
        scratch.closing[0, graph.arcs[arc].head] = graph.arcs[arc].twin if is_marked else NONE
    scratch.closing[0, tail] = graph.loops + tail if is_marked and graph.is_optional[tail] else NONE
