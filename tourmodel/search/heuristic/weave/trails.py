"""Breadth-first search for alternating trails.

A trail leaves its root by an unused move, then gives up a used one, and so on. Exchanging its used and
unused moves keeps two moves at every node inside it. Leaving a node out is a move from it to itself, so
trails can also drop optional nodes and take others in. A trail's *loss* is how many more it drops.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.problem.mates import CycleCover, Node, has, is_move, is_short, link, unlink
from tourmodel.problem.rng import randint
from tourmodel.runtime.jit import helper, kernel

NODE, VIA, BACK, LOSS = range(4)
HEAD, TAIL, TRIED = range(3)
WIDTH = 48  # moves of one node that even the smallest search looks at
LOOK_BACK = 32  # steps of a trail that are searched for a repeat as it grows; all are, once it is complete


class Search(NamedTuple):
    """A search that can be resumed. Nothing needs clearing: `place` counts only where `queue` confirms it."""

    queue: np.ndarray  # a row: the node that lost a move, the mate that it lost, the row before, the loss
    place: np.ndarray  # each node's row
    cursor: np.ndarray  # the next row to expand, the first free row, and the next row to try to close
    trail: np.ndarray  # the last trail found, from its far end back to the root
    spot: np.ndarray  # each node's index in that trail


def new_search(size: int) -> Search:
    queue, trail = np.empty((size, 4), np.int32), np.empty(2 * size + 2, np.int32)
    return Search(queue, np.zeros(size, np.int32), np.zeros(3, np.int64), trail, np.zeros(size, np.int32))


@helper
def begin(search: Search, root: Node) -> None:
    queue = search.queue
    queue[0, NODE], queue[0, VIA], queue[0, BACK], queue[0, LOSS] = root, -1, -1, 0
    search.place[root], search.cursor[HEAD], search.cursor[TAIL], search.cursor[TRIED] = 0, 0, 1, 1


@helper
def step(cover: CycleCover, search: Search, row: Node, via: Node) -> None:
    """Join the node of `row` to `via`, and queue the mates that `via` could give up for it."""
    queue = search.queue
    dropping = via == queue[row, NODE]
    for slot in range(cover.locked[via], 2):
        node, tail = cover.mates[via, slot], search.cursor[TAIL]
        if node < 0 or _row_of(search, node) >= 0:
            continue
        if node == queue[row, VIA] if dropping else _doubles_back(search, row, via, node):
            continue
        queue[tail, NODE], queue[tail, VIA], queue[tail, BACK] = node, via, row
        queue[tail, LOSS] = queue[row, LOSS] + dropping - (node == via)
        search.place[node], search.cursor[TAIL] = tail, tail + 1


@helper
def keep_one(search: Search, which: int) -> None:
    """If the first step queued two rows, go on from only the first (0) or the second (1)."""
    if search.cursor[TAIL] == 3:
        search.cursor[HEAD], search.cursor[TRIED], search.cursor[TAIL] = 1 + which, 1 + which, 2 + which


@helper
def _row_of(search: Search, node: Node) -> int:
    row = search.place[node]
    return row if row < search.cursor[TAIL] and search.queue[row, NODE] == node else -1


@helper
def _doubles_back(search: Search, row: Node, via: Node, node: Node) -> bool:
    """Whether going on through `via` to `node` would repeat one of the trail's recent moves.

    That needs an odd cycle. Such a trail is useless, and would claim nodes that a sound one could use.
    """
    queue, earlier, child = search.queue, _row_of(search, via), row
    for _ in range(LOOK_BACK if earlier >= 0 else 0):
        if queue[child, BACK] <= earlier:
            repeats = queue[earlier, VIA] == node or queue[child, VIA] == queue[row, NODE]
            return queue[child, BACK] == earlier and repeats
        child = queue[child, BACK]
    return False


@helper
def next_trail(cover: CycleCover, search: Search, most: int, spare: int) -> int:
    """Go on to the next trail that never loses more than `spare`, and return its length.

    A trail from a short root ends on a short node. One from a full root ends on a mate of the root.
    Return 0 once `most` nodes have been expanded. The search never joins a node to the dummy in passing:
    it would go on from the tour's far end, and claim the nodes that lead there.
    """
    cursor, root = search.cursor, search.queue[0, NODE]
    mending = is_short(cover.mates, root)
    while True:
        if not mending and cursor[TRIED] < cursor[TAIL]:  # far cheaper than expanding, so it runs ahead
            row = cursor[TRIED]
            cursor[TRIED] += 1
            goal = _mate_in_reach(cover, root, search.queue[row, NODE])
        elif cursor[HEAD] < min(cursor[TAIL], most):
            row = cursor[HEAD]
            cursor[HEAD] += 1
            goal = _expand(cover, search, row, most, spare)
        else:
            return 0
        length = _read_back(search, row, goal) if goal >= 0 else 0
        if length:
            return length


@helper
def _mate_in_reach(cover: CycleCover, root: Node, node: Node) -> int:
    """A mate that the root could give up to `node`, or -1."""
    goal = -1
    for slot in range(cover.locked[root], 2):
        mate = cover.mates[root, slot]
        if is_move(cover.moves, mate, node) and not has(cover.mates, node, mate):
            goal = mate
    return goal


@helper
def _expand(cover: CycleCover, search: Search, row: Node, most: int, spare: int) -> int:
    """Queue every way to go on from `row`. Return a short node that ends a trail from a short root, or -1."""
    moves, mates, _, optional, rng, dummy = cover
    root, node, goal = search.queue[0, NODE], search.queue[row, NODE], -1
    first, degree = moves.first[node], moves.first[node + 1] - moves.first[node]
    turn, may_drop = randint(rng, degree), optional[node] and search.queue[row, LOSS] < spare
    mending = is_short(mates, root)
    for look in range(-1 if may_drop else 0, min(degree, max(most, WIDTH))):
        via = node if look < 0 else moves.to[first + look + turn - degree * (look + turn >= degree)]
        if has(mates, node, via):
            continue
        if mending and is_short(mates, via) and (via != root or mates[root, 0] == mates[root, 1]):
            goal = via
        elif (via != root or row == 0) and via != dummy:
            step(cover, search, row, via)
    return goal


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
            gives_up_twice = at > 0 and again != at - 1 and trail[again + 1] == trail[at - 1]
            if gives_up_twice or (again != at + 1 and trail[again - 1] == trail[at + 1]):
                return 0
    return length


@kernel
def mend(cover: CycleCover, short: np.ndarray, search: Search, most: int, spare: int) -> None:
    """Pair off the `short` nodes, each along a trail to another. One that finds no trail stays short."""
    trail = search.trail
    for place in range(len(short)):
        while is_short(cover.mates, short[place]):
            begin(search, short[place])
            length = next_trail(cover, search, most, spare)
            if not length:
                break
            for at in range(1, length - 1, 2):
                unlink(cover.mates, trail[at], trail[at + 1])
            for at in range(0, length, 2):
                link(cover.mates, trail[at], trail[at + 1])
