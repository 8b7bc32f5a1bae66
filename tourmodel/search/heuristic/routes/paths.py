"""Cheapest paths between some nodes, the *stops*, that pass no other stop and share no node."""

from typing import NamedTuple

import numpy as np

from tourmodel.model.model import Model
from tourmodel.model.moves import Moves
from tourmodel.rules.objectives import costs_in
from tourmodel.runtime.jit import helper, light_kernel
from tourmodel.runtime.memory import reserve
from tourmodel.search.job import Job

FAR = 1 << 62
CLOSED = -1  # the price of an arc that may not be taken
ROUNDS = 60  # of rerouting, before giving up on keeping the paths apart

Leg = tuple[int, int]


class Scratch(NamedTuple):
    distance: np.ndarray
    parent: np.ndarray
    heap: np.ndarray  # a binary heap of rows: a distance, and its node


def arc_prices(model: Model) -> np.ndarray:
    """The cost of each entry of `model.moves.to`, or CLOSED against a one-way move."""
    cells, size = model.board.cells, model.board.mask.size
    reserve(70 * len(model.moves.to), f"the costs of the moves on {model.board}")
    a, b = cells[model.moves.origins()], cells[model.moves.to]
    prices = costs_in(model.rules).prices(model.geometry, a, b)
    if "one_way" in model.rules:
        prices[np.isin(b.astype(np.int64) * size + a, np.array(model.rules["one_way"].parts) @ [size, 1])] = (
            CLOSED
        )
    return prices


class Router:
    def __init__(self, model: Model, stops: np.ndarray, job: Job) -> None:
        self.moves, self.prices, self.stops, self.job = model.moves, arc_prices(model), stops, job
        self.is_stop = np.isin(np.arange(size := self.moves.size), stops)
        heap = np.empty((len(self.moves.to) + 2, 2), np.int64)
        self.scratch = Scratch(np.empty(size, np.int64), np.empty(size, np.int32), heap)

    def distances(self) -> np.ndarray:
        """From each stop to each, or FAR."""
        free = np.zeros(self.moves.size, np.int64)
        return np.array([self._search((stop, -1), free).distance[self.stops] for stop in self.stops.tolist()])

    def price(self, a: int, b: int) -> int:
        return int(self.prices[self._arc(a, b)])

    def apart(self, legs: list[Leg], generator: np.random.Generator, direct: int) -> list[list[int]] | None:
        """The nodes inside a path for each leg, of which the first few are `direct` and have none.

        Nodes that several paths want grow dearer, until only one does.
        """
        users, history = np.zeros((2, self.moves.size), np.int64)
        paths: list[list[int]] = [[] for _ in legs]
        unit = max(1, int(np.median(self.prices[:1000])))
        waiting = list(range(direct, len(legs)))
        for done in range(ROUNDS):
            for leg in generator.permutation(waiting).tolist():
                users[paths[leg]] -= 1
                tolls = history + users * (unit << done // 4)
                if (
                    path := self._path(legs[leg], tolls, avoids_direct=legs[leg][::-1] in legs[:leg])
                ) is None:
                    return None
                paths[leg] = path
                users[path] += 1
            if not (waiting := [leg for leg, path in enumerate(paths) if (users[path] > 1).any()]):
                return paths
            history[users > 1] += unit
        return None

    def _path(self, leg: Leg, tolls: np.ndarray, avoids_direct: bool) -> list[int] | None:
        found = self._search(leg, tolls, self._arc(*leg) if avoids_direct else -1)
        if found.distance[leg[1]] == FAR:
            return None
        path = [leg[1]]
        while path[-1] != leg[0]:
            path.append(int(found.parent[path[-1]]))
        return path[-2:0:-1]

    def _arc(self, a: int, b: int) -> int:
        places = np.flatnonzero(self.moves.neighbours(a) == b)
        return int(self.moves.first[a] + places[0]) if len(places) else -1

    def _search(self, leg: Leg, tolls: np.ndarray, avoided: int = -1) -> Scratch:
        self.job.check()
        self.scratch.distance.fill(FAR)
        wanted = len(self.stops) - 1
        _dijkstra(self.moves, self.prices, tolls, self.is_stop, *leg, avoided, wanted, self.scratch)
        return self.scratch


@light_kernel
def _dijkstra(
    moves: Moves,
    prices: np.ndarray,
    tolls: np.ndarray,
    is_stop: np.ndarray,
    source: int,
    target: int,
    avoided: int,
    wanted: int,
    scratch: Scratch,
) -> None:
    """Settle nodes until `target` or `wanted` other stops are among them. The arc `avoided` is not taken."""
    distance, parent, heap = scratch
    distance[source], heap[0, 0], heap[0, 1], size = 0, 0, source, 1
    while size and wanted:
        reached, node = heap[0, 0], heap[0, 1]
        size -= 1
        _place(heap, size, 0, heap[size, 0], heap[size, 1])
        if reached > distance[node]:
            continue
        if is_stop[node] and node != source:
            wanted = 0 if node == target else wanted - 1
            continue
        for arc in range(moves.first[node], moves.first[node + 1]):
            other = moves.to[arc]
            total = reached + prices[arc] + tolls[other]
            if prices[arc] != CLOSED and arc != avoided and total < distance[other]:
                distance[other], parent[other] = total, node
                size += 1
                _place(heap, size, size - 1, total, other)


@helper
def _place(heap: np.ndarray, size: int, at: int, key: int, node: int) -> None:
    """Fill the vacant row `at`, which is the first or the last, and keep the heap in order."""
    while at and heap[(at - 1) // 2, 0] > key:
        heap[at, 0], heap[at, 1] = heap[(at - 1) // 2, 0], heap[(at - 1) // 2, 1]
        at = (at - 1) // 2
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size and heap[child + 1, 0] < heap[child, 0]:
            child += 1
        if heap[child, 0] >= key:
            break
        heap[at, 0], heap[at, 1] = heap[child, 0], heap[child, 1]
        at = child
    heap[at, 0], heap[at, 1] = key, node
