"""The linear programme of a network's tours: two edges at each node, and the cuts that are added to it.

Its bound is worked out again from GLOP's duals in whole numbers, so that no rounding can make it false.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from ortools.linear_solver import linear_solver_pb2, pywraplp

from tourmodel.search.bounds.cuts import Cut
from tourmodel.search.bounds.network import Network

UNIT = 1 << 16  # duals and bounds are whole numbers of this part of a price's unit
MAX_DUAL = 1 << 34
SETTINGS = """
use_dual_simplex: true
use_preprocessing: false
use_scaling: false
dual_price_prioritize_norm: true
"""


class Solution(NamedTuple):
    values: np.ndarray  # of the edges
    bound: int  # no tour within the limits costs less
    reduced: np.ndarray  # what each edge adds to the bound, if it is free and a tour must take it


class SubtourLP:
    """`limits` has a row for each edge: whether a tour must take it, and whether it may."""

    def __init__(self, network: Network, cuts: Iterable[Cut] = ()) -> None:
        self.network = network
        self.cuts: list[Cut] = []
        self.last_uses: list[int] = []  # for each cut, the last solve in which it had a dual
        self.solves, self.entries = 0, 2 * len(network.prices)
        self.limits = np.stack([network.fixed, np.ones_like(network.fixed)], axis=1)
        self.solver = pywraplp.Solver.CreateSolver("GLOP")
        self.solver.SetSolverSpecificParametersAsString(SETTINGS)
        self.columns = [self.solver.NumVar(low, high, "") for low, high in self.limits.tolist()]
        degrees = [self.solver.Constraint(2, 2) for _ in range(network.size)]
        objective = self.solver.Objective()
        edges = zip(self.columns, network.pairs().tolist(), network.prices.tolist(), strict=True)
        for column, (tail, head), price in edges:
            objective.SetCoefficient(column, price)
            degrees[tail].SetCoefficient(column, 1)
            degrees[head].SetCoefficient(column, 1)
        self.add(cuts)

    def add(self, cuts: Iterable[Cut]) -> None:
        for cut in cuts:
            row = self.solver.Constraint(cut.least, self.solver.infinity())
            for edge, sign in zip(cut.edges.tolist(), cut.signs.tolist(), strict=True):
                row.SetCoefficient(self.columns[edge], sign)
            self.cuts.append(cut)
            self.last_uses.append(self.solves)
            self.entries += len(cut.edges)

    def used_cuts(self, solves: int) -> list[Cut]:
        """Those that are new, or had a dual, in the last so many solves."""
        return [cut for cut, use in zip(self.cuts, self.last_uses, strict=True) if use > self.solves - solves]

    def solve(self, limits: np.ndarray) -> Solution | None:
        """None if there is no solution."""
        for edge in np.flatnonzero((limits != self.limits).any(axis=1)):
            self.columns[edge].SetBounds(*limits[edge].tolist())
        self.limits = limits
        self.solves += 1
        status = self.solver.Solve()
        if status == pywraplp.Solver.INFEASIBLE:
            return None
        if status != pywraplp.Solver.OPTIMAL:
            raise FloatingPointError("GLOP did not solve the linear programme")
        response = linear_solver_pb2.MPSolutionResponse()
        self.solver.FillSolutionResponseProto(response)
        duals = np.rint(UNIT * np.clip(list(response.dual_value), -MAX_DUAL, MAX_DUAL)).astype(np.int64)
        return Solution(np.array(list(response.variable_value)), *self._bound(duals))

    def _bound(self, duals: np.ndarray) -> tuple[int, np.ndarray]:
        network = self.network
        reduced = UNIT * network.prices - duals[network.tails] - duals[network.heads]
        bound = 2 * sum(duals[: network.size].tolist())
        for row in np.flatnonzero(duals[network.size :] > 0).tolist():
            cut, dual = self.cuts[row], int(duals[network.size + row])
            reduced[cut.edges] -= dual * cut.signs
            bound += dual * cut.least
            self.last_uses[row] = self.solves
        is_taken = np.where(reduced < 0, self.limits[:, 1], self.limits[:, 0])
        return bound + sum(reduced[is_taken].tolist()), reduced
