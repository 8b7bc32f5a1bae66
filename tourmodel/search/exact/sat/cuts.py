"""Solve for a cycle cover, cut off its subtours, and solve again."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from tourmodel.clauses.cover import Cover
from tourmodel.clauses.formula import TRUE
from tourmodel.model.moves import Moves
from tourmodel.problem.components import find_parts
from tourmodel.problem.cycles import Cycles, swap_all, trace
from tourmodel.problem.mates import CycleCover
from tourmodel.problem.rng import new_rng
from tourmodel.search.exact.sat.solver import Solver, reserve
from tourmodel.search.job import Job

CONFLICTS_AT_A_TIME = 2000  # between two looks at the effort
EFFORT_PER_CONFLICT, EFFORT_PER_NODE = 100, 4  # in propagations, the second for each round


class SubtourSearch:
    """A search for one cycle that can be resumed. `regions` are those whose borders it has cut.

    Where nodes are optional, a cycle is a subtour only if the tour must also go elsewhere. An *anchor* is a
    set of nodes of which every solution visits one, so a cycle that misses an anchor is a subtour.
    """

    def __init__(self, cover: Cover, job: Job) -> None:
        reserve(cover.variables, len(cover))
        self.cover, self.job = cover, job
        self.solver, self.rounds = Solver(job, phase=0), 0
        self.regions: list[np.ndarray] = []
        self.cycle = np.empty(0, np.int32)
        self._anchors = [{node} for node in np.flatnonzero(cover.visits == TRUE).tolist()]
        for block in cover.blocks:
            self.solver.add(block)

    @property
    def effort(self) -> int:
        """The work so far, which grows about as the time does."""
        solver, rounds = self.solver, self.rounds * self.cover.size
        return solver.propagations + EFFORT_PER_CONFLICT * solver.conflicts + EFFORT_PER_NODE * rounds

    def run(self, effort: float = math.inf) -> bool | None:
        """Whether there is a cycle, which is then `cycle`. None once the effort in all reaches `effort`."""
        while self.effort < effort:
            self.job.say(f"searching with CaDiCaL: {len(self.regions):,} cuts")
            found = self.solver.solve(conflicts=CONFLICTS_AT_A_TIME)
            if found is False or (found and self._is_one_cycle()):
                return found
        return None

    def cut(self, regions: Sequence[np.ndarray], visits_outside: bool = True) -> None:
        self.regions += regions
        self.solver.add_cuts(
            [clause for region in regions for clause in self.cover.cut(region, visits_outside)]
        )

    def _is_one_cycle(self) -> bool:
        """Cut off the solution's subtours. A cycle that meets every anchor may do by itself, so try that."""
        while len(cycles := self._cycles()) > 1:
            if not (cycles := self._cut_subtours(cycles)):
                return False
            longest = max(cycles, key=len)
            elsewhere = np.delete(self.cover.visits, longest)
            found = self.solver.solve(-elsewhere, conflicts=CONFLICTS_AT_A_TIME)
            if found is None:
                self.cut([np.array(longest)], visits_outside=False)
            elif not found:
                is_in_core = np.isin(-self.cover.visits, self.solver.core())
                self._anchors.append(set(np.flatnonzero(is_in_core).tolist()))
                self._cut_subtours(cycles)
            if not found:
                return False
        self.cycle = np.array(cycles[0], np.int32)
        return True

    def _cut_subtours(self, cycles: list[list[int]]) -> list[list[int]]:
        """Return the cycles that are not known to be subtours."""
        subtours, others = [], []
        for cycle in cycles:
            nodes = set(cycle)
            if any(map(nodes.isdisjoint, self._anchors)):
                subtours.append(np.array(cycle))
            else:
                others.append(cycle)
        self.cut(subtours)
        return others

    def _cycles(self) -> list[list[int]]:
        """Those of the solution, in their direction. Unlike `trace`, it takes a cycle of two nodes."""
        self.rounds += 1
        mates = self._mates()
        ahead, behind = mates.T.tolist()
        is_traced = (mates[:, 0] == np.arange(len(mates))).tolist()
        cycles = []
        for first in range(len(mates)):
            if is_traced[first]:
                continue
            cycle, before, node = [], behind[first], first
            while not is_traced[node]:
                is_traced[node] = True
                cycle.append(node)
                before, node = node, behind[node] if ahead[node] == before else ahead[node]
            cycles.append(cycle)
        return cycles

    def _mates(self) -> np.ndarray:
        """Each node's neighbours on its cycle, the next one first. A node that is left out has itself."""
        cover, values = self.cover, self.solver.values
        mates = np.repeat(np.arange(cover.size, dtype=np.int32), 2).reshape(-1, 2)
        if cover.directed:
            made = values[cover.arcs]
            tails, heads = cover.tails[made], cover.heads[made]
            mates[tails, 0], mates[heads, 1] = heads, tails
        else:
            is_made = np.tile(values[np.abs(cover.uses)] == (cover.uses > 0), 2)[cover.leaving]
            mates[values[cover.visits]] = cover.moves.to[is_made].reshape(-1, 2)
        return mates


class CutSearch(SubtourSearch):
    """For a cover of every node: join its cycles by swaps first, and cut off only those that are left.

    A joined cycle is no solution of the clauses and may break a rule, so it counts only if `keeps_rules`.
    """

    def __init__(
        self, cover: Cover, job: Job, keeps_rules: Callable[[np.ndarray], bool] | None = None
    ) -> None:
        super().__init__(cover, job)
        self.keeps_rules, self.rng = keeps_rules, new_rng(job.seed)
        parts = find_parts(Moves.from_pairs(cover.size, cover.pairs[~cover.is_forced]))
        large = np.flatnonzero(parts.sizes > 2)
        if cover.is_forced.any() and len(large) > 1:
            self.cut([parts.members(part) for part in large])  # their parity is hard to learn

    def _is_one_cycle(self) -> bool:
        self.rounds += 1
        cover, mates = self.cover, self._mates()
        cycles = trace(mates)
        if cycles.number == 1:
            self.cycle = cycles.order
            return True
        locked = np.bincount(cover.pairs[cover.fixed].ravel(), minlength=cover.size).astype(np.uint8)
        optional = np.zeros(len(mates), bool)
        joined = swap_all(CycleCover(cover.moves, self._fixed_first(mates), locked, optional, self.rng, -1))
        if joined.number == 1:
            for cycle in (joined.order, joined.order[::-1]):
                if not self.keeps_rules or self.keeps_rules(cycle):
                    self.cycle = cycle
                    return True
        self.cut(_regions(cycles if self.keeps_rules else joined))
        return False

    def _fixed_first(self, mates: np.ndarray) -> np.ndarray:
        fixed = self.cover.pairs[self.cover.fixed]
        nodes, others = np.concatenate([fixed, fixed[:, ::-1]]).T
        turned = nodes[mates[nodes, 1] == others]
        mates[turned] = mates[turned, ::-1]
        return mates


def _regions(cycles: Cycles) -> list[np.ndarray]:
    """The nodes of each cycle. Of two that cover the graph, one will do."""
    chosen = [int(cycles.sizes.argmin())] if cycles.number == 2 else range(cycles.number)
    return [cycles.nodes(cycle).copy() for cycle in chosen]
