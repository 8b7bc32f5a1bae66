"""The strategy `sat`: CaDiCaL on the model's clauses, with subtour cuts as they are needed."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from tourmodel.answer.check_tour import tour_faults
from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.clauses.formula import TRUE
from tourmodel.clauses.rules import encode
from tourmodel.model.model import Model
from tourmodel.problem.problem import Problem
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.search.exact.cpsat import conflicts
from tourmodel.search.exact.sat.cuts import CutSearch, SubtourSearch
from tourmodel.search.job import Job, Outcome

FIRST_TURN = 4_000_000  # effort, which is about a second's worth
BRIEF = 1_000_000  # effort for one subset of the rules, when those that conflict are sought


class TourSearch:
    """A search for a tour of a model, whatever its objective. It can be resumed."""

    def __init__(self, model: Model, job: Job) -> None:
        job.say("building the SAT model")
        self.model, self.clauses = model, encode(model)
        if model.covers_all and not model.is_numbered and "constraints" not in model.rules:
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

    def _tour_of(self, cycle: np.ndarray) -> Tour:
        if not (self.model.closed and self.model.is_numbered):
            return TourGraph(self.model).tour(cycle)
        firsts = self.clauses.firsts[cycle]
        is_first = (firsts >= TRUE) & self.cycles.solver.values[abs(firsts)]
        return Tour(self.model, self.model.board.cells[np.roll(cycle, -int(is_first.argmax()))])

    def _keeps_rules(self, cycle: np.ndarray) -> bool:
        return not tour_faults(self._tour_of(cycle))


def search(model: Model, job: Job) -> Outcome:
    tours = TourSearch(model, job)
    return tours.tour() if tours.run() else refutation(model, job)


def suits(model: Model) -> bool:
    """Whether clauses are likely to beat CP-SAT: on a model's own rules, if those need no step numbers."""
    return "constraints" in model.rules and not model.is_numbered and not model.objective


def turns(problem: Problem, job: Job) -> Iterator[Outcome | None]:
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
