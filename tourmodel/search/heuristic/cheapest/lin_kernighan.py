"""Chained Lin-Kernighan: sequential exchanges of any number of moves, and double-bridge kicks.

An exchange is a *trail*: it cuts the tour's move from trail[0] to trail[1], adds one from trail[1] to
trail[2], cuts the next, and so on back to trail[0]. It is judged from the places of its cuts, and the tour
changes only for one that gains.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.problem.mates import Node
from tourmodel.problem.rng import randint
from tourmodel.runtime.jit import helper, kernel
from tourmodel.search.bounds.network import FIXED, MISSING, Adjacency, price

DEPTH = 2  # cuts that are tried in every way, before the best are kept and the search goes on from them
LONGEST = 25  # cuts in one exchange
WALK = 25  # the most candidate moves between one cut of a kick and the next

# The rows of a tour: its nodes, each node's place, and the price of the move from each place.
ORDER, PLACE, PAID = range(3)
# The rows of a trail. For each end of a cut: its node, its position along the tour, its rank among the ends
# by position, the end of each rank, and the best trail to go on from. For each depth: the gain so far, and
# the next candidate to try.
NODE, CUT, SLOT, AT_SLOT, KEPT, GAIN, CHOICE = range(7)
TAKEN, PUT, STEPS = range(3)  # the counts: of nodes taken from the queue, of those put in it, and of work


class Candidates(NamedTuple):
    """The moves that an exchange may add, a row for each node. Its last move may be any."""

    nodes: np.ndarray
    prices: np.ndarray  # MISSING where a row has fewer


class Scratch(NamedTuple):
    trail: np.ndarray  # a row for each of NODE to CHOICE
    tour: np.ndarray
    queue: np.ndarray  # the nodes to search from: a ring, of those that are `queued`
    queued: np.ndarray
    counts: np.ndarray


def improve(
    adjacency: Adjacency,
    candidates: Candidates,
    cycle: np.ndarray,
    rng: np.ndarray,
    steps: int,
    halt: np.ndarray,
    kicks: int,
) -> np.ndarray:
    """A cycle that costs no more, after about so many steps. It begins with so many `kicks`."""
    size = len(cycle)
    tour = np.zeros((3, size), np.int64)
    tour[ORDER], tour[PLACE, cycle] = cycle, np.arange(size)
    trail, queue = np.zeros((7, 2 * LONGEST + 2), np.int64), np.random.default_rng(rng).permutation(size)
    scratch = Scratch(trail, tour.copy(), queue, np.ones(size, bool), np.array([0, size, 0]))
    best = tour.copy()
    _chain(adjacency, candidates, tour, best, scratch, rng, steps, halt, kicks)
    return best[ORDER].astype(np.int32)


@kernel
def _chain(
    adjacency: Adjacency,
    candidates: Candidates,
    tour: np.ndarray,
    best: np.ndarray,
    scratch: Scratch,
    rng: np.ndarray,
    steps: int,
    halt: np.ndarray,
    kicks: int,
) -> None:
    size, counts, gain = tour.shape[1], scratch.counts, 0
    for at in range(size):
        tour[PAID, at] = best[PAID, at] = price(adjacency, tour[ORDER, at], tour[ORDER, (at + 1) % size])
    for _ in range(kicks):
        _kick(adjacency, candidates, tour, scratch, rng)
    while counts[STEPS] < steps and not halt[0]:
        while counts[TAKEN] < counts[PUT] and counts[STEPS] < steps and not halt[0]:
            node = scratch.queue[counts[TAKEN] % size]
            counts[TAKEN] += 1
            scratch.queued[node] = False
            for side in range(2):
                cuts = _find_exchange(adjacency, candidates, tour, scratch, node, side)
                if cuts:
                    gain += _exchange(adjacency, tour, scratch, cuts, 2 * cuts)
                    break
        source, target = (tour, best) if gain >= 0 else (best, tour)
        for row in range(3):
            for at in range(size):
                target[row, at] = source[row, at]
        counts[STEPS] += 10 + size // 16
        gain = _kick(adjacency, candidates, tour, scratch, rng)


@helper
def _find_exchange(
    adjacency: Adjacency, candidates: Candidates, tour: np.ndarray, scratch: Scratch, root: Node, side: int
) -> int:
    """Search depth first for a trail that gains and leaves one cycle. Return its number of cuts, or 0."""
    trail, choices = scratch.trail, 2 * candidates.nodes.shape[1]
    trail[GAIN, 1], trail[CHOICE, 1] = _cut(tour, trail, 0, root, side), 0
    cuts = settled = 1
    kept_gain = 0
    while True:
        choice = trail[CHOICE, cuts]
        if choice == choices:
            if cuts > settled:
                cuts -= 1
                continue
            if not kept_gain or settled + 2 * DEPTH > LONGEST:
                return 0
            cuts = settled = settled + DEPTH
            for at in range(cuts):
                _cut(tour, trail, at, trail[KEPT, 2 * at], trail[KEPT, 2 * at + 1])
            trail[GAIN, cuts], trail[CHOICE, cuts], kept_gain = kept_gain, 0, 0
            continue
        trail[CHOICE, cuts] += 1
        end = trail[NODE, 2 * cuts - 1]
        node = candidates.nodes[end, choice >> 1]
        gain = trail[GAIN, cuts] - candidates.prices[end, choice >> 1]
        if gain <= 0:
            trail[CHOICE, cuts] = choices
            continue
        apart = abs(tour[PLACE, end] - tour[PLACE, node])
        if apart <= 1 or apart == tour.shape[1] - 1:
            continue
        scratch.counts[STEPS] += 1
        gain += _cut(tour, trail, cuts, node, choice & 1)
        if gain < -MISSING or _repeats(trail, cuts):
            continue
        end = trail[NODE, 2 * cuts + 1]
        if gain > price(adjacency, root, end) and _is_one_cycle(trail, cuts + 1, 2 * cuts + 2):
            return cuts + 1
        if cuts + 1 < settled + DEPTH:
            cuts += 1
            trail[GAIN, cuts], trail[CHOICE, cuts] = gain, 0
        elif gain > max(kept_gain, candidates.prices[end, 0]) and _is_one_cycle(
            trail, cuts + 1, 2 * cuts + 2
        ):
            kept_gain = gain
            for at in range(cuts + 1):
                node = trail[KEPT, 2 * at] = trail[NODE, 2 * at]
                trail[KEPT, 2 * at + 1] = tour[PLACE, node] != trail[CUT, 2 * at] >> 1


@helper
def _cut(tour: np.ndarray, trail: np.ndarray, index: int, node: Node, side: int) -> int:
    """Make the move after `node` (side 0) or before it (side 1) that cut of the trail. Return its price.

    The row CUT orders the ends along the tour: 2p for the end before the cut at place p, and 2p + 1 after it.
    """
    size, place = tour.shape[1], tour[PLACE, node] - side
    place = place if place >= 0 else size - 1
    other = place + 1 - side
    trail[NODE, 2 * index], trail[NODE, 2 * index + 1] = node, tour[ORDER, other if other < size else 0]
    trail[CUT, 2 * index], trail[CUT, 2 * index + 1] = 2 * place + side, 2 * place + 1 - side
    return tour[PAID, place]


@helper
def _repeats(trail: np.ndarray, index: int) -> bool:
    repeats = False
    for at in range(index):
        repeats |= trail[CUT, 2 * at] >> 1 == trail[CUT, 2 * index] >> 1
    return repeats


@helper
def _joined_to(end: int, period: int) -> int:
    """The index in the trail that `end` is joined to. A trail closes after each `period` of its nodes."""
    start = 0 if end < period else period
    if end & 1:
        return end + 1 if end + 1 < start + period else start
    return end - 1 if end > start else start + period - 1


@helper
def _far_end(trail: np.ndarray, cuts: int, end: int) -> int:
    """The index in the trail of the other end of the segment that has this end."""
    slot = trail[SLOT, end]
    slot += 1 if slot & 1 else -1
    return trail[AT_SLOT, 0 if slot == 2 * cuts else 2 * cuts - 1 if slot < 0 else slot]


@helper
def _is_one_cycle(trail: np.ndarray, cuts: int, period: int) -> bool:
    """Whether the exchange leaves a tour. This also numbers the ends along the tour, in the row SLOT."""
    for end in range(0, 2 * cuts, 2):
        slot = trail[CUT, end] & 1
        for other in range(0, 2 * cuts, 2):
            slot += 2 * (trail[CUT, other] >> 1 < trail[CUT, end] >> 1)
        trail[SLOT, end], trail[SLOT, end + 1] = slot, slot ^ 1
        trail[AT_SLOT, slot], trail[AT_SLOT, slot ^ 1] = end, end + 1
    end, segments = _joined_to(_far_end(trail, cuts, 0), period), 1
    while end:
        end, segments = _joined_to(_far_end(trail, cuts, end), period), segments + 1
    return segments == cuts


@helper
def _exchange(adjacency: Adjacency, tour: np.ndarray, scratch: Scratch, cuts: int, period: int) -> int:
    """Make the exchange that `_is_one_cycle` has just passed. Return its gain. The longest segment stays."""
    trail, moved, size = scratch.trail, scratch.tour, tour.shape[1]
    stays = longest = gain = count = 0
    for end in range(2 * cuts):
        node = trail[NODE, end]
        if not scratch.queued[node]:
            scratch.queue[scratch.counts[PUT] % size], scratch.queued[node] = node, True
            scratch.counts[PUT] += 1
        if not trail[CUT, end] & 1:
            gain += tour[PAID, trail[CUT, end] >> 1]
            length = (tour[PLACE, node] - tour[PLACE, trail[NODE, _far_end(trail, cuts, end)]]) % size
            if length >= longest:
                stays, longest = end, length
    last = stays
    for segment in range(cuts):
        end = _joined_to(last, period)
        moved[PAID, count] = price(adjacency, trail[NODE, last], trail[NODE, end])
        gain -= moved[PAID, count]
        last, is_forward = _far_end(trail, cuts, end), trail[CUT, end] & 1
        place = tour[PLACE, trail[NODE, end]]
        while segment < cuts - 1:
            node = moved[ORDER, count] = tour[ORDER, place]
            count += 1
            if node == trail[NODE, last]:
                break
            onward = place + 1 if is_forward else place - 1
            onward = 0 if onward == size else size - 1 if onward < 0 else onward
            moved[PAID, count], place = tour[PAID, place if is_forward else onward], onward
    place = trail[CUT, stays] >> 1
    for at in range(count):
        tour[PAID, place] = moved[PAID, at]
        place = place + 1 if place + 1 < size else 0
        tour[ORDER, place], tour[PLACE, moved[ORDER, at]] = moved[ORDER, at], place
    tour[PAID, place] = moved[PAID, count]
    scratch.counts[STEPS] += count // 8
    return gain


@helper
def _kick(
    adjacency: Adjacency, candidates: Candidates, tour: np.ndarray, scratch: Scratch, rng: np.ndarray
) -> int:
    """Try a double bridge between nodes that are near each other. Return its gain."""
    trail, node = scratch.trail, randint(rng, tour.shape[1])
    for _ in range(8):
        is_sound = True
        for index in range(4):
            for _step in range(1 + randint(rng, WALK)):
                if randint(rng, 2):
                    node = tour[ORDER, (tour[PLACE, node] + 1 - 2 * randint(rng, 2)) % tour.shape[1]]
                else:
                    node = candidates.nodes[node, randint(rng, candidates.nodes.shape[1])]
            if _cut(tour, trail, index, node, 0) == FIXED:
                node = trail[NODE, 2 * index + 1]
            is_sound &= _cut(tour, trail, index, node, 0) != FIXED and not _repeats(trail, index)
        if is_sound and _is_one_cycle(trail, 4, 4):
            return _exchange(adjacency, tour, scratch, 4, 4)
    return 0
