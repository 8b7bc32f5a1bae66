"""Refute a large board by searching a window, where whole moves fail though shares of moves do not."""

from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from tourmodel.answer.proof import Reason
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.proofs.sites import Constraint, Sites, thin_borders
from tourmodel.proofs.wording import described
from tourmodel.search.exact.cpsat.running import SOLVED, run_solver
from tourmodel.search.job import Job

ROUNDS = 4  # of adding the borders that the last solution did not cross
EFFORT = 0.1  # deterministic seconds a round


def refute_in_windows(graph: TourGraph, stuck: np.ndarray, job: Job) -> Reason | None:
    """Try the squares with the fewest moves, where corridors are, then the window where the weave stuck."""
    narrowest = np.argsort(graph.model.moves.degrees(), kind="stable")[: len(stuck)]
    return _refute(graph, np.sort(narrowest), job) or _refute(graph, stuck, job)


def _refute(graph: TourGraph, window: np.ndarray, job: Job) -> Reason | None:
    job.say("searching a window exhaustively")
    sites, model = Sites(graph, window), cp_model.CpModel()
    limits = zip(sites.fixed.tolist(), sites.bounded.tolist(), strict=True)
    uses = [model.new_int_var(int(fixed), 1 if bounded else 2, "") for fixed, bounded in limits]

    def total(row: Constraint) -> Any:
        return cp_model.LinearExpr.weighted_sum([uses[move] for move in row[0]], row[1].tolist())

    for row in sites.balances.values():
        model.add(total(row) == row[2])
    for part in np.flatnonzero(sites.sizes > 1):  # a tour leaves a part as often as it enters
        model.add(total(sites.border(np.array([part]))) == 2 * model.new_int_var(0, len(uses), ""))
    for _ in range(ROUNDS):
        status, solver = run_solver(model, job, linearization_level=1, max_deterministic_time=EFFORT)
        if status == cp_model.INFEASIBLE:
            place = described(graph.model, graph.cells(window))
            return Reason("search", f"An exhaustive search found no way for a tour to visit {place}.")
        if status not in SOLVED:
            break
        thin = thin_borders(sites, np.array([solver.value(use) for use in uses]))
        if not thin:
            break
        for region in thin:
            model.add(total(sites.border(region)) >= 2)
    return None
