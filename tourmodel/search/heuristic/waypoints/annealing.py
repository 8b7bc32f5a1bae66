"""Take in the spare cycles, bring every span to its length, and make the required moves.

Each try walks from a fault along unused and used moves in turn. Wherever the walk could close, it is an
alternating cycle, and exchanging its moves keeps two at every square. The Metropolis rule decides among the
exchanges that keep every stretch between its own waypoints. Most leave the faults as they are, but move them,
until an excess meets a shortage. A fault that lasts grows heavier, which drives it on.
"""

import math
from typing import NamedTuple

import numpy as np

from tourmodel.model.moves import Moves
from tourmodel.problem.mates import Node, has, is_move
from tourmodel.problem.rng import randint
from tourmodel.runtime.jit import helper, kernel
from tourmodel.search.heuristic.waypoints.exchange_rules import add_images, keeps_directions
from tourmodel.search.heuristic.waypoints.faults import Faults, accept, pick, tally, weigh
from tourmodel.search.heuristic.waypoints.network import Network
from tourmodel.search.heuristic.waypoints.ring import (
    JOINED,
    MOST_CUTS,
    NEXT,
    NODE,
    PART,
    PLACE,
    PREVIOUS,
    Exchange,
    Ring,
    foresee,
)

WANDERING_CUTS = 7
CHEAP_WORK = (
    256  # an exchange that gains nothing and renumbers more nodes than this is made only now and then
)
FINE = 1 << 30
GROWTH, HEAVIEST, DECAY = 1.1, 50, 0.97  # of a weight in each round, as a multiple of its first value


class Walker(NamedTuple):
    network: Network
    is_fixed: np.ndarray  # for each stretch, whether it is to be one move
    ring: Ring
    faults: Faults
    exchange: Exchange
    rng: np.ndarray


