"""The stretches, which form a ring, and the spare cycles; and what exchanging a few moves does to them.

A *part* is a stretch or a spare cycle. Stretch i is part i. A spare cycle is numbered by one of its nodes,
after the stretches. A move belongs to the node that it leaves.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.runtime.jit import helper, kernel
from tourmodel.search.heuristic.waypoints.plan import Plan

NEXT, PREVIOUS, PART, PLACE = range(4)
NODE, JOINED, ALONG, LENGTH, SEEN = range(5)
MOST_CUTS = 12


class Ring(NamedTuple):
    nodes: np.ndarray  # a row: the next node, the previous one, the node's part, and its place there from 0
    sizes: np.ndarray  # of each part, or 0 for a number that no cycle has
    excess: np.ndarray  # by how many moves each span is too long
    waypoints: np.ndarray
    span: np.ndarray  # of each stretch


class Exchange(NamedTuple):
    """Moves to cut, and how to join them again. Cut j leaves end 2j, where its move began, and end 2j + 1.

    A row of `ends` holds the end's node; the end that it is joined to; the end at the other side of its
    segment, or -1 if that leads to a waypoint; the nodes in that segment; and whether it has been passed.
    """

    ends: np.ndarray
    parts: np.ndarray  # a row for each part that would result: an end on it, its number, and its size


def new_ring(plan: Plan, links: np.ndarray) -> Ring:
    nodes = np.full((len(links), 4), -1, np.int32)
    nodes[:, :2] = links
    sizes = np.zeros(len(plan.waypoints) + len(links), np.int32)
    ring = Ring(nodes, sizes, -plan.lengths, plan.waypoints, plan.span)
    _number_all(ring)
    np.add.at(ring.excess, plan.span, sizes[: len(plan.span)])
    return ring


def new_exchange(copies: int) -> Exchange:
    return Exchange(*(np.zeros((2 * MOST_CUTS * copies, columns), np.int64) for columns in (5, 3)))


def in_order(ring: Ring) -> np.ndarray:
    """The nodes from waypoint 0 on, once no spare cycle is left."""
    sizes = ring.sizes[: len(ring.waypoints)]
    order = np.empty(len(ring.nodes), np.int32)
    order[(np.cumsum(sizes) - sizes)[ring.nodes[:, PART]] + ring.nodes[:, PLACE]] = np.arange(len(order))
    return order


@kernel
def _number_all(ring: Ring) -> None:
    stretches = len(ring.waypoints)
    for at in range(stretches + len(ring.nodes)):
        node = ring.waypoints[at] if at < stretches else at - stretches
        if ring.nodes[node, PART] < 0:
            _number(ring, node, at, 0)


@helper
def _number(ring: Ring, node: int, part: int, place: int) -> None:
    """Follow a part from `node` to its end, and turn every node on the way to face forward."""
    nodes, stretches = ring.nodes, len(ring.waypoints)
    stop = ring.waypoints[(part + 1) % stretches] if part < stretches else node
    while True:
        nodes[node, PART], nodes[node, PLACE] = part, place
        place += 1
        following = nodes[node, NEXT]
        if following == stop:
            break
        nodes[following, NEXT] ^= nodes[following, PREVIOUS] ^ node
        nodes[following, PREVIOUS], node = node, following
    ring.sizes[part] = place


@helper
def foresee(ring: Ring, exchange: Exchange, cuts: int) -> int:
    """Fill in the parts that would result and count them, or return 0 if a stretch would lose its way."""
    (ends, parts), stretches, count = exchange, len(ring.waypoints), 0
    _find_segments(ring, ends, cuts)
    for first in range(0, 2 * cuts, 2):
        if ends[first, ALONG] < 0:
            part, size, end = ring.nodes[ends[first, NODE], PART], ends[first, LENGTH], first
            while end >= 0:
                last = ends[end, JOINED]
                ends[end, SEEN] = ends[last, SEEN] = True
                size, end = size + ends[last, LENGTH], ends[last, ALONG]
            if last % 2 == 0 or ring.nodes[ends[last - 1, NODE], PART] != part:
                return 0
            parts[count, 0], parts[count, 1], parts[count, 2] = first, part, size
            count += 1
    for first in range(2 * cuts):
        size, end = 0, first
        while not ends[end, SEEN]:
            last = ends[end, JOINED]
            ends[end, SEEN] = ends[last, SEEN] = True
            size, end = size + ends[last, LENGTH], ends[last, ALONG]
        if size:
            parts[count, 0], parts[count, 1], parts[count, 2] = first, stretches + ends[first, NODE], size
            count += 1
    return count


@helper
def _find_segments(ring: Ring, ends: np.ndarray, cuts: int) -> None:
    """Pair each cut with the next one on its part."""
    nodes = ring.nodes
    for end in range(0, 2 * cuts, 2):
        ends[end, ALONG], ends[end, LENGTH] = -1, nodes[ends[end, NODE], PLACE] + 1
        ends[end, SEEN] = ends[end + 1, SEEN] = False
    for end in range(0, 2 * cuts, 2):
        part, place = nodes[ends[end, NODE], PART], nodes[ends[end, NODE], PLACE]
        size, is_cycle = ring.sizes[part], part >= len(ring.waypoints)
        nearest, length = -1, size + 1 if is_cycle else size - place
        for other in range(0, 2 * cuts, 2):
            if nodes[ends[other, NODE], PART] == part:
                gap = nodes[ends[other, NODE], PLACE] - place
                gap += size if gap <= 0 else 0
                if gap < length:
                    nearest, length = other, gap
        ends[end + 1, ALONG], ends[end + 1, LENGTH] = nearest, length - (nearest < 0)
        if nearest >= 0:
            ends[nearest, ALONG], ends[nearest, LENGTH] = end + 1, length


@helper
def carry_out(ring: Ring, exchange: Exchange, cuts: int, count: int) -> None:
    """Make an exchange that `foresee` has passed. `excess` is the caller's to keep."""
    (ends, parts), nodes, stretches = exchange, ring.nodes, len(ring.waypoints)
    for end in range(2 * cuts):
        nodes[ends[end, NODE], end % 2] = ends[ends[end, JOINED], NODE]
        ring.sizes[nodes[ends[end & ~1, NODE], PART]] = 0
    for at in range(count):
        node, part = ends[parts[at, 0], NODE], parts[at, 1]
        _number(ring, node, part, nodes[node, PLACE] if part < stretches else 0)
