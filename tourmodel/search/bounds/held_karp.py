"""Held and Karp's bound: the cheapest 1-tree, under penalties that push each node's degree towards two.

A 1-tree is a spanning tree of all nodes but the last, with two edges from the last. Every tour is one.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from tourmodel.runtime.jit import kernel
from tourmodel.search.bounds.clusters import Clusters
from tourmodel.search.bounds.network import MAX_PENALTY, MISSING, SCALE, Network
from tourmodel.search.job import Job

MOMENTUM = 0.6  # the share of the last direction in the next
PATIENCE = 12  # steps without a gain, after which they get shorter
SLOWEST = 1e-4  # the pace at which the ascent is over


class OneTree(NamedTuple):
    penalties: np.ndarray
    value: int  # no tour costs less than this, over SCALE
    excess: np.ndarray  # each node's degree, less two
    edges: np.ndarray
    alphas: np.ndarray  # for each edge of the network, what it adds to `value` if a tour must take it

    @property
    def bound(self) -> int:
        return -(-self.value // SCALE)


def one_tree(network: Network, penalties: np.ndarray) -> OneTree:
    size, reduced = network.size, network.reduced(penalties)
    alphas, excess = np.empty_like(reduced), np.full(size, -2)
    forest = np.arange(size), np.ones(size, np.int64), np.full(size, len(reduced))
    _kruskal(network, reduced, np.argsort(reduced, kind="stable"), forest, excess, alphas)
    edges = np.flatnonzero(alphas < 0)
    alphas[edges] = 0
    value = SCALE * int(network.prices[edges].sum()) + sum((penalties * excess)[excess != 0].tolist())
    return OneTree(penalties, value, excess, edges, alphas)


class Ascent:
    """Subgradient ascent with Polyak's step. It looks at a core of the edges, and then at them all."""

    def __init__(self, network: Network, penalties: np.ndarray) -> None:
        self.network, self.pace = network, 0.5
        self.best = self.last = one_tree(network, penalties)
        self.core = np.zeros(len(network.prices), bool)

    @cached_property
    def clusters(self) -> Clusters:
        return Clusters(self.network.taking(one_tree(self.network, 0 * self.best.penalties).edges))

    @property
    def is_over(self) -> bool:
        return self.pace < SLOWEST

    def climb(self, likely: np.ndarray, ceiling: int, steps: int, job: Job) -> None:
        """The `likely` edges join the core. They must hold a tour that costs `ceiling`."""
        self.core[likely] = self.core[self.last.edges] = True
        core = self.network.taking(self.core)
        tree = top = one_tree(core, self.last.penalties)
        direction, idle = np.zeros(core.size), 0
        for _ in range(steps):
            job.check()
            if top.bound >= ceiling or not tree.excess.any():
                self.pace /= 2
                break
            slope = self.clusters.spread(tree.excess)
            direction = MOMENTUM * direction + (1 - MOMENTUM) * slope
            step = self.pace * (SCALE * ceiling - top.value) / (slope * tree.excess).sum()
            penalties = (tree.penalties + step * direction).clip(-MAX_PENALTY, MAX_PENALTY)
            tree, idle = one_tree(core, np.rint(penalties).astype(np.int64)), idle + 1
            if tree.value > top.value:
                top, idle, self.pace = tree, 0, min(2, 1.05 * self.pace)
            elif idle % PATIENCE == 0:
                self.pace *= 0.7
        self.last = one_tree(self.network, top.penalties)
        if self.last.value > self.best.value:
            self.best = self.last


@kernel
def _kruskal(
    network: Network,
    reduced: np.ndarray,
    order: np.ndarray,
    forest: tuple[np.ndarray, ...],
    excess: np.ndarray,
    alphas: np.ndarray,
) -> None:
    """Fill in `excess` and `alphas`, with -1 for the edges of the 1-tree.

    The union-find keeps its paths, and the rank at which each link was made. The last link on the way from
    one node to another is then the dearest edge between them in the tree.
    """
    parent, weight, linked = forest
    last, second = len(parent) - 1, 0
    for rank in range(len(order)):
        edge = order[rank]
        a, b, rival = np.int64(network.tails[edge]), np.int64(network.heads[edge]), -1
        if b == last:
            if excess[last] < 0:
                second = rank
            else:
                rival = second
        else:
            while a != b and min(linked[a], linked[b]) < rank:
                if linked[a] > linked[b]:
                    a, b = b, a
                rival, a = linked[a], parent[a]
            if a != b:
                if weight[a] > weight[b]:
                    a, b = b, a
                rival, parent[a], linked[a] = -1, b, rank
                weight[b] += weight[a]
        if rival >= 0:
            alphas[edge] = min(MISSING, reduced[edge] - reduced[order[rival]])
        else:
            alphas[edge] = -1
            excess[network.tails[edge]] += 1
            excess[network.heads[edge]] += 1
