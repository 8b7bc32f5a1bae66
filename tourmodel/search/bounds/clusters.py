"""Single-linkage clusters of a network's nodes, as a preconditioner for the subgradient ascent.

A cluster that lies far from the rest needs a large penalty on all of its nodes alike, which steps that are
taken node by node never reach: on TSPLIB's p654 they stall 6% under Held and Karp's bound.
"""

import numpy as np

from tourmodel.search.bounds.network import Network

OWN_WEIGHT = 3  # of each node by itself, beside the mean weight of the clusters


class Clusters:
    """Cluster i is `order[low[i] : high[i]]`. Its weight is how much dearer it is to leave than to span."""

    def __init__(self, tree: Network) -> None:
        self.sides, size = tree.sides, tree.size // tree.sides
        members, home, height = [[node] for node in range(size)], list(range(size)), [0] * size
        clusters = []
        tree = tree.taking(np.argsort(tree.prices, kind="stable"))
        for ends, price in zip((tree.pairs() // self.sides).tolist(), tree.prices.tolist(), strict=True):
            small, large = sorted((home[end] for end in ends), key=lambda root: len(members[root]))
            if small != large:
                clusters += [(root, len(members[root]), price - height[root]) for root in (small, large)]
                for node in members[small]:
                    home[node] = large
                members[large] += members[small]
                members[small], height[large] = [], price
        self.order = np.array([node for nodes in members for node in nodes])
        self.place = np.argsort(self.order)
        roots, sizes, self.weights = np.array(clusters).T
        self.low, self.high = self.place[roots], self.place[roots] + sizes
        self.own_weight = OWN_WEIGHT * max(1, self.weights.sum()) / size

    def spread(self, excess: np.ndarray) -> np.ndarray:
        """Add to each node the weighted excess of its clusters. Ways in and ways out count apart."""
        spread, ends = self.own_weight * excess, len(self.order) + 1
        for side in range(self.sides):
            totals = np.append(0, np.cumsum(excess[side :: self.sides][self.order]))
            shares = self.weights * (totals[self.high] - totals[self.low])
            changes = np.bincount(self.low, shares, ends) - np.bincount(self.high, shares, ends)
            spread[side :: self.sides] += np.cumsum(changes)[self.place]
        return spread
