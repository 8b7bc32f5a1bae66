"""The strategy `weave`."""

from itertools import islice

from tourmodel.answer.tour import Tour
from tourmodel.errors import UndecidedError
from tourmodel.model.model import Model
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.search.heuristic.weave import stamping
from tourmodel.search.heuristic.weave.longest import longest
from tourmodel.search.heuristic.weave.weaving import reserve_for, weave
from tourmodel.search.job import Job, Outcome

ROUNDS = 12


def search(model: Model, job: Job) -> Outcome:
    if stamping.suits(model) and (stamped := stamping.stamp(model, job)) is not None:
        return improved(stamped, job)
    graph = TourGraph(model)
    reserve_for(graph)
    if not model.covers_all:
        return longest(graph, job)
    for outcome in islice(weave(graph, job), ROUNDS):
        if isinstance(outcome, Outcome):
            return improved(outcome, job)
    raise UndecidedError("the weave could neither join its cycles nor prove that they stay apart")


def improved(outcome: Outcome, job: Job) -> Outcome:
    """Work on the model's objective, if it has one, from a tour of every square."""
    if not isinstance(outcome, Tour) or not (objective := outcome.model.objective):
        return outcome
    job.offer(outcome)
    if not outcome.model.covers_all:
        job.tighten(len(outcome), objective)
        return outcome
    from tourmodel.search.heuristic.straightening.improving import improve

    return improve(outcome.model, job)
