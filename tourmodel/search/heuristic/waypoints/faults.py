"""What keeps a ring from being a tour: spare cycles, spans of the wrong length, and missing moves."""

from typing import NamedTuple

import numpy as np

from tourmodel.problem.mates import Node, has
from tourmodel.problem.rng import randint
from tourmodel.runtime.jit import helper
from tourmodel.search.heuristic.waypoints.plan import Plan
from tourmodel.search.heuristic.waypoints.ring import (
    JOINED,
    NEXT,
    NODE,
    PART,
    PLACE,
    Exchange,
    Ring,
    carry_out,
)

CYCLE = 2  # what a spare cycle counts for beside its squares
LEEWAY = 32  # about the excess that even the shortest span may have at little more cost a move
SPARE, MISSING = -2, -1  # the places of two weights, after those of the spans


class Faults(NamedTuple):
    """An *item* is a span, by its first stretch; a spare cycle; or, after all the parts, a node.

    The agenda holds every item that is at fault, in no order, and some that no longer are.
    """

    agenda: np.ndarray
    used: np.ndarray  # how much of the agenda, as its one entry
    is_listed: np.ndarray  # for each item
    cursor: np.ndarray  # for each part, the node that was last picked
    starts: np.ndarray  # of the spans, as in the plan
    lengths: np.ndarray  # likewise
    required: np.ndarray  # the two nodes that each must be joined to, or -1
    weights: np.ndarray  # the energy of a move too many or too few in each span, then of the other faults


def new_faults(plan: Plan, ring: Ring, required: np.ndarray) -> Faults:
    """A short span has few ways to change, so its faults weigh more."""
    is_listed = np.concatenate([ring.sizes > 0, required[:, 0] >= 0])
    is_listed[: len(plan.span)] = np.isin(np.arange(len(plan.span)), plan.starts)
    agenda, items = np.empty(len(is_listed), np.int32), np.flatnonzero(is_listed)
    agenda[: len(items)] = items
    cursor, weights = np.zeros(len(ring.sizes), np.int32), np.append(2 + 8 / np.sqrt(plan.lengths), [2.4, 8])
    return Faults(
        agenda, np.array([len(items)]), is_listed, cursor, plan.starts, plan.lengths, required, weights
    )


def tally(faults: Faults, ring: Ring) -> np.ndarray:
    """How much there is of each fault that has a weight."""
    bound = np.flatnonzero(faults.required[:, 0] >= 0)
    wanted, links = faults.required[bound], ring.nodes[bound]
    missing = (wanted >= 0) & (wanted != links[:, :1]) & (wanted != links[:, 1:2])
    return np.append(abs(ring.excess), [-ring.excess.sum(), missing.sum()])


@helper
def pick(faults: Faults, ring: Ring, rng: np.ndarray) -> tuple[Node, Node]:
    """A node at a random fault, and the node that it must be joined to or -1. A stale item gives -1 twice."""
    nodes, stretches, at = ring.nodes, len(ring.waypoints), randint(rng, faults.used[0])
    item = np.int64(faults.agenda[at])
    if item >= len(ring.sizes):
        node = item - len(ring.sizes)
        for slot in range(2):
            if faults.required[node, slot] >= 0 and not has(nodes, node, faults.required[node, slot]):
                return node, np.int64(faults.required[node, slot])
    elif ring.sizes[item] if item >= stretches else ring.excess[ring.span[item]]:
        part = item if item >= stretches else item + randint(rng, faults.starts[ring.span[item] + 1] - item)
        node = nodes[faults.cursor[part], NEXT]
        if nodes[node, PART] != part:
            node = ring.waypoints[part] if part < stretches else part - stretches
        faults.cursor[part] = node
        return node, -1
    faults.used[0] -= 1
    faults.agenda[at], faults.is_listed[item] = faults.agenda[faults.used[0]], False
    return -1, -1


@helper
def weigh(faults: Faults, ring: Ring, exchange: Exchange, cuts: int, count: int) -> tuple[float, int]:
    """The rise in energy that a foreseen exchange would bring, and how many nodes it would renumber."""
    (ends, parts), nodes, stretches = exchange, ring.nodes, len(ring.waypoints)
    weights, rise, work = faults.weights, 0.0, 1
    for at in range(count):
        part, size = parts[at, 1], parts[at, 2]
        if part < stretches:
            span, growth = ring.span[part], size - ring.sizes[part]
            excess, length = ring.excess[span], faults.lengths[span]
            rise += weights[span] * (_miss(excess + growth, length) - _miss(excess, length))
            rise -= weights[SPARE] * growth  # what a stretch gains, the spare cycles lose
            work += size - nodes[ends[parts[at, 0], NODE], PLACE]
            ring.excess[span] += growth  # for the span's other stretches to see
        else:
            rise, work = rise + weights[SPARE] * CYCLE, work + size
    for at in range(count):
        if parts[at, 1] < stretches:
            ring.excess[ring.span[parts[at, 1]]] -= parts[at, 2] - ring.sizes[parts[at, 1]]
    for end in range(0, 2 * cuts, 2):
        part = nodes[ends[end, NODE], PART]
        opens_cycle = part >= stretches
        for earlier in range(0, end, 2):
            opens_cycle &= nodes[ends[earlier, NODE], PART] != part
        rise -= weights[SPARE] * CYCLE * opens_cycle
    for end in range(2 * cuts):
        node = ends[end, NODE]
        if faults.required[node, 0] >= 0:
            lost, made = ends[end ^ 1, NODE], ends[ends[end, JOINED], NODE]
            rise += weights[MISSING] * (has(faults.required, node, lost) - has(faults.required, node, made))
    return rise, work


@helper
def _miss(excess: int, length: int) -> float:
    """Most exchanges change a length by an even number, so an odd excess is one further from none.

    A span that grows far too long winds all over the board, and is very slow to shorten again.
    """
    return abs(excess) + (excess & 1) + max(excess, 0) ** 2 / (LEEWAY + length / 8)


@helper
def accept(faults: Faults, ring: Ring, exchange: Exchange, cuts: int, count: int) -> None:
    """Make a foreseen exchange, and put all that it touches on the agenda."""
    for at in range(count):
        part, size = exchange.parts[at, 1], exchange.parts[at, 2]
        if part < len(ring.waypoints):
            ring.excess[ring.span[part]] += size - ring.sizes[part]
            part = faults.starts[ring.span[part]]
        _list(faults, part)
    for end in range(2 * cuts):
        if faults.required[exchange.ends[end, NODE], 0] >= 0:
            _list(faults, len(ring.sizes) + exchange.ends[end, NODE])
    carry_out(ring, exchange, cuts, count)


@helper
def _list(faults: Faults, item: int) -> None:
    if not faults.is_listed[item]:
        faults.agenda[faults.used[0]], faults.is_listed[item] = item, True
        faults.used[0] += 1
