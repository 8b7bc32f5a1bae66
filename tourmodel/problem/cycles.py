"""List the cycles of a 2-factor, and join them by swaps."""

from typing import NamedTuple

import numpy as np

from tourmodel.problem.mates import CycleCover, Node, is_move, replace
from tourmodel.problem.rng import randint
from tourmodel.runtime.cores import unset
from tourmodel.runtime.jit import helper, light_kernel


class Cycles(NamedTuple):
    """Cycle i is `order[starts[i] : starts[i + 1]]`. A node that is left out has label -1."""

    order: np.ndarray
    starts: np.ndarray
    label: np.ndarray

    @property
    def number(self) -> int:
        return len(self.starts) - 1

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.starts)

    def nodes(self, cycle: int | np.integer) -> np.ndarray:
        return self.order[self.starts[cycle] : self.starts[cycle + 1]]

    def strays(self) -> np.ndarray:
        """The nodes of every cycle but the largest."""
        main = self.sizes.argmax()
        return np.concatenate([self.order[: self.starts[main]], self.order[self.starts[main + 1] :]])


def trace(mates: np.ndarray) -> Cycles:
    size = len(mates)
    cycles = Cycles(np.empty(size, np.int32), np.zeros(size // 3 + 2, np.int32), unset(size))
    starts = cycles.starts[: _trace(mates, cycles) + 1]
    return Cycles(cycles.order[: starts[-1]], starts, cycles.label)


def boundary(cover: CycleCover, cycles: Cycles, nodes: np.ndarray) -> np.ndarray:
    """Those of `nodes` that have a move to another cycle, not counting the dummy's moves."""
    a, b = cover.moves.leaving(nodes[nodes != cover.free_dummy])
    return np.unique(
        a[(cycles.label[a] != cycles.label[b]) & (cycles.label[b] >= 0) & (b != cover.free_dummy)]
    )


def swap_all(cover: CycleCover) -> Cycles:
    """Join what cycles swaps can join, and return those that are left."""
    _swap(cover, np.arange(len(cover.mates), dtype=np.int32))
    return trace(cover.mates)


@light_kernel
def _trace(mates: np.ndarray, cycles: Cycles) -> int:
    """Walk each cycle both ways at once, since every step waits on memory. One half waits at the far end."""
    order, label = cycles.order, cycles.label
    count = filled = 0
    for root in range(len(mates)):
        if label[root] >= 0 or mates[root, 0] == root:
            continue
        ahead, behind, parked = np.int32(root), mates[root, 1], len(order)
        ahead_from, behind_from = behind, ahead
        while label[ahead] < 0:
            label[ahead], order[filled] = count, ahead
            filled += 1
            if label[behind] < 0:
                parked -= 1
                label[behind], order[parked] = count, behind
            ahead_from, ahead = ahead, np.int32(mates[ahead, 0] ^ mates[ahead, 1] ^ ahead_from)
            behind_from, behind = behind, np.int32(mates[behind, 0] ^ mates[behind, 1] ^ behind_from)
        for at in range(parked, len(order)):
            order[filled] = order[at]
            filled += 1
        count += 1
        cycles.starts[count] = filled
    return count


@helper
def root_of(parent: np.ndarray, node: Node) -> int:
    """The find of a union-find, which halves the path as it goes."""
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


@light_kernel
def _swap(cover: CycleCover, parent: np.ndarray) -> None:
    """Where a-b and c-d lie on different cycles, and a-c and b-d are moves too, exchange them.

    `parent` becomes a union-find of the cycles. It is filled in the order of memory, which on a large board
    is far quicker than following them.
    """
    moves, mates, locked, _, rng, _ = cover
    for a in range(len(mates)):
        for slot in range(2):
            if mates[a, slot] < a:
                own, other = root_of(parent, a), root_of(parent, mates[a, slot])
                parent[max(own, other)] = min(own, other)
    for a in range(len(mates)):
        parent[a] = parent[parent[a]]
    for a in range(len(mates)):
        own = parent[a] = root_of(parent, a)
        for at in range(moves.first[a], moves.first[a + 1]):
            c = moves.to[at]
            if parent[c] == own:
                continue
            other = parent[c] = root_of(parent, c)
            if other == own or mates[a, 0] == a or mates[c, 0] == c:
                continue
            turn = randint(rng, 4)
            for choice in range(4):
                slot_a, slot_c = (choice ^ turn) >> 1, (choice ^ turn) & 1
                b, d = mates[a, slot_a], mates[c, slot_c]
                if slot_a >= locked[a] and slot_c >= locked[c] and is_move(moves, b, d):
                    mates[a, slot_a], mates[c, slot_c] = c, a
                    replace(mates, b, a, d)
                    replace(mates, d, c, b)
                    parent[max(own, other)] = min(own, other)
                    own = min(own, other)
                    break
