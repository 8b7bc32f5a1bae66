"""The connected parts of a graph, and their two colours."""

from typing import NamedTuple

import numpy as np

from tourmodel.jit import light_kernel
from tourmodel.model.moves import Moves

UNSEEN, SKIPPED = -1, -2


class Parts(NamedTuple):
    part: np.ndarray  # each node's part, numbered from 0; SKIPPED for a node that was left out
    side: np.ndarray  # each node's colour, 0 or 1
    odd: np.ndarray  # for each part, whether some move joins two nodes of one colour

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.part[self.part >= 0])

    def members(self, part: int | np.integer) -> np.ndarray:
        return np.flatnonzero(self.part == part)


def find_parts(moves: Moves, without: np.ndarray | None = None) -> Parts:
    """The parts that remain when the nodes `without` are left out."""
    part = np.full(moves.size, UNSEEN, np.int32)
    if without is not None:
        part[without] = SKIPPED
    side, odd = np.zeros(moves.size, np.uint8), np.zeros(moves.size, bool)
    count = _flood(moves, part, side, odd, np.empty(moves.size, np.int32))
    return Parts(part, side, odd[:count])


@light_kernel
def _flood(moves: Moves, part: np.ndarray, side: np.ndarray, odd: np.ndarray, queue: np.ndarray) -> int:
    count = 0
    for root in range(len(part)):
        if part[root] != UNSEEN:
            continue
        part[root], queue[0] = count, root
        head, tail, clash = 0, 1, False
        while head < tail:
            node = queue[head]
            head += 1
            for at in range(moves.first[node], moves.first[node + 1]):
                other = moves.to[at]
                if part[other] == UNSEEN:
                    part[other], side[other], queue[tail] = count, 1 - side[node], other
                    tail += 1
                else:
                    clash |= (part[other] == count) & (side[other] == side[node])
        odd[count] = clash
        count += 1
    return count
