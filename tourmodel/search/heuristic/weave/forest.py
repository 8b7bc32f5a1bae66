"""Count the cycles of `mates` exactly as moves are cut and joined, in logarithmic time a move.

Each path or cycle is a splay tree of its nodes in order; a cycle's closing move, from its last node to
its first, is left out of the tree. `tree[v]` holds v's children, its parent, and whether its subtree
is to be read backwards. A missing node is -1, which indexes a spare last row.
"""

import numpy as np

from tourmodel.problem.cycles import Cycles
from tourmodel.problem.mates import Node, is_short, link, unlink
from tourmodel.runtime.cores import unset
from tourmodel.runtime.jit import helper, kernel

LEFT, RIGHT, UP, FLIP = range(4)


def plant(cycles: Cycles) -> np.ndarray:
    tree = unset(len(cycles.label) + 1, 4)
    _plant(tree, cycles)
    return tree


@kernel
def _plant(tree: np.ndarray, cycles: Cycles) -> None:
    """Balanced trees: the node in place i, from 1, is as high as i has trailing zeros."""
    for cycle in range(len(cycles.starts) - 1):
        base = cycles.starts[cycle] - 1
        length = cycles.starts[cycle + 1] - base - 1
        for place in range(1, length + 1):
            low = place & -place
            above = place - low if place & 2 * low or place + low > length else place + low
            node = cycles.order[base + place]
            tree[node, FLIP] = 0
            if above:
                tree[node, UP] = cycles.order[base + above]
                tree[tree[node, UP], RIGHT if above < place else LEFT] = node


@helper
def _unfold(tree: np.ndarray, node: Node) -> None:
    """Hand a pending reversal down to the children."""
    if tree[node, FLIP]:
        left, right = tree[node, LEFT], tree[node, RIGHT]
        tree[node, LEFT], tree[node, RIGHT], tree[node, FLIP] = right, left, 0
        tree[left, FLIP] ^= 1
        tree[right, FLIP] ^= 1


@helper
def _rotate(tree: np.ndarray, node: Node) -> None:
    parent = tree[node, UP]
    above, side = tree[parent, UP], RIGHT if tree[parent, RIGHT] == node else LEFT
    child = tree[node, 1 - side]
    tree[parent, side], tree[child, UP] = child, parent
    tree[node, 1 - side], tree[parent, UP], tree[node, UP] = parent, node, above
    if above >= 0:
        tree[above, RIGHT if tree[above, RIGHT] == parent else LEFT] = node


@helper
def _splay(tree: np.ndarray, node: Node) -> None:
    while tree[node, UP] >= 0:
        parent = tree[node, UP]
        above = tree[parent, UP]
        _unfold(tree, above)
        _unfold(tree, parent)
        _unfold(tree, node)
        if above >= 0:
            _rotate(tree, parent if (tree[above, LEFT] == parent) == (tree[parent, LEFT] == node) else node)
        _rotate(tree, node)
    _unfold(tree, node)


@helper
def together(tree: np.ndarray, a: Node, b: Node) -> bool:
    """Whether two different nodes are on one path or cycle. Afterwards b is a root."""
    _splay(tree, a)
    _splay(tree, b)
    return tree[a, UP] >= 0


@helper
def _end(tree: np.ndarray, node: Node, backwards: bool) -> int:
    _splay(tree, node)
    side = LEFT if backwards else RIGHT
    while tree[node, side] >= 0:
        node = tree[node, side]
        _unfold(tree, node)
    _splay(tree, node)
    return node


@helper
def _append(tree: np.ndarray, a: Node, b: Node) -> None:
    """Make one tree of two that have a and b as their roots, and as ends."""
    tree[a, FLIP], tree[b, FLIP] = tree[a, RIGHT] >= 0, tree[b, LEFT] >= 0
    _unfold(tree, a)
    tree[a, RIGHT], tree[b, UP] = b, a


@helper
def cut(tree: np.ndarray, mates: np.ndarray, a: Node, b: Node) -> bool:
    """Remove the move a-b. Return whether that opened a cycle."""
    first = _end(tree, a, True)
    was_cycle = not is_short(mates, first)
    last = _end(tree, a, False) if was_cycle else first
    unlink(mates, a, b)
    if min(a, b) != min(first, last) or max(a, b) != max(first, last):
        together(tree, a, b)
        child = a if tree[a, UP] == b else tree[a, UP]
        tree[b, LEFT if tree[b, LEFT] == child else RIGHT], tree[child, UP] = -1, -1
        if was_cycle:
            together(tree, last, first)
            _append(tree, last, first)
    return was_cycle


@helper
def join(tree: np.ndarray, mates: np.ndarray, a: Node, b: Node) -> bool:
    """Add the move a-b between two ends of paths. Return whether that closed a cycle."""
    link(mates, a, b)
    closes = together(tree, a, b)
    if not closes:
        _append(tree, a, b)
    return closes
