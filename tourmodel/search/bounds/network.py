"""A problem as a symmetric travelling salesman problem, on a graph that need not be complete."""

from typing import NamedTuple

import numpy as np

from tourmodel.model.moves import Moves
from tourmodel.problem.mates import Node
from tourmodel.problem.problem import Problem
from tourmodel.runtime.jit import helper

SCALE = 1 << 10  # penalties are whole numbers of this part of a price's unit, and so are reduced prices
MAX_PENALTY = 1 << 45
MISSING = 1 << 52  # the reduced price of a move that does not exist
FIXED = -(1 << 60)  # and of one that every tour makes


class Adjacency(NamedTuple):
    """Reduced prices, for kernels to look up. Each node's neighbours ascend."""

    moves: Moves
    prices: np.ndarray


class Network(NamedTuple):
    """Edges with prices. Each has its lower node as its tail, and they ascend by tail and then by head."""

    size: int
    sides: int  # the nodes that stand for each node of the tour graph
    tails: np.ndarray
    heads: np.ndarray
    prices: np.ndarray
    fixed: np.ndarray  # whether every tour takes the edge
    keys: np.ndarray

    @staticmethod
    def of(
        size: int, sides: int, a: np.ndarray, b: np.ndarray, prices: np.ndarray, fixed: np.ndarray
    ) -> "Network":
        tails, heads = np.minimum(a, b).astype(np.int32), np.maximum(a, b).astype(np.int32)
        keys = tails.astype(np.int64) * size + heads
        return Network(size, sides, tails, heads, prices, fixed, keys).taking(np.argsort(keys, kind="stable"))

    def taking(self, edges: np.ndarray) -> "Network":
        return Network(self.size, self.sides, *(array[edges] for array in self[2:]))

    def find(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """The edge between each pair of nodes, or -1."""
        keys = np.minimum(a, b).astype(np.int64) * self.size + np.maximum(a, b)
        edges = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[edges] == keys, edges, -1)

    def edges_of(self, cycle: np.ndarray) -> np.ndarray:
        return self.find(cycle, np.roll(cycle, -1))

    def cost(self, cycle: np.ndarray) -> int:
        return int(self.prices[self.edges_of(cycle)].sum())

    def reduced(self, penalties: np.ndarray) -> np.ndarray:
        """The prices with each node's penalty added to its edges, which changes every tour's cost alike."""
        return np.where(
            self.fixed, FIXED, SCALE * self.prices + penalties[self.tails] + penalties[self.heads]
        )

    def adjacency(self, penalties: np.ndarray) -> Adjacency:
        origins = np.append(self.heads, self.tails)
        order = np.argsort(origins, kind="stable")
        to = np.append(self.tails, self.heads)[order]
        moves = Moves.from_degrees(np.bincount(origins, minlength=self.size), to)
        return Adjacency(moves, np.tile(self.reduced(penalties), 2)[order])

    def pairs(self) -> np.ndarray:
        return np.stack([self.tails, self.heads], axis=1)


@helper
def price(adjacency: Adjacency, a: Node, b: Node) -> int:
    """By bisection, of a range that is the shorter the nearer `a` is to having every move."""
    first, to = adjacency.moves
    low = max(first[a], first[a + 1] - (len(first) - 1 - b))
    end = high = min(first[a + 1], first[a] + b + 1)
    while low < high:
        middle = (low + high) >> 1
        if to[middle] < b:
            low = middle + 1
        else:
            high = middle
    return adjacency.prices[low] if low < end and to[low] == b else MISSING


def undirected(problem: Problem) -> Network:
    """Each move at the lesser price of the ways that it may be made. If they differ, this is a relaxation."""
    moves = problem.graph.moves
    tails, heads = moves.origins(), moves.to
    prices, is_fixed = np.where(problem.allowed, problem.prices, MISSING), _fixed_rows(problem) >= 0
    forward, backward = (
        Network.of(moves.size, 1, tails[way], heads[way], prices[way], is_fixed[way])
        for way in (tails < heads, tails > heads)
    )
    prices = np.minimum(forward.prices, backward.prices)
    return forward._replace(prices=prices).taking(prices < MISSING)


def directed(problem: Problem, allowed: np.ndarray) -> Network:
    """Jonker and Volgenant's split: a tour enters v at node 2v, and leaves it from node 2v + 1.

    A required move may be made either way, so it gets a node in its middle, which the tour must visit.
    """
    graph = problem.graph
    tails, heads = graph.moves.origins()[allowed], graph.moves.to[allowed]
    rows = _fixed_rows(problem)[allowed]
    is_halved, middles = rows >= 0, graph.size + rows
    nodes = np.arange(graph.size + len(graph.fixed))
    tails = np.concatenate([tails, middles[is_halved], nodes])
    heads = np.concatenate([np.where(is_halved, middles, heads), heads[is_halved], nodes])
    prices = np.pad(problem.prices[allowed], (0, len(tails) - len(rows)))
    return Network.of(2 * len(nodes), 2, 2 * tails + 1, 2 * heads, prices, tails == heads)


def _fixed_rows(problem: Problem) -> np.ndarray:
    """For each arc, its row in the graph's fixed moves, or -1."""
    moves, fixed = problem.graph.moves, problem.graph.fixed
    rows = np.full(len(moves.to), -1)
    if len(fixed):
        rows[moves.arcs(fixed, fixed[:, ::-1])] = np.arange(len(fixed))[:, None]
    return rows
