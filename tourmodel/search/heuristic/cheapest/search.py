"""The cheapest cycle of a network so far, and the bound on it. Each helps to better the other."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.problem.rng import new_rng
from tourmodel.problem.tour_graph import Factor
from tourmodel.search.bounds.branch_and_cut import BranchAndCut
from tourmodel.search.bounds.held_karp import Ascent
from tourmodel.search.bounds.network import SCALE, Network
from tourmodel.search.heuristic.cheapest.candidates import candidates, nearest_edges
from tourmodel.search.heuristic.cheapest.crossover import crossed
from tourmodel.search.heuristic.cheapest.first_tour import first_tour
from tourmodel.search.heuristic.cheapest.lin_kernighan import improve
from tourmodel.search.job import Job

WIDTHS = (3, 5, 8)  # of the lists of candidates
PROVABLE_EDGES, PROVABLE_NODES = 15_000, 1000
THREADS = 2  # and not the number of cores, so that a seed gives the same tour on any machine
NODES_A_KICK = 8  # of those that are made to leave a local optimum


class Search:
    """It tells the job of each gain at once. `lift` turns a cycle into a tour."""

    def __init__(
        self,
        network: Network,
        factor: Factor,
        penalties: np.ndarray,
        lift: Callable[[np.ndarray], Tour],
        job: Job,
    ) -> None:
        self.network, self.factor, self.lift, self.job = network, factor, lift, job
        self.ascent = Ascent(network, penalties)
        self.adjacency = network.adjacency(penalties)
        self.nearest = nearest_edges(network, self.ascent.best, WIDTHS[-1])
        self.rng = np.random.default_rng(job.seed)
        self.cycle = np.empty(0, np.int32)
        self.cost: int | None = None
        self.is_stuck = False
        self.proof: BranchAndCut | None = None
        job.tighten(self.ascent.best.bound, "cheapest")

    def likely_edges(self, width: int) -> np.ndarray:
        """The candidates, and the 1-tree, which keeps them connected."""
        is_likely, nearest = self.network.fixed.copy(), self.nearest[:, :width]
        is_likely[nearest[nearest >= 0]] = is_likely[self.ascent.best.edges] = True
        return np.flatnonzero(is_likely)

    def offer(self, cycle: np.ndarray | None) -> None:
        """Keep the best of both cycles. A kick may have left an edge in this one that does not exist."""
        if cycle is None or (self.network.edges_of(cycle) < 0).any():
            return
        before = self.cycle
        self._keep(cycle)  # first, since the time limit may cut the crossover short
        if len(before):
            self._keep(crossed(self.network, cycle, before))

    def _keep(self, cycle: np.ndarray) -> None:
        cost = self.network.cost(cycle)
        if self.cost is None or cost < self.cost:
            self.job.offer(self.lift(cycle))
        if self.cost is None or cost <= self.cost:
            self.cycle, self.cost = cycle, cost

    def construct(self) -> None:
        levels = [self.likely_edges(width) for width in WIDTHS]
        self.offer(first_tour(self.network, self.factor, levels, self._new_rng(), self.job))

    def ascend(self, steps: int) -> None:
        self.job.say("raising Held and Karp's bound")
        before, likely = self.ascent.best, np.append(self.likely_edges(5), self.network.edges_of(self.cycle))
        self.ascent.climb(likely, self.network.cost(self.cycle), steps, self.job)
        if (tree := self.ascent.best) is not before:
            self.job.tighten(tree.bound, "cheapest")
            self.adjacency = self.network.adjacency(tree.penalties)
            self.nearest = nearest_edges(self.network, tree, WIDTHS[-1])

    def improve(self, steps: int) -> None:
        """Run Lin-Kernighan side by side, and cross the results. After a round in vain, kick hard first."""
        self.job.say("improving the tour by Lin-Kernighan")
        threads, before = self.job.workers or THREADS, self.cost
        kicks = 1 + self.network.size // NODES_A_KICK if self.is_stuck else 0
        with ThreadPoolExecutor(threads) as pool:
            runs = []
            for width in self.rng.choice(WIDTHS[1:], threads):
                near = candidates(self.network, self.ascent.best, self.nearest[:, :width])
                task = partial(
                    improve, self.adjacency, near, self.cycle, self._new_rng(), steps, self.job.halt, kicks
                )
                runs.append(pool.submit(copy_context().run, task))
        for run in runs:
            self.offer(run.result())
        self.is_stuck = self.cost == before

    def prove(self, steps: int) -> None:
        """If few edges can lie on a cheaper cycle, search those by branch and cut."""
        tree, ceiling = self.ascent.best, self.network.cost(self.cycle)
        is_left = tree.alphas <= SCALE * (ceiling - 1) - tree.value
        if np.count_nonzero(is_left) > PROVABLE_EDGES or self.network.size > PROVABLE_NODES:
            return
        if self.proof is None or self.proof.ceiling > ceiling:
            self.proof = BranchAndCut(self.network.taking(is_left), ceiling, self.offer, self.job)
        self.job.say("proving the optimum by branch and cut")
        self.proof.work(steps)

    def _new_rng(self) -> np.ndarray:
        return new_rng(int(self.rng.integers(1 << 31)))
