"""The strategy `auto`: quick proofs, then CP-SAT on small boards and the weave on large ones."""

import itertools
from collections.abc import Iterator

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.errors import OutOfTimeError, UndecidedError, UnsupportedError
from tourmodel.model.model import Model
from tourmodel.proofs.bottleneck import Bottleneck
from tourmodel.proofs.hints import with_hint
from tourmodel.proofs.loop import Loop
from tourmodel.proofs.quick import quick_proof
from tourmodel.strategies.job import Job, Outcome
from tourmodel.strategies.table import STRATEGIES
from tourmodel.strategies.weave.mates import new_dice
from tourmodel.strategies.weave.weaving import factor_or_proof, reserve_for, weave

SMALL = 1500  # moves, each counted from both ends, up to which CP-SAT is quicker than loading numba
FALLBACK = 40_000  # moves up to which CP-SAT is worth a try when the weave stalls
WHOLE_LP = 2500  # squares up to which the LP takes the whole board
ONLY_CPSAT = frozenset({"clues", "symmetry", "uncrossed"})


def search(model: Model, job: Job) -> Outcome:
    outcome = _search(model, job)
    return with_hint(model, outcome) if isinstance(outcome, Reason) else outcome


def _search(model: Model, job: Job) -> Outcome:
    loop = Loop(model)
    reserve_for(loop)
    if model.objective == "longest":
        return STRATEGIES["cpsat"].run(model, job)
    job.say("trying the quick proofs")
    if reason := quick_proof(loop):
        return reason
    if model.rules & ONLY_CPSAT or job.constrain:
        return _factor_proof(loop, job) or _proved_if_possible(loop, job, STRATEGIES["cpsat"].run(model, job))
    outcome = next(outcome for outcome in _attempts(loop, job) if outcome is not None)
    if model.objective and isinstance(outcome, Tour):
        from tourmodel.strategies.polish.improving import improve

        job.offer(outcome)
        return improve(model, job)
    return outcome


def _attempts(loop: Loop, job: Job) -> Iterator[Outcome | None]:
    """Each way to settle a plain tour in turn, with more effort every time round."""
    moves = len(loop.model.moves.to)
    if moves <= SMALL:
        yield _factor_proof(loop, job)
        yield _cpsat(loop, job, rounds=1)
    weaving = weave(loop, job)
    for turn in itertools.count():
        job.strategy = "weave"
        yield next(weaving)
        if turn == 1:
            yield _linear_proof(loop, job)
        if turn % 2 and moves <= FALLBACK * (1 + turn // 8):
            yield _cpsat(loop, job, rounds=1 + turn // 2)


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
