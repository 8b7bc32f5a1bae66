"""The layout of a graph."""

import math
from typing import cast

import numpy as np

from tourmodel.board.board import GraphBoard
from tourmodel.model.model import Model
from tourmodel.pictures import palette, typeface
from tourmodel.pictures.layout import Layout, Viewport
from tourmodel.pictures.scene import Discs, Lines, Shape, Text, circles

MOST_FOR_SPRINGS = 499  # nodes. Springs take quadratic time, and from 500 networkx needs scipy for them
RING = 0.33  # the radius of a region's outline around each of its nodes
SPACING, SNUG = 2.4, 1.4  # between neighbouring nodes: at ease, and with just room for their labels
WIDEST = 600  # the longer side of a graph with given places
SAMPLED = 200  # nodes whose nearest neighbour is measured


class GraphLayout(Layout):
    """Nodes lie where the graph says. Else springs place a few, and many lie on a circle, from `order` on."""

    disc, room = 0.3, 0.5

    def __init__(self, model: Model, viewport: Viewport, order: np.ndarray | None = None) -> None:
        self.model, board = model, cast(GraphBoard, model.board)
        self.edges, self.notes = board.edges, []
        self.spacing, cells = SPACING, board.cells  # between neighbouring nodes, roughly
        if board.pos is not None and (board.pos[cells] != board.pos[cells[0]]).any():
            self.spacing, places = SNUG, _spread(board.pos[cells] * [1, -1])
        elif board.size <= MOST_FOR_SPRINGS:
            from tourmodel.pictures.springs import spring_layout

            places = SPACING * spring_layout(cells, self.edges)
            if viewport.is_narrow:  # the longer side upright
                places = places[:, ::-1]
        else:
            cells = cells if order is None else np.append(order, np.setdiff1d(cells, order))
            angles = np.linspace(0, 2 * math.pi, len(cells), endpoint=False)
            radius = min(board.size / 6, 200)
            self.spacing, places = angles[1] * radius, radius * np.stack([np.cos(angles), np.sin(angles)], 1)
            whose = "graph" if order is None else "tour"
            self.notes.append(f"The nodes lie on a circle, in the {whose}'s order.")
        if viewport.is_narrow and self.spacing > SNUG:  # closer together, and so larger
            shrink = np.clip(viewport.width / 32 / (np.ptp(places[:, 0]) + 2), SNUG / self.spacing, 1)
            self.spacing, places = float(shrink * self.spacing), shrink * places
        self._centres = np.zeros((board.mask.size, 2))
        self._centres[cells] = places - places.min(axis=0) + 0.8
        self.width, self.height = self._centres.max(axis=0) + 0.8
        self.pitch = min(48, viewport.pitch_for(self.width, self.height))

    def centres(self, cells: np.ndarray) -> np.ndarray:
        return self._centres[cells]

    def segments(self, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.hstack([self._centres[a], self._centres[b]]), np.arange(len(a))

    def backdrop(self, ruled: bool = False) -> list[Shape]:
        nodes = self.centres(self.model.board.cells)
        colour = palette.EDGE if len(self.edges) < 200 else palette.DARK
        edges = Lines(self.segments(*self.edges.T)[0], 0.06 * self.em, colour)
        radius = 0.43 if ruled and self.spacing >= SNUG else 0.3
        ground = palette.PAPER if ruled else palette.LIGHT
        return [edges, Discs(nodes, radius, palette.EDGE), Discs(nodes, radius - 0.03, ground)]

    def labels(self) -> list[Text]:
        board = self.model.board
        cells = board.cells if self.is_roomy else board.cells[:0]
        return [
            Text(x, y - 0.62, typeface.legible(board.name(cell), 12), min(0.4, 0.72 * self.em), palette.FAINT)
            for cell, (x, y) in zip(cells, self.centres(cells).tolist(), strict=True)
        ]

    def shade(self, cells: np.ndarray, colour: str, inset: float = 0) -> Shape:
        return Discs(self.centres(cells), (0.5 - inset) * self.boldness, colour)

    def outline(self, cells: np.ndarray, inset: float) -> np.ndarray:
        return circles(self.centres(cells), (RING + inset) * self.boldness)


def _spread(points: np.ndarray) -> np.ndarray:
    """Given places, scaled so that few nodes have another nearer than SNUG, as far as WIDEST allows."""
    points = points / abs(points).max()
    points = (points - points.min(axis=0)) / np.ptp(points, axis=0).max()
    nearest = []
    for point in points[:: -(-len(points) // SAMPLED)]:
        distances = np.hypot(*(points - point).T)
        nearest.append(distances[distances > 1e-9].min())
    return points * min(SNUG / np.quantile(nearest, 0.2), WIDEST)
