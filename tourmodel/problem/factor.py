"""Find a 2-factor: give every node two moves.

A greedy pass does most of it. A node that is then short of a move takes one from a neighbour, which passes
the shortage on, until it meets a free slot. Coordinates guide most shortages (augmenting.py). The rest follow
distances in the graph, as in push-relabel, which also shows when there is no way.
"""

import numpy as np

from tourmodel.model.moves import Moves
from tourmodel.problem.augmenting import augment_by_coordinates
from tourmodel.problem.mates import empty_slots, has, is_short, link, replace
from tourmodel.problem.rng import randint
from tourmodel.problem.tour_graph import Factor, TourGraph
from tourmodel.runtime.budget import Budget
from tourmodel.runtime.cores import unset
from tourmodel.runtime.jit import light_kernel

BY_COORDINATES = 20_000  # nodes from which walking by coordinates beats searching
SLACK = 100  # steps that a shortage may take beyond twice its distance
FAR = 1 << 30  # the distance of a node that can reach no free slot


def find_factor(graph: TourGraph, budget: Budget, rng: np.ndarray, shuffled: int = 64) -> Factor:
    """A factor with as many moves as any. The first and last `shuffled` nodes choose at random."""
    mates = unset(graph.size, 2)
    _link_all(mates, graph.fixed)
    locked = (mates[:, 0] >= 0).view(np.uint8) + (mates[:, 1] >= 0)
    _pick_greedily(graph.begin_factor(mates), mates, rng, shuffled)
    roles = np.ones((graph.size, 2), bool)
    if graph.has_free_end or graph.parts.odd.any():
        factor = Factor(mates, mates.copy(), locked, roles)
    else:  # a dummy between given ends has no choice to make, so it spoils no colouring
        side = graph.parts.side
        roles[: len(side), 0], roles[: len(side), 1], roles[len(side) :] = side == 0, side == 1, False
        factor = Factor(mates, mates, locked, roles)
    needy, free = shortages(factor)
    if len(needy) and len(free) and graph.size > BY_COORDINATES and not graph.model.is_graph:
        augment_by_coordinates(graph, factor, needy, free, rng)
        needy, free = shortages(factor)
    fill(graph.moves, factor, needy, free, budget)
    return factor


def short_nodes(mates: np.ndarray) -> np.ndarray:
    return np.flatnonzero((mates < 0).view(np.uint16) != 0).astype(np.int32)  # both slots as one number


def shortages(factor: Factor) -> tuple[np.ndarray, np.ndarray]:
    """The nodes that have not picked twice, and those that have not been picked twice."""
    needy = short_nodes(factor.picks)
    free = needy if factor.picked is factor.picks else short_nodes(factor.picked)
    return needy[factor.roles[needy, 0]], free[factor.roles[free, 1]]


def fill(moves: Moves, factor: Factor, needy: np.ndarray, free: np.ndarray, budget: Budget) -> None:
    """Add moves until no short picker can reach a free slot.

    Shortages all head for the nearest free slots, which run out. So the two roles take turns: the free
    slots that lay behind then come to where the shortages have gathered.
    """
    distance, queue = np.zeros((2, moves.size), np.int32), np.empty(moves.size, np.int32)
    while len(needy) and len(free):
        budget.check()
        slots = empty_slots(factor.picks, needy)
        reach = SLACK + 2 * (distance[0, slots] % FAR)
        needy = np.unique(slots[: _push(moves, factor, distance, slots, reach)])
        free = free[(factor.picked[free] < 0).any(axis=1)]
        if len(needy) and len(free):
            factor, needy, free = factor.mirrored(), free, needy
            distance.fill(FAR)
            if _measure(moves, factor, distance, free, queue, len(needy)):
                needy = needy[distance[0, needy] < FAR]


