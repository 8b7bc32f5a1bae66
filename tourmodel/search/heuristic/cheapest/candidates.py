"""The edges that a cheap tour is likely to take: Helsgaun's alpha-nearest, which cost a 1-tree least."""

import numpy as np

from tourmodel.runtime.jit import kernel
from tourmodel.search.bounds.held_karp import OneTree
from tourmodel.search.bounds.network import MISSING, Network
from tourmodel.search.heuristic.cheapest.lin_kernighan import Candidates


def nearest_edges(network: Network, tree: OneTree, width: int) -> np.ndarray:
    """A row for each node of its free edges, by alpha and then by reduced price. -1 fills it."""
    table = np.full((network.size, width), -1)
    _insert_all(network, tree.alphas, network.reduced(tree.penalties), table)
    return table


def candidates(network: Network, tree: OneTree, table: np.ndarray) -> Candidates:
    own = np.arange(network.size, dtype=np.int32)[:, None]
    edges = network.taking(table)
    nodes = np.where(table >= 0, edges.tails + edges.heads - own, own)
    prices = np.where(table >= 0, edges.reduced(tree.penalties), MISSING)
    order = np.argsort(prices, kind="stable")
    return Candidates(np.take_along_axis(nodes, order, 1), np.take_along_axis(prices, order, 1))


@kernel
def _insert_all(network: Network, alphas: np.ndarray, reduced: np.ndarray, table: np.ndarray) -> None:
    for edge in range(len(alphas)):
        if network.fixed[edge]:
            continue
        for node in (network.tails[edge], network.heads[edge]):
            for rank in range(table.shape[1] - 1, -1, -1):
                rival = table[node, rank]
                if rival >= 0 and (alphas[rival], reduced[rival]) <= (alphas[edge], reduced[edge]):
                    break
                if rank + 1 < table.shape[1]:
                    table[node, rank + 1] = rival
                table[node, rank] = edge
