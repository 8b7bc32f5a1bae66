"""The local search as a method: several runs side by side, each from one start after another."""

import itertools
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.problem.problem import Problem
from tourmodel.problem.rng import new_rng
from tourmodel.runtime.cores import cores
from tourmodel.search.heuristic.local.lines import lay_lines
from tourmodel.search.heuristic.local.run import Landscape, Run
from tourmodel.search.job import Job, Turns

FIRST_WALKS, WALKS_A_NODE = 20_000, 2  # in the first turn of a run
SEEKERS, MOST_THREADS = 2, 4  # runs that look for a first tour, on any machine, so that a seed gives one tour
PATIENCE = 200_000  # walks without progress before the first restart
SWEEP_WALKS = (20, 50, 100, 200, 400)  # from each active node, round by round; the last repeats
FRESH_SWEEPS, FURTHER_SWEEPS, REHEATS = 4, 12, 2  # in a round
SHORT = 8  # a tour of under an eighth of the board is cheap to sweep, so that goes before any fresh start
REHEATED = 1600  # nodes up to which it pays to heat the whole board at once
SCORING_WALKS = 3000  # between two offers, and one more for each node, so that scoring takes little time


def turns(problem: Problem, job: Job) -> Turns:
    model, size = problem.model, problem.graph.size
    job.say("stating the rules for the local search")
    landscape = Landscape(problem)
    if not landscape.table.has_fixed_moves:
        return
    threads = job.workers or min(MOST_THREADS, cores())
    count = threads if model.objective else SEEKERS
    rngs = np.random.default_rng(job.seed).spawn(count)
    searches = [Search(landscape, job, rng, place, count) for place, rng in enumerate(rngs)]
    for turn in itertools.count():
        walks = (min(FIRST_WALKS, 100 * size) + WALKS_A_NODE * size) << turn
        job.say("improving the tour by local search" if job.best else "mending the broken rules")
        with ThreadPoolExecutor(threads) as pool:
            tasks = [pool.submit(copy_context().run, search.advance, walks, searches) for search in searches]
            if found := next(filter(None, (task.result() for task in tasks)), None):
                break
        if all(search.is_over for search in searches):
            return
        yield None
    yield found


def _signed(tour: Tour) -> int:
    """Its value, signed so that less is better."""
    assert tour.model.goal and isinstance(tour.value, int)
    return tour.model.goal.sense * tour.value


class Search:
    """One thread's work. It is `place` of so many `searches`, which share out the directions of lines."""

    def __init__(
        self, landscape: Landscape, job: Job, rng: np.random.Generator, place: int, count: int
    ) -> None:
        self.landscape, self.job, self.rng, self.place, self.count = landscape, job, rng, place, count
        self.problem, self.model = landscape.problem, landscape.problem.model
        self.found: Tour | None = None
        self.is_over, self.credit = False, 0
        self._work = self._start()

    def advance(self, walks: int, searches: list["Search"]) -> Tour | None:
        """Work for so many walks. Of tours found in one turn, the first search's counts."""
        self.credit += walks
        while self.credit > 0 and not self.is_over and not self.job.is_optimal:
            if any(search.found for search in searches[: self.place + 1]):
                break
            spent = next(self._work, None)
            self.credit, self.is_over = self.credit - (spent or 1), spent is None
        return self.found

    def _start(self) -> Iterator[int]:
        self.run = Run(self.landscape, self.job, self.rng)
        for rounds in itertools.count():
            if self.model.objective:
                yield from self._round(rounds)
                continue
            if self.job.draft is None or not self.run.load(self.job.draft):
                return
            yield from self._mend(PATIENCE << rounds // 2)
            if not self.run.is_broken:
                self.found = self.run.tour()
                return

    def _mend(self, patience: int) -> Iterator[int]:
        for walks in self.run.mend(patience + 20 * self.problem.graph.size):
            if parts := self.run.nearest_miss:
                self.job.stage = "mending the tour by local search"
                if not self.job.unkept or len(parts) <= len(self.job.unkept):
                    self.job.unkept = parts
            yield walks

    def _round(self, rounds: int) -> Iterator[int]:
        """Fresh starts, and then the best tour of all."""
        walks = SWEEP_WALKS[min(rounds, len(SWEEP_WALKS) - 1)]
        if self.job.best is not None and SHORT * len(self.job.best) < self.problem.graph.size:
            yield from self._further(walks)
        for start in self._fresh_starts(rounds):
            yield self.problem.graph.size
            if start is not None and self.run.load(start):
                yield from self._afresh(walks, PATIENCE << rounds)
        for _ in range(REHEATS if self.problem.graph.size <= REHEATED else 0):
            if self.job.best is not None and self.run.load(self.job.best):
                yield from self.run.reheat(walks)
                yield from self._afresh(walks, PATIENCE)
        yield from self._further(walks)

    def _further(self, walks: int) -> Iterator[int]:
        for _ in range(FURTHER_SWEEPS):
            best = self.job.best
            if best is None:
                return
            is_level = self.run.is_loaded and not self.run.is_broken and self.run.value == _signed(best)
            if not is_level and not self.run.load(best):
                return
            yield from self._mend(PATIENCE)  # a lone square is given a neighbour, which may break a rule
            if self.run.is_broken:
                return
            yield from self._sweep(walks)

    def _fresh_starts(self, rounds: int) -> Iterator[np.ndarray | Tour | None]:
        guide, leaps = self.landscape.guide, self.model.geometry.forward_leaps
        if guide.likes_lines and not self.model.symmetry:
            order = np.random.default_rng(self.job.seed).permutation(len(leaps))
            share = -(-min(len(leaps), 4) // self.count)
            for at in range(rounds * share, (rounds + 1) * share):
                leap = leaps[order[(at * self.count + self.place) % len(leaps)]]
                yield lay_lines(self.problem, leap, self.job, new_rng(int(self.rng.integers(1 << 31))))
        if not guide.likes_lines or self.job.best is None:
            yield self.job.draft

    def _afresh(self, walks: int, patience: int) -> Iterator[int]:
        """The rules about steps come last: most exchanges break them, and few are needed to mend them."""
        run = self.run
        if self.landscape.is_numbered.any() and self.landscape.guide.likes_lines and run.has_broken_steps:
            run.heed(numbering=False)
            yield from self._mend(patience)
            for _ in range(0 if run.is_broken else FRESH_SWEEPS):
                yield from run.sweep(walks)
            run.heed(numbering=True)
        yield from self._mend(patience)
        for _ in range(0 if run.is_broken else FRESH_SWEEPS):
            yield from self._sweep(walks)

    def _sweep(self, walks: int) -> Iterator[int]:
        self._offer()
        unscored = 0
        for spent in self.run.sweep(walks):
            unscored += spent
            if unscored > SCORING_WALKS + self.problem.graph.size:
                unscored = 0
                self._offer()
            yield spent
        self._offer()
        yield 1

    def _offer(self) -> None:
        best = self.job.best
        if best is None or self.run.value < _signed(best):
            self.job.offer(self.run.tour())
