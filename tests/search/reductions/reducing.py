"""Run one reduction by itself."""

from tourmodel.problem.problem import Problem
from tourmodel.search import auto
from tourmodel.search.job import Job
from tourmodel.search.reductions.reduction import through


def outcome_of(reduction, model, job=None):
    """What `auto` makes of the reduced problems, lifted; or None."""
    turns = through(reduction, auto.turns, Problem(model), job or Job())
    return next((outcome for outcome in turns if outcome is not None), None)
