"""The method for many clues: a search of the steps at which each square could be."""

from tourmodel.model.model import Model
from tourmodel.model.steps import can_narrow, possible_steps
from tourmodel.problem.problem import Problem
from tourmodel.search.exact.clues.searching import StepSearch
from tourmodel.search.exact.cpsat import conflicts
from tourmodel.search.job import Job, Turns

RULES = frozenset({"clues", "one_way", "order", "symmetry"})
FEWEST_SQUARES = 3  # below which a tour may make a move both ways, or none
MOST_SQUARES, WITH_ANY_CLUES = 10_000, 400
SQUARES_A_CLUE = 20  # with more, the clues hardly narrow the steps
TURNS_WITHOUT_SAT = 3
BRIEF_EXITS, BRIEF_CONFLICTS = 100_000, 2000  # for a search without some of the clues


def turns(problem: Problem, job: Job) -> Turns:
    if (steps := step_search(problem.model, job)) is None:
        return
    while steps.is_exact or steps.turn < TURNS_WITHOUT_SAT:
        tour = steps.take_turn()
        yield (
            conflicts.refutation(steps.model, job, "SAT", _is_briefly_refuted) if steps.is_exhausted else tour
        )


def step_search(model: Model, job: Job) -> StepSearch | None:
    """A search for the tours of `model`, unless it has other rules, too many squares or too few clues."""
    most = min(MOST_SQUARES, max(WITH_ANY_CLUES, SQUARES_A_CLUE * len(model.clue_steps)))
    if model.board.size < FEWEST_SQUARES or not can_narrow(model, most) or model.demands - RULES:
        return None
    job.say("narrowing the steps")
    return StepSearch(model, possible_steps(model), job)


def _is_briefly_refuted(model: Model, job: Job) -> bool:
    if (steps := step_search(model, job)) is None:
        return conflicts.is_briefly_refuted(model, job)
    if not steps.is_exhausted and steps.exits <= BRIEF_EXITS:
        steps.solve(BRIEF_CONFLICTS)
    return steps.is_exhausted
