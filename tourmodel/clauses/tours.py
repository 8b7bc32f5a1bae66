"""A model's board, ends and given moves as clauses, on which rules.py builds."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from tourmodel.clauses.cover import Cover
from tourmodel.clauses.formula import FALSE, TRUE
from tourmodel.model.model import Model
from tourmodel.runtime.memory import reserve

VERSION = 1
DIRECTED_RULES = {"clues", "one_way", "order", "sums"}
BYTES_PER_SQUARE, BYTES_PER_LEAP = 200, 100


class TourClauses(Cover):
    """Node v is the square `board.cells[v]`. An open tour has one more node, `dummy`, to join its ends.

    As a tour is checked, the moves come from the board and the leaps, not from the move graph.
    """

    def __init__(self, model: Model, directed: bool = False) -> None:
        self.model, self.squares = model, model.board.size
        self.dummy = None if model.closed else self.squares
        size = self.squares + (not model.closed)
        reserve(size * (BYTES_PER_SQUARE + BYTES_PER_LEAP * len(model.geometry.leaps)), "the SAT model")
        self._keys, fixed = self._move_keys()
        directed |= _needs_directions(model)
        pairs = np.column_stack(np.divmod(self._keys, self.squares + 1))
        optional = np.flatnonzero(model.optional[model.board.cells])
        super().__init__(size, pairs, np.isin(self._keys, fixed), directed, optional, self.dummy)
        self.add_rows(self.visits[None, : self.squares])
        if directed:
            self._keep_ends()

    def nodes(self, cells: ArrayLike) -> np.ndarray:
        return np.searchsorted(self.model.board.cells, np.asarray(cells, np.int64))

    def move(self, a: ArrayLike, b: ArrayLike) -> np.ndarray:
        """The literals for moves between nodes, in either direction. FALSE where there is no such move."""
        return np.append(self.uses, FALSE)[self._places(a, b)]

    def arc(self, a: ArrayLike, b: ArrayLike) -> np.ndarray:
        forward, backward = (np.append(arcs, FALSE)[self._places(a, b)] for arcs in self.arcs.reshape(2, -1))
        return np.where(np.less(a, b), forward, backward)

    @cached_property
    def board_arcs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The literal, the tail and the head of each arc between two squares."""
        real = np.maximum(self.tails, self.heads) < self.squares
        return self.arcs[real], self.tails[real], self.heads[real]

    @cached_property
    def firsts(self) -> np.ndarray:
        """For each square, the literal that says that it is step 1."""
        model, squares = self.model, np.arange(self.squares)
        if self.dummy is not None:
            return self.arc(self.dummy, squares)
        if model.start_cell is not None:
            return np.where(squares == self.nodes(model.start_cell), TRUE, FALSE)
        if model.end_cell is not None:
            return self.arc(self.nodes(model.end_cell), squares)
        if not model.is_numbered and (self.visits == TRUE).any():
            return np.where(squares == np.argmax(self.visits == TRUE), TRUE, FALSE)
        firsts = self.new(self.squares)
        self.exactly(1, firsts[None])
        self.add(-firsts, self.visits)
        return firsts

    @cached_property
    def step_bits(self) -> np.ndarray:
        """Each square's step in binary, or 0 if it is left out. No cycle but the first can be so numbered."""
        bits = self.new(self.squares, self.squares.bit_length())
        one = np.where(np.arange(bits.shape[1]) == 0, TRUE, FALSE)
        self.equate(bits, one, -self.firsts[:, None])
        self.add(-bits, self.visits[: self.squares, None])
        carry, following = np.full(self.squares, TRUE), []
        for bit in bits.T:
            following.append(self.differ(bit, carry))
            carry = self.both(bit, carry)
        arcs, tails, heads = self.board_arcs
        for bit, next_bit in zip(bits.T, following, strict=True):
            self.equate(bit[heads], next_bit[tails], -arcs, self.firsts[heads])
        return bits

    def _keep_ends(self) -> None:
        start, end = (
            self.dummy if cell is None else self.nodes(cell)
            for cell in (self.model.start_cell, self.model.end_cell)
        )
        ways = [(end, start)] if self.dummy is None else [(self.dummy, start), (end, self.dummy)]
        for tail, head in ways:
            if tail is not None and head is not None and tail != head:
                self.add(self.arc(tail, head))

    def _move_keys(self) -> tuple[np.ndarray, np.ndarray]:
        """Those of all moves, ascending, and those of the moves that every tour makes."""
        model = self.model
        forbidden, fixed = (
            self._key(*self.nodes(list(moves)).reshape(-1, 2).T)
            for moves in (model.forbidden_moves, model.fixed_moves)
        )
        keys = [self._key(*map(self.nodes, moves)) for moves in model.geometry.moves_from(model.board.cells)]
        if self.dummy is not None:
            ends = self.nodes(model.given_ends)
            keys.append(self._key(ends if len(ends) == 2 else np.arange(self.squares), self.dummy))
            fixed = np.append(fixed, self._key(ends, self.dummy))
        return np.setdiff1d(np.concatenate([fixed, *keys]), forbidden), fixed

    def _key(self, a: ArrayLike, b: ArrayLike) -> np.ndarray:
        return np.minimum(a, b).astype(np.int64) * (self.squares + 1) + np.maximum(a, b)

    def _places(self, a: ArrayLike, b: ArrayLike) -> np.ndarray:
        """Where moves are in `pairs`, or -1."""
        places = np.searchsorted(self._keys, keys := self._key(a, b))
        return np.where(np.append(self._keys, -1)[places] == keys, places, -1)


def _needs_directions(model: Model) -> bool:
    if DIRECTED_RULES & model.rules.keys() or model.board.size == 1:
        return True
    own = model.rules.get("constraints")
    if own is None:
        return not model.covers_all  # needlessly for a closed tour, but stored certificates have those arcs
    may_be_one_square = not (model.closed or model.covers_all) and len(model.needed_cells) < 2
    return own.is_numbered or not own.is_reversible or may_be_one_square
