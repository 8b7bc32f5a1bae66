"""Maximum matchings of the squares that no route uses."""

from typing import NamedTuple

import numpy as np

from tourmodel.model.moves import Moves
from tourmodel.problem.mates import Node, is_move
from tourmodel.runtime.jit import helper, kernel
from tourmodel.search.heuristic.waypoints.ring import NEXT, PREVIOUS

FREE, ROUTED, WAYPOINT = range(3)  # a node's role; only a ROUTED one may give up its place on a route
UNSEEN = -1


class Matching(NamedTuple):
    mate: np.ndarray  # of each free node, or -1
    shunned: np.ndarray  # the node that each may not be matched with, or -1
    back: np.ndarray  # the node from which a search reached each, or UNSEEN
    queue: np.ndarray


@kernel
def match(moves: Moves, links: np.ndarray, role: np.ndarray, matching: Matching, halt: np.ndarray) -> None:
    """Match greedily, and then along augmenting paths. What a failed search has seen is of no use to others.

    A path may also put a free node in the place of one on a route. Where routes cannot be crossed, that is
    how an excess of one colour gets to the other side.
    """
    mate, shunned, back, queue = matching
    for node in range(len(moves.first) - 1):
        for at in range(moves.first[node], moves.first[node + 1]):
            other = moves.to[at]
            if (
                mate[node] < 0
                and mate[other] < 0
                and role[node] == role[other] == FREE
                and other != shunned[node]
            ):
                mate[node], mate[other] = other, node
    for root in range(len(moves.first) - 1):
        if role[root] != FREE or mate[root] >= 0 or halt[0]:
            continue
        queue[0], back[root], head, tail, node, goal = root, root, 0, 1, root, -1
        while head < tail and goal < 0:
            node = queue[head]
            head += 1
            for at in range(moves.first[node], moves.first[node + 1]):
                other = moves.to[at]
                if back[other] != UNSEEN or other == shunned[node]:
                    continue
                if role[other] == FREE and mate[other] < 0:
                    goal = other
                    break
                for side in range(1 if role[other] == FREE else 2):
                    freed = mate[other] if role[other] == FREE else links[other, side]
                    if back[freed] != UNSEEN:
                        continue
                    if role[other] != FREE:
                        beyond = links[freed, side]
                        if role[freed] != ROUTED or back[beyond] != UNSEEN or not _joins(moves, node, beyond):
                            continue
                    back[freed], queue[tail] = node, freed
                    tail += 1
        if goal >= 0:
            _augment(links, role, matching, node, goal)
            for at in range(tail):
                back[queue[at]] = UNSEEN


@helper
def _joins(moves: Moves, node: Node, other: Node) -> bool:
    """The dummy, which is the node after the squares, is joined to all."""
    return other == len(moves.first) - 1 or is_move(moves, node, other)


@helper
def _augment(links: np.ndarray, role: np.ndarray, matching: Matching, node: Node, goal: Node) -> None:
    """From the root to `node`, each takes what the next one has: a mate, or a place on a route."""
    mate, back, following = matching.mate, matching.back, -1
    while back[node] != node:
        earlier = back[node]
        back[node], following, node = following, node, earlier
    while following >= 0:
        if role[following] == FREE:
            mate[node], mate[mate[following]] = mate[following], node
        else:
            after, before = links[following, NEXT], links[following, PREVIOUS]
            links[node, NEXT], links[node, PREVIOUS] = after, before
            links[after, PREVIOUS] = links[before, NEXT] = node
            role[node], role[following], mate[node] = ROUTED, FREE, -1
        node, following = following, back[following]
    mate[node], mate[goal] = goal, node
