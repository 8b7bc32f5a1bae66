"""Solve for a cycle cover, join its cycles by swaps, cut off those that are left, and solve again."""

import math
from collections.abc import Callable

import numpy as np

from tourmodel.clauses.cover import Cover
from tourmodel.model.moves import Moves
from tourmodel.problem.components import find_parts
from tourmodel.problem.cycles import Cycles, swap_all, trace
from tourmodel.problem.mates import CycleCover
from tourmodel.problem.rng import new_rng
from tourmodel.search.exact.sat.solver import Solver, reserve
from tourmodel.search.job import Job

CONFLICTS_AT_A_TIME = 2000  # between two looks at the effort
EFFORT_PER_CONFLICT, EFFORT_PER_NODE = 100, 4  # in propagations, the second for each round


class CutSearch:
    """A search for one cycle that can be resumed. `regions` are those whose borders it has cut.

    A cycle that is not a whole solution of the clauses may break a rule, and counts only if `keeps_rules`.
    """

    def __init__(
        self,
        cover: Cover,
        job: Job,
        swaps: bool = True,
        keeps_rules: Callable[[np.ndarray], bool] | None = None,
    ) -> None:
        reserve(cover.variables, len(cover))
        self.cover, self.job, self.swaps, self.keeps_rules = cover, job, swaps, keeps_rules
        self.solver, self.rounds, self.rng = Solver(job, phase=0), 0, new_rng(job.seed)
        self.regions: list[np.ndarray] = []
        self.cycle = np.empty(0, np.int32)
        for block in cover.blocks:
            self.solver.add(block)
        rooms = find_parts(Moves.from_pairs(cover.size, cover.pairs[~cover.is_forced]))
        if cover.is_forced.any() and len(large := np.flatnonzero(rooms.sizes > 2)) > 1:
            self.cut([rooms.members(room) for room in large])  # their parity is hard to learn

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

    def cut(self, regions: list[np.ndarray]) -> None:
        self.regions += regions
        self.solver.add_cuts([clause for region in regions for clause in self.cover.cut(region)])

    def _is_one_cycle(self) -> bool:
        """Make one cycle of the solution, or else cut it off."""
        self.rounds += 1
        mates, locked = self._mates()
        cycles = joined = trace(mates)
        candidates = [cycles.order] if cycles.number == 1 else []
        if not self.cover.covers_all and cycles.number > 1:
            needed = cycles.label[self.cover.visits == 1]
            candidates = [cycles.nodes(needed[0] if len(needed) else 0)]
        elif self.swaps and cycles.number > 1:
            optional = np.zeros(len(mates), bool)
            joined = swap_all(
                CycleCover(self.cover.moves, self._fixed_first(mates), locked, optional, self.rng, -1)
            )
            candidates = [joined.order, joined.order[::-1]] if joined.number == 1 else []
        for self.cycle in candidates:
            if cycles.number == 1 or not self.keeps_rules or self.keeps_rules(self.cycle):
                return True
        self.cut(_regions(cycles if self.keeps_rules else joined))
        return False

    def _mates(self) -> tuple[np.ndarray, np.ndarray]:
        """Each node's neighbours on its cycle, the next one first, and how many of its moves are fixed."""
        cover, values = self.cover, self.solver.values
        mates = np.repeat(np.arange(cover.size, dtype=np.int32), 2).reshape(-1, 2)
        if cover.directed:
            tails, heads = cover.tails[made := values[cover.arcs]], cover.heads[made]
            mates[tails, 0], mates[heads, 1] = heads, tails
        else:
            is_made = np.tile(values[np.abs(cover.uses)] == (cover.uses > 0), 2)[cover.leaving]
            mates[:] = cover.moves.to[is_made].reshape(-1, 2)
        return mates, np.bincount(cover.pairs[cover.fixed].ravel(), minlength=cover.size).astype(np.uint8)

    def _fixed_first(self, mates: np.ndarray) -> np.ndarray:
        fixed = self.cover.pairs[self.cover.fixed]
        nodes, others = np.concatenate([fixed, fixed[:, ::-1]]).T
        turned = nodes[mates[nodes, 1] == others]
        mates[turned] = mates[turned, ::-1]
        return mates


def _regions(cycles: Cycles) -> list[np.ndarray]:
    """The nodes of each cycle. Of two that cover the graph, one will do."""
    is_halved = cycles.number == 2 and len(cycles.order) == len(cycles.label)
    chosen = [int(cycles.sizes.argmin())] if is_halved else range(cycles.number)
    return [cycles.nodes(cycle).copy() for cycle in chosen]