def crowded_nodes(moves: Moves, factor: Factor, tries: int = 12) -> tuple[np.ndarray, np.ndarray] | None:
    """If the factor is not full: a few nodes that need more moves, and those that they depend on."""
    best = None
    for view, short in zip((factor.mirrored(), factor), shortages(factor), strict=True):
        for at in range(0, len(short), 1 + len(short) // tries):
            distance = np.full((2, moves.size), FAR, np.int32)
            _measure(moves, view, distance, short[at : at + 1], np.empty(moves.size, np.int32), FAR)
            needy, givers = np.flatnonzero(distance[1] < FAR), np.flatnonzero(distance[0] < FAR)
            if best is None or len(needy) < len(best[0]):
                best = needy, givers
            if len(needy) > 100_000:  # the other roots of this side are likely to find the same crowd
                break
    return best


def reached_from(moves: Moves, factor: Factor, free: np.ndarray) -> np.ndarray:
    """The nodes that a shortage at one of the `free` nodes could be passed on to or through."""
    distance = np.full((2, moves.size), FAR, np.int32)
    _measure(moves, factor, distance, free, np.empty(moves.size, np.int32), FAR)
    return np.flatnonzero(np.minimum(*distance) < FAR)


def whole_moves(factor: Factor) -> np.ndarray:
    """The factor as mates. A move that only one of its ends picked is half used, and must be rounded.

    Half moves form closed trails, along which every other one is kept. An odd trail leaves one node short.
    """
    if factor.picks is factor.picked:
        return factor.picks  # whatever the weave does to it, it stays a factor
    picks, picked = factor.picks, factor.picked
    mutual = (picks == picked[:, :1]) | (picks == picked[:, 1:])
    mates = np.where(mutual, picks, -1)
    _round(mates, np.where(mutual, -1, picks), np.flatnonzero(~(mutual[:, 0] & mutual[:, 1])))
    return mates


def _link_all(mates: np.ndarray, pairs: np.ndarray) -> None:
    """For empty `mates`, and at most two pairs a node."""
    nodes, others = pairs.ravel(), pairs[:, ::-1].ravel().astype(np.int32)
    np.maximum.at(mates[:, 0], nodes, others)
    second = mates[nodes, 0] != others
    mates[nodes[second], 1] = others[second]


@light_kernel
def _pick_greedily(moves: Moves, mates: np.ndarray, rng: np.ndarray, shuffled: int) -> None:
    """Sweep from both ends to the middle.

    A sweep leaves its shortages where it stops. In the middle they have room to pass each other; along an
    edge they would use up every move of a band, which then defeats the kicks too.
    """
    middle = len(mates) // 2
    for done in range(len(mates)):
        forward = done < middle
        swept = done if forward else done - middle
        node = swept if forward else len(mates) - 1 - swept
        first, degree = moves.first[node], moves.first[node + 1] - moves.first[node]
        turn = randint(rng, degree) if swept < shuffled else 0
        for look in range(turn, turn + degree):
            if not is_short(mates, node):
                break
            at = look if look < degree else look - degree
            other = moves.to[first + (at if forward else degree - 1 - at)]
            if (other > node) == forward and is_short(mates, other) and not has(mates, node, other):
                link(mates, node, other)


@light_kernel
def _push(moves: Moves, factor: Factor, distance: np.ndarray, needy: np.ndarray, reach: np.ndarray) -> int:
    """Pass each shortage on downhill, until it finds a free slot or has taken its `reach` of steps.

    `distance` estimates the steps to a free slot from each node as a picker, and from each being picked.
    Return how many pickers are still short; they are at the front of `needy`.
    """
    picks, picked, locked, kept = factor.picks, factor.picked, factor.locked, 0
    for place in range(len(needy)):
        node = needy[place]
        for _ in range(reach[place]):
            best, nearest, second = -1, FAR, FAR
            for at in range(moves.first[node], moves.first[node + 1]):
                other = moves.to[at]
                steps = distance[1, other]
                if steps < second and locked[other] < 2 and not has(picks, node, other):
                    steps = -1 if steps == 0 and is_short(picked, other) else steps
                    second = max(steps, nearest)
                    if steps < nearest:
                        best, nearest = other, steps
            if best < 0:
                break
            distance[0, node] = min(second + 1, FAR - 1)
            replace(picks, node, -1, best)
            if nearest < 0:
                replace(picked, best, -1, node)
                node = -1
                break
            slot = 1 if locked[best] or distance[0, picked[best, 1]] < distance[0, picked[best, 0]] else 0
            evicted, other = picked[best, slot], picked[best, 1 - slot]
            picked[best, slot] = node
            replace(picks, evicted, best, -1)
            distance[1, best] = min(distance[0, node], FAR if locked[best] else distance[0, other])
            node = evicted
        if node >= 0:
            needy[kept] = node
            kept += 1
    return kept


@light_kernel
def _measure(
    moves: Moves, factor: Factor, distance: np.ndarray, free: np.ndarray, queue: np.ndarray, wanted: int
) -> bool:
    """Set exact distances by a breadth-first search back from the `free` nodes. Return whether it ran dry.

    It stops when it has all `wanted` short pickers, or at twice the size that it had at half of them.
    """
    picks, head, tail, found, most = factor.picks, 0, len(free), 0, len(queue)
    for place in range(tail):
        queue[place], distance[1, free[place]] = free[place], 0
    while head < min(tail, most) and found < wanted:
        node = queue[head]
        head += 1
        steps = distance[1, node] + 1
        for at in range(moves.first[node], moves.first[node + 1]):
            picker = moves.to[at]
            if distance[0, picker] == FAR and not has(picks, picker, node):
                distance[0, picker] = steps
                found += is_short(picks, picker)
                for slot in range(factor.locked[picker], 2):
                    other = picks[picker, slot]
                    if other >= 0 and distance[1, other] == FAR:
                        distance[1, other], queue[tail] = steps, other
                        tail += 1
        if 2 * found >= wanted:
            most = min(most, 2 * head)
    return head == tail


@light_kernel
def _round(mates: np.ndarray, halves: np.ndarray, starts: np.ndarray) -> None:
    for place in range(len(starts)):
        node, keep = starts[place], False
        while max(halves[node, 0], halves[node, 1]) >= 0:
            other = max(halves[node, 0], halves[node, 1])
            replace(halves, node, other, -1)
            if keep:
                link(mates, node, other)
            node, keep = other, not keep
