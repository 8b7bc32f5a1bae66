"""Augmenting paths by the board's coordinates: walk shortages straight to free slots.

Random holes leave one colour in excess over areas of every size, so shortages must travel far. A search of
the graph covers the whole board to guide them, round after round; a walk costs only its own length.
"""

import numpy as np

from tourmodel.model.moves import Moves
from tourmodel.problem.mates import empty_slots, has, is_short, replace
from tourmodel.problem.tour_graph import Factor, TourGraph
from tourmodel.runtime.jit import kernel

NOWHERE = -(1 << 30)  # the dummy's coordinates: too far for any walk
IDLE_STEPS = 25  # steps that bring a walk no nearer, before it stops
CANDIDATES = 16  # for the end of a detour; half as many each round, so that detours lengthen
RETRIES = 10  # rounds of pairing across the whole board


def augment_by_coordinates(
    graph: TourGraph, factor: Factor, needy: np.ndarray, free: np.ndarray, rng: np.ndarray
) -> None:
    """Pair short pickers with free slots inside ever larger tiles, and walk each to its partner.

    Walks use up the moves of their direction, and the last ones jam. So those first take a random detour,
    and their partners walk to them there.
    """
    board, side = graph.model.board, graph.parts.side
    points = np.full((graph.size, len(board.shape)), NOWHERE, np.int32)
    for axis, coordinates in enumerate(graph.coordinates()):
        points[: graph.squares, axis] = coordinates
    seen, levels = np.zeros(graph.size + 1, np.int32), max(board.shape).bit_length()
    needy, free = empty_slots(factor.picks, needy[needy < graph.squares]), free[free < graph.squares]
    left = [len(needy)]
    for level in range(4, levels + 1 + RETRIES):
        free = empty_slots(factor.picked, free)
        left.append(min(len(needy), len(free)))
        if not left[-1] or (level > levels + 1 and left[-1] > 0.9 * left[-2]):  # the rest have no way
            return
        if level > levels and len(needy) <= 2 * len(free):
            generator = np.random.default_rng([level, rng[0]])
            detours = _nearest_of(
                generator, points[: graph.squares], needy, max(1, CANDIDATES >> (level - levels))
            )
            _walk(graph.moves, factor, points, needy, detours, seen)
            factor, needy, free = factor.mirrored(), empty_slots(factor.picked, free), needy[needy >= 0]
        tiles = [
            np.ravel_multi_index(tuple(points[nodes].T >> level), board.shape) * 2 + (side[nodes] ^ role)
            for role, nodes in enumerate((needy, free))
        ]
        walkers, targets = _paired(*tiles)
        arrivals = needy[walkers]
        _walk(graph.moves, factor, points, arrivals, free[targets], seen)
        needy[walkers] = arrivals
        needy = needy[needy >= 0]


def _nearest_of(
    generator: "np.random.Generator", points: np.ndarray, nodes: np.ndarray, count: int
) -> np.ndarray:
    """For each of `nodes`, the nearest of `count` random ones."""
    choices = generator.integers(len(points), size=(len(nodes), count), dtype=np.int32)
    gaps = abs(points[choices] - points[nodes, None]).sum(axis=2)
    return choices[np.arange(len(nodes)), gaps.argmin(axis=1)]


def _paired(ones: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Places in the two arrays that hold equal keys: the first with the first, the second with the second."""
    one, other = np.argsort(ones, kind="stable"), np.argsort(others, kind="stable")
    ones, others = ones[one], others[other]
    partner = np.searchsorted(others, ones) + np.arange(len(ones)) - np.searchsorted(ones, ones)
    found = partner < np.searchsorted(others, ones, "right")
    return one[found], other[partner[found]]


@kernel
def _walk(
    moves: Moves, factor: Factor, points: np.ndarray, needy: np.ndarray, targets: np.ndarray, seen: np.ndarray
) -> None:
    """Leave in `needy` where each shortage stopped, or -1 if it found a free slot, its target or another."""
    picks, picked, locked, _ = factor
    for place in range(len(needy)):
        node, target, record, idle = needy[place], targets[place], 1 << 62, 0
        seen[-1] += 1  # the number of this walk
        while node >= 0 and idle < IDLE_STEPS:
            seen[node] = seen[-1]
            best, evicted, nearest = -1, -1, 1 << 59
            for at in range(moves.first[node], moves.first[node + 1]):
                other = moves.to[at]
                if has(picks, node, other):
                    continue
                if is_short(picked, other):
                    best, evicted = other, -1
                    break
                for slot in range(locked[other], 2):
                    picker, gap = picked[other, slot], 0
                    for axis in range(points.shape[1]):
                        apart = np.int64(points[picker, axis]) - points[target, axis]
                        gap += apart * apart
                    if gap < nearest and seen[picker] != seen[node]:
                        best, evicted, nearest = other, picker, gap
            if best < 0:
                break
            replace(picks, node, -1, best)
            replace(picked, best, evicted, node)
            if evicted >= 0:
                replace(picks, evicted, best, -1)
            node, idle, record = evicted, 0 if nearest < record else idle + 1, min(record, nearest)
        needy[place] = node
