"""The steps in order: plan, route, cover the rest, anneal; and again with other choices if one fails."""

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.graph.rng import new_rng
from tourmodel.graph.tour_graph import TourGraph
from tourmodel.memory import reserve
from tourmodel.model.model import Model
from tourmodel.model.moves import partners
from tourmodel.strategies.job import Job
from tourmodel.strategies.waypoints.annealing import Walker, anneal
from tourmodel.strategies.waypoints.cover import cover
from tourmodel.strategies.waypoints.faults import new_faults
from tourmodel.strategies.waypoints.plan import Planner
from tourmodel.strategies.waypoints.ring import in_order, new_exchange, new_ring
from tourmodel.strategies.waypoints.routes import find_routes

SMALL = 100  # squares up to which an exact search is done before the kernels could load
SPARSE, SPARSE_AT_LAST = 12, 4  # squares for each clue, below which the first and the last search stand aside
PATIENCE = 200_000  # about so many tries without progress end an attempt, or fewer on a small board
ATTEMPTS_A_FAILURE = 8  # so many that fail before the annealing count as one that fails in it
MOST_FAILURES = 40


def search(model: Model, job: Job) -> Tour | None:
    """A few attempts, to go before an exact search. None proves nothing."""
    return find(model, job, 3, 0) if _suits(model, SPARSE) else None


def persist(model: Model, job: Job) -> Tour | None:
    """More attempts, the more so on a board that is too large for CP-SAT to do well."""
    failures = min(model.board.size // SMALL, MOST_FAILURES)
    return find(model, job, failures, 1) if _suits(model, SPARSE_AT_LAST) else None


def _suits(model: Model, squares_per_clue: int) -> bool:
    return model.board.size > SMALL and model.board.size >= squares_per_clue * len(model.clue_steps)


def find(model: Model, job: Job, failures: int, series: int = 0) -> Tour | None:
    """A tour, or None after so many `failures`. Each `series` makes other choices."""
    reserve(160 * model.board.size + 16 * len(model.needed_cells) ** 2, f"the waypoints on {model.board}")
    job.strategy, graph, rng = "waypoints", TourGraph(model), np.random.default_rng([job.seed, series])
    planner, moves, left = Planner(graph), model.moves, failures * ATTEMPTS_A_FAILURE
    required = partners(graph.size, graph.nodes(sorted(model.required_moves)).reshape(-1, 2))
    tolls = np.zeros(moves.size, np.int32)
    while (left := left - 1) >= 0:
        job.say("routing from waypoint to waypoint")
        if not (plan := planner.plan(rng)) or not (routes := find_routes(graph, plan, tolls, rng, job)):
            continue
        job.say("covering the other squares")
        links, stranded = cover(moves, routes, graph.size, graph.size // (4 * len(routes)), job.halt)
        if len(stranded):
            tolls[moves.leaving(stranded)[1]] += 4
            continue
        job.say("bringing the stretches to their lengths")
        ring, kernel_rng = new_ring(plan, links), new_rng(int(rng.integers(1 << 31)))
        faults = new_faults(plan, ring, required)
        walker = Walker(moves, plan.lengths[plan.span] == 1, ring, faults, new_exchange(), kernel_rng)
        anneal(walker, min(500 * graph.size, PATIENCE + 20 * graph.size), job.halt)
        if not faults.used[0]:
            order = in_order(ring)
            return Tour(model, graph.cells(np.roll(order, plan.first_step - 1) if model.closed else order))
        left -= ATTEMPTS_A_FAILURE - 1
    job.check()
    return None
