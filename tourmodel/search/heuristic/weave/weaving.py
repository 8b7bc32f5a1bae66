"""The weave's steps in order, for a tour of every square."""

import itertools
from collections.abc import Iterator

import numpy as np

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.problem.cycles import Cycles, boundary, swap_all, trace
from tourmodel.problem.factor import crowded_nodes, find_factor, short_nodes, shortages, whole_moves
from tourmodel.problem.mates import CycleCover
from tourmodel.problem.rng import new_rng
from tourmodel.problem.tour_graph import Factor, TourGraph
from tourmodel.proofs.bottleneck import bottleneck_proof
from tourmodel.proofs.crowding import crowding_proof
from tourmodel.proofs.dead_moves import Pruning
from tourmodel.proofs.quick import overloaded, split
from tourmodel.runtime.memory import reserve
from tourmodel.search.heuristic.weave.kicks import join_by_kicks
from tourmodel.search.heuristic.weave.trails import mend, new_search
from tourmodel.search.heuristic.weave.windows import around, join_in_window
from tourmodel.search.job import Job, Outcome

IDLE_KICKS = 100_000  # steps of kicking without a join, before the first look for a proof
MENDS = 5  # passes over the nodes that rounding left short; each tries other trails
STRAYS = 8  # the most that windows are opened for in one round


def reserve_for(graph: TourGraph) -> None:
    model = graph.model
    per_square = 90 + len(model.geometry.leaps) * (4 if model.closed else 13)
    reserve(per_square * model.board.size + 5 * model.board.mask.size, f"the weave on {model.board}")


def factor_or_proof(graph: TourGraph, job: Job, rng: np.ndarray) -> Factor | Reason:
    if reason := overloaded(graph):
        return reason
    job.say("giving every square two moves")
    factor = find_factor(graph, job, rng)
    crowd = crowded_nodes(graph.moves, factor)
    return factor if crowd is None else crowding_proof(graph, *crowd)


def quick_tour(graph: TourGraph, job: Job, rng: np.ndarray, patience: int = IDLE_KICKS) -> Tour | None:
    """One try at steps 1 to 3, with no look for a proof."""
    factor = find_factor(graph, job, rng)
    if any(map(len, shortages(factor))):
        return None
    cycles = _joined(_cover(graph, factor, rng), job, patience)
    return graph.tour(cycles.order) if cycles and cycles.number == 1 else None


def _cover(graph: TourGraph, factor: Factor, rng: np.ndarray) -> CycleCover:
    return CycleCover(
        graph.moves, whole_moves(factor), factor.locked, np.zeros(graph.size, bool), rng, graph.free_dummy
    )


def weave(graph: TourGraph, job: Job) -> Iterator[Outcome | np.ndarray]:
    """Yield the outcome, or after each round that settles nothing, the window in which the weave is stuck."""
    if graph.model.board.size == 1 and not graph.model.closed:
        yield Tour(graph.model, graph.model.board.cells)
        return
    rng = new_rng(job.seed)
    factor = factor_or_proof(graph, job, rng)
    if isinstance(factor, Reason):
        yield factor
        return
    cover = _cover(graph, factor, rng)
    cycles = _joined(cover, job, IDLE_KICKS + graph.size // 2)  # a look for a proof costs far more
    if cycles and cycles.number == 1:
        yield graph.tour(cycles.order)
        return
    job.say("looking for a bottleneck")
    pruning = Pruning(graph, factor)
    if reason := split(graph) or bottleneck_proof(pruning):
        yield reason
        return
    cover = cover._replace(moves=pruning.live)

    trouble = np.empty(0, np.int32)
    for effort in itertools.count():
        patience = min(2 * IDLE_KICKS << min(effort // 3, 8), 1000 * graph.size << min(effort, 8))
        patience += graph.size // 2
        if cycles is None or effort % 4 == 3:
            cover = cover._replace(mates=whole_moves(find_factor(graph, job, rng, shuffled=graph.size)))
            cycles = _joined(cover, job, patience)
        if cycles:
            for forced in (1, 2, 8):
                cycles = join_by_kicks(cover, cycles, job, patience, forced=forced)
                trouble = np.union1d(trouble, _trouble(cover, cycles))
        if cycles and cycles.number > 1:
            cycles = _through_windows(graph, cover, cycles, job, 100 << effort % 3)
        if cycles and cycles.number == 1:
            yield graph.tour(cycles.order)
            return
        stuck = _trouble(cover, cycles)
        trouble = np.union1d(trouble, stuck)
        window = _window(graph, trouble, stuck, effort)
        yield _linear_proof(graph, window, job) or window


def _trouble(cover: CycleCover, cycles: Cycles | None) -> np.ndarray:
    """Where the weave is stuck, with the tour's free ends, which may be saving two more such places."""
    stuck = short_nodes(cover.mates) if cycles is None else boundary(cover, cycles, cycles.strays())
    return stuck if cover.free_dummy < 0 else np.union1d(stuck, cover.mates[cover.free_dummy].clip(0))


def _joined(cover: CycleCover, job: Job, patience: int) -> Cycles | None:
    """The cycles that swaps and kicks leave, or None if some node cannot be given its two whole moves."""
    size = len(cover.mates)
    for _ in range(MENDS):
        if not len(short := short_nodes(cover.mates)):
            job.say("joining cycles by swaps")
            cycles = swap_all(cover)
            return join_by_kicks(cover, cycles, job, patience) if patience else cycles
        job.check()
        mend(cover, short, new_search(size), size, 0)
    return None


def _through_windows(graph: TourGraph, cover: CycleCover, cycles: Cycles, job: Job, most: int) -> Cycles:
    job.say(f"joining the last {cycles.number:,} cycles in windows")
    for node in cycles.order[cycles.starts[np.argsort(cycles.sizes, kind="stable")[:-1][:STRAYS]]]:
        if cycles.number > 1 and join_in_window(graph, cover, cycles, cycles.label[node], most, job):
            cycles = trace(cover.mates)
    return cycles


def _window(graph: TourGraph, ever: np.ndarray, now: np.ndarray, effort: int) -> np.ndarray:
    """The nodes around every place that has given trouble or, if they are many, those that do now."""
    most = 300 << min(effort // 2, 3)
    seeds = ever if len(ever) < most // 2 else now
    if len(seeds) >= most // 2:
        seeds = np.random.default_rng(effort).choice(seeds, 3)
    return around(graph.square_moves, seeds, most)


def _linear_proof(graph: TourGraph, window: np.ndarray, job: Job) -> Reason | None:
    from tourmodel.proofs.linear import linear_proof

    job.say("looking for a proof in a window")
    return linear_proof(graph, job, window)
