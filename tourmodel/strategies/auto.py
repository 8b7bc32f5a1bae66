"""The strategy `auto`: quick proofs, then CP-SAT on small boards and the weave on large ones."""

import itertools
from collections.abc import Iterator

import numpy as np

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.errors import OutOfTimeError, UndecidedError, UnsupportedError
from tourmodel.model.model import Model
from tourmodel.proofs.bottleneck import Bottleneck
from tourmodel.proofs.hints import with_hint
from tourmodel.proofs.loop import Loop
from tourmodel.proofs.quick import quick_proof, solid_colours
from tourmodel.strategies.job import Job, Outcome
from tourmodel.strategies.table import STRATEGIES
from tourmodel.strategies.weave import stamping
from tourmodel.strategies.weave.longest import longest
from tourmodel.strategies.weave.strategy import by_stamping, improved
from tourmodel.strategies.weave.mates import new_dice
from tourmodel.strategies.weave.weaving import factor_or_proof, reserve_for, weave

SMALL_SQUARES, SMALL_MOVES = 200, 1500  # up to these, CP-SAT is quicker than loading numba
MOVES_A_TURN = 2000  # the weave gets one more round for each so many moves before CP-SAT takes turns with it
WHOLE_LP = 2500  # squares up to which the LP takes the whole board
TINY, WHOLE_LONGEST = 65, 1500  # squares up to which `longest` goes to CP-SAT at once, and at last
ONLY_CPSAT = frozenset({"clues", "symmetry", "uncrossed"})


def search(model: Model, job: Job) -> Outcome:
    outcome = _search(model, job)
    return with_hint(model, outcome) if isinstance(outcome, Reason) else outcome


def _search(model: Model, job: Job) -> Outcome:
    needs_cpsat = bool(model.rules & ONLY_CPSAT or job.constrain)
    if stamping.suits(model) and not needs_cpsat:
        if (reason := solid_colours(model)) and model.objective != "longest":
            return reason
        job.strategy = "weave"
        if not reason and (stamped := by_stamping(model, job)) is not None:
            return improved(stamped, job)
    loop = Loop(model)
    reserve_for(loop)
    if model.objective == "longest":
        return STRATEGIES["cpsat"].run(model, job) if needs_cpsat else _longest(loop, job)
    job.say("trying the quick proofs")
    if reason := quick_proof(loop):
        return reason
    if needs_cpsat:
        settled = _factor_proof(loop, job) or _steered(model, job)
        return settled or _proved_if_possible(loop, job, STRATEGIES["cpsat"].run(model, job))
    return improved(next(outcome for outcome in _attempts(loop, job) if outcome is not None), job)


def _steered(model: Model, job: Job) -> Outcome | None:
    """A few clues on a large board: bend any tour until it meets them."""
    from tourmodel.strategies.polish.steering import can_steer, steer

    if job.constrain or not can_steer(model):
        return None
    plain = _search(model.replace(clues=None), job)
    return steer(model, plain, job) if isinstance(plain, Tour) else plain


def _longest(loop: Loop, job: Job) -> Outcome:
    """The weave comes close quickly. CP-SAT can close the gap on a board that is not too large."""
    if loop.size > TINY:
        try:
            job.strategy = "weave"
            return longest(loop, job)
        except UndecidedError:
            job.check()
            if loop.size > WHOLE_LONGEST and job.best is not None:
                raise
    return STRATEGIES["cpsat"].run(loop.model, job)


def _attempts(loop: Loop, job: Job) -> Iterator[Outcome | None]:
    """Each way to settle a plain tour in turn, with more effort every time round."""
    moves = len(loop.model.moves.to) // 2
    if loop.size <= SMALL_SQUARES and moves <= SMALL_MOVES:
        yield _factor_proof(loop, job)
        yield _cpsat(loop, job, rounds=1)
    weaving = weave(loop, job)
    for turn in itertools.count():
        job.strategy = "weave"
        if isinstance(stuck := next(weaving), Outcome):
            yield stuck
        elif turn % 2:
            yield _linear_proof(loop, job) if turn == 1 else None
            yield _refuted(loop, stuck, job)
        if (spare := turn - moves // MOVES_A_TURN) > 0 and spare % 2:
            yield _cpsat(loop, job, rounds=1 + spare // 2)


def _cpsat(loop: Loop, job: Job, rounds: int) -> Outcome | None:
    from tourmodel.strategies.cpsat.strategy import search

    job.strategy = "cpsat"
    model = loop.model
    try:
        outcome = search(model.replace(objective=None) if model.objective else model, job, rounds)
    except (UndecidedError, UnsupportedError):
        job.check()
        return None
    return (
        Tour(model, outcome.cells) if isinstance(outcome, Tour) else _proved_if_possible(loop, job, outcome)
    )


def _refuted(loop: Loop, window: np.ndarray, job: Job) -> Reason | None:
    from tourmodel.strategies.refuting import refute_in_windows

    return refute_in_windows(loop, window, job)


def _proved_if_possible(loop: Loop, job: Job, outcome: Outcome) -> Outcome:
    """CP-SAT's "no" cannot be checked, so look briefly for one that can."""
    if isinstance(outcome, Tour):
        return outcome
    try:
        return _linear_proof(loop, job) or outcome
    except OutOfTimeError:
        return outcome


def _factor_proof(loop: Loop, job: Job) -> Reason | None:
    if loop.model.board.size == 1:
        return None
    factor = factor_or_proof(loop, job, new_dice(job.seed))
    return factor if isinstance(factor, Reason) else Bottleneck(loop, factor).proof()


def _linear_proof(loop: Loop, job: Job) -> Reason | None:
    from tourmodel.proofs.linear import linear_proof

    if loop.size > WHOLE_LP:
        return None
    job.say("looking for a proof by linear programming")
    return linear_proof(loop, job)
