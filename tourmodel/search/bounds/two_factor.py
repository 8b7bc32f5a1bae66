"""The cheapest fractional 2-factor, as a min-cost flow by successive shortest paths.

Each node picks two neighbours and is picked by two. OR-Tools' flow gives no potentials and cannot be stopped.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.model.moves import partners
from tourmodel.problem.mates import Node, has, is_short, replace
from tourmodel.problem.tour_graph import Factor
from tourmodel.runtime.jit import helper, kernel
from tourmodel.search.bounds.network import MAX_PENALTY, Adjacency, Network, price
from tourmodel.search.job import Job

FAR = 1 << 62


class Dijkstra(NamedTuple):
    """Entry v stands for node v as a picker, and entry v + size for the same node as picked."""

    distance: np.ndarray  # FAR between searches
    before: np.ndarray
    seen: np.ndarray  # the entries that this search has reached
    heap: np.ndarray  # rows of a distance and an entry, from row 1; stale ones are skipped
    used: np.ndarray  # of `seen`, and of `heap`


def cheapest_factor(network: Network, job: Job) -> tuple[Factor, np.ndarray] | None:
    """The factor, and penalties under which it is the moves of negative price. None if there is none."""
    size, pairs = network.size, network.taking(network.fixed).pairs()
    locked = np.bincount(pairs.ravel(), minlength=size)
    if locked.max() > 2:
        return None
    picks = partners(size, pairs)
    factor = Factor(picks, picks.copy(), locked.astype(np.uint8), np.ones((size, 2), bool))
    adjacency = network.adjacency(np.zeros(size, np.int64))
    heap = np.empty((len(adjacency.prices) + 2 * size + 2, 2), np.int64)
    before, seen, potentials = np.zeros((3, 2 * size), np.int64)
    search = Dijkstra(np.full(2 * size, FAR), before, seen, heap, np.zeros(2, np.int64))
    roots = np.repeat(np.arange(size), 2 - locked)  # in order, which keeps the paths short where prices tie
    is_complete = _augment_all(adjacency, factor, potentials, search, roots, job.halt)
    job.check()
    penalties = (potentials[:size] - potentials[size:]) // 2
    return (factor, penalties.clip(-MAX_PENALTY, MAX_PENALTY)) if is_complete else None


@kernel
def _augment_all(
    adjacency: Adjacency,
    factor: Factor,
    potentials: np.ndarray,
    search: Dijkstra,
    roots: np.ndarray,
    halt: np.ndarray,
) -> bool:
    size, distance = len(factor.picks), search.distance
    for at in range(len(roots)):
        end = _shortest_path(adjacency, factor, potentials, search, roots[at])
        if end < 0 or halt[0]:
            return False
        length = distance[end]
        for index in range(search.used[0]):
            entry = search.seen[index]
            potentials[entry] += min(0, distance[entry] - length)
            distance[entry] = FAR
        dropped = -1
        while end >= 0:
            picker = search.before[end]
            previous = search.before[picker]
            replace(factor.picks, picker, previous - size if previous >= 0 else -1, end - size)
            replace(factor.picked, end - size, dropped, picker)
            dropped, end = picker, previous
    return True


@helper
def _shortest_path(
    adjacency: Adjacency, factor: Factor, potentials: np.ndarray, search: Dijkstra, root: Node
) -> int:
    """The entry of the nearest node in the residual graph that is not yet picked twice, or -1."""
    (first, to), size = adjacency.moves, len(factor.picks)
    end, limit = -1, FAR
    search.used[0] = search.used[1] = 0
    _reach(search, root, -1, 0)
    while search.used[1] and search.heap[1, 0] < limit:
        length, entry = search.heap[1, 0], search.heap[1, 1]
        _pop(search)
        if length > search.distance[entry]:
            continue
        length += potentials[entry]
        if entry >= size:
            for slot in range(factor.locked[entry - size], 2):
                picker = factor.picked[entry - size, slot]
                refund = price(adjacency, picker, entry - size)
                _reach(search, picker, entry, length - refund - potentials[picker])
            continue
        for arc in range(first[entry], first[entry + 1]):
            further = length + adjacency.prices[arc] - potentials[to[arc] + size]
            if further < limit and not has(factor.picks, entry, to[arc]):
                _reach(search, to[arc] + size, entry, further)
                if is_short(factor.picked, to[arc]):
                    end, limit = to[arc] + size, further
    return end


@helper
def _reach(search: Dijkstra, entry: Node, before: Node, length: int) -> None:
    distance, _, seen, heap, used = search
    if length >= distance[entry]:
        return
    if distance[entry] == FAR:
        seen[used[0]] = entry
        used[0] += 1
    distance[entry], search.before[entry] = length, before
    used[1] += 1
    row = used[1]
    while row > 1 and heap[row >> 1, 0] > length:
        heap[row, 0], heap[row, 1] = heap[row >> 1, 0], heap[row >> 1, 1]
        row >>= 1
    heap[row, 0], heap[row, 1] = length, entry


@helper
def _pop(search: Dijkstra) -> None:
    heap, last = search.heap, search.used[1]
    search.used[1] -= 1
    row = 1
    while 2 * row < last:
        child = 2 * row + (heap[2 * row + 1, 0] < heap[2 * row, 0])
        if heap[child, 0] >= heap[last, 0]:
            break
        heap[row, 0], heap[row, 1] = heap[child, 0], heap[child, 1]
        row = child
    heap[row, 0], heap[row, 1] = heap[last, 0], heap[last, 1]
