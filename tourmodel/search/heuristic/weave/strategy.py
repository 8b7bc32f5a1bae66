"""The weave as methods: stamped, for every square, or for as many as can be."""

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.errors import UndecidedError
from tourmodel.problem.problem import Problem
from tourmodel.search.heuristic.weave import stamping
from tourmodel.search.heuristic.weave.longest import longest
from tourmodel.search.heuristic.weave.weaving import reserve_for, weave
from tourmodel.search.job import Job, Turns

ROUNDS_ALONE = 12


def stamped(problem: Problem, job: Job) -> Turns:
    if not stamping.suits(problem.model):
        return
    outcome = stamping.stamp(problem.model, job)
    if isinstance(outcome, Tour) and problem.model.objective:
        job.tighten(len(outcome), "longest")
    if outcome is not None:
        yield outcome


def woven(problem: Problem, job: Job) -> Turns:
    """After every second round, the place where the weave is stuck is searched exhaustively."""
    reserve_for(problem.graph)
    for turn, stuck in enumerate(weave(problem.graph, job)):
        if not isinstance(stuck, np.ndarray):
            yield stuck
        elif turn % 2:
            from tourmodel.search.exact.refuting import refute_in_windows

            yield refute_in_windows(problem.graph, stuck, job)
        else:
            yield None


def woven_alone(problem: Problem, job: Job) -> Turns:
    reserve_for(problem.graph)
    for _, stuck in zip(range(ROUNDS_ALONE), weave(problem.graph, job), strict=False):
        yield None if isinstance(stuck, np.ndarray) else stuck
    raise UndecidedError("the weave could neither join its cycles nor prove that they stay apart")


def woven_longest(problem: Problem, job: Job) -> Turns:
    if job.best is None:  # or else stamping has done what the weave can
        reserve_for(problem.graph)
        yield longest(problem.graph, job)
