"""The moves chosen so far, and the few steps that every kernel of the weave takes on them."""

from typing import Any, NamedTuple

import numpy as np

from tourmodel.model.moves import Moves
from tourmodel.runtime.jit import helper

Node = Any  # an int in the interpreter, a 32-bit or 64-bit integer once compiled
Index = Any  # likewise, of anything else


class CycleCover(NamedTuple):
    """A 2-factor under construction: disjoint cycles that are to become one."""

    moves: Moves
    mates: np.ndarray  # the two nodes that each is joined to: -1 in an empty slot, itself twice if left out
    locked: np.ndarray  # the first locked[v] slots of v hold required moves, which nothing may remove
    optional: np.ndarray  # the nodes that may be left out
    rng: np.ndarray
    free_dummy: int  # the dummy if it has a move to every square, or else -1


@helper
def is_short(mates: np.ndarray, node: Node) -> bool:
    return (mates[node, 0] < 0) | (mates[node, 1] < 0)


@helper
def has(mates: np.ndarray, node: Node, other: Node) -> bool:
    return (mates[node, 0] == other) | (mates[node, 1] == other)


@helper
def replace(mates: np.ndarray, node: Node, old: Node, new: Node) -> None:
    mates[node, 0 if mates[node, 0] == old else 1] = new


@helper
def link(mates: np.ndarray, a: Node, b: Node) -> None:
    mates[a, 0 if mates[a, 0] < 0 else 1] = b
    mates[b, 0 if mates[b, 0] < 0 else 1] = a


@helper
def unlink(mates: np.ndarray, a: Node, b: Node) -> None:
    mates[a, 0 if mates[a, 0] == b else 1] = -1
    mates[b, 0 if mates[b, 0] == a else 1] = -1


@helper
def is_move(moves: Moves, a: Node, b: Node) -> bool:
    """Look from the side with fewer moves: the dummy has one to every square."""
    if moves.first[a + 1] - moves.first[a] > moves.first[b + 1] - moves.first[b]:
        a, b = b, a
    found = False
    for at in range(moves.first[a], moves.first[a + 1]):
        found |= moves.to[at] == b
    return found


def empty_slots(mates: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """Each of `nodes` as often as it has an empty slot."""
    nodes = np.unique(nodes)
    return np.repeat(nodes, (mates[nodes] < 0).sum(axis=1))
