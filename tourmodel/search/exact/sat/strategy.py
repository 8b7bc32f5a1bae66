"""The strategy `sat`: CaDiCaL on the model's clauses, with subtour cuts as they are needed."""

import numpy as np

from tourmodel.answer.check_tour import tour_faults
from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.clauses.formula import TRUE
from tourmodel.clauses.rules import encode
from tourmodel.model.model import Model
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.runtime.words import listed
from tourmodel.search.exact.sat.cuts import CutSearch
from tourmodel.search.job import Job, Outcome


class TourSearch(CutSearch):
    """A search for a tour of a model, whatever its objective."""

    def __init__(self, model: Model, job: Job, directed: bool = False) -> None:
        job.say("building the SAT model")
        self.model, self.clauses = model, encode(model, directed)
        has_rules = bool(model.further_rules) or not model.covers_all
        swaps = model.covers_all and not model.is_numbered
        super().__init__(self.clauses, job, swaps, self._keeps_rules if has_rules else None)

    def tour(self, cycle: np.ndarray) -> Tour:
        if not (self.model.closed and self.model.is_numbered):
            return TourGraph(self.model).tour(cycle)
        firsts = self.clauses.firsts[cycle]
        is_first = (firsts >= TRUE) & self.solver.values[abs(firsts)]
        return Tour(self.model, self.model.board.cells[np.roll(cycle, -int(is_first.argmax()))])

    def _keeps_rules(self, cycle: np.ndarray) -> bool:
        return not tour_faults(self.tour(cycle))


def search(model: Model, job: Job) -> Outcome:
    searching = TourSearch(model, job)
    return searching.tour(searching.cycle) if searching.run() else refutation(model)


def refutation(model: Model) -> Reason:
    rules = tuple(model.further_rules)
    keeping = f" that keeps {listed([rule.words(model.board) for rule in rules])}" if rules else ""
    return Reason("search", f"An exhaustive search by CaDiCaL found none{keeping}.", clash=rules)
