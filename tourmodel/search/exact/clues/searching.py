"""Negotiation, which finds tours, and SAT, which also refutes, in turns of doubling effort."""

import math
from functools import cached_property

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.errors import UndecidedError
from tourmodel.model.model import Model
from tourmodel.runtime.memory import reserve
from tourmodel.search.exact.clues.formula import StepFormula
from tourmodel.search.exact.clues.negotiation import Negotiation
from tourmodel.search.exact.clues.trellis import Trellis, exit_count
from tourmodel.search.job import Job

EASY = 1500  # states beyond one a step, up to which SAT goes first: it is done before a kernel could load
MOST_EXITS = 2_000_000  # of the trellis, for SAT
CONFLICTS = 2000  # in the first turn
ARCS, ARCS_A_STEP = 25_000_000, 100_000  # that negotiation looks at in the first turn: the more of the two
ARCS_AN_EXIT = 400  # what it costs to build the formula, which waits until a turn is as dear
MANY = 20  # tours, after which SAT gets a turn: once it has one, it is the quicker at finding the next
BYTES_PER_MOVE = 12  # of an excluded tour


class StepSearch:
    """The tours of `model` within a table from `possible_steps`, which stands for the clues and the ends.

    The model has at least three squares, and its tours visit them all.
    """

    def __init__(self, model: Model, possible: np.ndarray, job: Job) -> None:
        self.model, self.possible, self.job = model, possible, job
        self.exits, spare = exit_count(model, possible), int(np.count_nonzero(possible)) - len(possible)
        self.is_exhausted = spare < 0
        self.turn = 0  # how many have ended without a tour
        self._next_negotiation = math.inf if model.symmetry else int(spare <= EASY)
        self._excluded: set[bytes] = set()
        self._unsent: list[np.ndarray] = []  # the excluded tours that the formula has yet to hear of

    @property
    def is_exact(self) -> bool:
        """Whether SAT takes part. Without it the search is never exhausted."""
        return self.exits <= MOST_EXITS

    def exclude(self, tour: Tour) -> None:
        """Find no tour that has the same moves."""
        self._excluded.add(_move_set(tour))
        self._unsent.append(tour.line)
        reserve(BYTES_PER_MOVE * len(tour) * len(self._excluded), "the tours listed so far")
        if len(self._excluded) == MANY and self.is_exact:
            self._next_negotiation = max(self._next_negotiation, self.turn + 1)

    def find(self, turns: float = math.inf) -> Tour | None:
        """None if there is no tour. Raises UndecidedError if so many more `turns` do not settle it."""
        limit = self.turn + turns
        while not (tour := self.take_turn()) and not self.is_exhausted:
            if self.turn >= limit:
                raise UndecidedError("the search of the steps found neither a tour nor a refutation")
        return tour

    def take_turn(self) -> Tour | None:
        """None if the turn's effort ran out, or if the search `is_exhausted`."""
        if self.is_exhausted:
            return None
        is_worth_sat = self.is_exact
        if self.turn >= self._next_negotiation:
            if tour := self._negotiate(arcs := max(ARCS, ARCS_A_STEP * len(self.possible)) << self.turn):
                return tour
            self._next_negotiation = self.turn + 1
            is_worth_sat &= arcs >= ARCS_AN_EXIT * self.exits
        if is_worth_sat and (tour := self.solve(CONFLICTS << self.turn)):
            return tour
        self.turn += 1
        return None

    def solve(self, conflicts: int) -> Tour | None:
        """By SAT alone."""
        self.job.say("searching the steps by SAT")
        formula = self._formula
        while self._unsent:
            formula.exclude(formula.trellis.nodes_of(self._unsent.pop()))
        is_solved = formula.solver.solve(conflicts=conflicts)
        self.is_exhausted = is_solved is False
        return Tour(self.model, self.model.board.cells[formula.nodes()]) if is_solved else None

    def _negotiate(self, arcs: int) -> Tour | None:
        """It knows nothing of an order, nor of the excluded tours, so what it finds is sifted."""
        order = self.model.rules.get("order")
        for tour in self._negotiation.tours(arcs):
            if _move_set(tour) in self._excluded:
                break
            if not (order and any(order.faults(tour, 1))):
                return tour
        return None

    @cached_property
    def _formula(self) -> StepFormula:
        return StepFormula(Trellis(self.model, self.possible), self.job)

    @cached_property
    def _negotiation(self) -> Negotiation:
        return Negotiation(self.model, self.possible, self.job)


def _move_set(tour: Tour) -> bytes:
    return np.sort(tour.model.geometry.key(tour.line[:-1], tour.line[1:])).tobytes()
