"""The steps in order: plan, route, cover the rest, anneal; and again with other choices if one fails."""

from functools import cache, partial

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.model.model import Model
from tourmodel.model.moves import partners
from tourmodel.problem.problem import Problem
from tourmodel.problem.rng import new_rng
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.proofs.symmetry import SymmetryCases
from tourmodel.runtime.memory import reserve
from tourmodel.search.heuristic.waypoints.annealing import Walker, anneal
from tourmodel.search.heuristic.waypoints.cover import cover, stranded
from tourmodel.search.heuristic.waypoints.faults import new_faults
from tourmodel.search.heuristic.waypoints.network import Network, new_network
from tourmodel.search.heuristic.waypoints.plan import Plan, Planner
from tourmodel.search.heuristic.waypoints.ring import in_order, new_exchange, new_ring
from tourmodel.search.heuristic.waypoints.routes import find_routes
from tourmodel.search.heuristic.waypoints.symmetric_plan import SymmetricPlanner
from tourmodel.search.job import Job, Turns

ATTEMPTS = (2, 1, 1, 1, 2, 4, 8, 16, 32)  # in each turn; the first few wait for other methods' turns to grow
UNROUTED = 3  # an attempt that finds no routes counts as so many: there may well be no tour
ROUTINGS, PLANS = 4, 12  # that are tried for one attempt, and for one routing
STRANDING_TOLL = 4
PATIENCE = 200_000  # about so many tries without progress end an attempt, or fewer on a small board


def turns(problem: Problem, job: Job) -> Turns:
    if problem.model.symmetry and not SymmetryCases(problem.model).apply:
        return
    for series, attempts in enumerate(ATTEMPTS):
        yield find(problem.model, job, attempts, series)


def find(model: Model, job: Job, attempts: int, series: int = 0) -> Tour | None:
    """A tour, or None after so many `attempts`. Each `series` makes other choices."""
    reserve(200 * model.board.size + 64 * len(model.needed_cells) ** 2, f"the waypoints on {model.board}")
    job.strategy, graph, rng = "waypoints", TourGraph(model), np.random.default_rng([job.seed, series])
    planner = SymmetricPlanner(graph) if model.symmetry else Planner(graph)
    networks, tolls = cache(partial(new_network, graph)), np.zeros(model.board.size, np.int64)
    while attempts > 0:
        covers = []
        for _ in range(ROUTINGS):
            job.say("routing from waypoint to waypoint")
            if not (plan := next(filter(None, (planner.plan(rng) for _ in range(PLANS))), None)):
                continue
            network = networks(planner.reverses)
            if routes := find_routes(network, plan, tolls, rng):
                job.say("covering the other squares")
                links = cover(network, routes, job.halt)
                covers.append((len(left_out := stranded(links)), network, plan, links))
                if not len(left_out):
                    break
                tolls[network.moves.leaving(left_out)[1]] += STRANDING_TOLL
        if covers and (tour := _annealed(graph, *min(covers, key=lambda found: found[0])[1:], rng, job)):
            return tour
        attempts -= 1 if covers else UNROUTED
    job.check()
    return None


def _annealed(
    graph: TourGraph, network: Network, plan: Plan, links: np.ndarray, rng: np.random.Generator, job: Job
) -> Tour | None:
    job.say("bringing the stretches to their lengths")
    model, ring = graph.model, new_ring(plan, links)
    pairs = graph.nodes(sorted(model.required_moves)).reshape(-1, 2)
    if not all(b in network.moves.neighbours(a) for a, b in pairs):  # the image of one is no move
        return None
    required = partners(graph.size, pairs)
    faults, exchange = new_faults(plan, ring, required), new_exchange(len(network.images))
    kernel_rng = new_rng(int(rng.integers(1 << 31)))
    walker = Walker(network, plan.lengths[plan.span] == 1, ring, faults, exchange, kernel_rng)
    if not anneal(walker, min(500 * graph.size, PATIENCE + 20 * graph.size), job.halt):
        return None
    order = in_order(ring)
    return Tour(model, graph.cells(np.roll(order, plan.first_step - 1) if model.closed else order))
