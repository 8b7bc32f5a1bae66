"""Shortest paths of an odd or an even number of moves.

A *state* is 2 * node + the parity of the moves made so far. A path of states may pass a node twice.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.model.moves import Moves
from tourmodel.runtime.jit import kernel

BLOCKED = -1  # as a toll
ANY = -1  # as a target node or a parity
FAR = 1 << 29  # the distance of a state that cannot be reached


class Goal(NamedTuple):
    node: int
    parity: int


class Buckets(NamedTuple):
    """Dial's queue: the states at cost c are a linked list from `first[c % len(first)]`, ended by -1."""

    first: np.ndarray
    after: np.ndarray


def distances(moves: Moves, source: int) -> np.ndarray:
    """For each node, the fewest moves from `source` in an even number, and in an odd number."""
    cost = _search(moves, source, Goal(moves.size, ANY), np.zeros(moves.size, np.int32), 1, 0)[1]
    cost[2 * source] = 0
    return cost.reshape(-1, 2)


def cheapest_path(
    moves: Moves, source: int, goal: Goal, tolls: np.ndarray, move_cost: int, turn: int
) -> np.ndarray | None:
    """The nodes after `source`, at least one. Entering a node costs its toll, and `turn` breaks ties."""
    state, _, back = _search(moves, source, goal, tolls, move_cost, turn)
    path = []
    while state >= 0:
        path.append(state >> 1)
        state = back[state]
    return np.array(path[::-1], np.int32) if path else None


def _search(
    moves: Moves, source: int, goal: Goal, tolls: np.ndarray, move_cost: int, turn: int
) -> tuple[int, np.ndarray, np.ndarray]:
    cost, back = np.full(2 * moves.size, FAR, np.int32), np.empty(2 * moves.size, np.int32)
    lists = 1 << (max(0, int(tolls.max())) + move_cost).bit_length()
    buckets = Buckets(np.full(lists, -1, np.int32), np.empty_like(back))
    return _dijkstra(moves, source, goal, tolls, move_cost, turn, buckets, cost, back), cost, back


@kernel
def _dijkstra(
    moves: Moves,
    source: int,
    goal: Goal,
    tolls: np.ndarray,
    move_cost: int,
    turn: int,
    buckets: Buckets,
    cost: np.ndarray,
    back: np.ndarray,
) -> int:
    """Return the first state to meet the goal, or -1. Tolls are on nodes, so a first arrival is the best."""
    first, after = buckets
    state, node, parity, spent, waiting, mask = -1, source, 0, 0, 0, len(first) - 1
    while True:
        begin, degree = moves.first[node], moves.first[node + 1] - moves.first[node]
        offset = turn * degree >> 8
        for look in range(offset, offset + degree):
            other = moves.to[begin + (look if look < degree else look - degree)]
            reached = 2 * other + 1 - parity
            if cost[reached] != FAR:
                continue
            if other == goal.node and goal.parity != parity:
                back[reached] = state
                return reached
            if tolls[other] != BLOCKED:
                arrival = spent + move_cost + tolls[other]
                cost[reached], back[reached] = arrival, state
                after[reached], first[arrival & mask] = first[arrival & mask], reached
                waiting += 1
        if not waiting:
            return -1
        while first[spent & mask] < 0:
            spent += 1
        state = first[spent & mask]
        first[spent & mask], node, parity = after[state], state >> 1, state & 1
        waiting -= 1
        if goal.node == ANY and goal.parity != 1 - parity:
            return state
