"""The move graph, on flat arrays."""

import math
from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tourmodel.board.board import GraphBoard
from tourmodel.board.geometry import TWISTED, Geometry, wrapped_axes
from tourmodel.board.piece import Leap
from tourmodel.runtime.budget import checkpoint
from tourmodel.runtime.cores import in_bands
from tourmodel.runtime.memory import reserve

if TYPE_CHECKING:
    import networkx as nx

BATCH = 1 << 17  # moves worked out at a time: few enough to stay in the processor's cache


class Moves(NamedTuple):
    """A graph on the nodes 0, 1, ...: the neighbours of v are `to[first[v] : first[v + 1]]`.

    In a model's graph, node v is the square `board.cells[v]`.
    """

    first: np.ndarray  # int64
    to: np.ndarray  # int32; every move is here twice, once from each end

    @staticmethod
    def from_degrees(degrees: np.ndarray, to: np.ndarray) -> "Moves":
        first = np.zeros(len(degrees) + 1, np.int64)
        np.cumsum(degrees, out=first[1:])
        return Moves(first, to.astype(np.int32, copy=False))

    @staticmethod
    def from_pairs(size: int, pairs: np.ndarray) -> "Moves":
        origin, to = np.concatenate([pairs, pairs[:, ::-1]]).T
        return Moves.from_degrees(np.bincount(origin, minlength=size), to[np.argsort(origin, kind="stable")])

    @property
    def size(self) -> int:
        return len(self.first) - 1

    def degrees(self) -> np.ndarray:
        return np.diff(self.first)

    def neighbours(self, node: int) -> np.ndarray:
        return self.to[self.first[node] : self.first[node + 1]]

    def origins(self) -> np.ndarray:
        """The node that each entry of `to` is a neighbour of."""
        return np.repeat(np.arange(self.size, dtype=np.int32), self.degrees())

    def pairs(self) -> np.ndarray:
        """Every move once, a row each, lower node first."""
        origins = self.origins()
        forward = origins < self.to
        return np.stack([origins[forward], self.to[forward]], axis=1)

    def arcs(self, tails: np.ndarray, heads: np.ndarray) -> np.ndarray:
        """Where in `to` each move from a tail to its head is, or -1 if there is no such move."""
        if not len(self.to):
            return np.full(np.shape(tails), -1)
        keys = self.origins().astype(np.int64) << 32 | self.to
        wanted = np.asarray(tails, np.int64) << 32 | heads
        order = np.argsort(keys, kind="stable")
        found = order[np.searchsorted(keys, wanted, sorter=order).clip(max=len(keys) - 1)]
        return np.where(keys[found] == wanted, found, -1)

    def leaving(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(from, to) for every move that leaves one of `nodes`."""
        degrees = self.first[nodes + 1] - self.first[nodes]
        starts = np.repeat(self.first[nodes] - np.cumsum(degrees) + degrees, degrees)
        return np.repeat(nodes, degrees), self.to[starts + np.arange(len(starts))]

    def keeping(self, kept: np.ndarray) -> "Moves":
        """The graph with just those entries of `to` that `kept` marks."""
        return Moves(np.concatenate([[0], np.cumsum(kept)])[self.first], self.to[kept])


def partners(size: int, pairs: np.ndarray) -> np.ndarray:
    """For each node, two of the nodes that `pairs` join it to. -1 stands for none, and comes last."""
    table = np.full((size, 2), -1, np.int32)
    for a, b in pairs.tolist():
        table[a], table[b] = (b, table[a, 0]), (a, table[b, 0])
    return table


class MoveGraphs:
    """The move graph in its two forms, each built on first use. Models that differ only in rules share it."""

    def __init__(self, geometry: Geometry, forbidden: Collection[tuple[int, int]]) -> None:
        self.geometry, self.forbidden = geometry, forbidden
        self._moves: Moves | None = None
        self._graph: nx.Graph | None = None

    @property
    def moves(self) -> Moves:
        if self._moves is None:  # `cached_property` would hold one lock for all models while it works
            self._moves = build_moves(self.geometry, self.forbidden)
        return self._moves

    @property
    def graph(self) -> "nx.Graph":
        if self._graph is None:
            import networkx as nx

            board = self.geometry.board
            reserve(400 * board.size + 130 * len(self.moves.to), f"the networkx graph of {board}")
            squares, graph = board.squares(board.cells), nx.Graph()
            graph.add_nodes_from(squares)
            graph.add_edges_from((squares[a], squares[b]) for a, b in self.moves.pairs().tolist())
            self._graph = nx.freeze(graph)
        return self._graph


def build_moves(geometry: Geometry, forbid: Collection[tuple[int, int]]) -> Moves:
    board = geometry.board
    if isinstance(board, GraphBoard):
        moves = Moves.from_pairs(board.size, np.searchsorted(board.cells, board.edges))
    else:
        moves = _leap_moves(geometry)
    return without_moves(moves, np.searchsorted(board.cells, list(forbid))) if forbid else moves


def without_moves(moves: Moves, pairs: np.ndarray) -> Moves:
    if not len(pairs):
        return moves
    kept = np.ones(len(moves.to), bool)
    for a, b in pairs:
        kept[moves.first[a] : moves.first[a + 1]] &= moves.neighbours(a) != b
        kept[moves.first[b] : moves.first[b + 1]] &= moves.neighbours(b) != a
    return moves.keeping(kept)


def _leap_moves(geometry: Geometry) -> Moves:
    """Frame the board with a margin that shows what lies past each edge; a leap is then a fixed offset."""
    board, shape, wrap = geometry.board, geometry.shape, geometry.wrap
    vectors = _shortest_forms(shape, geometry.leaps, wrap)
    margins = abs(vectors).max(axis=0, initial=0)
    frame_shape = tuple((shape + 2 * margins).tolist())
    reserve(6 * math.prod(frame_shape) + board.size * (4 * len(vectors) + 24), f"the move graph of {board}")
    frame = np.full(frame_shape, -1, np.int32)
    inner = frame[tuple(slice(margin, margin + side) for margin, side in zip(margins, shape, strict=True))]
    inner[geometry.tiling.spread(board.mask)] = np.arange(board.size, dtype=np.int32)
    places = np.flatnonzero(frame >= 0)
    offsets = vectors @ (np.array(frame.strides) // frame.itemsize)
    if wrap != "none":
        frame = _wrapped_frame(inner, margins, wrap)
    moves = _landings(frame.ravel(), places, offsets)
    return _distinct(moves) if wrap != "none" and (2 * margins >= shape).any() else moves


def _landings(frame: np.ndarray, places: np.ndarray, offsets: np.ndarray) -> Moves:
    """Count each square's moves first, so that the cores can list them side by side."""
    present, low, high = frame >= 0, places[0], places[-1] + 1
    counts = np.zeros(len(frame), np.min_scalar_type(len(offsets)))
    for offset in offsets.tolist():
        checkpoint()
        counts[low:high] += present[low + offset : high + offset]
    first = np.zeros(len(places) + 1, np.int64)
    first[1:] = counts[places]
    moves = Moves(np.cumsum(first, out=first), np.empty(first[-1], np.int32))
    batch = BATCH // max(1, len(offsets))

    def fill(begin: int, end: int) -> None:
        for at in range(begin, end, batch):
            checkpoint()
            stop = min(at + batch, end)
            landings = frame.take(places[at:stop, None] + offsets).ravel()
            moves.to[first[at] : first[stop]] = landings.compress(landings >= 0)

    in_bands(fill, len(places), len(places))
    return moves


def _distinct(moves: Moves) -> Moves:
    """Round a narrow wrap, leaps may land on one square, or on their own."""
    reserve(32 * len(moves.to), "the move graph")
    origins = moves.origins()
    keys = np.sort(origins.astype(np.int64) << 32 | moves.to)
    to = keys.astype(np.int32)
    return Moves(moves.first, to).keeping((np.diff(keys, prepend=-1) != 0) & (to != origins))


def _shortest_forms(shape: tuple[int, ...], leaps: tuple[Leap, ...], wrap: str) -> np.ndarray:
    """The leaps that can land on the board, without their whole turns around it."""
    vectors = np.array(leaps, np.int64)
    for axis, side in enumerate(shape):
        if axis in wrapped_axes(wrap, len(shape)):
            period = 2 * side if axis == 1 and wrap in TWISTED else side
            vectors[:, axis] = (vectors[:, axis] + period // 2) % period - period // 2
        else:
            vectors = vectors[abs(vectors[:, axis]) < side]
    return np.unique(vectors[vectors.any(axis=1)], axis=0) if wrap != "none" else vectors


def _wrapped_frame(nodes: np.ndarray, margins: np.ndarray, wrap: str) -> np.ndarray:
    for axis in reversed(range(nodes.ndim)):
        widths = [(margins[axis],) * 2 if other == axis else (0, 0) for other in range(nodes.ndim)]
        if axis == 1 and wrap in TWISTED:
            side, margin = nodes.shape[1], margins[1]
            nodes = np.hstack([nodes[::-1, side - margin :], nodes, nodes[::-1, :margin]])
        elif axis in wrapped_axes(wrap, nodes.ndim):
            nodes = np.pad(nodes, widths, mode="wrap")
        else:
            nodes = np.pad(nodes, widths, constant_values=-1)
    return np.ascontiguousarray(nodes)
