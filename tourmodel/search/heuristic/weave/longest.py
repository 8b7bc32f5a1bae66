"""The weave for `longest`: squares may be left out, and a maximum factor bounds how few."""

from collections.abc import Callable

import numpy as np

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.board.board import GraphBoard
from tourmodel.errors import UndecidedError
from tourmodel.model.model import Model
from tourmodel.problem.cycles import Cycles, swap_all, trace
from tourmodel.problem.factor import find_factor, short_nodes, whole_moves
from tourmodel.problem.mates import CycleCover, link
from tourmodel.problem.pieces import pieces
from tourmodel.problem.rng import new_rng
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.proofs.quick import overloaded
from tourmodel.search.heuristic.weave.kicks import Aim, join_by_kicks, kick_from
from tourmodel.search.heuristic.weave.trails import mend, new_search
from tourmodel.search.heuristic.weave.weaving import IDLE_KICKS
from tourmodel.search.heuristic.weave.windows import around, reweave
from tourmodel.search.job import Branch, Job, Outcome

# Passes over the half-used squares: how far each searches, and how many squares a trail may drop.
MENDS = [(200, 1), (5000, 1), (5000, 2), (50_000, 1), (50_000, 3), (50_000, 8)]
SMALL_SHARE = 8  # a piece with under an eighth of the squares is searched as a graph of its own
FRUITLESS = 40  # windows in a row that add nothing, before giving up


def longest(graph: TourGraph, job: Job, inspect: Callable[["PieceSearch"], None] | None = None) -> Outcome:
    """The longest tour, or else UndecidedError with the best one found in `job`.

    `inspect` sees each search before its bound is trusted, and may raise.
    """
    model, rng = graph.model, new_rng(job.seed)
    if crowded := overloaded(graph):
        return Reason("search", f"{crowded.text} The search was exhaustive.")
    wanted = graph.nodes(model.needed_cells)
    job.tighten(model.board.size, "longest")
    bound = 0
    for nodes, most, next_most in pieces(graph, wanted):
        if len(nodes) == 1:
            job.offer(Tour(model, graph.cells(nodes)))
            bound = max(bound, 1)
        else:
            search = _search_of(graph, nodes, wanted, job, rng)
            if inspect:
                inspect(search)
            search.bound = min(search.bound, most)
            hidden = 0 if graph.hidden is None else int(graph.hidden[nodes].sum())
            bound = max(bound, search.bound + hidden)
            job.tighten(max(bound, next_most), "longest")
            if job.best is None or len(job.best) < search.bound + hidden:
                search.fill()
        if job.best is not None and len(job.best) >= next_most:
            break
    if not bound:
        lack = "has a loop of moves" if model.closed else "holds every square that is asked for"
        if model.closed and len(wanted):
            lack += " through every square that is asked for"
        return Reason("search", f"No part of the board {lack}. The search was exhaustive.")
    job.tighten(max(bound, next_most), "longest")
    if job.best is None or not job.is_optimal:
        raise UndecidedError("the weave found no longer tour" if job.best else "the weave found no tour")
    return job.best


def _search_of(
    graph: TourGraph, nodes: np.ndarray, wanted: np.ndarray, job: Job, rng: np.ndarray
) -> "PieceSearch":
    """Every step of a search passes over its whole graph, which many small pieces could not afford."""
    model = graph.model
    if graph.hidden is not None or SMALL_SHARE * len(nodes) > graph.squares or len(wanted):
        return PieceSearch(graph, nodes, wanted, job, rng)
    nodes = np.sort(nodes)
    pairs = np.column_stack(graph.square_moves.leaving(nodes))
    pairs = np.searchsorted(nodes, pairs[np.isin(pairs[:, 1], nodes) & (pairs[:, 0] < pairs[:, 1])])
    piece = TourGraph(Model(GraphBoard(range(len(nodes)), pairs), closed=model.closed, objective="longest"))

    def lift(branch: Branch) -> None:
        assert branch.best is not None
        job.offer(Tour(model, graph.cells(nodes[branch.best.cells])))

    return PieceSearch(piece, np.arange(len(nodes)), wanted, Branch(job, lift), rng)


