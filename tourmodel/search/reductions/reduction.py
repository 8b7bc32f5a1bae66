"""What a reduction is, and how the scheduler works through one."""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.errors import UndecidedError
from tourmodel.problem.problem import Problem
from tourmodel.search.job import Branch, Job, Turns
from tourmodel.search.scheduler import Solver


class Reduced(NamedTuple):
    """A simpler problem, and the way back from its tours.

    A lifted tour is a draft for the local search, even if it breaks a rule that was not passed on.
    """

    problem: Problem
    lift: Callable[[Tour], np.ndarray | None] = lambda tour: tour.cells  # to the cells of a tour of the whole
    refute: Callable[[Reason], Reason] | None = None  # if its "no" is the whole problem's
    bounds: bool = False  # whether its bound is the whole problem's
    rounds: float = math.inf  # that it gets for a first tour
    polish: float = 0  # rounds that it gets after that, for its objective
    wants_any: bool = False  # whether it is of no more use once the whole problem has any tour


Reduction = Callable[[Problem, Job], Iterator[Reduced]]  # it yields one try after another


def through(reduction: Reduction, solve: Solver, problem: Problem, job: Job) -> Turns:
    """The turns of `solve` on each try of a reduction, until one has given a tour or a draft."""
    for reduced in reduction(problem, job):
        lifting = _Lifting(problem, reduced, job)
        branch = Branch(job, lifting.report)
        branch.explains &= reduced.refute is not None
        inner, polished = solve(reduced.problem, branch), 0
        for rounds in itertools.count(1):
            if reduced.wants_any and job.best is not None:
                return
            try:
                outcome = next(inner)
            except UndecidedError:
                job.check()
                break
            if isinstance(outcome, Reason) and reduced.refute:
                yield reduced.refute(outcome)
            if isinstance(outcome, Tour):
                branch.offer(outcome)
            if lifting.tour and not problem.model.objective:
                yield lifting.tour
            polished += branch.best is not None
            if (
                outcome is not None
                or polished > reduced.polish
                or (not polished and rounds >= reduced.rounds)
            ):
                break
            yield None
        if lifting.has_lifted:
            return


class _Lifting:
    """Passes what a branch learns on to the job of the whole problem, as soon as it is known."""

    def __init__(self, problem: Problem, reduced: Reduced, job: Job) -> None:
        self.model, self.reduced, self.job = problem.model, reduced, job
        self.tour: Tour | None = None
        self.has_lifted = False
        self._last: Tour | None = None

    def report(self, branch: Branch) -> None:
        if self.reduced.bounds and branch.bound is not None:
            self.job.tighten(branch.bound, self.model.objective)
        best, self._last = (None if branch.best is self._last else branch.best), branch.best
        if best is None or (cells := self.reduced.lift(best)) is None:
            return
        tour = Tour(self.model, cells)
        broken = [rule for rule in self.model.rules.values() if not rule.holds(tour)]
        if any(rule.is_basic for rule in broken):  # no exchange could mend an end or a given move
            return
        self.job.draft, self.has_lifted = tour, True
        if broken:
            return
        self.tour = tour
        if self.model.objective:
            self.job.offer(tour)
