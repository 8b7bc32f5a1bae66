"""Step 1: give every node two moves.

A greedy pass does most of it, and push-relabel the rest: a node that is short of a move takes one from
the neighbour nearest to a free slot, which passes the shortage on.
"""

import numpy as np

from tourmodel.budget import Budget
from tourmodel.jit import light_kernel
from tourmodel.model.moves import Moves
from tourmodel.proofs.loop import Factor, Loop
from tourmodel.strategies.weave.mates import has, is_short, link, replace, roll

FAR = 1 << 30  # the distance of a node that can reach no free slot


def find_factor(loop: Loop, budget: Budget, dice: np.ndarray, shuffled: int = 64) -> Factor:
    """A factor with as many moves as any. The first `shuffled` nodes choose at random."""
    mates = np.full((loop.size, 2), -1, np.int32)
    for a, b in loop.fixed.tolist():
        link(mates, a, b)
    locked = (mates[:, 0] >= 0).view(np.uint8) + (mates[:, 1] >= 0)
    _pick_greedily(loop.moves, mates, dice, shuffled)
    roles = np.ones((loop.size, 2), bool)
    if loop.has_free_end or loop.parts.odd.any():
        factor = Factor(mates, mates.copy(), locked, roles)
    else:  # a dummy between given ends has no choice to make, so it spoils no colouring
        side = loop.parts.side
        roles[: len(side), 0], roles[: len(side), 1], roles[len(side) :] = side == 0, side == 1, False
        factor = Factor(mates, mates, locked, roles)
    fill(loop.moves, factor, budget)
    return factor


def short_nodes(mates: np.ndarray, among: np.ndarray | bool = True) -> np.ndarray:
    return np.flatnonzero(((mates[:, 0] | mates[:, 1]) < 0) & among).astype(np.int32)


def shortages(factor: Factor) -> tuple[np.ndarray, np.ndarray]:
    """The nodes that have not picked twice, and those that have not been picked twice."""
    return short_nodes(factor.picks, factor.roles[:, 0]), short_nodes(factor.picked, factor.roles[:, 1])


