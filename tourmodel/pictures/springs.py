"""Place the nodes of a small graph by springs, with neighbours about 1 apart."""

import math

import networkx as nx
import numpy as np

TRIES = 8


def spring_layout(cells: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The places of the nodes: each component by itself, in rows from the largest to the smallest."""
    graph = nx.Graph()
    graph.add_nodes_from(cells.tolist())
    graph.add_edges_from(edges.tolist())
    room = 1.5 * math.sqrt(len(graph))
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
        x, bottom = x + size[0] + 1, max(bottom, y + size[1] + 1)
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
    return points / max(np.median(_nearest(points)), 1 / len(graph))


def _nearest(points: np.ndarray) -> np.ndarray:
    """The distance from each point to the next."""
    distances = np.linalg.norm(points[:, None] - points, axis=-1)
    np.fill_diagonal(distances, np.inf)
    return distances.min(axis=1)


def _clearance(points: np.ndarray) -> float:
    return _nearest(points).min() / np.ptp(points) if len(points) > 1 else 0
