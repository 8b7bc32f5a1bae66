"""A board folded by its symmetry: the *sector* has one square of each orbit, and stands for all of them."""

import math
from collections.abc import Collection
from functools import cached_property

import numpy as np

from tourmodel.board.board import Board, GraphBoard
from tourmodel.board.values import Move
from tourmodel.model.model import Model
from tourmodel.proofs.symmetry import SymmetryCases
from tourmodel.runtime.memory import reserve


class Quotient:
    """The sector is the top half, the left half, or for a quarter-turn the top left quarter."""

    def __init__(self, ways: SymmetryCases) -> None:
        self.ways, self.model, self.board = ways, ways.model, ways.board
        (rows, columns), kind = self.board.shape, self.model.symmetry
        height = {"mirror": rows, "half-turn": -(-rows // 2), "quarter-turn": rows // 2}[kind]
        self.shape = (height, columns if kind == "half-turn" else -(-columns // 2))
        self.last = (self.board.mask.size - 1) // 2 if kind == "half-turn" else self.board.mask.size
        reserve(30 * self.board.mask.size, f"a symmetric tour of {self.board}")

    def holds(self, cells: np.ndarray) -> np.ndarray:
        row, column = np.divmod(cells, self.board.shape[1])
        return (row < self.shape[0]) & (column < self.shape[1]) & (cells <= self.last)

    def folded(self, cells: np.ndarray) -> np.ndarray:
        """The square of the sector in each one's orbit."""
        for _ in range(self.ways.period - 1):
            cells = np.where(self.holds(cells), cells, self.ways.image(cells))
        return cells

    def allows(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Which pairs of cells are moves that are not forbidden, and whose images are too."""
        geometry, allowed = self.model.geometry, np.ones(len(a), bool)
        forbidden = geometry.key(*_pairs(self.model.forbidden_moves).T)
        for times in range(self.ways.period if len(forbidden) or self.model.wrap != "none" else 1):
            one, other = self.ways.image(a, times), self.ways.image(b, times)
            allowed &= geometry.joins(one, other) & ~np.isin(geometry.key(one, other), forbidden)
        return allowed

    @cached_property
    def sector(self) -> Model | None:
        """The sector as a board, with no moves across its edges. None if a required move needs one."""
        mask = self.board.mask[: self.shape[0], : self.shape[1]]
        if (beyond := self.last + 1) < mask.size:
            mask = mask & (np.arange(mask.size).reshape(self.shape) < beyond)
        model = Model(
            Board.solid(self.shape) if mask.all() else Board(mask.copy()),
            piece=self.model.piece,
            closed=False,
        )
        require, forbid = (
            self._inner(moves, model) for moves in (self.model.fixed_moves, self.model.forbidden_moves)
        )
        wanted = {frozenset(move) for move in self.folded(_pairs(self.model.fixed_moves)).tolist()}
        if len(require) < len(wanted) or require & forbid:
            return None
        return model.replace(require=sorted(require), forbid=sorted(forbid))

    def _inner(self, moves: Collection[Move], sector: Model) -> set[tuple]:
        """Those images of `moves` that stay inside the sector, as its squares."""
        pairs = np.concatenate([self.ways.image(_pairs(moves), times) for times in range(self.ways.period)])
        pairs = np.sort(pairs[self.holds(pairs).all(axis=1)], axis=1)
        row, column = np.divmod(pairs, self.board.shape[1])
        inner = pairs[sector.geometry.joins(*(row * self.shape[1] + column).T)]
        return {tuple(self.board.squares(pair)) for pair in inner}

    @cached_property
    def cells(self) -> np.ndarray:
        return self.board.cells[self.holds(self.board.cells)]

    def graph(self, generator: np.random.Generator) -> Model:
        """The quotient graph, whose node i is `cells[i]`.

        It lacks a random few of the moves across the sector's edge, so that each gives another tour.
        """
        model, cells, node = self.model, self.cells, np.zeros(self.board.mask.size, np.int32)
        for times in range(self.ways.period):
            node[self.ways.image(cells, times)] = np.arange(len(cells))
        a, b = (
            self.board.cells[ends] for ends in model.moves.leaving(np.searchsorted(self.board.cells, cells))
        )
        once = node[a] < node[b]
        a, b = a[once], b[once]
        kept = self.allows(a, b) if model.forbidden_moves or model.wrap != "none" else np.ones(len(a), bool)
        across = np.flatnonzero(cells[node[b]] != b)
        kept[generator.choice(across, math.isqrt(len(across)) // 2)] = False
        required = node[_pairs(model.fixed_moves)]
        required = required[required[:, 0] != required[:, 1]]
        board = GraphBoard(
            range(len(cells)), np.vstack([np.column_stack([node[a[kept]], node[b[kept]]]), required])
        )
        return Model(board, closed=False, require=required[:, :, None].tolist())

    def lifted(self, path: np.ndarray, shifts: bool) -> np.ndarray | None:
        """Squares of the board that follow the orbits of `path` by real moves.

        If the symmetry `shifts` the tour, the last must be a move from the first's image, or from the square
        whose image the first is. That holds if the turns that the moves make add up to an odd number.
        """
        period, ahead = self.ways.period, np.roll(path, -1) if shifts else path[1:]
        here = path[: len(ahead)]
        options = np.array([self.allows(here, self.ways.image(ahead, times)) for times in range(period)])
        turns = options.argmax(axis=0)
        if shifts and turns.sum() % 2 == 0:
            others = np.argwhere(options & (np.arange(period)[:, None] % 2 != turns % 2))
            if not len(others):
                return None
            turns[others[0, 1]] = others[0, 0]
        total = np.append(0, np.cumsum(turns))[: len(path)] % period
        return np.choose(total, [self.ways.image(path, times) for times in range(period)])


def _pairs(moves: Collection[Move]) -> np.ndarray:
    return np.array(sorted(moves), np.int64).reshape(-1, 2)