def fill(moves: Moves, factor: Factor, budget: Budget) -> None:
    """Add moves until no short picker can reach a free slot."""
    needy, free = shortages(factor)
    distance, queue = np.zeros((moves.size, 2), np.int32), np.empty(moves.size, np.int32)
    while len(needy) and len(free):
        budget.check()
        slots = np.repeat(needy, (factor.picks[needy] < 0).sum(axis=1))
        needy = np.unique(slots[: _push(moves, factor, distance, slots, len(moves.to) // 4 + 50)])
        free = free[(factor.picked[free] < 0).any(axis=1)]
        if len(needy):
            distance.fill(FAR)
            if (reached := _measure(moves, factor, distance, free, queue, len(needy))) < FAR:
                np.minimum(distance, reached, out=distance)
            needy = needy[distance[needy, 0] < FAR]


def crowded_nodes(moves: Moves, factor: Factor, tries: int = 12) -> tuple[np.ndarray, np.ndarray] | None:
    """If the factor is not full: a small set of nodes that need more moves, and the nodes that they depend on."""
    mirrored = Factor(factor.picked, factor.picks, factor.locked, factor.roles)
    best = None
    for view, short in zip((mirrored, factor), shortages(factor), strict=True):
        for at in range(0, len(short), 1 + len(short) // tries):
            distance = np.full((moves.size, 2), FAR, np.int32)
            _measure(moves, view, distance, short[at : at + 1], np.empty(moves.size, np.int32), -1)
            needy, givers = np.flatnonzero(distance[:, 1] < FAR), np.flatnonzero(distance[:, 0] < FAR)
            if best is None or len(needy) < len(best[0]):
                best = needy, givers
            if len(needy) > 100_000:  # the other roots of this side are likely to find the same crowd
                break
    return best


def whole_moves(factor: Factor) -> np.ndarray:
    """The factor as mates. A move that only one of its ends picked is half used, and must be rounded.

    Half moves form closed trails, along which every other one is kept. An odd trail leaves one node short.
    """
    if factor.picks is factor.picked:
        return factor.picks.copy()
    picks, picked = factor.picks, factor.picked
    mutual = (picks == picked[:, :1]) | (picks == picked[:, 1:])
    mates = np.where(mutual, picks, -1)
    _round(mates, np.where(mutual, -1, picks), np.flatnonzero(~(mutual[:, 0] & mutual[:, 1])))
    return mates


@light_kernel
def _pick_greedily(moves: Moves, mates: np.ndarray, dice: np.ndarray, shuffled: int) -> None:
    for node in range(len(mates)):
        first, last = moves.first[node], moves.first[node + 1]
        turn = roll(dice, last - first) if node < shuffled else 0
        for at in range(first + turn, last + turn):
            if not is_short(mates, node):
                break
            other = moves.to[at if at < last else at - last + first]
            if other > node and is_short(mates, other) and not has(mates, node, other):
                link(mates, node, other)


@light_kernel
def _push(moves: Moves, factor: Factor, distance: np.ndarray, needy: np.ndarray, effort: int) -> int:
    """Pass each shortage on, one step a sweep, until `effort` moves have been looked at.

    `distance[v]` bounds from below the steps to a free slot from v as a picker, and from v being picked.
    Return how many pickers are still short; they are at the front of `needy`.
    """
    picks, picked, locked = factor.picks, factor.picked, factor.locked
    count = len(needy)
    while count and effort > 0:
        kept = 0
        for place in range(count):
            node = needy[place]
            best, nearest, second = -1, FAR, FAR
            for at in range(moves.first[node], moves.first[node + 1]):
                other = moves.to[at]
                steps = -1 if is_short(picked, other) else distance[other, 1]
                if steps < second and locked[other] < 2 and not has(picks, node, other):
                    second = max(steps, nearest)
                    if steps < nearest:
                        best, nearest = other, steps
            effort -= 1 + moves.first[node + 1] - moves.first[node]
            distance[node, 0] = min(second + 1, FAR)
            if best < 0:
                continue
            replace(picks, node, -1, best)
            if nearest < 0:
                replace(picked, best, -1, node)
                continue
            slot = 1 if locked[best] or distance[picked[best, 1], 0] < distance[picked[best, 0], 0] else 0
            evicted, other = picked[best, slot], picked[best, 1 - slot]
            picked[best, slot] = node
            replace(picks, evicted, best, -1)
            distance[best, 1] = min(distance[node, 0], FAR if locked[best] else distance[other, 0])
            needy[kept] = evicted
            kept += 1
        count = kept
    return count


@light_kernel
def _measure(
    moves: Moves, factor: Factor, distance: np.ndarray, free: np.ndarray, queue: np.ndarray, wanted: int
) -> int:
    """Set exact distances by a breadth-first search back from the `free` nodes.

    Stop once `wanted` short pickers are reached, and return a lower bound for the rest; or else return FAR.
    """
    picks, head, tail = factor.picks, 0, len(free)
    for place in range(tail):
        queue[place], distance[free[place], 1] = free[place], 0
    while head < tail:
        node = queue[head]
        head += 1
        steps = distance[node, 1] + 1
        for at in range(moves.first[node], moves.first[node + 1]):
            picker = moves.to[at]
            if distance[picker, 0] == FAR and not has(picks, picker, node):
                distance[picker, 0] = steps
                wanted -= is_short(picks, picker)
                for slot in range(factor.locked[picker], 2):
                    other = picks[picker, slot]
                    if other >= 0 and distance[other, 1] == FAR:
                        distance[other, 1], queue[tail] = steps, other
                        tail += 1
        if wanted == 0:
            return steps
    return FAR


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
