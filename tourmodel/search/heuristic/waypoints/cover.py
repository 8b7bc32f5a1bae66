"""Cover the squares that the routes leave with spare cycles.

The cycles are the union of two perfect matchings. Where those agree, a cycle is one move made there and back,
so squares that a route has hemmed in need only one free neighbour. Swaps then join most of the cycles.
"""

import numpy as np

from tourmodel.model.moves import Moves
from tourmodel.problem.cycles import root_of
from tourmodel.problem.mates import Node, has, is_move, replace
from tourmodel.runtime.jit import helper, kernel
from tourmodel.search.heuristic.waypoints.matching import FREE, ROUTED, UNSEEN, WAYPOINT, Matching, match
from tourmodel.search.heuristic.waypoints.network import Network
from tourmodel.search.heuristic.waypoints.ring import NEXT, PREVIOUS

SWEEPS = 3  # over the board: one to find the cycles, and the others to join them


def cover(network: Network, routes: list[np.ndarray], halt: np.ndarray) -> np.ndarray:
    """The two links of each node, which on a route are the next node and the previous one.

    A node that no cycle could take is *stranded*, and linked to itself.
    """
    ring, size = np.concatenate(routes), network.images.shape[1]
    links, role = np.repeat(np.arange(size, dtype=np.int32), 2).reshape(-1, 2), np.full(size, FREE, np.int8)
    links[ring, NEXT], links[ring, PREVIOUS], role[ring] = np.roll(ring, -1), np.roll(ring, 1), WAYPOINT
    if len(network.images) > 1:
        _pair_orbits(network, links, role, halt)
    else:
        role[np.concatenate([route[1:] for route in routes])] = ROUTED
        _two_matchings(network.two_way, links, role, size // (4 * len(routes)), halt)
        if len(network.onward.to) > len(network.two_way.to) and len(stranded(links)):
            _successors(network.onward, links, np.flatnonzero(role == FREE), halt)
    return links


def stranded(links: np.ndarray) -> np.ndarray:
    return np.flatnonzero(links[:, NEXT] == np.arange(len(links)))


def _successors(onward: Moves, links: np.ndarray, free: np.ndarray, halt: np.ndarray) -> None:
    """Match each `free` node with the next, by one-way moves too, or failing that with itself."""
    size = onward.size
    mate, shunned, back, queue = np.full((4, 2 * size), -1, np.int32)
    role, unlinked = np.full(2 * size, WAYPOINT, np.int8), np.zeros((2 * size, 2), np.int32)
    role[free] = role[free + size] = FREE
    arcs = np.column_stack([onward.origins(), onward.to + size])
    for pairs in (arcs, np.vstack([arcs, np.column_stack([free, free + size])])):
        back.fill(UNSEEN)
        match(Moves.from_pairs(2 * size, pairs), unlinked, role, Matching(mate, shunned, back, queue), halt)
    links[free, NEXT], links[free, PREVIOUS] = mate[free] - size, mate[free + size]


def _two_matchings(moves: Moves, links: np.ndarray, role: np.ndarray, cap: int, halt: np.ndarray) -> None:
    """Link the free nodes in cycles of about `cap` nodes."""
    size = len(links)

    def matched(start: np.ndarray, role: np.ndarray, shunned: np.ndarray) -> np.ndarray:
        mate = np.where((role == FREE) & (role[start] == FREE) & (start != shunned), start, np.int32(-1))
        match(moves, links, role, Matching(mate, shunned, nobody.copy(), np.empty_like(mate)), halt)
        return mate

    nobody, bare = np.full(size, -1, np.int32), np.full_like(role, FREE)
    one = matched(nobody, bare, nobody)
    first = matched(one, role, nobody)
    free = (role == FREE) & (first >= 0)
    links[role == FREE] = np.flatnonzero(role == FREE)[:, None]
    role = np.where(free, FREE, WAYPOINT).astype(np.int8)  # the routes must now stay as they are
    second = matched(matched(matched(nobody, bare, one), role, first), role, nobody)
    if (second[free] < 0).any():  # the search does not follow odd cycles
        second = first
    links[free, 0], links[free, 1] = first[free], second[free]
    _join(moves, links, free, np.arange(size, dtype=np.int32), np.ones(size, np.int32), cap)


def _pair_orbits(network: Network, links: np.ndarray, role: np.ndarray, halt: np.ndarray) -> None:
    """Match the orbits, each under its lowest node, and link two by a move between them and by its images."""
    orbit, pairs = network.images.min(axis=0), network.two_way.pairs()
    pairs = pairs[orbit[pairs[:, 0]] != orbit[pairs[:, 1]]]
    mate, shunned, back, queue = np.full((4, len(links)), -1, np.int32)
    quotient = Moves.from_pairs(network.moves.size, np.unique(np.sort(orbit[pairs]), axis=0))
    match(quotient, links, role, Matching(mate, shunned, back, queue), halt)
    pairs = pairs[mate[orbit[pairs[:, 0]]] == orbit[pairs[:, 1]]]
    pairs = pairs[np.unique(orbit[pairs].min(axis=1), return_index=True)[1]]
    a, b = (network.images[:, ends].ravel() for ends in pairs.T)
    links[a], links[b] = b[:, None], a[:, None]


@kernel
def _join(
    moves: Moves, links: np.ndarray, free: np.ndarray, parent: np.ndarray, sizes: np.ndarray, cap: int
) -> None:
    """Where a-b and c-d lie on different cycles, and a-c and b-d are moves too, exchange them.

    `parent` becomes a union-find of the cycles. They grow past `cap` nodes only by taking in small ones.
    """
    for sweep in range(SWEEPS):
        for a in range(len(moves.first) - 1):
            for at in range(moves.first[a], moves.first[a + 1] if free[a] else 0):
                c = moves.to[at]
                if not free[c] or parent[a] == parent[c] or has(links, a, c) != (sweep == 0):
                    continue
                own, other = root_of(parent, a), root_of(parent, c)
                parent[a], parent[c] = own, other
                if own == other or (sweep > 0 and not _is_wanted(sizes[own], sizes[other], cap)):
                    continue
                if sweep == 0 or _swap(moves, links, a, c):
                    own, other = min(own, other), max(own, other)
                    parent[other] = own
                    sizes[own] += sizes[other]


@helper
def _is_wanted(one: int, other: int, cap: int) -> bool:
    return one + other <= cap or 4 * min(one, other) <= cap


@helper
def _swap(moves: Moves, links: np.ndarray, a: Node, c: Node) -> bool:
    for choice in range(4):
        slot_a, slot_c = choice >> 1, choice & 1
        b, d = links[a, slot_a], links[c, slot_c]
        if is_move(moves, b, d):
            links[a, slot_a], links[c, slot_c] = c, a
            replace(links, b, a, d)
            replace(links, d, c, b)
            return True
    return False