class PieceSearch:
    """The search inside one set of squares. `bound` is the most nodes that a tour there can have."""

    def __init__(
        self, whole: TourGraph, nodes: np.ndarray, wanted: np.ndarray, job: Job, rng: np.ndarray
    ) -> None:
        graph = whole.within(nodes)
        self.graph, self.job = graph, job
        job.say("giving two moves to as many squares as possible")
        # Free ends need the double cover, whose halves leave out different squares. With two colours it is
        # better to go without the dummy's free moves, and let two of the factor's shortages be the ends.
        is_pinned = whole.has_free_end and not whole.parts.odd.any()
        factored = whole.pinned(whole.ends).within(nodes) if is_pinned else graph
        self.factor = factor = find_factor(factored, job, rng)
        self.factor_moves = factored.moves
        moves = int(np.count_nonzero(factor.picks >= 0)) // 2 + (2 - len(graph.ends)) * is_pinned
        self.bound = min(moves - (not graph.model.closed), len(nodes))
        if graph.model.closed and factor.picks is factor.picked:
            self.bound -= self.bound % 2
        locked, needed = factor.locked, factor.locked > 0
        needed[wanted], needed[graph.squares :] = True, True
        optional = (graph.moves.degrees() > 0) & ~needed
        self.cover = CycleCover(graph.moves, whole_moves(factor), locked, optional, rng, graph.free_dummy)
        self.needed = np.flatnonzero(needed)
        self.hopeful = np.maximum(*factor.picks.T) >= 0  # the nodes that a maximum factor has a use for
        if is_pinned:
            self._choose_ends()
        self._leave_out(np.flatnonzero((self.cover.mates < 0).all(axis=1) & ~needed))

    def _choose_ends(self) -> None:
        """End at squares that the factor left short, and first at those to which it gave one move."""
        mates, free_dummy, short = self.cover.mates, self.graph.free_dummy, short_nodes(self.cover.mates)
        short = short[(short != free_dummy) & (self.graph.moves.degrees()[short] > 1)]
        short = short[(mates[short] != free_dummy).all(axis=1)]
        half_used = short[(mates[short] >= 0).any(axis=1)]
        for end in (half_used if len(half_used) else short[:1])[: 2 - len(self.graph.ends)].tolist():
            link(mates, end, free_dummy)
            self.hopeful[end] = True

    def fill(self) -> None:
        """Offer the job ever longer tours, until the bound is met or nothing helps."""
        cycles = self._one_cycle() if self._mended() else None
        if cycles is None:
            return
        for patience in (IDLE_KICKS, 8 * IDLE_KICKS, 32 * IDLE_KICKS):
            before = 0
            while self._offer(cycles) and len(cycles.order) > before:
                before = len(cycles.order)
                self.job.say("taking in squares by kicks")
                aim = Aim(
                    0, self.bound - before + (not self.graph.model.closed), 0, min(patience, 2000 * before)
                )
                cycles = kick_from(self.cover, cycles, self._missing(cycles), self.job, aim)
        self._through_windows(cycles)

    def _mended(self) -> bool:
        """Make every half-used square whole or left out, losing as few as can be."""
        mates, search = self.cover.mates, new_search(self.graph.size)
        for most, spare in MENDS + [(len(mates), len(mates))] * 3:
            if len(short := short_nodes(mates)):
                self.job.say(f"pairing off {len(short):,} half-used squares")
                share = 4 * len(mates) // len(short)  # a few can afford to look far before any is dropped
                mend(self.cover, short, search, max(most, share), spare)
        return not len(short_nodes(mates))

    def _one_cycle(self) -> Cycles | None:
        """Join the cycles, at a rising price in squares. One that is not worth the price is left out."""
        cycles = swap_all(self.cover)
        for spare in (0, 2, 4, 8, 16, 64, self.graph.size):
            if not cycles.number:
                return None
            kept = np.append(cycles.label[self.needed], cycles.sizes.argmax())
            if spare == self.graph.size and len(self.needed):
                kept = kept[:1]
            doomed = (cycles.sizes <= spare) & ~np.isin(np.arange(cycles.number), kept)
            if doomed.any():
                self._leave_out(cycles.order[np.repeat(doomed, cycles.sizes)])
                cycles = trace(self.cover.mates)
            cycles = join_by_kicks(self.cover, cycles, self.job, IDLE_KICKS, spare)
        return cycles if cycles.number == 1 and (cycles.label[self.needed] == 0).all() else None

    def _through_windows(self, cycles: Cycles) -> None:
        fruitless, shuffled = 0, np.random.default_rng(self.job.seed).permutation(self._missing(cycles))
        tried = np.zeros(self.graph.size, bool)
        for node in shuffled:
            if fruitless == FRUITLESS or len(cycles.order) - (not self.graph.model.closed) == self.bound:
                break
            if tried[node] or cycles.label[node] >= 0:
                continue
            self.job.say("taking in squares in windows")
            window = around(self.graph.square_moves, np.array([node]), 100)
            window = window[self.graph.moves.first[window] < self.graph.moves.first[window + 1]]
            tried[window], fruitless = True, fruitless + 1
            optional = window[self.cover.optional[window]].tolist()
            touches = np.count_nonzero(cycles.label[window] == 0) > 1
            if touches and reweave(self.graph, self.cover.mates, cycles, window, self.job, 0.03, optional):
                cycles, fruitless = trace(self.cover.mates), 0
                self._offer(cycles)

    def _offer(self, cycles: Cycles) -> bool:
        """Hand the tour to the job. Return whether a longer one may exist here."""
        self.job.offer(self.graph.tour(cycles.order))
        return len(cycles.order) - (not self.graph.model.closed) < self.bound

    def _missing(self, cycles: Cycles) -> np.ndarray:
        return np.flatnonzero(self.hopeful & (cycles.label < 0))

    def _leave_out(self, nodes: np.ndarray) -> None:
        self.cover.mates[nodes] = nodes[:, None]
