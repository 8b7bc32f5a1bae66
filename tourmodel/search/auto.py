"""The strategy `auto`: quick proofs, then each shortcut that has declared the model's rules, then CP-SAT.

Every choice here rests on the model alone, never on the clock or on what is loaded, so that a seed always
gives the same tour. Solvers are imported only when their turn comes.
"""

from collections.abc import Callable, Set
from typing import NamedTuple

from tourmodel.answer.proof import Reason
from tourmodel.errors import UndecidedError
from tourmodel.model.model import Model
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.proofs.hints import with_hint
from tourmodel.search import plain
from tourmodel.search.job import Job, Outcome
from tourmodel.search.named import CPSAT, WEAVE


class Shortcut(NamedTuple):
    """`search` sees models with one of the rules that it `serves`, and beside those only ones in `also`.

    It returns None to let the next one try.
    """

    search: Callable[[Model, Job], Outcome | None]
    serves: Set[str]
    also: Set[str] = frozenset()
    is_early: bool = False  # it goes before the quick proofs, which need the whole move graph

    def takes(self, model: Model) -> bool:
        return bool(model.demands & self.serves) and model.demands <= self.serves | self.also


def _waypoints(model: Model, job: Job) -> Outcome | None:
    from tourmodel.search.heuristic.waypoints.strategy import search

    return search(model, job)


def _waypoints_again(model: Model, job: Job) -> Outcome | None:
    from tourmodel.search.heuristic.waypoints.strategy import persist

    return persist(model, job)


def _clues(model: Model, job: Job) -> Outcome | None:
    from tourmodel.search.exact.clues.strategy import search

    return search(model, job)


def _sector(model: Model, job: Job) -> Outcome | None:
    from tourmodel.search.reductions.symmetric.strategy import in_sector

    return in_sector(model, job)


def _quotient(model: Model, job: Job) -> Outcome | None:
    from tourmodel.search.reductions.symmetric.strategy import in_quotient

    return in_quotient(model, job)


def _visiting(model: Model, job: Job) -> Outcome | None:
    from tourmodel.search.heuristic.routes.visiting import search

    return search(model, job)


def _cheapest(model: Model, job: Job) -> Outcome | None:
    from tourmodel.search.heuristic.routes.cheapest import search

    return search(model, job)


def _directed(model: Model, job: Job) -> Outcome | None:
    from tourmodel.search.heuristic.routes.directed import search

    return search(model, job)


SHORTCUTS = (
    Shortcut(_sector, {"symmetry"}, {"one_way"}, is_early=True),
    Shortcut(_quotient, {"symmetry"}),
    Shortcut(plain.search, {"longest"}, {"visit"}),
    Shortcut(_visiting, {"visit"}, {"cheapest", "order", "one_way"}),
    Shortcut(_cheapest, {"cheapest"}),
    Shortcut(_directed, {"one_way"}),
    Shortcut(_waypoints, {"clues", "order", "symmetry"}, {"one_way"}),
    Shortcut(
        _clues, {"clues"}, {"one_way", "order", "symmetry", "fewest-turns", "fewest-crossings", "cheapest"}
    ),
    Shortcut(_waypoints_again, {"clues", "order", "symmetry"}, {"one_way"}),
)


def search(model: Model, job: Job) -> Outcome:
    is_plain = model.demands <= WEAVE.rules and not job.constrain
    outcome = plain.search(model, job) if is_plain else _with_rules(model, job)
    return with_hint(model, outcome) if isinstance(outcome, Reason) else outcome


def _with_rules(model: Model, job: Job) -> Outcome:
    """A board with no tour at all has none that keeps the rules, and that "no" has a proof."""
    shortcuts = [shortcut for shortcut in SHORTCUTS if shortcut.takes(model) and not job.constrain]

    def tried(early: bool) -> Outcome | None:
        return next(
            filter(None, (way.search(model, job) for way in shortcuts if way.is_early == early)), None
        )

    if outcome := tried(early=True):
        return outcome
    graph = TourGraph(model)
    if model.covers_all and (reason := plain.early_proof(graph, job)):
        return reason
    if not (outcome := tried(early=False)):
        if shortcuts and (refusal := CPSAT.refusal(model, job)):
            raise UndecidedError(f"the quick methods did not settle it, and {refusal}")
        outcome = CPSAT.run(model, job)
    return plain.proved_if_possible(graph, job, outcome) if model.covers_all else outcome
