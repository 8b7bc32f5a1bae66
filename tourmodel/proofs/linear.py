"""Any other proof, as the dual of the subtour LP, on the whole board or on a window of it.

The LP gives each move a share between 0 and 1, each site its balance, and each border that it has been shown
two crossings. It relaxes the whole board's LP, so its dual is a proof for the whole board.
"""

import itertools
import math
from typing import Any

import numpy as np
from ortools.linear_solver import pywraplp

from tourmodel.answer.check_proof import proof_faults
from tourmodel.answer.proof import Proof, Reason
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.proofs.sites import Constraint, Sites, thin_borders
from tourmodel.proofs.wording import by_weights
from tourmodel.runtime.budget import Budget

SCALES = (*range(1, 25), 60, 840, 10**4, 10**6)


def linear_proof(
    graph: TourGraph, budget: Budget, window: np.ndarray | None = None, rounds: int = 60
) -> Reason | None:
    """Add violated borders for up to `rounds` rounds, until the LP has no solution."""
    sites = Sites(graph, np.arange(graph.size) if window is None else window)
    solver = pywraplp.Solver.CreateSolver("GLOP")
    solver.SetSolverSpecificParametersAsString("use_preprocessing: false use_dual_simplex: true")
    limits = zip(sites.fixed.tolist(), sites.bounded.tolist(), strict=True)
    shares = [solver.NumVar(int(fixed), 1 if bounded else math.inf, "") for fixed, bounded in limits]

    def add(row: Constraint, exact: bool) -> None:
        constraint = solver.Constraint(row[2], row[2] if exact else math.inf)
        for move, coefficient in zip(row[0].tolist(), row[1].tolist(), strict=True):
            constraint.SetCoefficient(shares[move], coefficient)

    for row in sites.balances.values():
        add(row, exact=True)
    regions: list[np.ndarray] = []
    for _ in range(rounds):
        status = _solved(solver, budget)
        if status == solver.INFEASIBLE:
            return _smallest_proof(sites, regions, budget)
        if status != solver.OPTIMAL:
            break
        if not (thin := thin_borders(sites, np.array([share.solution_value() for share in shares]))):
            break
        for region in thin:
            add(sites.border(region), exact=False)
        regions += thin
    return None


def _smallest_proof(sites: Sites, regions: list[np.ndarray], budget: Budget) -> Reason | None:
    """Solve the dual for the least total weight, which keeps the proof short, and scale it to integers."""
    solver = pywraplp.Solver.CreateSolver("GLOP")
    margin = solver.Constraint(2, math.inf)  # needed - supplied
    covers = [solver.Constraint(-math.inf, 0) for _ in sites.a]  # a move supplies at least its worth
    for cover, fixed, bounded in zip(covers, sites.fixed.tolist(), sites.bounded.tolist(), strict=True):
        supply = solver.NumVar(-math.inf if fixed else 0, math.inf if bounded else 0, "")
        cover.SetCoefficient(supply, -1)
        margin.SetCoefficient(supply, -1)

    def multiplier(row: Constraint, sign: int, cost: float) -> Any:
        variable = solver.NumVar(0, math.inf, "")
        solver.Objective().SetCoefficient(variable, cost)
        margin.SetCoefficient(variable, sign * row[2])
        for move, coefficient in zip(row[0].tolist(), row[1].tolist(), strict=True):
            covers[move].SetCoefficient(variable, sign * coefficient)
        return variable

    costs = np.sqrt(sites.sizes).tolist()
    pairs = {
        site: [multiplier(row, sign, costs[site]) for sign in (1, -1)] for site, row in sites.balances.items()
    }
    fences = [multiplier(sites.border(region), 1, 3) for region in regions]
    proofs = []
    for ceiling in (1, math.inf):  # people read weights of 1 and -1 most easily
        for variable in itertools.chain(fences, *pairs.values()):
            variable.SetUb(ceiling)
        if _solved(solver, budget) == solver.OPTIMAL:
            weights = np.zeros(len(sites.sizes))
            weights[list(pairs)] = [
                up.solution_value() - down.solution_value() for up, down in pairs.values()
            ]
            proofs += _in_integers(sites, weights, [fence.solution_value() for fence in fences], regions)
    best = min(proofs, key=lambda proof: (len(proof.weights), len(proof.regions)), default=None)
    return None if best is None else Reason("weights", by_weights(sites.graph.model, best), best)


def _in_integers(
    sites: Sites, weights: np.ndarray, fences: list[float], regions: list[np.ndarray]
) -> list[Proof]:
    """The proof at the least scale that survives rounding, if any does."""
    values = np.concatenate([weights, fences])
    values /= abs(values[abs(values) > 1e-4]).min(initial=math.inf)
    for scale in SCALES:
        rounded = np.rint(values * scale).astype(np.int64)
        if scale < 1000 and abs(values * scale - rounded).max() > 1e-3:
            continue
        fenced = zip(rounded[len(weights) :], regions, strict=True)
        proof = sites.graph.proof(
            rounded[sites.site] * sites.sign,
            [(weight, np.flatnonzero(np.isin(sites.site, region))) for weight, region in fenced if weight],
        )
        if not proof_faults(sites.graph.model, proof):
            return [proof]
    return []


def _solved(solver: Any, budget: Budget) -> int:
    budget.check()
    solver.SetTimeLimit(math.ceil(1000 * min(budget.remaining, 1e6)))
    with budget.stopping(solver.InterruptSolve):
        return solver.Solve()
