"""Improve a tour's turns or crossings: comb the board into lines, and anneal the bends window by window."""

import itertools
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.errors import InternalError, UndecidedError, UnsupportedError
from tourmodel.memory import reserve
from tourmodel.model.model import Model
from tourmodel.model.piece import Leap
from tourmodel.strategies.cpsat.bounds import plain_bound
from tourmodel.strategies.cpsat.pairs import forward_leaps
from tourmodel.strategies.job import Job
from tourmodel.strategies.polish.annealing import anneal
from tourmodel.strategies.polish.combing import comb
from tourmodel.strategies.polish.cover import Cover
from tourmodel.strategies.polish.windows import Window, squares_near

TINY = 30  # squares up to which CP-SAT is done before annealing could load
SMALL = 100  # squares up to which CP-SAT has a chance of proving the optimum
COMBINGS = 4  # fresh starts in a round
SWEEPS = 4  # over all the bends of a fresh start
WALKS = (20, 50, 100, 200, 400)  # from each bend of a window, in each round; the last repeats
WINDOW_SIZES = (100, 400)
HEATS = (0.4, 1.3)
TOLL = 1.5  # what a second cycle costs while annealing
JOINING_TOLLS = (4, 4, 8, 8, 16, 16, 32, 32)
BYTES_PER_SQUARE = 200  # for each thread
MOST_THREADS = 4


def improve(model: Model, job: Job) -> Tour:
    """Improve `job.best`, and return it once it is proven optimal. Otherwise go on until time runs out."""
    job.tighten(plain_bound(model), model.objective)
    try:
        if model.board.size > TINY:
            _run_rounds(model, job, 3 if model.board.size <= SMALL else None)
    except UnsupportedError as refusal:  # the tour so far is still an answer
        raise UndecidedError(str(refusal)) from None
    if not job.is_optimal:
        from tourmodel.strategies.cpsat import strategy

        strategy.search(model, job)
    if job.best is None:
        raise InternalError("there is no tour to improve")
    return job.best


def _run_rounds(model: Model, job: Job, rounds: int | None) -> None:
    """Each round makes some fresh starts, and then goes over the best tour again."""
    if job.is_optimal:
        return
    job.say("annealing")
    threads = job.workers or min(MOST_THREADS, os.cpu_count() or 1)
    reserve(
        threads * (BYTES_PER_SQUARE * model.board.size + 4 * len(model.moves.to)), f"annealing {model.board}"
    )
    leaps, lock = forward_leaps(model), threading.Lock()
    order = np.random.default_rng(job.seed).permutation(len(leaps))
    combings, turns = itertools.cycle([leaps[at] for at in order]), itertools.count()
    failed = threading.Event()

    def work() -> None:
        try:
            while not (job.is_optimal or failed.is_set()):
                round_, place = divmod(turn := next(turns), COMBINGS + 1)
                if rounds is not None and round_ >= rounds:
                    return
                run = Run(model, job, np.random.default_rng([job.seed, turn]), WALKS[: round_ + 1][-1], lock)
                run.polish(next(combings) if place < COMBINGS else None)
        except BaseException:
            failed.set()
            raise

    with ThreadPoolExecutor(threads) as pool:
        for worker in [pool.submit(copy_context().run, work) for _ in range(threads)]:
            worker.result()


class Run:
    """Work on one cover, with `walks` from each bend of each window."""

    def __init__(
        self, model: Model, job: Job, rng: np.random.Generator, walks: int, lock: threading.Lock
    ) -> None:
        self.model, self.job, self.rng, self.walks, self.lock = model, job, rng, walks, lock
        self.next_offer = 0.0

    def polish(self, leap: Leap | None) -> None:
        """Start afresh from lines along `leap`, or failing that from the best tour."""
        cover = None if leap is None else comb(self.model, leap, self.job, self.rng)
        sweeps = SWEEPS if cover else 3 * SWEEPS
        if cover is None or not self.join(cover):
            cover = Cover(self.model, self.job.best)
        for _ in range(sweeps):
            self.sweep(cover, cover.bends(), self.walks, TOLL)
            self.offer(cover)

    def join(self, cover: Cover) -> bool:
        """Try to make the cover one cycle."""
        for attempt, toll in enumerate(JOINING_TOLLS):
            if not len(strays := cover.strays()):
                break
            self.sweep(cover, strays[cover.is_bent(strays)], WALKS[0] * (attempt + 1), toll)
        return not len(cover.strays())

    def sweep(self, cover: Cover, centres: np.ndarray, walks: int, toll: float) -> None:
        """Anneal windows until each of `centres` has been well inside one."""
        done = np.zeros(cover.dummy, bool)
        for centre in self.rng.permutation(centres):
            if done[centre] or self.job.is_optimal:
                continue
            self.job.check()
            size = self.rng.integers(*WINDOW_SIZES)
            squares = squares_near(cover, centre, size)
            done[squares[: 3 * size // 4]] = True
            window, heat = Window(cover, squares), self.rng.uniform(*HEATS)
            roots = np.searchsorted(window.nodes, squares[cover.is_bent(squares)])
            seed = int(self.rng.integers(2**31))
            window.paste(anneal(window.patch, roots, walks * len(roots), heat, toll, seed, self.job.halt))
            if self.job.elapsed >= self.next_offer:
                self.offer(cover)

    def offer(self, cover: Cover) -> None:
        """Scoring a huge tour is slow, so windows wait until it is a small share of the time."""
        began = self.job.elapsed
        if (tour := cover.tour()) is not None and tour.value is not None:
            with self.lock:
                self.job.offer(tour)
        self.next_offer = self.job.elapsed + 10 * (self.job.elapsed - began)
