"""A cheap tour of every square: weave with the cheapest moves, and let in dearer ones only as needed."""

import copy
import itertools

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.model.model import Model
from tourmodel.model.moves import Moves
from tourmodel.problem.cycles import swap_all
from tourmodel.problem.factor import find_factor, short_nodes, whole_moves
from tourmodel.problem.mates import CycleCover
from tourmodel.problem.rng import new_rng
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.rules.objectives import costs_in
from tourmodel.search import plain
from tourmodel.search.heuristic.routes.paths import arc_prices
from tourmodel.search.heuristic.weave.kicks import join_by_kicks
from tourmodel.search.heuristic.weave.trails import mend, new_search
from tourmodel.search.heuristic.weave.weaving import IDLE_KICKS
from tourmodel.search.job import Job, Outcome

LEVELS = 12  # of price, at which moves are let in


def search(model: Model, job: Job) -> Outcome | None:
    """A tour that does not meet the bound is not returned, but waits in `job` for CP-SAT to better it."""
    if model.board.size <= plain.SMALL_SQUARES:
        return None
    job.strategy, prices = "weave", arc_prices(model)
    job.tighten(two_moves_bound(model), model.objective)
    tour = _woven(model, prices, job) if prices.min() < prices.max() else None
    outcome = tour or plain.search(model.replace(objective=None), job)
    if not isinstance(outcome, Tour):
        return outcome
    job.offer(Tour(model, outcome.cells))
    return job.best if job.is_optimal else None


def two_moves_bound(model: Model) -> int:
    """Each square pays half of its two cheapest moves, and the ends of an open tour half of one."""
    moves, costs = model.moves, costs_in(model.rules)
    a, b = model.board.cells[moves.origins()], model.board.cells[moves.to]
    prices = np.minimum(costs.prices(model.geometry, a, b), costs.prices(model.geometry, b, a))
    prices = np.append(prices[np.lexsort((prices, a))], 0)
    first, second = (prices[np.where(moves.degrees() > rank, moves.first[:-1] + rank, -1)] for rank in (0, 1))
    return -(-int(first.sum() + np.sort(second)[: None if model.closed else -2].sum()) // 2)


def _woven(model: Model, prices: np.ndarray, job: Job) -> Tour | None:
    graph, rng = TourGraph(model), new_rng(job.seed)
    job.say("weaving with the cheapest moves")
    ceilings = np.unique(np.quantile(prices, np.geomspace(1 / 64, 1, LEVELS), method="lower"))
    levels, cheap = [_up_to(graph, ceiling) for ceiling in ceilings], copy.copy(graph)
    cheap.moves = levels[0]
    factor, optional = find_factor(cheap, job, rng), np.zeros(graph.size, bool)
    cover = CycleCover(cheap.moves, whole_moves(factor), factor.locked, optional, rng, graph.hub)
    for moves, reach in itertools.product(levels, (64, graph.size)):
        job.check()
        short = short_nodes(cover.mates)
        most = min(reach, 64 + 8 * graph.size // (1 + len(short)))
        mend(cover._replace(moves=moves), short, new_search(graph.size), most, 0)
    if len(short_nodes(cover.mates)):
        return None
    for moves in levels:
        cover = cover._replace(moves=moves)
        if (cycles := join_by_kicks(cover, swap_all(cover), job, IDLE_KICKS)).number == 1:
            return graph.tour(cycles.order)
    return None


def _up_to(graph: TourGraph, ceiling: int) -> Moves:
    """The moves that cost no more in either direction, with the dummy's and the required ones."""
    model, cells = graph.model, graph.model.board.cells
    a, b = graph.moves.origins(), graph.moves.to
    one, other, costs = cells.take(a, mode="clip"), cells.take(b, mode="clip"), costs_in(model.rules)
    dearer = np.maximum(costs.prices(model.geometry, one, other), costs.prices(model.geometry, other, one))
    is_fixed = np.isin(
        np.minimum(a, b).astype(np.int64) * graph.size + np.maximum(a, b), graph.fixed @ [graph.size, 1]
    )
    return graph.moves.keeping((dearer <= ceiling) | (np.maximum(a, b) >= len(cells)) | is_fixed)
