"""The strategy `sat`: CaDiCaL on the model's clauses, with subtour cuts as they are needed."""

import itertools
import math
from typing import cast

import numpy as np

from tourmodel.answer.check_tour import tour_faults
from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.clauses.formula import TRUE
from tourmodel.clauses.rules import encode
from tourmodel.clauses.terms import TermClauses
from tourmodel.model.model import Model
from tourmodel.problem.problem import Problem
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.search.exact.cpsat import conflicts
from tourmodel.search.exact.sat.cuts import CutSearch, SubtourSearch
from tourmodel.search.job import Job, Outcome, Turns

FIRST_TURN = 4_000_000  # effort, which is about a second's worth
BRIEF = 1_000_000  # effort for one subset of the rules, when those that conflict are sought


class TourSearch:
    """A search for a tour of a model. It can be resumed, and heeds the objective only if it `optimises`."""

    def __init__(self, model: Model, job: Job, optimises: bool = False) -> None:
        job.say("building the SAT model")
        self.model = model
        self.clauses = encode(model, directed=optimises and not model.is_reversible)
        if optimises:
            self._terms = TermClauses(self.clauses)
            self._value = self._terms.objective()
            if model.is_numbered:
                _ = self.clauses.firsts
        if model.covers_all and not (optimises or model.is_numbered or "constraints" in model.rules):
            keeps_rules = self._keeps_rules if model.further_rules else None
            self.cycles: SubtourSearch = CutSearch(self.clauses, job, keeps_rules)
        else:
            self.cycles = SubtourSearch(self.clauses, job)

    def run(self, effort: float = math.inf) -> bool | None:
        """Whether there is a tour, which is then `tour()`. None if so much more effort did not settle it."""
        return self.cycles.run(self.cycles.effort + effort)

    def tour(self) -> Tour:
        return self._tour_of(self.cycles.cycle)

    def rule_out_last(self) -> None:
        """From now on, find no tour with the moves of the last."""
        cycle, clauses = self.cycles.cycle, self.clauses
        differs = -clauses.move(cycle, np.roll(cycle, 1))
        if len(cycle) == 2:  # the dummy and one square, whose move longer tours make too
            differs = np.append(differs[0], np.delete(clauses.visits, cycle))
        self.cycles.solver.add([differs.tolist()])

    def require_better(self, value: int) -> None:
        """From now on, find only tours that beat this value of the objective."""
        (goal,), known = self.model.goals, len(self._terms.clauses)
        if goal.sense > 0:
            self._terms.keep_between(self._value, None, value - 1)
        else:
            self._terms.keep_between(self._value, value + 1, None)
        self.cycles.solver.add(self._terms.clauses[known:])

    def _tour_of(self, cycle: np.ndarray) -> Tour:
        if not (self.model.closed and self.model.is_numbered):
            return TourGraph(self.model).tour(cycle)
        firsts = self.clauses.firsts[cycle]
        is_first = (firsts >= TRUE) & self.cycles.solver.values[abs(firsts)]
        return Tour(self.model, self.model.board.cells[np.roll(cycle, -int(is_first.argmax()))])

    def _keeps_rules(self, cycle: np.ndarray) -> bool:
        return not tour_faults(self._tour_of(cycle))


def search(model: Model, job: Job) -> Outcome:
    if model.objective:
        return _optimum(model, job)
    tours = TourSearch(model, job)
    return tours.tour() if tours.run() else refutation(model, job)


def _optimum(model: Model, job: Job) -> Outcome:
    """Ask for a better tour until there is none."""
    (goal,) = model.goals
    job.tighten(goal.plain_bound(model.setting), model.objective)
    tours = TourSearch(model, job, optimises=True)
    while not job.is_optimal and tours.run():
        job.offer(tour := tours.tour())
        tours.require_better(cast(int, tour.value))
    if job.best is None:
        return refutation(model, job)
    job.tighten(job.best.value, model.objective)
    return job.best


def turns(problem: Problem, job: Job) -> Turns:
    tours = TourSearch(problem.model, job)
    for turn in itertools.count():
        if (found := tours.run(FIRST_TURN << turn)) is not None:
            yield tours.tour() if found else refutation(problem.model, job)
            return
        yield None


def refutation(model: Model, job: Job) -> Reason:
    return conflicts.refutation(model, job, "CaDiCaL", _is_briefly_refuted)


def _is_briefly_refuted(model: Model, job: Job) -> bool:
    return TourSearch(model, job).run(BRIEF) is False
