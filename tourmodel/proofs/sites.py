"""A window of the board, with the rest shrunk so that every tour still obeys what is left.

Each node of the window is a site with two moves. Outside it, each connected part of the board is one
site, which keeps only its balance of colours. A tour crosses the border of any set of sites twice or more.
"""

import networkx as nx
import numpy as np

from tourmodel.problem.components import find_parts
from tourmodel.problem.tour_graph import TourGraph

EPSILON = 1e-6
MIN_CUT_SITES = 250  # the most that Stoer-Wagner is worth running on

Constraint = tuple[np.ndarray, np.ndarray, int]  # moves, their coefficients, and the right-hand side


class Sites:
    """`site[v]` is a node's site, and move i joins the sites `a[i]` and `b[i]`."""

    def __init__(self, graph: TourGraph, window: np.ndarray) -> None:
        self.graph = graph
        window = window if graph.dummy is None else np.union1d(window, [graph.dummy])
        outside = find_parts(graph.moves, without=window)
        self.site = outside.part + len(window)
        self.site[window] = np.arange(len(window))
        self.sign = 1 - 2 * outside.side.astype(np.int64)
        self.sizes = np.bincount(self.site)

        a, b = graph.moves.leaving(window)
        once = self.site[a] < self.site[b]
        a, b = a[once].astype(np.int64), b[once].astype(np.int64)
        fixed = np.isin(np.minimum(a, b) * graph.size + np.maximum(a, b), graph.fixed @ [graph.size, 1])
        # The dummy's free moves to one colour of one outside part are alike: one move stands for all.
        alike = (a == graph.dummy) & (self.site[b] >= len(window)) & ~fixed
        kept = ~alike
        _, examples = np.unique((self.site[b] * self.sign[b])[alike], return_index=True)
        kept[np.flatnonzero(alike)[examples]] = True
        a, b, self.fixed, self.bounded = a[kept], b[kept], fixed[kept], ~alike[kept]
        self.a, self.b = self.site[a], self.site[b]

        ends = np.concatenate([a, b])
        order = np.argsort(self.site[ends], kind="stable")
        touching = np.split(order, np.searchsorted(self.site[ends][order], np.arange(1, len(self.sizes))))
        surplus = np.bincount(self.site, self.sign).astype(int).tolist()
        self.balances: dict[int, Constraint] = {
            site: (at % max(1, len(a)), self.sign[ends[at]], 2 * surplus[site])
            for site, at in enumerate(touching)
            if site < len(window) or not outside.odd[site - len(window)]
        }

    def border(self, region: np.ndarray) -> Constraint:
        inside = np.zeros(len(self.sizes), bool)
        inside[region] = True
        crossing = np.flatnonzero(inside[self.a] != inside[self.b])
        return crossing, np.ones(len(crossing), int), 2


def thin_borders(sites: Sites, shares: np.ndarray) -> list[np.ndarray]:
    """Regions whose borders these shares of the moves cross less than twice."""
    count = len(sites.sizes)
    for least in (EPSILON, 0.5 + EPSILON, 1 - EPSILON):
        support = nx.empty_graph(count)
        support.add_edges_from(
            zip(sites.a[shares > least].tolist(), sites.b[shares > least].tolist(), strict=True)
        )
        pieces = [np.array(sorted(piece)) for piece in nx.connected_components(support)]
        regions = pieces if len(pieces) > 2 else pieces[1:]
        if thin := [region for region in regions if shares[sites.border(region)[0]].sum() < 2 - 1e-3]:
            return thin

    # The last pieces are held together by whole moves. Shrink each, and cut what is left exactly.
    piece_of = np.zeros(count, int)
    for number, piece in enumerate(pieces):
        piece_of[piece] = number
    if count <= MIN_CUT_SITES // 2:
        piece_of = np.arange(count)
    shrunk = nx.Graph()
    for a, b, share in zip(
        piece_of[sites.a].tolist(), piece_of[sites.b].tolist(), shares.tolist(), strict=True
    ):
        if a != b and share > EPSILON:
            shrunk.add_edge(a, b, weight=share + shrunk.get_edge_data(a, b, {"weight": 0})["weight"])
    if not 2 <= len(shrunk) <= MIN_CUT_SITES:
        return []
    crossings, (side, _) = nx.stoer_wagner(shrunk)
    return [np.flatnonzero(np.isin(piece_of, side))] if crossings < 2 - 1e-3 else []
