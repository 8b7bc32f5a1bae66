"""The longest uncrossed tour by beam search, which CP-SAT is slow both to find and to prove.

All that the rest of a path depends on is its head, the square where it must finish, and the moves still
open to it. Paths of one length that agree in these are merged, and those with the most moves open are kept.
A beam that drops none is exhaustive.
"""

import heapq

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.model.model import Model
from tourmodel.model.orbits import orbits
from tourmodel.model.pairs import crossing_pairs
from tourmodel.strategies.job import Job

MOST_SQUARES, MOST_ARCS = 2500, 20_000
FIRST_WIDTH = 4
MOST_WORK = 2_000_000  # the widest beam, times the squares
ANYWHERE = -1

State = tuple[int, int, int]  # the head, the goal or ANYWHERE, and the open moves as bits
Beam = dict[State, tuple[int, ...]]  # with the cells of a path to each


def suits(model: Model) -> bool:
    is_plain = model.demands == {"uncrossed", "longest"} and not model.fixed_moves
    return is_plain and model.board.mask.size <= MOST_SQUARES and len(model.moves.to) <= MOST_ARCS


def offer_longest(model: Model, job: Job) -> None:
    """Offer the tours of ever wider beams. One that is exhaustive makes the best tour the bound."""
    job.say("searching with a beam")
    paths, width = Paths(model), FIRST_WIDTH
    widest = MOST_WORK // model.board.size if _crosses_often(model) else FIRST_WIDTH
    while width <= widest and not job.is_optimal:
        beam, is_exhaustive = paths.beginnings(), True
        while beam:
            beam = paths.extended(beam, job)
            if len(beam) > width:
                kept = heapq.nlargest(width, beam, key=lambda state: state[2].bit_count())
                beam, is_exhaustive = {state: beam[state] for state in kept}, False
        if is_exhaustive:
            if job.best is not None:
                job.tighten(len(job.best), model.objective)
            return
        width *= 3


def _crosses_often(model: Model) -> bool:
    """As a knight does. CP-SAT soon proves the optimum of a piece that can fill a board, such as the king."""
    leaps = model.piece.leaps
    return (0, 1) not in leaps and any(0 < short < long for short, long in leaps)


class Paths:
    """A set of moves has a row of bits for each stride, with the bit of cell c for the move to c + stride."""

    def __init__(self, model: Model) -> None:
        board, self.model = model.board, model
        moves = board.cells[model.moves.pairs()].tolist()
        strides = sorted({b - a for a, b in moves})
        self.rows = {stride: place * board.mask.size for place, stride in enumerate(strides)}
        self.row, self.column = (1 << board.mask.size) - 1, sum(1 << row for row in self.rows.values())
        self.onward: dict[int, dict[int, int]] = {cell: {} for cell in board.cells.tolist()}
        for a, b in moves:
            self.onward[a][b] = self.onward[b][a] = 1 << self.rows[b - a] + a
        self.touching = {cell: sum(bits.values()) for cell, bits in self.onward.items()}
        self.crossing = {bit: bit for bits in self.onward.values() for bit in bits.values()}
        cell_of = dict(zip(model.graph, self.onward, strict=True))
        for pair in crossing_pairs(model):
            one, other = (self.onward[cell_of[a]][cell_of[b]] for a, b in pair)
            self.crossing[one] |= other
            self.crossing[other] |= one

    def beginnings(self) -> Beam:
        """From a given end, or else from one square of each orbit. A loop begins in its lowest orbit."""
        model, orbit = self.model, orbits(self.model)
        ends, moves, beam = model.given_ends, sum(self.crossing), Beam()
        for first in ends[:1] or [cell for cell in self.onward if orbit[cell] == cell]:
            beam[first, first if model.closed else [*ends[1:], ANYWHERE][0], moves] = (first,)
            if model.closed:
                for cell in np.flatnonzero(orbit == first).tolist():
                    moves &= ~self.touching[cell]
        return beam

    def extended(self, beam: Beam, job: Job) -> Beam:
        """Offer the paths that are tours, and return those a move longer that could still beat the best."""
        longer: Beam = {}
        for (head, goal, moves), cells in beam.items():
            job.check()
            is_home, length = head == goal and len(cells) > 1, len(cells) - self.model.closed
            best = 0 if job.best is None else len(job.best)
            if (is_home or goal == ANYWHERE) and length > best:
                job.offer(self._tour(cells))
            if is_home:
                continue
            left = moves if head == goal else moves & ~self.touching[head]
            for cell, bit in self.onward[head].items():
                if moves & bit:
                    rest = left & ~self.crossing[bit]
                    reach = self._reach(cell, rest)
                    if length + reach.bit_count() > best and (goal == ANYWHERE or reach >> goal & 1):
                        longer[cell, goal, rest & reach * self.column] = (*cells, cell)
        return longer

    def _reach(self, cell: int, moves: int) -> int:
        """The cells that `moves` connect to `cell`, as bits."""
        rows = [(stride, moves >> row & self.row) for stride, row in self.rows.items()]
        reach, before = 1 << cell, 0
        while reach != before:
            before = reach
            for stride, row in rows:
                reach |= (reach & row) << stride | reach >> stride & row
        return reach

    def _tour(self, cells: tuple[int, ...]) -> Tour:
        if self.model.closed:
            return Tour.from_cycle(self.model, cells[1:])
        return Tour(self.model, cells[::-1] if cells[0] == self.model.end_cell else cells)
