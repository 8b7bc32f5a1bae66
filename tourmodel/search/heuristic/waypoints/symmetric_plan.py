"""Plans for symmetric tours: every named square gets a step, and its images get the steps that follow."""

import numpy as np

from tourmodel.problem.tour_graph import TourGraph
from tourmodel.proofs.symmetry import SymmetryCases
from tourmodel.runtime.budget import checkpoint
from tourmodel.search.heuristic.waypoints.network import node_images
from tourmodel.search.heuristic.waypoints.plan import Planner

MOST_PIVOTS = 12  # moves that are tried as a pivot in one plan


class SymmetricPlanner(Planner):
    """The image of the square at step t is at step `sign * t + offset`, round the ring.

    A sign of -1 reverses the tour about its pivots: squares or moves that are their own images.
    """

    def __init__(self, graph: TourGraph) -> None:
        super().__init__(graph)
        ways, self.images = SymmetryCases(graph.model), node_images(graph)
        self.every_step = np.arange(1, self.squares + 1)
        self.fixed: list[int] = graph.nodes(ways.fixed_cells).tolist()
        self.pivots = graph.nodes(ways.fixed_moves).reshape(-1, 2)
        self.required = [a for a, b in graph.fixed.tolist() if self.images[1, a] == b]
        named = self.images[:, [*self.column, *self.fixed, *self.pivots.ravel()]]
        self.column = {node: at for at, node in enumerate(np.unique(named).tolist())}
        offsets = {}
        if not ways.against_shift:
            offsets[1] = np.unique(np.array([1, ways.period - 1]) * graph.size // ways.period)
        if not ways.against_reverse:
            offsets[-1] = self._reversals()
        fitting = {sign: self._fitting(sign, options) for sign, options in offsets.items()}
        self.offsets = {sign: options for sign, options in fitting.items() if len(options)}
        self.sign = self.offset = 0

    def _reversals(self) -> np.ndarray:
        """On a ring of even size, an even offset has two squares as its pivots, and an odd one two moves."""
        if self.graph.dummy is not None:
            return np.array([0])
        offsets = np.arange(self.squares)
        return offsets if self.squares % 2 else offsets[offsets % 2 != bool(self.fixed)]

    def _fitting(self, sign: int, offsets: np.ndarray) -> np.ndarray:
        """Those that leave every square with a given step time to reach the image of every other."""
        given = {node: int(steps[0]) for node, steps in self.allowed.items() if len(steps) == 1}
        size, twins = self.graph.size, self.images[1, list(given)].tolist()
        for node, step in given.items():
            for twin, other, apart in zip(twins, given.values(), self._apart(node, twins), strict=True):
                checkpoint()
                gaps = abs((sign * other + offsets - 1) % size + 1 - step)
                gaps = np.minimum(gaps, size - gaps) if self.graph.model.closed else gaps
                offsets = offsets[gaps == 0 if twin == node else gaps >= apart[gaps % 2]]
        return offsets

    def _steps(self, rng: np.random.Generator) -> dict[int, int] | None:
        if not self.offsets:
            return None
        self.sign = int(rng.choice(list(self.offsets)))
        self.offset, self.reverses = int(rng.choice(self.offsets[self.sign])), self.sign < 0
        steps: dict[int, int] = {}
        given = [node for node in self.turns if node not in self.anchors]
        is_placed = (
            all(self._place(node, self.allowed[node], steps, rng) for node in given)
            and (not self.reverses or self._place_pivots(steps, rng))
            and all(self._place(node, self.every_step, steps, rng) for node in self.order)
        )
        return steps if is_placed and (np.diff([steps[node] for node in self.order]) > 0).all() else None

    def _place_pivots(self, steps: dict[int, int], rng: np.random.Generator) -> bool:
        beyond = (self.offset - 2 * self.every_step) % self.graph.size  # from a step to that of its image
        if not all(self._place(node, self.every_step[beyond == 0], steps, rng) for node in self.fixed):
            return False
        for step in self.every_step[beyond == 1].tolist():
            known = [node for node, taken in steps.items() if taken == step]
            nodes = known or [*self.required, *rng.permutation(self.pivots.ravel())[:MOST_PIVOTS].tolist()]
            tries = (node for node in nodes for node in self.images[:, node].tolist() if node in self.pivots)
            if not any(self._place(node, np.array([step]), steps, rng) for node in tries):
                return False
        return True

    def _place(self, node: int, options: np.ndarray, steps: dict[int, int], rng: np.random.Generator) -> bool:
        """Give a node one of the `options`, if it has no step yet, and give its images theirs."""
        if node in steps:
            return steps[node] in options
        size, orbit = self.graph.size, self.images[:, node].tolist()
        options, spare = self._room(node, options, steps)
        gaps = abs(self._following(options) - options)
        gaps = np.minimum(gaps, size - gaps) if self.graph.model.closed else gaps
        fits = gaps == 0 if orbit[1] == node else gaps >= self._apart(node, orbit[1:2])[0, gaps % 2]
        for times, twin in enumerate(orbit):
            before, after = self._bounds(twin, steps)
            twin_steps = self._following(options, times)
            fits &= (before < twin_steps) & (twin_steps < after)
        if not fits.any():
            return False
        options = options[fits & (spare >= spare[fits].max() / 2)]
        step = options[np.argmin(abs(options - self._fair_step(node, steps, rng)))]
        steps.update({twin: int(self._following(step, times)) for times, twin in enumerate(orbit)})
        return True

    def _following(self, steps: np.ndarray, times: int = 1) -> np.ndarray:
        for _ in range(times):
            steps = (self.sign * steps + self.offset - 1) % self.graph.size + 1
        return steps

    def _fair_step(self, node: int, steps: dict[int, int], rng: np.random.Generator) -> float:
        """One that leaves the next squares of `order` their share of the room."""
        if node not in self.order:
            return rng.uniform(1, self.squares)
        before, after = np.clip(self._bounds(node, steps), 0, self.squares + 1)
        later = [other in steps for other in self.order[self.order.index(node) :]]
        return before + (after - before) * rng.uniform(0.5, 1.5) / (1 + [*later, True].index(True))
