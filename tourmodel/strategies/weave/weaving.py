"""The weave's steps in order, for a tour of every square."""

import itertools
from collections.abc import Iterator

import numpy as np

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.memory import reserve
from tourmodel.proofs.bottleneck import bottleneck_proof
from tourmodel.proofs.crowding import crowding_proof
from tourmodel.proofs.dead_moves import Pruning
from tourmodel.proofs.loop import Factor, Loop
from tourmodel.proofs.quick import overloaded, split
from tourmodel.strategies.job import Job, Outcome
from tourmodel.strategies.weave.cycles import Cycles, shore, swap_all, trace
from tourmodel.strategies.weave.factor import crowded_nodes, find_factor, short_nodes, shortages, whole_moves
from tourmodel.strategies.weave.kicks import join_by_kicks
from tourmodel.strategies.weave.mates import Fabric, new_dice
from tourmodel.strategies.weave.trails import mend, new_search
from tourmodel.strategies.weave.windows import around, join_in_window

PATIENCE = 100_000  # steps of kicking without a join, before the first look for a proof
MENDS = 5  # passes over the nodes that rounding left short; each tries other trails
STRAYS = 8  # the most that windows are opened for in one round


def reserve_for(loop: Loop) -> None:
    model = loop.model
    per_square = 90 + len(model.geometry.leaps) * (4 if model.closed else 13)
    reserve(per_square * model.board.size + 5 * model.board.mask.size, f"the weave on {model.board}")


def factor_or_proof(loop: Loop, job: Job, dice: np.ndarray) -> Factor | Reason:
    if reason := overloaded(loop):
        return reason
    job.say("giving every square two moves")
    factor = find_factor(loop, job, dice)
    crowd = crowded_nodes(loop.moves, factor)
    return factor if crowd is None else crowding_proof(loop, *crowd)


def quick_tour(loop: Loop, job: Job, dice: np.ndarray) -> Tour | None:
    """One try at steps 1 to 3, with no look for a proof."""
    factor = find_factor(loop, job, dice)
    if any(map(len, shortages(factor))):
        return None
    cycles = _joined(_fabric(loop, factor, dice), job, PATIENCE)
    return tour_of(loop, cycles.order) if cycles and cycles.number == 1 else None


def _fabric(loop: Loop, factor: Factor, dice: np.ndarray) -> Fabric:
    return Fabric(loop.moves, whole_moves(factor), factor.locked, np.zeros(loop.size, bool), dice, loop.hub)


def weave(loop: Loop, job: Job) -> Iterator[Outcome | np.ndarray]:
    """Yield the outcome, or after each round that settles nothing, the window in which the weave is stuck."""
    if loop.model.board.size == 1 and not loop.model.closed:
        yield Tour(loop.model, loop.model.board.cells)
        return
    dice = new_dice(job.seed)
    factor = factor_or_proof(loop, job, dice)
    if isinstance(factor, Reason):
        yield factor
        return
    fabric = _fabric(loop, factor, dice)
    cycles = _joined(fabric, job, PATIENCE + loop.size // 2)  # the look for a proof costs far more than that
    if cycles and cycles.number == 1:
        yield tour_of(loop, cycles.order)
        return
    job.say("looking for a bottleneck")
    pruning = Pruning(loop, factor)
    if reason := split(loop) or bottleneck_proof(pruning):
        yield reason
        return
    fabric = fabric._replace(moves=pruning.live)

    trouble = np.empty(0, np.int32)
    for effort in itertools.count():
        patience = min(2 * PATIENCE << min(effort // 3, 8), 1000 * loop.size << min(effort, 8))
        patience += loop.size // 2
        if cycles is None or effort % 4 == 3:
            fabric = fabric._replace(mates=whole_moves(find_factor(loop, job, dice, shuffled=loop.size)))
            cycles = _joined(fabric, job, patience)
        if cycles:
            for shakes in (1, 2, 8):
                cycles = join_by_kicks(fabric, cycles, job, patience, shakes=shakes)
                trouble = np.union1d(trouble, _trouble(fabric, cycles))
        if cycles and cycles.number > 1:
            cycles = _through_windows(loop, fabric, cycles, job, 100 << effort % 3)
        if cycles and cycles.number == 1:
            yield tour_of(loop, cycles.order)
            return
        stuck = _trouble(fabric, cycles)
        trouble = np.union1d(trouble, stuck)
        window = _window(loop, trouble, stuck, effort)
        yield _linear_proof(loop, window, job) or window


def _trouble(fabric: Fabric, cycles: Cycles | None) -> np.ndarray:
    """Where the weave is stuck, with the tour's free ends, which may be saving two more such places."""
    stuck = short_nodes(fabric.mates) if cycles is None else shore(fabric, cycles, cycles.strays())
    return stuck if fabric.hub < 0 else np.union1d(stuck, fabric.mates[fabric.hub].clip(0))


def tour_of(loop: Loop, cycle: np.ndarray) -> Tour:
    model = loop.model
    if loop.dummy is None:
        return Tour.from_cycle(model, loop.cells(cycle))
    at = int(np.argmax(cycle == loop.dummy))
    cells = loop.cells(np.concatenate([cycle[at + 1 :], cycle[:at]]))
    return Tour(
        model, cells[::-1].copy() if model.start_cell == cells[-1] or model.end_cell == cells[0] else cells
    )


def _joined(fabric: Fabric, job: Job, patience: int) -> Cycles | None:
    """The cycles that swaps and kicks leave, or None if some node cannot be given its two whole moves."""
    size = len(fabric.mates)
    for _ in range(MENDS):
        if not len(short := short_nodes(fabric.mates)):
            job.say("joining cycles by swaps")
            return join_by_kicks(fabric, swap_all(fabric), job, patience)
        job.check()
        mend(fabric, short, new_search(size), size, 0)
    return None


def _through_windows(loop: Loop, fabric: Fabric, cycles: Cycles, job: Job, most: int) -> Cycles:
    job.say(f"joining the last {cycles.number:,} cycles in windows")
    for node in cycles.order[cycles.starts[np.argsort(cycles.sizes, kind="stable")[:-1][:STRAYS]]]:
        if cycles.number > 1 and join_in_window(loop, fabric, cycles, cycles.label[node], most, job):
            cycles = trace(fabric.mates)
    return cycles


def _window(loop: Loop, ever: np.ndarray, now: np.ndarray, effort: int) -> np.ndarray:
    """The nodes around every place that has given trouble or, if they are many, those that do now."""
    most = 300 << min(effort // 2, 3)
    seeds = ever if len(ever) < most // 2 else now
    if len(seeds) >= most // 2:
        seeds = np.random.default_rng(effort).choice(seeds, 3)
    return around(loop.model.moves, seeds, most)


def _linear_proof(loop: Loop, window: np.ndarray, job: Job) -> Reason | None:
    from tourmodel.proofs.linear import linear_proof

    job.say("looking for a proof in a window")
    return linear_proof(loop, job, window)
