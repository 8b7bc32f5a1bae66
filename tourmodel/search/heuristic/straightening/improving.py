"""Improve a tour's turns or crossings: lay parallel lines, and anneal the bends window by window."""

import itertools
import math
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.errors import InternalError, UndecidedError, UnsupportedError
from tourmodel.model.model import Model
from tourmodel.runtime.cores import cores
from tourmodel.runtime.memory import reserve
from tourmodel.search.heuristic.straightening.runs import Run
from tourmodel.search.job import Job

Task = Callable[[], None]

TINY = 30  # squares up to which CP-SAT is done before annealing could load
PROVABLE = {"fewest-turns": 150, "fewest-crossings": 64}  # squares up to which CP-SAT can prove an optimum
ROUNDS_BEFORE_PROOF = 4
FRESH_STARTS, MELTS = 4, 3  # in a round
MELTABLE = {"fewest-turns": 1600, "fewest-crossings": 500}  # squares up to which melting pays
WALKS = (20, 50, 100, 200, 400)  # from each bend of a window, round by round; the last repeats
BYTES_PER_SQUARE = 200  # for each thread
MOST_THREADS = 4


def improve(model: Model, job: Job) -> Tour:
    """Improve `job.best`, and return it once it is proven optimal. Otherwise go on until time runs out."""
    if job.best is None or model.goal is None or model.objective not in PROVABLE:
        raise InternalError("there is no tour with turns or crossings to improve")
    job.tighten(model.goal.plain_bound(model.setting), model.objective)
    try:
        if model.board.size > TINY and not job.is_optimal:
            is_provable = model.board.size <= PROVABLE[model.objective]
            _share_out(_tasks(model, job, ROUNDS_BEFORE_PROOF if is_provable else math.inf), model, job)
        if not job.is_optimal:
            from tourmodel.search.exact.cpsat.strategy import prove

            prove(model, job)
    except UnsupportedError as refusal:  # the tour so far is still an answer
        raise UndecidedError(str(refusal)) from None
    return job.best


def _tasks(model: Model, job: Job, rounds: float) -> Iterator[Task]:
    """Each round makes some fresh starts, takes the best tour further, and melts it if it is small."""
    rng, leaps = np.random.default_rng(job.seed), model.geometry.forward_leaps
    directions = itertools.cycle([leaps[at] for at in rng.permutation(len(leaps))])
    for done in itertools.takewhile(lambda done: done < rounds, itertools.count()):
        walks = WALKS[min(done, len(WALKS) - 1)]
        *fresh, further = (Run(model, job, own, walks) for own in rng.spawn(FRESH_STARTS + 1))
        starts = [partial(run.start_afresh, next(directions)) for run in fresh]
        yield from (
            starts[0],
            further.go_further,
        )  # so that one thread gains while another lays lines
        if done == 0 and model.objective == "fewest-turns" and rounds == math.inf:
            from tourmodel.search.heuristic.straightening.turn_bound import bound_turns

            yield partial(bound_turns, model, job)
        yield from starts[1:]
        if model.board.size <= MELTABLE[str(model.objective)]:
            yield from (Run(model, job, own, walks).melt for own in rng.spawn(MELTS))


def _share_out(tasks: Iterator[Task], model: Model, job: Job) -> None:
    """Do the tasks on several threads, until they run out, one raises, or the best tour is optimal."""
    job.say("annealing")
    threads = job.workers or min(MOST_THREADS, cores())
    reserve(
        threads * (BYTES_PER_SQUARE * model.board.size + 8 * len(model.moves.to)), f"annealing {model.board}"
    )
    taking, over = threading.Lock(), threading.Event()

    def work() -> None:
        try:
            while not (job.is_optimal or over.is_set()):
                with taking:
                    task = next(tasks, None)
                if task is None:
                    return
                task()
        finally:
            over.set()

    with ThreadPoolExecutor(threads) as pool:
        for worker in [pool.submit(copy_context().run, work) for _ in range(threads)]:
            worker.result()
