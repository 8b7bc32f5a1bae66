"""The connected parts of a graph, and their two colours."""

from typing import NamedTuple

import numpy as np

from tourmodel.model.moves import Moves
from tourmodel.runtime.jit import helper, light_kernel

SKIPPED = -1


class Parts(NamedTuple):
    part: np.ndarray  # each node's part, numbered from 0; SKIPPED for a node that was left out
    side: np.ndarray  # each node's colour, 0 or 1
    odd: np.ndarray  # for each part, whether some move joins two nodes of one colour

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.part[self.part >= 0])

    def totals(self, weights: np.ndarray) -> np.ndarray:
        """The sum of the nodes' weights in each part."""
        return np.bincount(self.part + 1, weights)[1:].astype(np.int64)

    def members(self, part: int | np.integer) -> np.ndarray:
        return np.flatnonzero(self.part == part)


def find_parts(moves: Moves, without: np.ndarray | None = None) -> Parts:
    """The parts that remain when the nodes `without` are left out."""
    part = np.arange(moves.size, dtype=np.int32)
    if without is not None:
        part[without] = SKIPPED
    side, odd = np.zeros(moves.size, np.uint8), np.zeros(moves.size, bool)
    count = _unite(moves, part, side, odd)
    return Parts(part, side, odd[:count])


@light_kernel
def _unite(moves: Moves, parent: np.ndarray, side: np.ndarray, odd: np.ndarray) -> int:
    """A union-find, which unlike a search keeps to the order of memory. Return the number of parts.

    A node's parent is a lower node, and `side` says whether the two differ in colour. At the end `parent`
    holds the parts instead, and `side` the colours.
    """
    for node in range(len(parent)):
        root = node
        for at in range(moves.first[node], moves.first[node + 1] if parent[node] >= 0 else 0):
            other = moves.to[at]
            if other > node or parent[other] < 0 or (parent[other] == root and side[other] != side[node]):
                continue
            other_root = _find(parent, side, other)
            alike = side[other] == side[node]
            if other_root == root:
                odd[root] |= alike
            else:
                low, high = min(root, other_root), max(root, other_root)
                parent[high], side[high] = low, alike
                odd[low] |= odd[high]
                root = _find(parent, side, node)
    count = 0
    for node in range(len(parent)):
        above = parent[node]
        if above == node:
            parent[node], odd[count] = count, odd[node]
            count += 1
        elif above >= 0:
            parent[node], side[node] = parent[above], side[node] ^ side[above]
    return count


@helper
def _find(parent: np.ndarray, side: np.ndarray, node: int) -> int:
    """Return the root, and hang every node on the way from it."""
    root, differs = node, 0
    while parent[root] != root:
        root, differs = parent[root], differs ^ side[root]
    while node != root:
        above, step = parent[node], side[node]
        parent[node], side[node] = root, differs
        node, differs = above, differs ^ step
    return root
