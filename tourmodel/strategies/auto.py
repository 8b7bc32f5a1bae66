"""The strategy `auto`: quick proofs, then each shortcut that has declared the model's rules, then CP-SAT.

Every choice here rests on the model alone, never on the clock or on what is loaded, so that a seed always
gives the same tour. Solvers are imported only when their turn comes.
"""

from collections.abc import Callable
from typing import NamedTuple

from tourmodel.answer.proof import Reason
from tourmodel.graph.tour_graph import TourGraph
from tourmodel.model.model import Model
from tourmodel.proofs.hints import with_hint
from tourmodel.strategies import plain
from tourmodel.strategies.job import Job, Outcome
from tourmodel.strategies.named import CPSAT, WEAVE


class Shortcut(NamedTuple):
    """`search` sees models with one of the rules that it `serves`, and beside those only ones in `also`.

    It returns None to let the next one try.
    """

    search: Callable[[Model, Job], Outcome | None]
    serves: set[str]
    also: frozenset[str] = frozenset()

    def takes(self, model: Model) -> bool:
        return bool(model.demands & self.serves) and model.demands <= self.serves | self.also


def _reversals(model: Model, job: Job) -> Outcome | None:
    from tourmodel.strategies.clues.reversals import search

    return search(model, job)


SHORTCUTS = (Shortcut(_reversals, {"clues"}),)


def search(model: Model, job: Job) -> Outcome:
    is_plain = model.demands <= WEAVE.rules and not job.constrain
    outcome = plain.search(model, job) if is_plain else _with_rules(model, job)
    return with_hint(model, outcome) if isinstance(outcome, Reason) else outcome


def _with_rules(model: Model, job: Job) -> Outcome:
    """A board with no tour at all has none that keeps the rules, and that "no" has a proof."""
    graph = TourGraph(model)
    if model.covers_all and (reason := plain.early_proof(graph, job)):
        return reason
    shortcuts = [shortcut for shortcut in SHORTCUTS if shortcut.takes(model) and not job.constrain]
    tried = (shortcut.search(model, job) for shortcut in shortcuts)
    outcome = next(filter(None, tried), None) or CPSAT.run(model, job)
    return plain.proved_if_possible(graph, job, outcome) if model.covers_all else outcome
