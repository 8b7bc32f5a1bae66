"""The strategy `weave`."""

from itertools import islice

from tourmodel.errors import UndecidedError
from tourmodel.model.model import Model
from tourmodel.proofs.loop import Loop
from tourmodel.strategies.job import Job, Outcome
from tourmodel.strategies.weave.weaving import reserve_for, weave

ROUNDS = 12


def search(model: Model, job: Job) -> Outcome:
    loop = Loop(model)
    reserve_for(loop)
    for outcome in islice(weave(loop, job), ROUNDS):
        if outcome is not None:
            return outcome
    raise UndecidedError("the weave could neither join its cycles nor prove that they stay apart")
