"""Find the moves that no way of giving each node two moves can use.

Take a full Factor. State 2v is v as a picker, and state 2v + 1 is v being picked. An unused move is an arc
from the picker, and a used one that is not required is an arc back to it. Any other factor differs from
this one by directed cycles, so an unused move between two strong components is in no factor: it is dead.
"""

import numpy as np

from tourmodel.answer.proof import Proof
from tourmodel.model.moves import Moves
from tourmodel.problem.depth_first import strong_components
from tourmodel.problem.tour_graph import Factor, TourGraph
from tourmodel.runtime.jit import light_kernel
from tourmodel.runtime.memory import reserve


class Pruning:
    """`live` is the tour graph without its dead moves."""

    def __init__(self, graph: TourGraph, factor: Factor) -> None:
        reserve(45 * len(graph.moves.to), f"the search for a bottleneck on {graph.model.board}")
        self.graph, self.factor = graph, factor
        a, b = graph.moves.origins(), graph.moves.to
        used, picker = (factor.picks[a, 0] == b) | (factor.picks[a, 1] == b), factor.roles[a, 0]
        unlocked = factor.roles[:, 1:] & (np.arange(2) >= factor.locked[:, None])
        tails = np.concatenate([2 * a[picker & ~used], 2 * np.nonzero(unlocked)[0].astype(np.int32) + 1])
        heads = np.concatenate([2 * b[picker & ~used] + 1, 2 * factor.picked[unlocked]])
        arcs = np.bincount(tails, minlength=2 * graph.size), heads[np.argsort(tails, kind="stable")]
        self.component = component = strong_components(Moves.from_degrees(*arcs))
        between = component[tails] != component[heads]
        self.tails, self.heads = tails[between], heads[between]
        self.live = graph.moves.keeping(used | (component[2 * a + ~picker] == component[2 * b + picker]))

    def lifted(self, weight: np.ndarray, regions: list[np.ndarray]) -> Proof:
        """Turn a proof in which no live move has any worth into one that holds with the dead moves too.

        Each state gets a rank that never falls along an arc, and climbs by a dead move's worth. With +rank
        on pickers and -rank on the picked, no unused move has positive worth, and no used one negative.
        """
        a, b = self.tails // 2, self.heads // 2
        worth = weight[a] + weight[b]
        for region in regions:
            inside = np.zeros(self.graph.size, bool)
            inside[region] = True
            worth += inside[a] != inside[b]
        worth = np.where(self.tails % 2, 0, np.maximum(worth, 0))
        high, low = self.component[self.tails], self.component[self.heads]
        ranks = self._longest_paths(high, low, worth, -high), -self._longest_paths(low, high, worth, low)
        lift = min(map(self._weights, ranks), key=lambda lift: abs(lift).sum())
        scale = 1 if self.factor.picks is self.factor.picked else 2  # the double cover has every move twice
        if scale == 2 and not (lift % 2).any():
            lift, scale = lift // 2, 1
        return self.graph.proof(lift + scale * weight, [(scale, region) for region in regions])

    def _longest_paths(
        self, tails: np.ndarray, heads: np.ndarray, lengths: np.ndarray, key: np.ndarray
    ) -> np.ndarray:
        """The longest path to each state's component, along arcs that `key` puts in topological order."""
        order, distance = np.argsort(key, kind="stable"), np.zeros(len(self.component), np.int64)
        _relax(tails[order], heads[order], lengths[order], distance)
        return distance[self.component]

    def _weights(self, rank: np.ndarray) -> np.ndarray:
        """Ranks count from the commonest, so that most squares have no weight."""
        rank, roles = rank.reshape(-1, 2), self.factor.roles
        ranks, counts = np.unique(rank[roles], return_counts=True)
        rank = np.where(roles, rank - ranks[counts.argmax()], 0)
        return rank[:, 0] - rank[:, 1]


@light_kernel
def _relax(tails: np.ndarray, heads: np.ndarray, lengths: np.ndarray, distance: np.ndarray) -> None:
    for arc in range(len(tails)):
        distance[heads[arc]] = max(distance[heads[arc]], distance[tails[arc]] + lengths[arc])
