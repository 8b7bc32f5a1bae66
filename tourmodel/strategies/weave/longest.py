"""The weave for `longest`: squares may be left out, and a maximum factor bounds how few."""

import itertools
from collections.abc import Iterator

import numpy as np

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.errors import UndecidedError
from tourmodel.proofs.components import Parts
from tourmodel.proofs.depth_first import Blocks, find_blocks
from tourmodel.proofs.loop import Factor, Loop
from tourmodel.proofs.quick import overloaded
from tourmodel.strategies.job import Job, Outcome
from tourmodel.strategies.weave.cycles import Cycles, swap_all, trace
from tourmodel.strategies.weave.factor import find_factor, short_nodes, whole_moves
from tourmodel.strategies.weave.kicks import Aim, join_by_kicks, kick_from
from tourmodel.strategies.weave.mates import Fabric, new_dice
from tourmodel.strategies.weave.trails import mend, new_search
from tourmodel.strategies.weave.weaving import PATIENCE, tour_of
from tourmodel.strategies.weave.windows import around, reweave

# Passes over the half-used squares: how far each searches, and how many squares a trail may drop.
MENDS = [(200, 1), (5000, 1), (5000, 2), (50_000, 1), (50_000, 3), (50_000, 8)]
FRUITLESS = 40  # windows in a row that add nothing, before giving up


def longest(loop: Loop, job: Job) -> Outcome:
    """The longest tour, or else UndecidedError with the best one found in `job`."""
    model, dice = loop.model, new_dice(job.seed)
    if crowded := overloaded(loop):
        return Reason("search", f"{crowded.text} The search was exhaustive.")
    wanted = np.union1d(loop.ends, loop.fixed.ravel()).astype(np.int32)
    job.tighten(model.board.size, "longest")
    bound = 0
    for nodes, next_size in _rooms(loop, wanted):
        if len(nodes) == 1:
            job.offer(Tour(model, loop.cells(nodes)))
            bound = max(bound, 1)
        else:
            room = Room(loop, nodes, wanted, job, dice)
            bound = max(bound, room.bound)
            job.tighten(max(bound, next_size), "longest")
            room.fill()
        if job.best is not None and len(job.best) >= next_size:
            break
    if not bound:
        lack = "holds every square that is asked for" if len(wanted) else "has a loop of moves"
        return Reason("search", f"No part of the board {lack}. The search was exhaustive.")
    job.tighten(max(bound, next_size), "longest")
    if job.best is None or not job.is_optimal:
        raise UndecidedError("the weave found no longer tour" if job.best else "the weave found no tour")
    return job.best


def _rooms(loop: Loop, wanted: np.ndarray) -> Iterator[tuple[np.ndarray, int]]:
    """The sets of squares that a tour must stay within, largest first, each with the size of the next."""
    wanted = wanted[wanted < loop.model.board.size]
    if loop.model.closed:
        blocks = find_blocks(loop.moves)
        pieces: Blocks | Parts = blocks
        fits = blocks.sizes >= 3
        for node in wanted:
            fits &= (blocks.top == node) | (np.arange(len(fits)) == blocks.block[node])
    else:
        pieces = loop.parts
        fits = np.ones(len(loop.parts.odd), bool)
        for part in np.unique(loop.parts.part[wanted]):
            fits &= np.arange(len(fits)) == part
    sizes = np.append(pieces.sizes * fits, 0)
    order = np.argsort(-sizes, kind="stable")[: fits.sum() + 1]
    return ((pieces.members(piece), int(sizes[after])) for piece, after in itertools.pairwise(order))


def _with_pinned_ends(loop: Loop, factor: Factor) -> Loop | None:
    """The same squares and moves, between the ends that `factor` chose. Kicks may still move those.

    With a free end, the two halves of the double cover leave out different squares, and making them agree
    loses many. With both ends given, a board of two colours needs no cover.
    """
    if not loop.has_free_end or loop.parts.odd.any() or (ends := factor.picks[loop.hub]).min() < 0:
        return None
    start, end = loop.model.board.points(loop.cells(ends))  # a given end is locked in the first slot
    pinned = loop.model.replace(start=start, end=end)
    pinned.moves = loop.model.moves
    return Loop(pinned)


