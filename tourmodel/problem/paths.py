"""Dijkstra's search for cheapest paths, which may have to be of an odd or an even number of moves.

A *state* is 2 * node + the parity of the moves made so far, so a path of states may pass a node twice. In a
search that ignores parity, every state is even.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.model.moves import Moves
from tourmodel.runtime.budget import checkpoint
from tourmodel.runtime.jit import helper, light_kernel

BLOCKED = -1  # as a toll: a path may end at the node, but not pass it. As a price: the arc may not be taken
ANY = -1  # as a target node or a parity
FAR = 1 << 61  # the cost of a state that cannot be reached
FREE = np.zeros(0, np.int64)  # as prices: none


class Terrain(NamedTuple):
    """A move costs `move_cost`, the price of its arc, and the toll of the node that it enters."""

    moves: Moves
    prices: np.ndarray
    tolls: np.ndarray
    move_cost: int


class Query(NamedTuple):
    """The search ends at the `target`, or once it has reached so many `stops`, which are blocked nodes."""

    source: int
    target: int
    parity: int = ANY
    rotation: int = 0  # from 0 to 255: where in each node's arcs to begin, which breaks ties
    stops: int = FAR


def costs_from(terrain: Terrain, source: int, by_parity: bool = False, stops: int = FAR) -> np.ndarray:
    """For each node, the least cost in an even number of moves, and if `by_parity` in an odd number."""
    query = Query(source, terrain.moves.size, 0 if by_parity else ANY, 0, stops)
    return _search(terrain, query)[1].reshape(-1, 2)


def cheapest_path(terrain: Terrain, query: Query) -> np.ndarray | None:
    """The nodes after the source, at least one."""
    state, _, back = _search(terrain, query)
    if state < 0:
        return None
    path = []
    while back[state] >= 0:
        path.append(state >> 1)
        state = back[state]
    return np.array(path[::-1], np.int32)


def _search(terrain: Terrain, query: Query) -> tuple[int, np.ndarray, np.ndarray]:
    checkpoint()
    states = 2 * terrain.moves.size
    cost, back = np.full(states, FAR), np.empty(states, np.int32)
    heap = np.empty((2 * len(terrain.moves.to) + 1, 2), np.int64)
    return _dijkstra(terrain, Query(*map(int, query)), heap, cost, back), cost, back


@light_kernel
def _dijkstra(terrain: Terrain, query: Query, heap: np.ndarray, cost: np.ndarray, back: np.ndarray) -> int:
    """Return the first state to meet the query, or -1. A row of the binary `heap` is a cost and its state."""
    moves, prices, tolls, move_cost = terrain
    first, size, stops, flip = 2 * query.source, 1, query.stops, int(query.parity != ANY)
    cost[first], back[first], heap[0, 0], heap[0, 1] = 0, -1, 0, first
    while size and stops:
        spent, state = heap[0, 0], heap[0, 1]
        node, size = state >> 1, size - 1
        _sift_down(heap, size)
        if spent > cost[state]:
            continue
        is_open = state == first or tolls[node] != BLOCKED
        is_target = node == query.target or (query.target == ANY and is_open)
        if is_target and state != first and query.parity != 1 - state % 2:
            return state
        if not is_open:
            stops -= 1
            continue
        begin, degree = moves.first[node], moves.first[node + 1] - moves.first[node]
        offset = query.rotation * degree >> 8
        for look in range(offset, offset + degree):
            arc = begin + (look if look < degree else look - degree)
            other, price = moves.to[arc], prices[arc] if len(prices) else 0
            reached, total = 2 * other + (state % 2 ^ flip), spent + move_cost + price + max(tolls[other], 0)
            if total < cost[reached] and price != BLOCKED:
                cost[reached], back[reached] = total, state
                _sift_up(heap, size, total, reached)
                size += 1
    return -1


@helper
def _sift_up(heap: np.ndarray, at: int, key: int, state: int) -> None:
    while at and heap[(at - 1) // 2, 0] > key:
        heap[at, 0], heap[at, 1] = heap[(at - 1) // 2, 0], heap[(at - 1) // 2, 1]
        at = (at - 1) // 2
    heap[at, 0], heap[at, 1] = key, state


@helper
def _sift_down(heap: np.ndarray, size: int) -> None:
    """Fill the first row, which is vacant, from the row just past the heap."""
    at, key, state = 0, heap[size, 0], heap[size, 1]
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += heap[child + 1, 0] < heap[child, 0]
        if heap[child, 0] >= key:
            break
        heap[at, 0], heap[at, 1] = heap[child, 0], heap[child, 1]
        at = child
    heap[at, 0], heap[at, 1] = key, state
