"""A cycle cover of a whole board: a tour, or something on its way to being one."""

from typing import Any

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.model.model import Model
from tourmodel.problem.cycles import trace
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.runtime.jit import helper
from tourmodel.search.heuristic.straightening.annealing import NONE


class BoardCover:
    """`mates` has a row for each node of `graph`, with the two nodes that it is joined to.

    Without a tour to copy, every mate starts as NONE.
    """

    def __init__(self, model: Model, tour: Tour | None = None) -> None:
        self.model, self.graph, self.dummy = model, TourGraph(model), model.board.size
        self.mates = np.full((self.graph.size, 2), NONE, np.int32)
        places = np.flatnonzero(model.geometry.tiling.spread(model.board.mask))  # on the lattice
        self.places = np.append(places, 4 * np.prod(model.geometry.shape))  # the dummy far off
        self.free_ends = 0 if model.closed else 2 - len(model.given_ends)
        if tour is not None:
            nodes = self.graph.nodes(tour.cells)
            nodes = nodes if model.closed else np.append(nodes, self.dummy)
            self.mates[nodes] = np.stack([np.roll(nodes, 1), np.roll(nodes, -1)], axis=1)

    def points(self, nodes: np.ndarray) -> np.ndarray:
        """The coordinates of nodes. Those of the dummy mean nothing."""
        return self.model.geometry.points(self.model.board.cells.take(nodes, mode="clip"))

    def is_bent(self, nodes: np.ndarray) -> np.ndarray:
        """At which of these squares the cover turns or ends."""
        return bends_at(self.mates, self.places, nodes)

    def bends(self) -> np.ndarray:
        return np.flatnonzero(self.is_bent(np.arange(self.dummy)))

    def strays(self) -> np.ndarray:
        """The squares that are not on the longest cycle."""
        strays = trace(self.mates).strays()
        return strays[strays != self.dummy]

    def tour(self) -> Tour | None:
        """The tour that this is, or None if it has several cycles."""
        cycles = trace(self.mates)
        return self.graph.tour(cycles.order) if cycles.number == 1 else None


@helper
def bends_at(mates: np.ndarray, places: np.ndarray, node: Any) -> Any:
    """Judged by flat places, which on a narrow board can miss a turn. It only chooses where to work."""
    return places[mates[node, 0]] + places[mates[node, 1]] != 2 * places[node]
