"""The blocks of a graph: its largest pieces that no single node cuts apart. A cycle lies inside one."""

from typing import NamedTuple

import numpy as np

from tourmodel.jit import light_kernel
from tourmodel.model.moves import Moves


class Blocks(NamedTuple):
    """Block i is its top node `top[i]`, which other blocks may share, and the nodes v with `block[v] == i`."""

    block: np.ndarray
    top: np.ndarray

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.block[self.block >= 0], minlength=len(self.top)) + 1

    def members(self, block: int | np.integer) -> np.ndarray:
        return np.append(np.flatnonzero(self.block == block), self.top[block])


def find_blocks(moves: Moves) -> Blocks:
    blocks = Blocks(np.full(moves.size, -1, np.int32), np.empty(moves.size, np.int32))
    count = _hopcroft_tarjan(moves, moves.first.copy(), blocks, np.zeros((4, moves.size), np.int32))
    return Blocks(blocks.block, blocks.top[:count])


@light_kernel
def _hopcroft_tarjan(moves: Moves, cursor: np.ndarray, blocks: Blocks, scratch: np.ndarray) -> int:
    """A depth-first search without recursion. `waiting` holds the visited nodes that have no block yet."""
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
            if cursor[node] < moves.first[node + 1]:
                other = moves.to[cursor[node]]
                cursor[node] += 1
                if visit[other]:
                    low[node] = min(low[node], visit[other])
                else:
                    depth += 1
                    path[depth] = other
                continue
            depth -= 1
            if depth >= 0 and low[node] < visit[path[depth]]:
                low[path[depth]] = min(low[path[depth]], low[node])
            elif depth >= 0:
                while blocks.block[node] < 0:
                    waiters -= 1
                    blocks.block[waiting[waiters]] = count
                blocks.top[count] = path[depth]
                count += 1
    return count
