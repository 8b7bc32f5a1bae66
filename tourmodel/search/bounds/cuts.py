"""Inequalities that every tour keeps and a fractional solution breaks: subtour cuts and blossoms."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tourmodel.search.bounds.network import Network

ZERO = 1e-6
MOST_CUTS = 12  # at a time: many are nearly alike
VIOLATION = 0.02  # the least that is worth a row


class Cut(NamedTuple):
    """The `edges` that a tour takes, each counted with its sign, total at least `least`."""

    edges: np.ndarray
    signs: np.ndarray
    least: int

    def depth(self, values: np.ndarray) -> float:
        """How far a solution lies on the wrong side."""
        return (self.least - values[self.edges] @ self.signs) / max(1, len(self.edges)) ** 0.5

    def within(self, kept: np.ndarray) -> "Cut":
        """The same cut in a network of just the edges that `kept` marks."""
        is_left = kept[self.edges]
        return Cut((np.cumsum(kept) - 1)[self.edges[is_left]], self.signs[is_left], self.least)


def violated_cuts(network: Network, values: np.ndarray) -> list[Cut]:
    """A tour crosses the border of a set of nodes at least twice, and an even number of times.

    So of an odd number of edges across, the teeth of a blossom, it leaves one out or takes a further edge.
    """
    cuts = [
        _sparsest(network, inside, np.empty(0, int), 2)
        for inside in _light_sets(network, values, 2 - VIOLATION)
    ]
    for inside in _light_sets(network, np.minimum(values, 1 - values), 1 - VIOLATION):
        border = np.flatnonzero(inside[network.tails] != inside[network.heads])
        is_tooth = values[border] > 0.5
        if len(border) and is_tooth.sum() % 2 == 0:
            is_tooth[abs(values[border] - 0.5).argmin()] ^= True
        if len(border) and abs(values[border] - is_tooth).sum() < 1 - VIOLATION:
            cuts.append(_sparsest(network, inside, border[is_tooth], 1 - int(is_tooth.sum())))
    distinct = {cut.edges.tobytes(): cut for cut in cuts}.values()
    return sorted(distinct, key=lambda cut: cut.depth(values), reverse=True)[:MOST_CUTS]


def _sparsest(network: Network, inside: np.ndarray, teeth: np.ndarray, least: int) -> Cut:
    """The border, less twice the teeth, is at least `least`. The edges on either side can say the same."""
    ends_inside = inside[network.tails].astype(int) + inside[network.heads]
    border = (ends_inside == 1).astype(int)
    border[teeth] = -1
    forms = [(border, least)]
    for is_within, nodes in ((ends_inside == 2, inside.sum()), (ends_inside == 0, (~inside).sum())):
        is_within[teeth] = True
        forms.append((-is_within.astype(int), least // 2 - int(nodes)))
    signs, least = min(forms, key=lambda form: np.count_nonzero(form[0]))
    return Cut(np.flatnonzero(signs), signs[signs != 0], least)


def _light_sets(network: Network, weights: np.ndarray, limit: float) -> Iterator[np.ndarray]:
    """Contract the heaviest edge again and again. Yield each set whose border weighs less than `limit`."""
    support = np.flatnonzero(weights > ZERO)
    links: list[dict[int, float]] = [{} for _ in range(network.size)]
    heap = []
    for (a, b), weight in zip(
        network.taking(support).pairs().tolist(), weights[support].tolist(), strict=True
    ):
        links[a][b] = links[b][a] = weight
        heap.append((-weight, a, b))
    heapq.heapify(heap)
    members = [[node] for node in range(network.size)]
    while heap:
        _, a, b = heapq.heappop(heap)
        if b not in links[a]:
            continue
        if len(members[a]) < len(members[b]):
            a, b = b, a
        del links[a][b], links[b][a]
        for other, weight in links[b].items():
            del links[other][b]
            links[a][other] = links[other][a] = links[a].get(other, 0) + weight
            heapq.heappush(heap, (-links[a][other], a, other))
        members[a] += members[b]
        links[b] = {}
        if len(members[a]) < network.size and sum(links[a].values()) < limit:
            is_inside = np.zeros(network.size, bool)
            is_inside[members[a]] = True
            yield is_inside
