"""A cycle cover of a whole board: a tour, or something on its way to being one."""

from typing import Any

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.jit import helper, kernel
from tourmodel.model.model import Model
from tourmodel.strategies.polish.annealing import NONE


class Cover:
    """`mates` has a row for each node of `model.moves`, with the two nodes that it is joined to.

    An open tour has one more node, the dummy, which joins its two ends. `fixed` has the pairs of nodes
    that must be joined, the lower first. Without a tour to copy, every mate starts as NONE.
    """

    def __init__(self, model: Model, tour: Tour | None = None) -> None:
        self.model, self.dummy, cells = model, model.board.size, model.board.cells
        self.mates = np.full((len(cells) + (not model.closed), 2), NONE, np.int32)
        fixed = np.searchsorted(cells, sorted(model.fixed_moves)).tolist()
        ends = [] if model.closed else np.searchsorted(cells, model.given_ends).tolist()
        self.fixed = np.array(fixed + [[end, self.dummy] for end in ends], np.int32).reshape(-1, 2)
        self.places = np.append(cells, np.int64(4 * model.board.mask.size))  # the dummy is far off
        self.free_ends = 0 if model.closed else 2 - len(ends)
        if tour is not None:
            nodes = self.nodes_at(tour.cells)
            nodes = nodes if model.closed else np.append(nodes, self.dummy)
            self.mates[nodes] = np.stack([np.roll(nodes, 1), np.roll(nodes, -1)], axis=1)

    def nodes_at(self, cells: np.ndarray) -> np.ndarray:
        board = self.model.board
        return cells if board.is_solid else np.searchsorted(board.cells, cells.astype(np.int32))

    def points(self, nodes: np.ndarray) -> np.ndarray:
        """The coordinates of nodes. Those of the dummy mean nothing."""
        board = self.model.board
        return board.points(board.cells.take(nodes, mode="clip"))

    def is_bent(self, nodes: np.ndarray) -> np.ndarray:
        """At which of these squares the cover turns or ends."""
        return bends_at(self.mates, self.places, nodes)

    def bends(self) -> np.ndarray:
        return np.flatnonzero(self.is_bent(np.arange(self.dummy)))

    def strays(self) -> np.ndarray:
        """The squares that are not on the longest cycle."""
        cycle = self._trace()[1]
        return np.flatnonzero(cycle[: self.dummy] != np.bincount(cycle).argmax())

    def tour(self) -> Tour | None:
        """The tour that this is, or None if it has several cycles."""
        model, (nodes, cycle) = self.model, self._trace()
        if cycle.any():
            return None
        if model.closed:
            return Tour.from_cycle(model, model.board.cells[nodes])
        cells = model.board.cells[nodes[1:]]
        is_backward = model.start_cell == cells[-1] or model.end_cell == cells[0]
        return Tour(model, cells[::-1].copy() if is_backward else cells)

    def _trace(self) -> tuple[np.ndarray, np.ndarray]:
        """The nodes in order, from the last node on, and the number of each node's cycle."""
        nodes, cycle = np.empty(len(self.mates), np.int32), np.full(len(self.mates), NONE, np.int32)
        _follow(self.mates, nodes, cycle)
        return nodes, cycle


@helper
def bends_at(mates: np.ndarray, places: np.ndarray, node: Any) -> Any:
    """Judged by cells, which on a narrow board can miss a turn. It only chooses where to work."""
    return places[mates[node, 0]] + places[mates[node, 1]] != 2 * places[node]


@helper
def onward(mates: np.ndarray, behind: int, node: int) -> int:
    return mates[node, 0] ^ mates[node, 1] ^ behind


@kernel
def _follow(mates: np.ndarray, nodes: np.ndarray, cycle: np.ndarray) -> None:
    listed = cycles = 0
    for root in range(len(mates) - 1, -1, -1):
        if cycle[root] == NONE:
            behind, node = mates[root, 0], root
            while cycle[node] == NONE:
                nodes[listed], cycle[node] = node, cycles
                behind, node, listed = node, onward(mates, behind, node), listed + 1
            cycles += 1
