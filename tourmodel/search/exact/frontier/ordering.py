"""Choose the order in which the frontier count visits the nodes. Its cost depends on little else."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tourmodel.model.model import Model
from tourmodel.model.moves import Moves
from tourmodel.runtime.budget import checkpoint
from tourmodel.runtime.memory import reserve
from tourmodel.search.exact.frontier.reordering import improved

PACE = 1e7  # states, as guessed, that a slow machine makes in a second
CHEAP = 3e7  # states, as guessed, that take a few seconds at most
HOPELESS = 1e13  # states, as guessed, that no machine would get through
MAX_FRONTIER = 120
BYTES_PER_MOVE = 100
PATH_END = 1.2  # a little more than 1, since a path's end may be joined to any other
FREE_END = 4  # by what an end of the tour that may be anywhere multiplies the states
# The states for each node, as guessed, from which it pays to try greedy orders, and to refine the best.
TRIVIAL, WORTH_REFINING = 10_000, 50_000
GREEDY_NODES = 20_000  # nodes that the greedy orders may visit in all, once there are two


class Order(NamedTuple):
    nodes: np.ndarray
    states: float  # a rough guess at the number of states, over all steps

    def refined(self, model: Model) -> np.ndarray:
        """The nodes in this order, or in a better one if the sweep is costly."""
        if self.states > WORTH_REFINING * len(self.nodes):
            return improved(model.moves, self.nodes)
        return self.nodes


def best_order(model: Model) -> Order | None:
    """The cheapest of several orders, or None if each has too wide a frontier."""
    reserve(BYTES_PER_MOVE * len(model.moves.to), f"counting on {model.board}")
    best, ends = None, 1 if model.closed else FREE_END ** (2 - len(model.given_ends))
    for orders in (_along_axes(model), _greedy_orders(model.moves)):
        for way in (way for nodes in orders for way in (nodes, nodes[::-1])):
            checkpoint()
            states = ends * _guess_states(model.moves, way)
            if states < (best.states if best else np.inf):
                best = Order(way, states)
        if best and best.states < TRIVIAL * model.board.size:
            break
    return best


def _guess_states(moves: Moves, nodes: np.ndarray) -> float:
    """Multiply together what each frontier node may be: untouched, the end of a path, or full."""
    turn = np.empty(len(nodes), np.int64)
    turn[nodes] = np.arange(len(nodes))
    if not _is_narrow(moves, turn):
        return np.inf
    origins, degrees = moves.origins().astype(np.int64), moves.degrees()
    met = np.sort(origins * len(nodes) + turn[moves.to]) % len(nodes)  # each node's neighbours' turns
    forced = np.concatenate([[0], np.cumsum((degrees[origins] <= 2) | (degrees[nodes[met]] <= 2))])
    (earlier,) = np.nonzero(met < turn[origins])
    origins = origins[earlier]
    first, last = moves.first[origins], moves.first[origins + 1]

    def variety(cut: np.ndarray) -> np.ndarray:
        """For a node whose moves from `first` up to `cut` are decided, and the rest up to `last` are not."""
        fewest = np.maximum(forced[cut] - forced[first], 2 - (last - cut))
        most = np.minimum(cut - first, 2 - (forced[last] - forced[cut]))
        ways = sum(weight * ((fewest <= has) & (has <= most)) for has, weight in enumerate((1, PATH_END, 1)))
        return np.log(np.maximum(1, ways))

    growth = variety(earlier + 1) - variety(earlier)
    change = np.bincount(met[earlier], growth, len(nodes)) - np.bincount(turn[origins], growth, len(nodes))
    return float(np.exp(np.cumsum(change)).sum())


def _is_narrow(moves: Moves, turn: np.ndarray) -> bool:
    """A node is on the frontier from the turn of its first neighbour until its own."""
    entry, (joined,) = turn.copy(), np.nonzero(moves.degrees())
    entry[joined] = np.minimum(turn[joined], np.minimum.reduceat(turn[moves.to], moves.first[joined]))
    return np.cumsum(np.bincount(entry, minlength=len(turn)) - 1).max() <= MAX_FRONTIER


def _along_axes(model: Model) -> Iterator[np.ndarray]:
    """Slice by slice along each axis. A graph's own order is one of these."""
    shape = model.board.shape
    points = np.unravel_index(model.board.cells, shape)
    shortest_first = sorted(range(len(shape)), key=shape.__getitem__)
    for axis in shortest_first[::-1]:
        yield np.lexsort([*(points[other] for other in shortest_first if other != axis), points[axis]])


def _greedy_orders(moves: Moves) -> Iterator[np.ndarray]:
    """Orders that follow the graph, as a ring or a maze needs. Each begins where the one before ended."""
    starts = np.argsort(moves.degrees(), kind="stable")
    for start in starts[: min(4, max(1, GREEDY_NODES // moves.size))].tolist():
        for _ in range(2):
            if (nodes := _greedy_order(moves, start)) is None:
                break
            yield np.array(nodes)
            start = nodes[-1]


def _greedy_order(moves: Moves, start: int) -> list[int] | None:
    """Always visit the frontier node that brings in the fewest new ones, and of those the oldest."""
    unseen = moves.degrees().tolist()  # how many of each node's neighbours are beyond the frontier
    age: dict[int, int] = {}  # the place of each node in the order of entering the frontier
    visited: dict[int, None] = {}
    queue: list[tuple[int, int, int]] = []
    spare_starts = (node for node in range(moves.size) if node not in age)

    def enter(node: int) -> None:
        age[node] = len(age)
        heapq.heappush(queue, (unseen[node], age[node], node))
        for other in moves.neighbours(node).tolist():
            unseen[other] -= 1
            if other in age and other not in visited:
                heapq.heappush(queue, (unseen[other], age[other], other))

    enter(start)
    while len(visited) < moves.size:
        if len(age) - len(visited) > MAX_FRONTIER:
            return None
        if not queue:
            enter(next(spare_starts))
        if (node := heapq.heappop(queue)[2]) not in visited:
            checkpoint()
            visited[node] = None
            for other in moves.neighbours(node).tolist():
                if other not in age:
                    enter(other)
    return list(visited)
