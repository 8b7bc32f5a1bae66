"""Strong components and blocks, which one depth-first search finds (Tarjan, 1972)."""

from typing import NamedTuple

import numpy as np

from tourmodel.model.moves import Moves
from tourmodel.runtime.jit import light_kernel


class Blocks(NamedTuple):
    """The largest pieces of a graph that no one node cuts apart. A cycle lies inside one of them.

    Block i is its top node `top[i]`, which other blocks may share, and the nodes v with `block[v] == i`.
    """

    block: np.ndarray
    top: np.ndarray

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.block[self.block >= 0], minlength=len(self.top)) + 1

    def totals(self, weights: np.ndarray) -> np.ndarray:
        """The sum of the nodes' weights in each block."""
        below = np.bincount(self.block + 1, weights, len(self.top) + 1)[1:]
        return below.astype(np.int64) + weights[self.top]

    def members(self, block: int | np.integer) -> np.ndarray:
        return np.append(np.flatnonzero(self.block == block), self.top[block])


def find_blocks(moves: Moves) -> Blocks:
    return _pieces(moves, directed=False)


def strong_components(arcs: Moves) -> np.ndarray:
    """Each node's component in a directed graph, numbered so that no arc leads to a higher one."""
    return _pieces(arcs, directed=True).block


def _pieces(graph: Moves, directed: bool) -> Blocks:
    pieces = Blocks(np.full(graph.size, -1, np.int32), np.empty(graph.size, np.int32))
    count = _search(graph, graph.first.copy(), pieces, np.zeros((4, graph.size), np.int32), directed)
    return Blocks(pieces.block, pieces.top[:count])


@light_kernel
def _search(graph: Moves, cursor: np.ndarray, pieces: Blocks, scratch: np.ndarray, directed: bool) -> int:
    """`low` is the earliest visit that a node's subtree leads back to. `waiting` nodes have no piece yet."""
    visit, low, path, waiting = scratch[0], scratch[1], scratch[2], scratch[3]
    visits = count = 0
    for root in range(len(visit)):
        path[0], depth, waiters = root, -1 if visit[root] else 0, 0
        while depth >= 0:
            node = path[depth]
            if not visit[node]:
                visits += 1
                visit[node], low[node], waiting[waiters] = visits, visits, node
                waiters += 1
            if cursor[node] < graph.first[node + 1]:
                other = graph.to[cursor[node]]
                cursor[node] += 1
                if not visit[other]:
                    depth += 1
                    path[depth] = other
                elif pieces.block[other] < 0:
                    low[node] = min(low[node], visit[other])
                continue
            depth -= 1
            top = node if directed or depth < 0 else path[depth]
            if low[node] < visit[top]:
                low[path[depth]] = min(low[path[depth]], low[node])
            elif directed or depth >= 0:
                while pieces.block[node] < 0:
                    waiters -= 1
                    pieces.block[waiting[waiters]] = count
                pieces.top[count] = top
                count += 1
    return count
