"""The tour graph of a board whose stamped blocks are contracted to their ports."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tourmodel.answer.tour import Tour
from tourmodel.model.model import Model
from tourmodel.model.moves import Moves, without_moves
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.runtime.jit import light_kernel
from tourmodel.runtime.memory import reserve
from tourmodel.search.heuristic.weave.stamping.corridors import Corridors
from tourmodel.search.heuristic.weave.stamping.stamps import Stamp, write


class Copies(NamedTuple):
    """The blocks that share a stamp."""

    stamp: Stamp
    corners: np.ndarray  # the first cell of each


class ContractedGraph(TourGraph):
    """Its nodes are the woven squares and the exposed ones of each block, with the leaps between them.

    Each segment of a stamp, from one exposed square to the next, is a required move. So are the `bridges`,
    pairs of cells. No other move wraps round an edge of the board.
    """

    def __init__(self, model: Model, corridors: Corridors, copies: list[Copies], bridges: np.ndarray) -> None:
        woven = corridors.partition.cells(corridors.woven)
        exposed = [np.add.outer(corners, stamp.offsets) for stamp, corners in copies]
        self.node_cells = np.sort(np.concatenate([woven, *(cells.ravel() for cells in exposed)]))
        self._points = list(np.unravel_index(self.node_cells, model.board.shape))
        super().__init__(model)
        self.corridors, self.copies, self.bridges = corridors, copies, bridges
        self.exposed = [self.nodes(cells) for cells in exposed]
        ends, inner = [], []
        for (stamp, corners), nodes in zip(copies, self.exposed, strict=True):
            ends.append(nodes[:, np.add.outer(stamp.segments, (0, 1))].reshape(-1, 2))
            inner.append(np.tile(np.diff(stamp.exposed)[stamp.segments] - 1, len(corners)))
        self.segments, self.inner = np.concatenate(ends), np.concatenate(inner)  # squares inside each
        self._square_moves = self._leaps_and_segments()

    @property
    def squares(self) -> int:
        return len(self.node_cells)

    @property
    def square_moves(self) -> Moves:
        return self._square_moves

    @cached_property
    def hidden(self) -> np.ndarray:
        hidden = np.zeros(self.squares, np.int64)
        hidden[self.segments[:, 0]] = self.inner
        return hidden

    def coordinates(self) -> list[np.ndarray]:
        return self._points

    def begin_factor(self, mates: np.ndarray) -> Moves:
        return self.corridors.lay(self.moves, self._points, mates) if self.corridors.is_used else self.moves

    def nodes(self, cells: ArrayLike) -> np.ndarray:
        return np.searchsorted(self.node_cells, np.asarray(cells, np.int32))

    def cells(self, nodes: np.ndarray) -> np.ndarray:
        return self.node_cells[nodes if self.dummy is None else nodes[nodes != self.dummy]]

    @property
    def square_fixed(self) -> np.ndarray:
        added = np.vstack([self.segments, self.nodes(self.bridges)])
        lower_first = np.column_stack([np.minimum(*added.T), np.maximum(*added.T)])
        return np.vstack([lower_first, super().square_fixed])

    def _leaps_and_segments(self) -> Moves:
        """A leap is a fixed offset between places, which are cells of a board with a margin."""
        shape, leaps = np.array(self.model.board.shape), np.array(self.model.geometry.leaps)
        leaps = leaps[(abs(leaps) < shape).all(axis=1)]
        strides = np.cumprod([1, *(shape + leaps.max(axis=0))[:0:-1]])[::-1]
        places = sum(axis * stride for axis, stride in zip(self.coordinates(), strides, strict=True))
        reserve(self.size * (120 + 13 * len(leaps)), f"the weave on {self.model.board}")
        partners = np.full((self.squares, 2), -1, np.int32)
        partners[self.segments[:, 0], 0], partners[self.segments[:, 1], 1] = self.segments.T[::-1]
        first, to = np.zeros(self.squares + 1, np.int64), np.empty(self.squares * (len(leaps) + 2), np.int32)
        _list_moves(
            np.append(places, 1 << 62), leaps @ strides, partners, np.zeros(len(leaps), int), first, to
        )
        return without_moves(Moves(first, to[: first[-1]]), self.nodes(sorted(self.model.forbidden_moves)))

    def tour(self, cycle: np.ndarray) -> Tour:
        order = self._from_the_start(cycle)
        place = np.full(self.squares, -1, np.int32)
        place[order] = np.arange(len(order), dtype=np.int32)
        later = np.maximum(place[self.segments[:, 0]], place[self.segments[:, 1]])
        strides = np.ones(len(order) + 1, np.int32)  # the last is for the nodes that are left out
        strides[later] += self.inner
        numbers = np.append(np.cumsum(strides[:-1]), 0).astype(np.int32)[place]
        grid = np.zeros(self.model.board.shape, np.int32)
        for (stamp, corners), nodes in zip(self.copies, self.exposed, strict=True):
            write(grid.ravel(), stamp, corners, numbers[nodes])
        grid.ravel()[self.node_cells] = numbers
        return Tour(self.model, grid=grid)

    def _from_the_start(self, cycle: np.ndarray) -> np.ndarray:
        """The nodes in the order of the tour, which neither starts nor ends inside a segment."""
        nodes = self.nodes(self.model.given_ends)
        if self.dummy is not None:
            order = np.roll(cycle, -int(np.argmax(cycle == self.dummy)))[1:]
        elif len(nodes):
            order = np.roll(cycle, -int(np.argmax(cycle == nodes[0])))
            if len(nodes) == 2 and order[-1] != nodes[1]:
                order = np.roll(order[::-1], 1)
        else:
            order = cycle
            while (
                (np.sort(order[[0, -1]]) == self.fixed[self.fixed[:, 0] == order[[0, -1]].min()]).all(1).any()
            ):
                order = np.roll(order, 1)
        first, last = self.node_cells[order[[0, -1]]]
        return order[::-1] if self.model.start_cell == last or self.model.end_cell == first else order


@light_kernel
def _list_moves(
    places: np.ndarray,
    offsets: np.ndarray,
    partners: np.ndarray,
    cursors: np.ndarray,
    first: np.ndarray,
    to: np.ndarray,
) -> None:
    """`places` ascend, and end in a huge one. So each leap's cursor among them only moves on."""
    count = 0
    for node in range(len(partners)):
        ahead, behind = partners[node, 0], partners[node, 1]
        for leap in range(len(offsets)):
            target, other = places[node] + offsets[leap], cursors[leap]
            while places[other] < target:
                other += 1
            cursors[leap], to[count] = other, other
            count += (places[other] == target) & (other != ahead) & (other != behind)
        to[count] = ahead
        count += ahead >= 0
        to[count] = behind
        count += behind >= 0
        first[node + 1] = count
