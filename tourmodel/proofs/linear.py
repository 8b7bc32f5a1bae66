"""Any other proof, as the dual of the subtour LP, on the whole board or on a window of it.

The LP gives each move a share between 0 and 1, each square two moves in all, and each border that it has
been shown two crossings. Outside the window, each connected part of the board shrinks to one site, which
keeps only its balance of colours. So the LP relaxes the whole board's, and its dual is a proof there.
"""

import itertools
import math
from typing import Any

import networkx as nx
import numpy as np
from ortools.linear_solver import pywraplp

from tourmodel.answer.check_proof import proof_faults
from tourmodel.answer.proof import Proof, Reason
from tourmodel.budget import Budget
from tourmodel.proofs.components import find_parts
from tourmodel.proofs.loop import Loop
from tourmodel.proofs.wording import by_weights

EPSILON = 1e-6
MIN_CUT_SITES = 250  # the most that Stoer-Wagner is worth running on
SCALES = (*range(1, 25), 60, 840, 10**4, 10**6)

Row = tuple[np.ndarray, np.ndarray, int]  # moves, their coefficients, and the right-hand side


def linear_proof(
    loop: Loop, budget: Budget, window: np.ndarray | None = None, rounds: int = 60
) -> Reason | None:
    """Add violated borders for up to `rounds` rounds, until the LP has no solution."""
    sites = Sites(loop, np.arange(loop.size) if window is None else window)
    solver = pywraplp.Solver.CreateSolver("GLOP")
    solver.SetSolverSpecificParametersAsString("use_preprocessing: false use_dual_simplex: true")
    limits = zip(sites.fixed.tolist(), sites.bounded.tolist(), strict=True)
    shares = [solver.NumVar(int(fixed), 1 if bounded else math.inf, "") for fixed, bounded in limits]

    def add(row: Row, exact: bool) -> None:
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
        if not (thin := _thin_borders(sites, np.array([share.solution_value() for share in shares]))):
            break
        for region in thin:
            add(sites.border(region), exact=False)
        regions += thin
    return None


class Sites:
    """The graph that the LP sees. `site[v]` is a node's site, and move i joins the sites `a[i]` and `b[i]`."""

    def __init__(self, loop: Loop, window: np.ndarray) -> None:
        self.loop = loop
        window = window if loop.dummy is None else np.union1d(window, [loop.dummy])
        outside = find_parts(loop.moves, without=window)
        self.site = outside.part + len(window)
        self.site[window] = np.arange(len(window))
        self.sign = 1 - 2 * outside.side.astype(np.int64)
        self.sizes = np.bincount(self.site)

        a, b = loop.moves.leaving(window)
        once = self.site[a] < self.site[b]
        a, b = a[once].astype(np.int64), b[once].astype(np.int64)
        fixed = np.isin(np.minimum(a, b) * loop.size + np.maximum(a, b), loop.fixed @ [loop.size, 1])
        # The dummy's free moves to one colour of one outside part are alike: one unbounded move stands for all.
        alike = (a == loop.dummy) & (self.site[b] >= len(window)) & ~fixed
        kept = ~alike
        kept[np.flatnonzero(alike)[np.unique((self.site[b] * self.sign[b])[alike], return_index=True)[1]]] = (
            True
        )
        a, b, self.fixed, self.bounded = a[kept], b[kept], fixed[kept], ~alike[kept]
        self.a, self.b = self.site[a], self.site[b]

        ends = np.concatenate([a, b])
        order = np.argsort(self.site[ends], kind="stable")
        touching = np.split(order, np.searchsorted(self.site[ends][order], np.arange(1, len(self.sizes))))
        surplus = np.bincount(self.site, self.sign).astype(int).tolist()
        self.balances: dict[int, Row] = {
            site: (at % max(1, len(a)), self.sign[ends[at]], 2 * surplus[site])
            for site, at in enumerate(touching)
            if site < len(window) or not outside.odd[site - len(window)]
        }

    def border(self, region: np.ndarray) -> Row:
        inside = np.zeros(len(self.sizes), bool)
        inside[region] = True
        crossing = np.flatnonzero(inside[self.a] != inside[self.b])
        return crossing, np.ones(len(crossing), int), 2


def _thin_borders(sites: Sites, shares: np.ndarray) -> list[np.ndarray]:
    """Regions whose borders the LP's solution crosses less than twice."""
    count = len(sites.sizes)
    for least in (EPSILON, 0.5 + EPSILON, 1 - EPSILON):
        support = nx.empty_graph(count)
        support.add_edges_from(
            zip(sites.a[shares > least].tolist(), sites.b[shares > least].tolist(), strict=True)
        )
        pieces = [np.array(sorted(piece)) for piece in nx.connected_components(support)]
        regions = pieces if len(pieces) > 2 else pieces[1:]
        if thin := [region for region in regions if shares[sites.border(region)[0]].sum() < 2 - 1e-3]:
            return thin

    # The last pieces are held together by whole moves. Shrink each, and cut what is left exactly.
    piece_of = np.zeros(count, int)
    for number, piece in enumerate(pieces):
        piece_of[piece] = number
    if count <= MIN_CUT_SITES // 2:
        piece_of = np.arange(count)
    shrunk = nx.Graph()
    for a, b, share in zip(
        piece_of[sites.a].tolist(), piece_of[sites.b].tolist(), shares.tolist(), strict=True
    ):
        if a != b and share > EPSILON:
            shrunk.add_edge(a, b, weight=share + shrunk.get_edge_data(a, b, {"weight": 0})["weight"])
    if not 2 <= len(shrunk) <= MIN_CUT_SITES:
        return []
    crossings, (side, _) = nx.stoer_wagner(shrunk)
    return [np.flatnonzero(np.isin(piece_of, side))] if crossings < 2 - 1e-3 else []


def _smallest_proof(sites: Sites, regions: list[np.ndarray], budget: Budget) -> Reason | None:
    """Solve the dual for the least total weight, which keeps the proof short, and scale it to integers."""
    solver = pywraplp.Solver.CreateSolver("GLOP")
    margin = solver.Constraint(2, math.inf)  # needed - supplied
    covers = [solver.Constraint(-math.inf, 0) for _ in sites.a]  # a move supplies at least its worth
    for cover, fixed, bounded in zip(covers, sites.fixed.tolist(), sites.bounded.tolist(), strict=True):
        supply = solver.NumVar(-math.inf if fixed else 0, math.inf if bounded else 0, "")
        cover.SetCoefficient(supply, -1)
        margin.SetCoefficient(supply, -1)

    def multiplier(row: Row, sign: int, cost: float) -> Any:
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
    return None if best is None else Reason("weights", by_weights(sites.loop.model, best), best)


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
        proof = sites.loop.proof(
            rounded[sites.site] * sites.sign,
            [(weight, np.flatnonzero(np.isin(sites.site, region))) for weight, region in fenced if weight],
        )
        if not proof_faults(sites.loop.model, proof):
            return [proof]
    return []


def _solved(solver: Any, budget: Budget) -> int:
    budget.check()
    solver.SetTimeLimit(math.ceil(1000 * min(budget.remaining, 1e6)))
    with budget.stopping(solver.InterruptSolve):
        return solver.Solve()
