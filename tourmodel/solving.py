"""Run a strategy within its limits, and check what it says before anyone sees it."""

import dataclasses
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from tourmodel.answer.answer import Answer, Status
from tourmodel.answer.check_proof import proof_faults
from tourmodel.answer.check_tour import tour_faults
from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.errors import InputError, InternalError, Interrupted, UndecidedError, UnsupportedError, shown
from tourmodel.model.model import Model
from tourmodel.problem.components import find_parts
from tourmodel.rules.objectives import beats
from tourmodel.runtime.budget import Progress
from tourmodel.runtime.words import listed
from tourmodel.search.gates import GATES
from tourmodel.search.job import DEFAULT_SEED, DEFAULT_TIME_LIMIT, Job, Outcome
from tourmodel.search.named import BACKTRACK
from tourmodel.search.strategy import Strategy
from tourmodel.search.table import AUTO, find_strategy, is_users


def solve(
    model: Model,
    *,
    strategy: Any = "auto",
    seed: int = DEFAULT_SEED,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    workers: int | None = None,
    cross_check: bool = False,
    certify: bool = False,
    constrain: Callable[[Any], None] | None = None,
    progress: Progress | None = None,
) -> Answer:
    """Find a tour of `model`, or the reason that there is none. Both are checked without a solver.

    When `time_limit` seconds pass (None for no limit), the status is "unknown", unless an objective has
    a best tour so far. `cross_check` runs the backtracker too. `certify` gives a "no" of the kind `search`
    a certificate, or a `note` of why it has none. `constrain` is handed the CP-SAT circuit to add constraints
    to. `progress` is called with a line of text several times a second.

    >>> answer = solve(Model("5x7"))
    >>> print(answer.status, answer.reason.kind)
    impossible colours
    """
    if not isinstance(model, Model):
        raise InputError(f"solve takes a Model, such as Model('8x8'), not {shown(model)}")
    if cross_check and constrain:
        raise UnsupportedError("the backtracker cannot cross-check constraints of your own")
    chosen, job = find_strategy(strategy), Job(time_limit, seed, workers)
    job.constrain = constrain

    def answered() -> Answer:
        answer = _answer(chosen, model, job, progress)
        return _certified(answer, job, progress) if certify else answer

    if not cross_check:
        return answered()
    oracle = Job(time_limit, seed)
    with ThreadPoolExecutor(1) as pool:
        try:
            second = pool.submit(_answer, BACKTRACK, model, oracle, None)
            answer = answered()
            if progress and not second.done():
                progress("waiting for the cross-check")
            return dataclasses.replace(
                answer, cross_check=_compared(answer, second.result, is_users(strategy))
            )
        finally:
            oracle.halt[0] = 1


def settle(model: Model, job: Job, strategy: Strategy = AUTO) -> Outcome:
    """A checked tour or reason, or UndecidedError. For work that is already under `job.supervise`."""
    try:
        outcome = strategy.run(model, job)
    except MemoryError:
        raise UndecidedError("memory ran out") from None
    job.stage = "checking the answer"
    return _checked(model, outcome, job)


def _answer(strategy: Strategy, model: Model, job: Job, progress: Progress | None) -> Answer:
    def answer(outcome: Outcome | None, note: str = "") -> Answer:
        tour = outcome if isinstance(outcome, Tour) else None
        reason = outcome if isinstance(outcome, Reason) else None
        bound = None if reason else job.bound
        name = job.finder if tour is not None and tour is job.best else job.strategy
        name = name or strategy.name
        counts, pieces = dict(job.counts), _pieces(tour)
        return Answer(model, tour, reason, bound, name, job.elapsed, note, counts=counts, pieces=pieces)

    def best_so_far(note: str) -> Answer:
        if (best := job.best) is not None:
            return answer(_checked(model, best, job), note)
        if unkept := [part.words(model.board) for part in job.unkept[:3]]:
            note += f", and the nearest miss did not keep {listed(unkept, len(job.unkept))}"
        return answer(None, note)

    try:
        return answer(job.supervise(lambda: settle(model, job, strategy), progress, job.describe))
    except UndecidedError as stop:
        return best_so_far(str(stop))
    except KeyboardInterrupt:
        raise Interrupted(best_so_far("it was interrupted")) from None


def _pieces(tour: Tour | None) -> int:
    """Of a board whose longest tour was asked for. A stamped one has no move graph to count them on."""
    if tour is None or len(tour) == tour.board.size or tour.board.size >= GATES.stamped_squares:
        return 1
    is_longest = any(goal.leaves_out for goal in tour.model.goals)
    return len(find_parts(tour.model.moves).odd) if is_longest else 1


def _certified(answer: Answer, job: Job, progress: Progress | None) -> Answer:
    """The answer with a checked certificate, if it is a "no" without a proof and one can be made."""
    if (reason := answer.reason) is None or reason.proof:
        return answer

    def certified() -> Reason:
        from tourmodel.answer.check_certificate import certificate_faults
        from tourmodel.search.exact.sat.certifying import certify

        certificate = certify(answer.model, job)
        job.say("checking the certificate")
        if faults := certificate_faults(answer.model, certificate):
            raise InternalError(f"the checker rejected the certificate: {faults[0]}")
        return dataclasses.replace(reason, certificate=certificate)

    def without(cause: object) -> Answer:
        return dataclasses.replace(answer, seconds=job.elapsed, note=f"there is no certificate: {cause}")

    if job.constrain:
        return without("clauses cannot hold constraints of your own")
    try:
        job.check()
        return dataclasses.replace(answer, reason=job.supervise(certified, progress), seconds=job.elapsed)
    except (UndecidedError, UnsupportedError) as stop:
        return without(stop)
    except MemoryError:
        return without("memory ran out")
    except KeyboardInterrupt:
        raise Interrupted(without("it was interrupted")) from None


def _checked(model: Model, outcome: Outcome, job: Job) -> Outcome:
    if isinstance(outcome, Reason):
        faults = proof_faults(model, outcome.proof) if outcome.proof else []
    elif outcome.model is not model:
        faults = ["the tour is of another model"]
    elif not (faults := tour_faults(outcome)) and beats(model.objective, outcome.value, job.bound):
        faults = [f"its value {outcome.value} beats the bound {job.bound}"]
    if faults:
        raise InternalError(f"the checker rejected the answer of {job.strategy}: {faults[0]}")
    return outcome


def _compared(answer: Answer, ask_oracle: Callable[[], Answer], users: bool) -> str:
    """What the oracle makes of `answer`, in a few words. A disagreement is a fault."""
    try:
        oracle = ask_oracle()
    except UnsupportedError as refusal:
        return f"not run: {refusal}"
    if {answer.status, oracle.status} == {Status.TOUR, Status.IMPOSSIBLE}:
        raise (InputError if users else InternalError)(
            f"cross-check: {answer.strategy} says {answer.status}, backtrack says {oracle.status}"
        )
    for one, other in ((answer, oracle), (oracle, answer)):
        if beats(answer.model.objective, one.objective, other.bound):
            raise InternalError(
                f"cross-check: {one.strategy} reached {one.objective}, past the bound {other.bound}"
            )
    if oracle.note:
        return "ran out of time"
    if answer.status == Status.UNKNOWN:
        return f"found {'a tour' if oracle.tour else 'that there is no tour'}"
    return "agreed"
