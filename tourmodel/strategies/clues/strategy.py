"""`auto` for a model with clues: a search of the steps, which takes turns with CP-SAT if it is slow."""

import itertools
import math

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.errors import UndecidedError
from tourmodel.model.model import Model
from tourmodel.model.steps import can_narrow, possible_steps
from tourmodel.strategies.clues.searching import StepSearch
from tourmodel.strategies.clues.trellis import exit_count
from tourmodel.strategies.cpsat import conflicts
from tourmodel.strategies.job import Job, Outcome

RULES = frozenset({"clues", "one_way", "order", "symmetry"})
FEWEST_SQUARES = 3  # below which a tour may make a move both ways, or none
MOST_SQUARES = 10_000
MOST_EXITS, BRIEF_EXITS = 2_000_000, 100_000  # of the trellis, for a search and for a brief one
BRIEF_CONFLICTS = 2000
TURNS_ALONE = 2


def search(model: Model, job: Job) -> Outcome | None:
    """None leaves the model to CP-SAT."""
    if (steps := step_search(model, job)) is None:
        return None
    return next(filter(None, (_turn(steps, job, turn) for turn in itertools.count())))


def _turn(steps: StepSearch, job: Job, turn: int) -> Outcome | None:
    job.strategy, model = "clues", steps.trellis.model
    if tour := steps.take_turn(turn):
        return tour
    if steps.is_exhausted:
        return conflicts.refutation(model, job, "SAT", _is_briefly_refuted)
    return _by_cpsat(model, job, turn) if turn + 1 >= TURNS_ALONE else None


def step_search(
    model: Model, job: Job, within: np.ndarray | None = None, most_exits: int = MOST_EXITS
) -> StepSearch | None:
    """A search for the tours of `model` that lie `within` a table of steps, unless it would be too large."""
    if not suits(model):
        return None
    job.say("narrowing the steps")
    possible = possible_steps(model, within)
    return StepSearch(model, possible, job) if exit_count(model, possible) <= most_exits else None


def suits(model: Model) -> bool:
    return model.board.size >= FEWEST_SQUARES and can_narrow(model, MOST_SQUARES) and model.demands <= RULES


def tour_within(model: Model, possible: np.ndarray, job: Job, conflicts: float = math.inf) -> Tour | None:
    """A tour within a table from `possible_steps`, or None if there is none.

    Raises UndecidedError if so many `conflicts` do not settle it.
    """
    return StepSearch(model, possible, job).find(conflicts) if possible.any() else None


def _by_cpsat(model: Model, job: Job, turn: int) -> Outcome | None:
    """The circuit does better where the board, more than the clues, is what makes a tour hard."""
    from tourmodel.strategies.cpsat.strategy import search

    job.strategy = "cpsat"
    try:
        return search(model, job, rounds=(turn + 1) // 2)
    except UndecidedError:
        job.check()
        return None


def _is_briefly_refuted(model: Model, job: Job) -> bool:
    if not model.clue_steps:
        return conflicts.is_briefly_refuted(model, job)
    steps = step_search(model, job, most_exits=BRIEF_EXITS)
    return steps is not None and steps.is_refuted_within(BRIEF_CONFLICTS)
