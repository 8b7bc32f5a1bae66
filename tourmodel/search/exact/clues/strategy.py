"""`auto` for a model with clues: a search of the steps, which takes turns with CP-SAT if it is slow."""

from tourmodel.answer.tour import Tour
from tourmodel.errors import MemoryLimitError, UndecidedError, UnsupportedError
from tourmodel.model.model import Model
from tourmodel.model.steps import can_narrow, possible_steps
from tourmodel.search.exact.clues.searching import StepSearch
from tourmodel.search.exact.cpsat import conflicts
from tourmodel.search.job import Job, Outcome

RULES = frozenset({"clues", "one_way", "order", "symmetry"})
FEWEST_SQUARES = 3  # below which a tour may make a move both ways, or none
MOST_SQUARES, WITH_ANY_CLUES = 10_000, 400
SQUARES_A_CLUE = 20  # with more, the clues hardly narrow the steps
SMALL = 200  # squares up to which CP-SAT's first round costs about as much as two turns
TURNS_WITHOUT_SAT = 3
BRIEF_EXITS, BRIEF_CONFLICTS = 100_000, 2000  # for a search without some of the clues


def search(model: Model, job: Job) -> Outcome | None:
    """None leaves the model to the next way. With an objective, that has a first tour to improve on."""
    try:
        steps = step_search(model.replace(objective=None) if model.objective else model, job)
        outcome = None if steps is None else _settle(steps, job)
    except MemoryLimitError:
        return None
    if model.objective and isinstance(outcome, Tour):
        job.offer(Tour(model, outcome.cells))
        return None
    return outcome


def step_search(model: Model, job: Job) -> StepSearch | None:
    """A search for the tours of `model`, unless it has other rules, too many squares or too few clues."""
    most = min(MOST_SQUARES, max(WITH_ANY_CLUES, SQUARES_A_CLUE * len(model.clue_steps)))
    if model.board.size < FEWEST_SQUARES or not can_narrow(model, most) or model.demands - RULES:
        return None
    job.say("narrowing the steps")
    return StepSearch(model, possible_steps(model), job)


def _settle(steps: StepSearch, job: Job) -> Outcome | None:
    """CP-SAT joins in the later, the dearer its rounds are, and the more clues there are."""
    dearness = int(max(1, steps.model.board.size / SMALL) ** 2)
    alone = dearness.bit_length() + len(steps.model.clue_steps).bit_length()
    while steps.is_exact or steps.turn < TURNS_WITHOUT_SAT:
        job.strategy = "clues"
        if tour := steps.take_turn():
            return tour
        if steps.is_exhausted:
            return conflicts.refutation(steps.model, job, "SAT", _is_briefly_refuted)
        rounds, is_between = divmod(steps.turn - alone, 2)
        is_due = steps.is_exact and rounds >= 0 and not is_between
        if is_due and (outcome := _by_cpsat(steps.model, job, 1 + rounds)):
            return outcome
    return None


def _by_cpsat(model: Model, job: Job, rounds: int) -> Outcome | None:
    """The circuit does better where the board, more than the clues, is what makes a tour hard."""
    from tourmodel.search.exact.cpsat.strategy import search

    job.strategy = "cpsat"
    try:
        return search(model, job, rounds)
    except (UndecidedError, UnsupportedError):
        job.check()
        return None


def _is_briefly_refuted(model: Model, job: Job) -> bool:
    if (steps := step_search(model, job)) is None:
        return conflicts.is_briefly_refuted(model, job)
    if not steps.is_exhausted and steps.exits <= BRIEF_EXITS:
        steps.solve(BRIEF_CONFLICTS)
    return steps.is_exhausted
