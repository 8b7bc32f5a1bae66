"""One run of annealing: take a cover, make it one cycle, and sweep its bends window by window."""

import math
import threading

import numpy as np

from tourmodel.board.piece import Leap
from tourmodel.model.model import Model
from tourmodel.search.heuristic.straightening.annealing import anneal
from tourmodel.search.heuristic.straightening.cover import BoardCover
from tourmodel.search.heuristic.straightening.parallel_lines import lay_lines
from tourmodel.search.heuristic.straightening.windows import Window, squares_near
from tourmodel.search.job import Job

FRESH_SWEEPS, FURTHER_SWEEPS = 4, 12  # over a fresh start, and over the best tour
WINDOW_SIZES = (100, 400)  # sizes and heats are drawn from a range, as no one value suits every board
LARGE = 40_000  # squares past which windows grow, as cutting one out takes a walk round the whole cover
HEATS = (0.4, 1.3)
SCORING_WALKS, SQUARES_PER_WALK = 300, 80  # scoring takes as long as these walks, and one for so many squares
QUENCHES = 8
# The toll in a quench, and the heat after it. Cycles that cross little are hard to join again.
MELTING = {"fewest-turns": (0.5, 0.6), "fewest-crossings": (1.5, 0.9)}
TOLL = 1.5  # what one more cycle costs while annealing
JOINING = ((4, 10), (4, 20), (8, 20), (8, 40), (16, 40), (16, 80), (32, 80), (32, 160))  # tolls and walks

_offering = threading.Lock()


class Run:
    """Work on one cover, with `walks` from each bend of each window."""

    def __init__(self, model: Model, job: Job, rng: np.random.Generator, walks: int) -> None:
        self.model, self.job, self.rng, self.walks = model, job, rng, walks
        self.walks_to_offer, self.must_lead, self.is_behind = 0, False, False

    def start_afresh(self, leap: Leap) -> None:
        """Start from lines along `leap`. Where they cannot be made a tour, work on the best one instead."""
        cover = lay_lines(self.model, leap, self.job, self.rng)
        if cover and self._join(cover):
            self._straighten(cover, FRESH_SWEEPS)
        else:
            self.go_further(FRESH_SWEEPS)

    def go_further(self, sweeps: int = FURTHER_SWEEPS) -> None:
        """Work on the best tour, until another run overtakes it."""
        self.must_lead, self.is_behind = True, False
        self._straighten(BoardCover(self.model, self.job.best), sweeps)

    def melt(self) -> None:
        """Melt the whole of the best tour and quench it, several times. Then anneal the best outcome slowly.

        A quench settles which way the lines run in each part of the board, and that no window can change.
        """
        cover = BoardCover(self.model, self.job.best)
        window, squares = Window(cover, np.arange(cover.dummy)), np.arange(cover.dummy)
        walks, halt, seeds = (
            self.walks * len(squares),
            self.job.halt,
            self.rng.integers(2**31, size=QUENCHES + 1),
        )
        toll, heat = MELTING[str(self.model.objective)]
        patches = [window.patch.copy() for _ in range(QUENCHES)]
        costs = [
            anneal(patch, squares, walks // 2, HEATS[1], toll, seed, halt)[1]
            for patch, seed in zip(patches, seeds[1:].tolist(), strict=True)
        ]
        window.paste(
            anneal(patches[np.argmin(costs)], squares, 3 * walks, heat, TOLL, int(seeds[0]), halt)[0]
        )
        self._offer(cover)
        self.job.check()

    @property
    def _is_over(self) -> bool:
        return self.job.is_optimal or (self.must_lead and self.is_behind)

    def _straighten(self, cover: BoardCover, sweeps: int) -> None:
        for _ in range(sweeps):
            self._sweep(cover, cover.bends(), self.walks, TOLL)
            self._offer(cover)
            if self._is_over:
                return

    def _join(self, cover: BoardCover) -> bool:
        """Try to make the cover one cycle."""
        for toll, walks in JOINING:
            if not len(strays := cover.strays()):
                return True
            self._sweep(cover, strays[cover.is_bent(strays)], walks, toll)
        return not len(cover.strays())

    def _sweep(self, cover: BoardCover, centres: np.ndarray, walks: int, toll: float) -> None:
        """Anneal windows until each of `centres` has been well inside one."""
        done = np.zeros(cover.dummy, bool)
        for centre in self.rng.permutation(centres).tolist():
            if self._is_over:
                return
            if done[centre]:
                continue
            self.job.check()
            size = int(self.rng.integers(*WINDOW_SIZES) * max(1, math.sqrt(cover.dummy / LARGE)))
            squares = squares_near(cover, centre, size)
            done[squares[: 3 * size // 4]] = True
            self._anneal(cover, squares, walks, toll)
            if self.walks_to_offer <= 0:
                self._offer(cover)

    def _anneal(self, cover: BoardCover, squares: np.ndarray, walks: int, toll: float) -> None:
        window, heat, seed = Window(cover, squares), self.rng.uniform(*HEATS), int(self.rng.integers(2**31))
        roots = np.searchsorted(window.nodes, squares[cover.is_bent(squares)])
        window.paste(anneal(window.patch, roots, walks * len(roots), heat, toll, seed, self.job.halt)[0])
        self.walks_to_offer -= walks * len(roots)

    def _offer(self, cover: BoardCover) -> None:
        """Scoring a huge tour is slow, so a sweep does it only often enough to take a tenth of the time.

        That time is counted in walks. The first of equal tours is kept, so the clock must not choose it.
        """
        if (tour := cover.tour()) is not None and tour.value is not None:
            with _offering:
                self.job.offer(tour)
                self.is_behind = self.job.best is not None and self.job.best.value != tour.value
        self.walks_to_offer = 10 * (SCORING_WALKS + cover.dummy // SQUARES_PER_WALK)
