"""The layout of a graph."""

import math

import networkx as nx
import numpy as np

from tourmodel.model.model import Model
from tourmodel.pictures import ink
from tourmodel.pictures.layout import Layout, Viewport
from tourmodel.pictures.scene import Discs, Lines, Shape, Text

MOST_SPRUNG = 499  # nodes. Springs take quadratic time, and from 500 networkx needs scipy for them
RING = 0.33  # the radius of a region's outline around each of its nodes
SPACING = 2.4  # between neighbouring nodes, roughly
TRIES = 8


class Network(Layout):
    """A small graph is laid out by springs, and a large one on a circle, beginning with the cells `order`."""

    disc, room = 0.3, 0.5

    def __init__(self, model: Model, viewport: Viewport, order: np.ndarray | None = None) -> None:
        self.model, board = model, model.board
        self.edges = board.cells[model.moves.pairs()]
        graph = nx.Graph()
        graph.add_nodes_from([*([] if order is None else order.tolist()), *board.cells.tolist()])
        self.notes = []
        if board.size <= MOST_SPRUNG:
            graph.add_edges_from(self.edges.tolist())
            places = _sprung(graph)[:, :: -1 if viewport.is_narrow else 1]
        else:
            places = np.array(list(nx.circular_layout(graph, scale=min(board.size / 6, 200)).values()))
            self.notes.append(
                f"The nodes lie on a circle, in the {'graph' if order is None else 'tour'}'s order."
            )
        self._centres = np.zeros((board.mask.size, 2))
        self._centres[list(graph)] = places - places.min(axis=0) + 0.8
        self.width, self.height = self._centres.max(axis=0) + 0.8
        self.pitch = min(48, viewport.pitch_for(self.width, self.height))

    def centres(self, cells: np.ndarray) -> np.ndarray:
        return self._centres[cells]

    def segments(self, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.hstack([self._centres[a], self._centres[b]]), np.arange(len(a))

    def backdrop(self, ruled: bool = False) -> list[Shape]:
        nodes = self.centres(self.model.board.cells)
        colour = ink.EDGE if len(self.edges) < 200 else ink.DARK
        edges = Lines(self.segments(*self.edges.T)[0], 0.06 * self.em, colour)
        return [edges, Discs(nodes, 0.3, ink.EDGE), Discs(nodes, 0.27, ink.PAPER if ruled else ink.LIGHT)]

    def labels(self) -> list[Text]:
        board = self.model.board
        cells = board.cells if self.is_roomy else board.cells[:0]
        return [
            Text(x, y - 0.62, ink.legible(board.name(cell), 12), min(0.32, 0.72 * self.em), ink.FAINT)
            for cell, (x, y) in zip(cells, self.centres(cells).tolist(), strict=True)
        ]

    def shade(self, cells: np.ndarray, colour: str, inset: float = 0) -> Shape:
        return Discs(self.centres(cells), (0.5 - inset) * self.boldness, colour)

    def outline(self, cells: np.ndarray, inset: float) -> np.ndarray:
        angles = np.linspace(0, 2 * math.pi, 25)
        ring = np.stack([np.cos(angles), np.sin(angles)], axis=1) * (RING + inset) * self.boldness
        return (np.tile(self.centres(cells), 2)[:, None] + np.hstack([ring[:-1], ring[1:]])).reshape(-1, 4)


def _sprung(graph: nx.Graph) -> np.ndarray:
    """The places of the nodes: each component by itself, in rows from the largest to the smallest."""
    room = 1.5 * SPACING * math.sqrt(len(graph))
    places: dict[int, np.ndarray] = {}
    x = y = bottom = 0.0
    for nodes in sorted(nx.connected_components(graph), key=len, reverse=True):
        part = nx.Graph(graph.subgraph(nodes))
        tries = range(TRIES if len(part) < 100 else 1)
        points = max((_settled(part, seed) for seed in tries), key=_clearance)
        size = np.ptp(points, axis=0)
        if x and x + size[0] > room:
            x, y = 0, bottom
        places |= zip(part, points - points.min(axis=0) + (x, y), strict=True)
        x, bottom = x + size[0] + SPACING, max(bottom, y + size[1] + SPACING)
    return np.array([places[node] for node in graph])


def _settled(graph: nx.Graph, seed: int) -> np.ndarray:
    """A connected graph's nodes after the springs have acted, with its longer side level."""
    if len(graph) == 1:
        return np.zeros((1, 2))
    start = None
    if seed == 0:  # the spectral layout has no folds, but may put several nodes in one place
        jitter = np.random.default_rng(0).normal(0, 0.02, (len(graph), 2))
        start = dict(zip(graph, list(nx.spectral_layout(graph).values()) + jitter, strict=True))
    points = np.array(list(nx.spring_layout(graph, pos=start, seed=seed, iterations=80).values()))
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T
    return points * SPACING / max(np.median(_nearest(points)), 1 / len(graph))


def _nearest(points: np.ndarray) -> np.ndarray:
    """The distance from each point to the next."""
    distances = np.linalg.norm(points[:, None] - points, axis=-1)
    np.fill_diagonal(distances, np.inf)
    return distances.min(axis=1)


def _clearance(points: np.ndarray) -> float:
    return _nearest(points).min() / np.ptp(points) if len(points) > 1 else 0