def anneal(walker: Walker, patience: int, halt: np.ndarray) -> bool:
    """Whether the ring became a tour. It ends when `patience` tries bring no fewer faults than ever."""
    faults, base = walker.faults, walker.faults.weights.copy()
    least, tries, last_gain, factor = math.inf, 0, 0, np.ones(len(base))
    while faults.used[0] and tries - last_gain < patience and not halt[0]:
        tries += _round(walker, 100 * (8 + int(faults.used[0])) + walker.network.moves.size // 16, halt)
        if (left := tally(faults, walker.ring)).sum() < least:
            least, last_gain = left.sum(), tries
        factor = np.where(left > 0, factor * GROWTH, factor * DECAY).clip(1, HEAVIEST)
        faults.weights[:] = base * factor
    return not faults.used[0]


@kernel
def _round(walker: Walker, most: int, halt: np.ndarray) -> int:
    network, _, ring, faults, (ends, _), rng = walker
    dummy, tries = len(network.moves.first) - 1, 0
    odds = len(network.moves.to) * 5 // 4  # with more one-way moves, fewer reversals can be made
    while faults.used[0] and tries < most and not halt[0]:
        node, wanted = pick(faults, ring, rng)
        if node < 0:
            continue
        tries, side = tries + 1, randint(rng, 2)
        if dummy < len(ring.nodes) and randint(rng, 32) == 0:  # perhaps an end of the tour has to move
            node = dummy
        while node != dummy and randint(rng, 3) == 0:  # stir nearby too, lest the same tries fail for ever
            node, wanted = _neighbour(walker, network.moves, node, -1, False), -1
        if node == dummy:
            node, side, wanted = ring.nodes[dummy, side], 1 - side, -1
        if _cut(walker, 0, node, side):
            reverses_nothing = _is_directed(network) and randint(rng, odds) > len(network.two_way.to)
            if reverses_nothing or ends[1 - side, NODE] == dummy or randint(rng, 4) == 0:
                _random_walk(walker, side, wanted, reverses_nothing)
            else:
                _parallel_walk(walker, side, wanted)
    return tries


@helper
def _random_walk(walker: Walker, loose: int, wanted: int, reverses_nothing: bool) -> None:
    """From the `loose` end of the first cut, go to `wanted` or to another part, and then on at random."""
    last, ends, network = 1 - loose, walker.exchange.ends, walker.network
    moves = (network.backward if loose else network.onward) if reverses_nothing else network.moves
    for cuts in range(1, MOST_CUTS if reverses_nothing else WANDERING_CUTS):
        node = ends[loose, NODE]
        shunned = walker.ring.nodes[node, PART] if cuts == 1 else -1
        via = wanted if cuts == 1 and wanted >= 0 else _neighbour(walker, moves, node, shunned, False)
        loose = _extend(
            walker, cuts, loose, via, 1 - loose % 2 if reverses_nothing else randint(walker.rng, 2)
        )
        if loose < 0 or _close(walker, cuts + 1, loose, last):
            return


@helper
def _parallel_walk(walker: Walker, loose: int, wanted: int) -> None:
    """Move both ends of the first cut on together, to one part after another.

    That can carry squares across stretches that lie between an excess and a shortage. The two ends either
    bound a free segment, which the next pair must take in, or a gap, which it must fill.
    """
    nodes, stretches, ends = walker.ring.nodes, len(walker.ring.waypoints), walker.exchange.ends
    last, cuts, part = 1 - loose, 1, nodes[ends[0, NODE], PART]
    has_segment = part >= stretches
    if wanted >= 0 or randint(walker.rng, 2):
        via = (
            wanted if wanted >= 0 else _neighbour(walker, walker.network.moves, ends[loose, NODE], part, True)
        )
        side, is_later = randint(walker.rng, 2), nodes[via, PLACE] > nodes[ends[0, NODE], PLACE]
        has_segment |= nodes[via, PART] == part and side != loose and is_later == side
        loose, cuts = _extend(walker, cuts, loose, via, side), 2
        if loose < 0 or _close(walker, cuts, loose, last):
            return
    while cuts + 2 <= MOST_CUTS:
        one, other = _next_pair(walker, ends[loose, NODE], ends[last, NODE], has_segment)
        if one < 0:
            return
        if has(nodes, one, other) and (has_segment or nodes[one, PART] >= stretches):
            loose, cuts = _extend(walker, cuts, loose, one, int(nodes[one, NEXT] != other)), cuts + 1
        else:
            side = int((nodes[one, PLACE] <= nodes[other, PLACE]) != has_segment)
            loose = _extend(walker, cuts, loose, one, side)
            last, cuts = _extend(walker, cuts + 1, last, other, 1 - side), cuts + 2
        if min(loose, last) < 0 or _close(walker, cuts, loose, last):
            return


@helper
def _is_directed(network: Network) -> bool:
    return len(network.two_way.to) < len(network.moves.to)


@helper
def _neighbour(walker: Walker, moves: Moves, node: int, part: int, is_inside: bool) -> int:
    """One at random. By choice it `is_inside` the `part`, or else is outside it and not joined to `node`."""
    nodes, other = walker.ring.nodes, node
    for _ in range(3 if moves.first[node] < moves.first[node + 1] else 0):
        other = moves.to[moves.first[node] + randint(walker.rng, moves.first[node + 1] - moves.first[node])]
        if (nodes[other, PART] == part) == is_inside and (is_inside or not has(nodes, node, other)):
            break
    return other


@helper
def _next_pair(walker: Walker, one: int, other: int, must_differ: bool) -> tuple[Node, Node]:
    """A neighbour of each node, both on one part and likely near each other on it. Or -1 twice."""
    moves, nodes, best, pair = walker.network.moves, walker.ring.nodes, FINE, (np.int64(-1), np.int64(-1))
    for at in range(moves.first[one], moves.first[one + 1]):
        a = moves.to[at]
        if has(nodes, one, a):
            continue
        for other_at in range(moves.first[other], moves.first[other + 1]):
            b = moves.to[other_at]
            if nodes[a, PART] == nodes[b, PART] and not has(nodes, other, b) and not (must_differ and a == b):
                key = randint(walker.rng, 1024) * (1 + min(abs(nodes[a, PLACE] - nodes[b, PLACE]), 16))
                if key < best:
                    best, pair = key, (np.int64(a), np.int64(b))
    return pair


@helper
def _cut(walker: Walker, cut: int, node: int, side: int) -> bool:
    """Note a cut of the move after or before `node`, unless that move is cut already or has to stay."""
    nodes, ends = walker.ring.nodes, walker.exchange.ends
    tail = node if side == NEXT else nodes[node, PREVIOUS]
    ends[2 * cut, NODE], ends[2 * cut + 1, NODE] = tail, nodes[tail, NEXT]
    is_free = nodes[tail, PART] >= len(walker.is_fixed) or not walker.is_fixed[nodes[tail, PART]]
    for end in range(0, 2 * cut, 2):
        is_free &= ends[end, NODE] != tail
    return is_free


@helper
def _extend(walker: Walker, cut: int, loose: int, via: int, side: int) -> int:
    """Join a loose end to `via`, and cut the move on one side of that. Return the end now loose, or -1."""
    if walker.ring.nodes[via, side] == len(walker.network.moves.first) - 1 or not _cut(
        walker, cut, via, side
    ):
        return -1
    ends, end = walker.exchange.ends, 2 * cut + side
    ends[loose, JOINED], ends[end, JOINED] = end, loose
    return end ^ 1


@helper
def _close(walker: Walker, cuts: int, loose: int, last: int) -> bool:
    """Join the two loose ends and make the exchange, if it is possible and the Metropolis rule agrees."""
    network, _, ring, faults, exchange, rng = walker
    ends, one, other = exchange.ends, exchange.ends[loose, NODE], exchange.ends[last, NODE]
    if other not in (one, len(network.moves.first) - 1) and not is_move(network.moves, one, other):
        return False
    ends[loose, JOINED], ends[last, JOINED] = last, loose
    cuts = add_images(network, ring, ends, cuts)
    count = foresee(ring, exchange, cuts)
    if not count:
        return False
    rise, work = weigh(faults, ring, exchange, cuts, count)
    rise /= len(network.images)
    chance = CHEAP_WORK * (1 - 4 * rise) / work if rise < 0 else min(1.0, CHEAP_WORK / work) * math.exp(-rise)
    if randint(rng, FINE) >= chance * FINE:
        return False
    if _is_directed(network) and not keeps_directions(network, ring, exchange, count):
        return False
    accept(faults, ring, exchange, cuts, count)
    return True
