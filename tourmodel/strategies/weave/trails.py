"""Breadth-first search for alternating trails.

A trail leaves its root by an unused move, then gives up a used one, and so on. Exchanging its used and
unused moves keeps two moves at every node inside it.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.jit import helper, kernel
from tourmodel.model.moves import Moves
from tourmodel.strategies.weave.mates import Node, has, is_move, is_short, link, roll, unlink

NODE, VIA, BACK = range(3)
HEAD, TAIL = range(2)


class Search(NamedTuple):
    """A search that can be resumed. Nothing needs clearing: `place` counts only where `queue` confirms it."""

    queue: np.ndarray  # a row: the node that lost a move, the node that it lost, and the row before
    place: np.ndarray  # each node's row
    cursor: np.ndarray  # the next row to expand, and the first free row
    trail: np.ndarray  # the last trail found, from its far end back to the root
    spot: np.ndarray  # each node's index in that trail


def new_search(size: int) -> Search:
    queue, trail = np.empty((size, 3), np.int32), np.empty(2 * size + 2, np.int32)
    return Search(queue, np.zeros(size, np.int32), np.zeros(2, np.int64), trail, np.zeros(size, np.int32))


@helper
def begin(search: Search, root: Node) -> None:
    search.queue[0, NODE], search.queue[0, BACK], search.place[root] = root, -1, 0
    search.cursor[HEAD], search.cursor[TAIL] = 0, 1


@helper
def step(search: Search, mates: np.ndarray, locked: np.ndarray, row: Node, via: Node) -> None:
    """Join the node of `row` to `via`, and queue the mates that `via` could give up for it."""
    queue = search.queue
    for slot in range(locked[via], 2):
        node, tail = mates[via, slot], search.cursor[TAIL]
        if node >= 0 and not (search.place[node] < tail and queue[search.place[node], NODE] == node):
            queue[tail, NODE], queue[tail, VIA], queue[tail, BACK], search.place[node] = node, via, row, tail
            search.cursor[TAIL] += 1


@helper
def next_trail(
    moves: Moves, mates: np.ndarray, locked: np.ndarray, search: Search, dice: np.ndarray, most: Node
) -> int:
    """Go on to the next trail and return its length; or 0 once `most` nodes have been expanded.

    A trail from a short root ends on a short node. One from a full root ends on a mate of the root.
    """
    root = search.queue[0, NODE]
    mending = is_short(mates, root)
    while search.cursor[HEAD] < min(search.cursor[TAIL], most):
        row = search.cursor[HEAD]
        search.cursor[HEAD] += 1
        node, goal = search.queue[row, NODE], -1
        first, degree = moves.first[node], moves.first[node + 1] - moves.first[node]
        turn = roll(dice, degree)
        for at in range(turn, turn + min(degree, most)):
            via = moves.to[first + (at if at < degree else at - degree)]
            if not has(mates, node, via):
                if mending and is_short(mates, via) and (via != root or mates[root, 0] == mates[root, 1]):
                    goal = via
                elif via != root:
                    step(search, mates, locked, row, via)
        for slot in range(2 if mending else locked[root], 2):
            mate = mates[root, slot]
            if not has(mates, node, mate) and is_move(moves, node, mate):
                goal = mate
        length = _read_back(search, row, goal) if goal >= 0 else 0
        if length:
            return length
    return 0


@helper
def _read_back(search: Search, row: Node, goal: Node) -> int:
    """Write out the trail, or return 0 if it makes a move twice, as it can where there are no two colours."""
    trail, length = search.trail, 1
    trail[0] = goal
    while row >= 0:
        trail[length], trail[length + 1] = search.queue[row, NODE], search.queue[row, VIA]
        search.spot[trail[length]] = length
        row = search.queue[row, BACK]
        length += 2
    length -= 1
    for at in range(0, length, 2):
        again = search.spot[trail[at]]
        if again % 2 and again < length and trail[again] == trail[at]:
            gives_up_twice = at > 0 and again + 1 < length and trail[again + 1] == trail[at - 1]
            if gives_up_twice or trail[again - 1] == trail[at + 1]:
                return 0
    return length


@kernel
def mend(
    moves: Moves,
    mates: np.ndarray,
    locked: np.ndarray,
    short: np.ndarray,
    search: Search,
    dice: np.ndarray,
    most: int,
) -> None:
    """Pair off the `short` nodes, each along a trail to another. One that finds no trail stays short."""
    trail = search.trail
    for place in range(len(short)):
        while is_short(mates, short[place]):
            begin(search, np.int64(short[place]))
            length = next_trail(moves, mates, locked, search, dice, most)
            if not length:
                break
            for at in range(1, length - 1, 2):
                unlink(mates, trail[at], trail[at + 1])
            for at in range(0, length, 2):
                link(mates, trail[at], trail[at + 1])
