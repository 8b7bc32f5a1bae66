"""The reductions that leave something out: the objective, the rules, or the choice of squares."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tourmodel.answer.proof import Reason
from tourmodel.errors import InputError
from tourmodel.problem.problem import Problem
from tourmodel.search.job import Job
from tourmodel.search.reductions.reduction import Reduced

POLISH = 3  # rounds for the objective of a relaxation
ROUTED = frozenset({"clues", "order", "one_way", "symmetry"})
FOLDED_OBJECTIVES = ("fewest-turns", "fewest-crossings")


def _same(reason: Reason) -> Reason:
    return reason


def without_objective(problem: Problem, job: Job) -> Iterator[Reduced]:
    """Any tour that keeps the rules, so that an objective never loses one."""
    yield Reduced(problem.with_objective(None), refute=_same, wants_any=True)


def with_every_square(problem: Problem, job: Job) -> Iterator[Reduced]:
    """A tour of every square is also one that may leave some out, and the longest."""
    objective = None if problem.model.objective == "longest" else problem.model.objective
    with suppress(InputError):  # the board may lack the symmetry
        yield Reduced(problem.replace(objective=objective, visit=None), polish=POLISH)


def without_rules(problem: Problem, job: Job) -> Iterator[Reduced]:
    """A relaxation: its "no" and its bound hold under the rules too, and its tour is a draft.

    It keeps the symmetry, which no exchange could bring about, and for a first tour the rules that the
    waypoints can keep. An objective stays if it has a method of its own. Where squares may be left out, the
    draft is the longest.
    """
    model, rules = problem.model, problem.rules
    is_routed = model.covers_all and not model.objective and rules & {"clues", "order"} and rules - ROUTED
    keys: dict[str, Any] = dict.fromkeys(rules - (ROUTED if is_routed else {"symmetry"}))
    if not model.covers_all:
        objective: Any = "longest"
        keys["visit"] = None if model.symmetry else model.board.points(model.needed_cells).tolist()
    elif model.objective in (FOLDED_OBJECTIVES if model.symmetry else ("cheapest",)):
        objective = model.objective
    else:
        objective = None
    relaxed = problem.replace(objective=objective, **keys)
    if (relaxed.model.demands, objective) != (model.demands, model.objective):
        rounds = math.inf if job.best is None else POLISH
        yield Reduced(
            relaxed, refute=_same, bounds=objective == model.objective, rounds=rounds, polish=POLISH
        )
