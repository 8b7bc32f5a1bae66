"""The reductions that leave something out: the objective, the rules, or the choice of squares."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tourmodel.answer.proof import Reason
from tourmodel.errors import InputError
from tourmodel.problem.problem import Problem
from tourmodel.search.job import Job
from tourmodel.search.reductions.reduction import Reduced

CHEAPEST_ROUNDS, LONGEST_ROUNDS = 3, 4


def _same(reason: Reason) -> Reason:
    return reason


def without_objective(problem: Problem, job: Job) -> Iterator[Reduced]:
    """Any tour that keeps the rules, so that an objective never loses one."""
    if job.best is None:
        yield Reduced(problem.replace(objective=None), refute=_same)


def with_every_square(problem: Problem, job: Job) -> Iterator[Reduced]:
    """A tour of every square is also one that may leave some out, and the longest."""
    with suppress(InputError):  # the board may lack the symmetry
        yield Reduced(problem.replace(objective=None, visit=None))


def without_rules(problem: Problem, job: Job) -> Iterator[Reduced]:
    """A relaxation: its "no" and its bound hold under the rules too, and its tour is a draft.

    An objective stays if it has a method of its own. Where squares may be left out, the draft is the longest.
    """
    model = problem.model
    keys: dict[str, Any] = {rule.key: None for rule in model.further_rules if rule.key != "symmetry"}
    if model.covers_all and model.symmetry:
        objective = model.objective if model.objective in ("fewest-turns", "fewest-crossings") else None
    elif model.covers_all:
        objective = model.objective if model.objective == "cheapest" else None
    else:
        objective, keys["visit"] = "longest", model.board.points(model.needed_cells).tolist()
    polish = CHEAPEST_ROUNDS if model.covers_all else LONGEST_ROUNDS
    relaxed = problem.replace(objective=objective, **keys)
    yield Reduced(relaxed, refute=_same, bounds=objective == model.objective, polish=polish)
