"""One scheduler: methods take turns of doubling length on a problem, and share its best tour and bound.

Turns are counted in steps of work and never in seconds, so that a seed always gives the same tour.
"""

import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tourmodel.answer.tour import Tour
from tourmodel.errors import MemoryLimitError, UndecidedError, UnsupportedError
from tourmodel.problem.problem import Problem
from tourmodel.search.job import Job, Outcome, Turns

Solver = Callable[[Problem, Job], Turns]


class Method(NamedTuple):
    """`turns` runs on a problem that it `suits`, once the others have had so many rounds as it `waits`.

    A method with a dear first turn waits until theirs are as dear. `name` is what an answer calls it.
    """

    name: str
    turns: Solver
    suits: Callable[[Problem], bool] = lambda problem: True
    waits: Callable[[Problem], int] = lambda problem: 0


def take_turns(methods: Sequence[Method], problem: Problem, job: Job) -> Turns:
    """Yield None after each round, and at last the outcome. Raise UndecidedError once all have given up.

    No method is asked whether it suits before its first turn, as that may take the move graph.
    """
    running: dict[Method, Turns] = {}
    left = list(methods)
    excuse: Exception = UndecidedError("no method that suits the model settled it")
    for rounds in itertools.count():
        for method in list(left):
            try:
                if method not in running:
                    if not method.suits(problem):
                        left.remove(method)
                        continue
                    if method.waits(problem) > rounds:
                        continue
                    running[method] = method.turns(problem, job)
                job.strategy = method.name or job.strategy
                outcome = next(running[method])
            except StopIteration:
                outcome = None
                left.remove(method)
            except (UndecidedError, UnsupportedError) as refusal:
                outcome = None
                if not (isinstance(excuse, MemoryLimitError) and isinstance(refusal, MemoryLimitError)):
                    excuse = refusal.with_traceback(None)  # of those that need memory, the first needs least
                left.remove(method)
            if isinstance(outcome, Tour) and problem.model.objective:
                job.offer(outcome)
                outcome = None
            if job.is_optimal:
                outcome = job.best
            if outcome is not None:
                yield outcome
                return
            job.check()
        if not left:
            is_too_large = isinstance(excuse, MemoryLimitError) and job.best is None
            raise excuse if is_too_large else UndecidedError(str(excuse))
        if any(method in running for method in left):
            yield None


def settled(turns: Turns) -> Outcome:
    """Take turns until there is an outcome."""
    for outcome in turns:
        if outcome is not None:
            return outcome
    raise UndecidedError("the search gave up")
