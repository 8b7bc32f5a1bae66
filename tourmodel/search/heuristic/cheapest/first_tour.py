"""A first tour: round the cheapest fractional 2-factor, and join its cycles by the cheapest swaps."""

import itertools

import numpy as np
from networkx.utils import UnionFind

from tourmodel.model.moves import Moves
from tourmodel.problem.cycles import Cycles, trace
from tourmodel.problem.factor import short_nodes, whole_moves
from tourmodel.problem.mates import CycleCover, has, replace
from tourmodel.problem.tour_graph import Factor
from tourmodel.search.bounds.network import Network
from tourmodel.search.heuristic.weave.kicks import join_by_kicks
from tourmodel.search.heuristic.weave.trails import mend, new_search
from tourmodel.search.heuristic.weave.weaving import IDLE_KICKS, MENDS
from tourmodel.search.job import Job


def first_tour(
    network: Network, factor: Factor, levels: list[np.ndarray], rng: np.ndarray, job: Job
) -> np.ndarray | None:
    """`levels` list ever more of the edges. The steps that are blind to prices let them in only as needed."""
    size = network.size
    graphs = [Moves.from_pairs(size, network.taking(level).pairs()) for level in levels]
    every = Moves.from_pairs(size, network.pairs())
    cover = CycleCover(every, whole_moves(factor), factor.locked, np.zeros(size, bool), rng, -1)
    for moves, most in [*itertools.product(graphs, [200]), *[(every, size)] * MENDS]:
        if len(short := short_nodes(cover.mates)):
            job.check()
            mend(cover._replace(moves=moves), short, new_search(size), most, 0)
    if len(short_nodes(cover.mates)):
        return None
    cycles, before = trace(cover.mates), size
    while 1 < cycles.number < before:
        job.say(f"joining {cycles.number:,} cycles by the cheapest swaps")
        _swap_cheapest(network, levels[-1], cover, cycles)
        cycles, before = trace(cover.mates), cycles.number
    for moves in [*graphs, every]:
        cycles = join_by_kicks(cover._replace(moves=moves), cycles, job, IDLE_KICKS)
    return cycles.order if cycles.number == 1 else None


def _swap_cheapest(network: Network, tried: np.ndarray, cover: CycleCover, cycles: Cycles) -> None:
    """Where a-b and c-d lie on different cycles, and a-c is among those `tried`, make a-c and b-d instead."""
    mates, label = cover.mates, cycles.label
    across = tried[label[network.tails[tried]] != label[network.heads[tried]]]
    ac, slot_a, slot_c = (grid.ravel() for grid in np.meshgrid(across, [0, 1], [0, 1], indexing="ij"))
    a, c = network.tails[ac], network.heads[ac]
    b, d = mates[a, slot_a], mates[c, slot_c]
    bd, ab, cd = network.find(b, d), network.find(a, b), network.find(c, d)
    swaps = np.flatnonzero((bd >= 0) & ~network.fixed[ab] & ~network.fixed[cd])
    extra = network.prices[ac] + network.prices[bd] - network.prices[ab] - network.prices[cd]
    swaps = swaps[np.argsort(extra[swaps], kind="stable")]
    joined, left = UnionFind(), cycles.number
    for one, other, *corners in np.stack([label[a], label[c], a, b, c, d], axis=1)[swaps].tolist():
        if left > 1 and joined[one] != joined[other] and _swap(mates, *corners):
            joined.union(one, other)
            left -= 1


def _swap(mates: np.ndarray, a: int, b: int, c: int, d: int) -> bool:
    if not (has(mates, a, b) and has(mates, c, d)):
        return False
    for node, old, new in ((a, b, c), (b, a, d), (c, d, a), (d, c, b)):
        replace(mates, node, old, new)
    return True
