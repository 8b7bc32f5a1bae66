"""A model as one question of graph theory: is there a cycle through every node?"""

import copy
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from tourmodel.answer.proof import Group, Proof
from tourmodel.answer.tour import Tour
from tourmodel.model.model import Model
from tourmodel.model.moves import Moves
from tourmodel.problem.components import Parts, find_parts
from tourmodel.problem.depth_first import Blocks, find_blocks


class Factor(NamedTuple):
    """Two moves for each node, as a matching between pickers and the nodes that they pick.

    With two colours, one colour picks the other, and `picks` and `picked` are the same array. Without,
    every node plays both roles, which is the graph's double cover. An empty slot holds -1.
    """

    picks: np.ndarray  # picks[x] holds the two nodes that x picks
    picked: np.ndarray  # picked[y] holds the two nodes that pick y
    locked: np.ndarray  # the first locked[v] slots of v hold required moves, in both arrays
    roles: np.ndarray  # roles[v] says whether v picks, and whether it is picked

    def mirrored(self) -> "Factor":
        """The same arrays, with the picked as the pickers. `roles` stays as it is."""
        return Factor(self.picked, self.picks, self.locked, self.roles)


class TourGraph:
    """Node v is the square `board.cells[v]`. An open tour has one more node, `dummy`, to join its ends."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.dummy = None if model.closed else self.squares
        self.size = self.squares + (not model.closed)
        self.ends = self.nodes(model.given_ends)
        self.has_free_end = not model.closed and len(self.ends) < 2
        self.free_dummy = self.squares if self.has_free_end else -1

    @property
    def squares(self) -> int:
        """The number of nodes, less the dummy."""
        return self.model.board.size

    @property
    def square_moves(self) -> Moves:
        """The graph without the dummy."""
        return self.model.moves

    @property
    def square_fixed(self) -> np.ndarray:
        """Those of `fixed` that are not the dummy's."""
        return self.nodes(sorted(self.model.fixed_moves)).reshape(-1, 2)

    @property
    def hidden(self) -> np.ndarray | None:
        """In a contracted graph, how many squares that are not nodes each node brings into a tour."""
        return None

    def coordinates(self) -> Iterable[np.ndarray]:
        """Where the squares lie, an axis at a time."""
        board = self.model.board
        axes = np.indices(board.shape, np.int32, sparse=True)
        return (np.broadcast_to(axis, board.shape)[board.mask] for axis in axes)

    def begin_factor(self, mates: np.ndarray) -> Moves:
        """Link any moves that a factor had best begin with. Return those for the greedy pass to pick from."""
        return self.moves

    def nodes(self, cells: ArrayLike) -> np.ndarray:
        board, wanted = self.model.board, np.asarray(cells, np.int32)
        return wanted if board.is_solid else np.searchsorted(board.cells, wanted)

    def cells(self, nodes: np.ndarray) -> np.ndarray:
        """The cells of these nodes, less the dummy."""
        board, nodes = self.model.board, nodes if self.dummy is None else nodes[nodes != self.dummy]
        return nodes if board.is_solid else board.cells[nodes]

    @cached_property
    def moves(self) -> Moves:
        moves = self.square_moves
        if self.dummy is None:
            return moves
        ends = np.arange(moves.size, dtype=np.int32) if self.has_free_end else np.sort(self.ends)
        degrees = np.append(moves.degrees(), len(ends))
        degrees[ends] += 1
        return Moves.from_degrees(
            degrees, np.append(np.insert(moves.to, moves.first[ends + 1], self.dummy), ends)
        )

    @cached_property
    def fixed(self) -> np.ndarray:
        """The moves that every tour makes, a row each, lower node first."""
        pairs = self.square_fixed
        if self.dummy is None:
            return pairs
        return np.vstack([pairs, np.column_stack([self.ends, np.full(len(self.ends), self.dummy)])])

    @cached_property
    def parts(self) -> Parts:
        """The parts and colours of the board, without the dummy."""
        return find_parts(self.square_moves)

    @cached_property
    def blocks(self) -> Blocks:
        return find_blocks(self.moves)

    def pinned(self, ends: np.ndarray) -> Self:
        """The same graph of an open tour, with a dummy that has moves only to these `ends`."""
        graph = copy.copy(self)
        graph.ends, graph.has_free_end, graph.free_dummy = ends, False, -1
        for stale in ("moves", "fixed", "blocks"):
            vars(graph).pop(stale, None)
        return graph

    def within(self, nodes: np.ndarray) -> Self:
        """The same question, without the moves of any square but `nodes`."""
        inside = np.arange(self.size) >= self.squares
        inside[nodes] = True
        narrowed = copy.copy(self)
        if not inside.all():
            narrowed.moves = self.moves.keeping(inside[self.moves.origins()] & inside[self.moves.to])
            narrowed.fixed = self.fixed[inside[self.fixed[:, 0]]]
        return narrowed

    def tour(self, cycle: np.ndarray) -> Tour:
        """The tour that a cycle of nodes stands for, numbered from the model's ends."""
        model = self.model
        if self.dummy is None:
            return Tour.from_cycle(model, self.cells(cycle))
        at = int(np.argmax(cycle == self.dummy))
        cells = self.cells(np.concatenate([cycle[at + 1 :], cycle[:at]]))
        is_backward = model.start_cell == cells[-1] or model.end_cell == cells[0]
        return Tour(model, cells[::-1].copy() if is_backward else cells)

    def mates(self, tour: Tour) -> np.ndarray:
        """For each node, the next one of a tour and the one before. A node that is left out has itself."""
        mates = np.repeat(np.arange(self.size, dtype=np.int32), 2).reshape(-1, 2)
        nodes = (
            self.nodes(tour.cells) if self.dummy is None else np.append(self.nodes(tour.cells), self.dummy)
        )
        mates[nodes, 0], mates[nodes, 1] = np.roll(nodes, -1), np.roll(nodes, 1)
        return mates

    def proof(self, weight: np.ndarray, regions: Iterable[tuple[int, np.ndarray]] = ()) -> Proof:
        """The proof that has these weights on nodes and on regions of nodes."""
        values = np.unique(weight[: self.squares][weight[: self.squares] != 0])[::-1]
        weights = tuple(Group(int(value), self.cells(np.flatnonzero(weight == value))) for value in values)
        fenced = tuple(Group(int(value), self.cells(self._outside_dummy(nodes))) for value, nodes in regions)
        return Proof(weights, fenced, 0 if self.dummy is None else int(weight[self.dummy]))

    def _outside_dummy(self, region: np.ndarray) -> np.ndarray:
        """A region and the rest have one border. Take the one without the dummy, or else the smaller."""
        keep = 2 * len(region) <= self.size if self.dummy is None else self.dummy not in region
        return region if keep else np.delete(np.arange(self.size), region)
