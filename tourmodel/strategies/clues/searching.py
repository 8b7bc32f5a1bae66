"""Search the likely states of the trellis and all its states in turn, with more effort every time round."""

import itertools
import math

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.errors import UndecidedError
from tourmodel.model.model import Model
from tourmodel.strategies.clues.beliefs import beliefs
from tourmodel.strategies.clues.formula import StepFormula
from tourmodel.strategies.clues.trellis import Trellis
from tourmodel.strategies.job import Job

EASY = 1200  # states beyond one a step, up to which beliefs cost more than they save
CONFLICTS = 3000  # the least for each search in the first turn
# States are held back in ranks, below each of these beliefs. Those below the last are left out.
RANKS = (0.04, 0.015, 0.005, 0.001)
STEPS_IN_A_GROUP = 4  # whose states of one rank are let in together
WIDENINGS = 12  # the least that a search of the likely states may make


class StepSearch:
    """The tours of `model` within a table from `possible_steps`, which stands for the clues and the ends.

    The model has at least three squares, and its tours visit them all.
    """

    def __init__(self, model: Model, possible: np.ndarray, job: Job) -> None:
        job.say("setting out the steps that are possible")
        self.trellis, self.job = Trellis(model, possible), job
        self.is_exhausted = not len(self.trellis)
        self._whole: StepFormula | None = None
        self._likely: _Likely | None = None
        self._excluded: list[np.ndarray] = []

    def exclude(self, tour: Tour) -> None:
        """Find no tour that has the same moves."""
        self._excluded.append(line := self.trellis.nodes_of(tour.line))
        for formula in filter(None, [self._whole, self._likely]):
            formula.exclude(line)

    def find(self, conflicts: float = math.inf) -> Tour | None:
        """None if there is no tour. Raises UndecidedError if about so many `conflicts` do not settle it."""
        limit = self.job.counts["conflicts"] + conflicts
        for turn in itertools.count():
            if (tour := self.take_turn(turn, limit - self.job.counts["conflicts"])) or self.is_exhausted:
                break
            if self.job.counts["conflicts"] >= limit:
                raise UndecidedError("the search of the steps found neither a tour nor a refutation")
        return tour

    def take_turn(self, turn: int, most: float = math.inf) -> Tour | None:
        """None if the turn's conflicts ran out, or if the search `is_exhausted`."""
        if self.is_exhausted:
            return None
        trellis = self.trellis
        conflicts = max(CONFLICTS, 8 * trellis.size) * 2**turn
        if len(trellis) - trellis.size > EASY:
            if self._likely is None:
                self.job.say("estimating which steps are likely")
                self._likely = _Likely(trellis, self.job, turn)
                self._exclude_from(self._likely)
            self.job.say("searching the likely steps")
            if self._likely.solve(min(conflicts, most / 2)):
                return self._tour(self._likely)
            self._likely = None
        return self._search_all(min(conflicts, most))

    def is_refuted_within(self, conflicts: int) -> bool:
        return self.is_exhausted or (self._search_all(conflicts) is None and self.is_exhausted)

    def _search_all(self, conflicts: float) -> Tour | None:
        self.job.say("searching all the steps")
        if self._whole is None:
            self._whole = StepFormula(self.trellis, np.ones(len(self.trellis), bool), self.job)
            self._exclude_from(self._whole)
        is_solved = self._whole.solver.solve(conflicts=conflicts)
        self.is_exhausted = is_solved is False
        return self._tour(self._whole) if is_solved else None

    def _exclude_from(self, formula: StepFormula) -> None:
        for line in self._excluded:
            formula.exclude(line)

    def _tour(self, formula: StepFormula) -> Tour:
        model = self.trellis.model
        return Tour(model, model.board.cells[formula.nodes()])


class _Likely(StepFormula):
    """Assumptions hold back the less likely states. Those that a refutation rests on are let in."""

    def __init__(self, trellis: Trellis, job: Job, turn: int) -> None:
        belief = beliefs(trellis, np.random.default_rng([job.seed, turn]), turn)
        ranks = (belief[:, None] < RANKS).sum(axis=1)
        super().__init__(trellis, ranks < len(RANKS), job)
        (held,) = np.nonzero((ranks > 0) & (ranks < len(RANKS)))
        keys = trellis.steps[held] // STEPS_IN_A_GROUP * len(RANKS) + ranks[held]
        groups, group_of = np.unique(keys, return_inverse=True)
        self.holds, self.ranks = self.new(len(groups)), groups % len(RANKS)
        self.solver.add(np.stack([-self.holds[group_of], -self.at[held]], axis=1))

    def solve(self, conflicts: float) -> bool:
        """Whether it found a tour. If not, that proves nothing."""
        limit = self.solver.conflicts + conflicts
        for _ in range(WIDENINGS + self.trellis.size // 25):
            is_solved = self.solver.solve(self.holds, limit - self.solver.conflicts)
            if is_solved is not False:
                return bool(is_solved)
            if not (is_blamed := np.isin(self.holds, self.solver.core())).any():
                break
            stays = ~is_blamed | (self.ranks > self.ranks[is_blamed].min())
            self.holds, self.ranks = self.holds[stays], self.ranks[stays]
        return False
