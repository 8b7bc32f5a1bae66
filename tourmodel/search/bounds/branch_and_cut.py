"""Best-first branch and cut, which raises the bound until it meets the cheapest tour."""

import heapq
from collections.abc import Callable

import numpy as np

from tourmodel.model.moves import partners
from tourmodel.problem.cycles import trace
from tourmodel.search.bounds.cuts import ZERO, violated_cuts
from tourmodel.search.bounds.network import Network
from tourmodel.search.bounds.subtour_lp import UNIT, Solution, SubtourLP
from tourmodel.search.job import Job

CUT_ROUNDS = 4  # at one node of the search
ROOT_GAIN = 50  # the root is cut again while that closes one part in so many of the gap
TRIALS = 4  # new edges on which branching is tried, at one node
SPARE_CUTS, IDLE_SOLVES = 60, 25  # once there are so many more cuts, those idle for so long are dropped

Choices = tuple[tuple[int, bool], ...]  # edges, and whether a tour takes each


class BranchAndCut:
    """The search for a cycle that costs less than `ceiling`. It can be taken up where it stopped."""

    def __init__(self, network: Network, ceiling: int, offer: Callable[[np.ndarray], None], job: Job) -> None:
        self.ceiling, self.offer, self.job = ceiling, offer, job
        self.lp, self.kept_cuts = SubtourLP(network), 0
        self.open: list[tuple[int, Choices]] = [(0, ())]  # a heap of nodes, by bound
        self.scores: dict[int, int] = {}  # how well branching on each edge did when it was last tried
        self.steps_left, self.has_failed = 0, False

    def work(self, steps: int) -> None:
        """A step takes about as long as one of Lin-Kernighan."""
        self.steps_left += steps
        while self.open and self.steps_left > 0 and not self.has_failed:
            bound, choices = heapq.heappop(self.open)
            try:
                children = self._children(bound, choices)
            except FloatingPointError:
                self.has_failed = True
                return
            for child in children:
                heapq.heappush(self.open, child)
            if self.open and self._is_hopeless(self.open[0][0]):
                self.open.clear()
            self.job.tighten(-(-self.open[0][0] // UNIT) if self.open else self.ceiling, "cheapest")

    def _is_hopeless(self, bound: int) -> bool:
        return bound > UNIT * (self.ceiling - 1)

    def _children(self, bound: int, choices: Choices) -> list[tuple[int, Choices]]:
        if len(self.lp.cuts) > self.kept_cuts + SPARE_CUTS:
            self._rebuild(np.ones_like(self.lp.network.fixed))
        if (solution := self._cut(choices)) is None:
            return []
        if not choices and ROOT_GAIN * (solution.bound - bound) > UNIT * self.ceiling - bound:
            self._rebuild(
                self.lp.network.fixed | (solution.reduced <= UNIT * (self.ceiling - 1) - solution.bound)
            )
            return [(solution.bound, ())]
        branchings = [self._branching(solution, choices, edge) for edge in self._trials(solution, choices)]
        return max(branchings, default=(0, []))[1]

    def _rebuild(self, kept: np.ndarray) -> None:
        """With just the edges `kept`, and the cuts in use. Only the root may drop edges."""
        cuts = [cut.within(kept) for cut in self.lp.used_cuts(IDLE_SOLVES)]
        self.lp, self.kept_cuts = SubtourLP(self.lp.network.taking(kept), cuts), len(cuts)

    def _limits(self, choices: Choices) -> np.ndarray:
        fixed = self.lp.network.fixed
        limits = np.stack([fixed, np.ones_like(fixed)], axis=1)
        for edge, is_taken in choices:
            limits[edge] = is_taken
        return limits

    def _solve(self, choices: Choices) -> Solution | None:
        """None if no cheaper cycle keeps these choices."""
        self.job.check()
        solution = self.lp.solve(self._limits(choices))
        self.steps_left -= self.lp.entries * (60 + self.lp.solver.iterations()) // 20
        return None if solution is None or self._is_hopeless(solution.bound) else solution

    def _cut(self, choices: Choices) -> Solution | None:
        """Solve and add cuts by turns. A solution in whole numbers is cut until it is one cycle."""
        network, rounds = self.lp.network, 0
        while True:
            if (solution := self._solve(choices)) is None:
                return None
            rounds += 1
            is_whole = abs(solution.values - solution.values.round()).max() < ZERO
            cuts = violated_cuts(network, solution.values) if is_whole or rounds < CUT_ROUNDS else []
            if not cuts:
                break
            self.lp.add(cuts)
        if is_whole:
            cycle = trace(partners(network.size, network.taking(solution.values > 0.5).pairs())).order
            self.offer(cycle)
            self.ceiling = min(self.ceiling, network.cost(cycle))
        return None if self._is_hopeless(solution.bound) else solution

    def _trials(self, solution: Solution, choices: Choices) -> list[int]:
        """Edges to branch on: dear ones that are nearly half taken. Of those tried before, only the best."""
        limits, doubt = self._limits(choices), np.minimum(solution.values, 1 - solution.values)
        order = np.lexsort((-self.lp.network.prices, -doubt.round(1), doubt < ZERO))
        edges = order[limits[order, 0] != limits[order, 1]][
            : np.clip((doubt >= ZERO).sum(), 1, 3 * TRIALS)
        ].tolist()
        tried = sorted((edge for edge in edges if edge in self.scores), key=self.scores.__getitem__)
        return [edge for edge in edges if edge not in self.scores][:TRIALS] + tried[-1:]

    def _branching(
        self, parent: Solution, choices: Choices, edge: int
    ) -> tuple[int, list[tuple[int, Choices]]]:
        """Its score, which is the product of the gains on both sides, and the sides that stay open."""
        score, children = 1, []
        for is_taken in (False, True):
            side = (*choices, (edge, is_taken))
            solution = self._solve(side)
            bound = UNIT * self.ceiling if solution is None else max(parent.bound, solution.bound)
            score *= bound - parent.bound + UNIT // 100
            if solution is not None:
                children.append((bound, side))
        self.scores[edge] = score
        return score, children