class Room:
    """The search inside one set of squares. `bound` is the most squares that a tour there can have."""

    def __init__(
        self, whole: Loop, nodes: np.ndarray, wanted: np.ndarray, job: Job, dice: np.ndarray
    ) -> None:
        loop = whole.within(nodes)
        self.loop, self.job = loop, job
        job.say("giving two moves to as many squares as possible")
        factor = find_factor(loop, job, dice)
        self.bound = int(np.count_nonzero(factor.picks >= 0)) // 2 - (not loop.model.closed)
        if loop.model.closed and factor.picks is factor.picked:
            self.bound -= self.bound % 2
        optional = loop.moves.degrees() > 0
        optional[wanted], optional[loop.model.board.size :] = False, False
        locked = factor.locked
        if pinned := _with_pinned_ends(whole, factor):
            factor = find_factor(pinned.within(nodes), job, dice)
        self.fabric = Fabric(loop.moves, whole_moves(factor), locked, optional, dice, loop.hub)
        self.needed = np.union1d(wanted, np.arange(loop.model.board.size, loop.size)).astype(np.int32)
        self.hopeful = (factor.picks >= 0).any(axis=1)  # the nodes that a maximum factor has a use for
        self._leave_out(np.setdiff1d(np.flatnonzero((self.fabric.mates < 0).all(axis=1)), self.needed))

    def fill(self) -> None:
        """Offer the job ever longer tours, until the bound is met or nothing helps."""
        cycles = self._one_cycle() if self._mended() else None
        if cycles is None:
            return
        for patience in (PATIENCE, 8 * PATIENCE, 32 * PATIENCE):
            before = 0
            while self._offer(cycles) and len(cycles.order) > before:
                before = len(cycles.order)
                self.job.say("taking in squares by kicks")
                aim = Aim(
                    0, self.bound - before + (not self.loop.model.closed), 0, min(patience, 2000 * before)
                )
                cycles = kick_from(self.fabric, cycles, self._missing(cycles), self.job, aim)
        self._through_windows(cycles)

    def _mended(self) -> bool:
        """Make every half-used square whole or left out, losing as few as can be."""
        mates, search = self.fabric.mates, new_search(self.loop.size)
        for most, spare in MENDS + [(len(mates), len(mates))] * 3:
            if len(short := short_nodes(mates)):
                self.job.say(f"pairing off {len(short):,} half-used squares")
                share = 4 * len(mates) // len(short)  # a few can afford to look far before any is dropped
                mend(self.fabric, short, search, max(most, share), spare)
        return not len(short_nodes(mates))

    def _one_cycle(self) -> Cycles | None:
        """Join the cycles, at a rising price in squares. One that is not worth the price is left out."""
        cycles = swap_all(self.fabric)
        for spare in (0, 2, 4, 8, 16, 64, self.loop.size):
            if not cycles.number:
                return None
            kept = np.append(cycles.label[self.needed], cycles.sizes.argmax())
            if spare == self.loop.size and len(self.needed):
                kept = kept[:1]
            doomed = (cycles.sizes <= spare) & ~np.isin(np.arange(cycles.number), kept)
            if doomed.any():
                self._leave_out(cycles.order[np.repeat(doomed, cycles.sizes)])
                cycles = trace(self.fabric.mates)
            cycles = join_by_kicks(self.fabric, cycles, self.job, PATIENCE, spare)
        return cycles if cycles.number == 1 and (cycles.label[self.needed] == 0).all() else None

    def _through_windows(self, cycles: Cycles) -> None:
        fruitless, shuffled = 0, np.random.default_rng(self.job.seed).permutation(self._missing(cycles))
        tried = np.zeros(self.loop.size, bool)
        for node in shuffled:
            if fruitless == FRUITLESS or len(cycles.order) - (not self.loop.model.closed) == self.bound:
                break
            if tried[node] or cycles.label[node] >= 0:
                continue
            self.job.say("taking in squares in windows")
            window = around(self.loop.model.moves, np.array([node]), 100)
            window = window[self.loop.moves.first[window] < self.loop.moves.first[window + 1]]
            tried[window], fruitless = True, fruitless + 1
            optional = window[self.fabric.optional[window]].tolist()
            touches = np.count_nonzero(cycles.label[window] == 0) > 1
            if touches and reweave(self.loop, self.fabric.mates, cycles, window, self.job, 0.03, optional):
                cycles, fruitless = trace(self.fabric.mates), 0
                self._offer(cycles)

    def _offer(self, cycles: Cycles) -> bool:
        """Hand the tour to the job. Return whether a longer one may exist here."""
        self.job.offer(tour := tour_of(self.loop, cycles.order))
        return len(tour) < self.bound

    def _missing(self, cycles: Cycles) -> np.ndarray:
        return np.flatnonzero(self.hopeful & (cycles.label < 0))

    def _leave_out(self, nodes: np.ndarray) -> None:
        self.fabric.mates[nodes] = nodes[:, None]
