"""Stamping's steps in order."""

import itertools
import math
from contextlib import suppress
from functools import partial

import numpy as np

from tourmodel.answer.check_proof import proof_faults
from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.board.piece import Piece
from tourmodel.board.tiling import SQUARES
from tourmodel.errors import UndecidedError
from tourmodel.model.model import Model
from tourmodel.problem.factor import crowded_nodes, find_factor
from tourmodel.problem.rng import new_rng
from tourmodel.proofs.colours import chequered_colours
from tourmodel.proofs.quick import dead_end, overloaded, split
from tourmodel.runtime.memory import reserve
from tourmodel.search.gates import GATES
from tourmodel.search.heuristic.weave.longest import longest
from tourmodel.search.heuristic.weave.stamping.bound import check_bound, check_pieces
from tourmodel.search.heuristic.weave.stamping.contracted import ContractedGraph, Copies
from tourmodel.search.heuristic.weave.stamping.corridors import Corridors
from tourmodel.search.heuristic.weave.stamping.ends import chosen_bridges, chosen_ends, keeps_colour, surplus
from tourmodel.search.heuristic.weave.stamping.partition import Partition, UnsuitedError, grown
from tourmodel.search.heuristic.weave.stamping.stamps import Stamp, make_stamp
from tourmodel.search.heuristic.weave.weaving import factor_or_proof, quick_tour
from tourmodel.search.job import Job, Outcome

MOST_AXES = 6
MOST_WOVEN = 0.5  # the share of the squares past which stamping gains too little
LONGEST_LEAP = 40  # past this, a stamp is itself a large board
TRIES = 2  # at a tour of one contracted graph


def suits(model: Model) -> bool:
    """Whether the board is large, and made of squares or cubes that a stamp's leaps can get around."""
    board = model.board
    is_grid = not model.is_graph and model.geometry.tiling is SQUARES and len(board.shape) <= MOST_AXES
    return is_grid and board.size >= GATES.stamped_squares and _stamped_piece(model) is not None


def _stamped_piece(model: Model) -> Piece | None:
    """Of the leaps that change colour and are not very long: the shortest that reach every square."""
    leaps = []
    for leap in sorted(model.piece.leaps, key=max):
        if sum(leap) % 2 and max(leap) <= LONGEST_LEAP:
            leaps.append(leap)
            if math.gcd(*itertools.chain(*leaps)) == 1:
                return Piece(tuple(leaps))
    return None


def stamp(model: Model, job: Job) -> Outcome | None:
    """The outcome for a model that `suits`, or None if the general weave must decide.

    If squares may be left out, a tour that is returned is a longest one. With one that may not be, `job`
    keeps it and UndecidedError is raised.
    """
    if (piece := _stamped_piece(model)) is None:
        return None
    reserve(4.2 * model.board.mask.size, f"a tour of {model.board}")
    reach = max(map(max, piece.leaps))
    side = 2 * max(reach, 6 * max(2, reach) // len(model.board.shape))
    anchor = next(iter(model.given_ends), model.board.mask.size - 1)
    for wider in (1, 2):
        job.say("cutting the board into blocks")
        partition = Partition(model.board, side * wider, anchor)
        if model.covers_all and (reason := chequered_colours(model, int(partition.excess.sum()))):
            return reason
        stamping = Stamping(model, piece, partition, job, reach / 4 / wider)
        # The bound for `longest` needs every move to stay among tiles that touch.
        is_local = model.wrap == "none" and max(map(max, model.piece.leaps)) <= partition.side
        try:
            if model.covers_all or model.board.is_solid or not is_local:
                with suppress(UnsuitedError):
                    return stamping.full_tour([] if model.closed else model.given_ends)
            if not model.covers_all and is_local:
                with suppress(UnsuitedError):
                    return stamping.longest()
        except TooIrregularError:
            break
    return None


class TooIrregularError(Exception):
    """So much would be woven that stamping would gain nothing."""


class Stamping:
    """One attempt. A corridor carries `rate` moves more one way than the other, for each square of width."""

    def __init__(self, model: Model, piece: Piece, partition: Partition, job: Job, rate: float) -> None:
        self.model, self.piece, self.partition, self.job, self.rate = model, piece, partition, job, rate
        self.rng, self.stamps = new_rng(job.seed), dict[tuple[int, ...], Stamp]()

    def full_tour(self, known: list[int]) -> Outcome:
        """A tour of every square, or a proof. An open one has the `known` ends."""
        model, partition = self.model, self.partition
        ends = [] if model.closed else chosen_ends(model, partition, known)
        excess = 0 if keeps_colour(model) else int(surplus(model, partition, ends).sum())
        whole = self._contracted(ends, chosen_bridges(model, excess, ends))
        graph = whole if model.closed else whole.pinned(whole.nodes(ends))
        if reason := overloaded(whole):
            return self._proved(reason)
        if overloaded(graph):
            raise UnsuitedError("an end has two required moves")
        for _ in range(TRIES):
            if (tour := quick_tour(graph, self.job, self.rng)) is not None:  # its length costs a pass
                return tour
        if reason := dead_end(whole) or split(whole):
            return self._proved(reason)
        if whole.has_free_end and len(known) < 2:  # an end needs one move less, which may relieve a crowd
            crowd = crowded_nodes(graph.moves, find_factor(graph, self.job, self.rng))
            if crowd and len(cells := np.setdiff1d(graph.cells(crowd[0]), known)):
                return self.full_tour([*known, int(cells[0])])
        return self._proved(factor_or_proof(whole, self.job, self.rng))

    def _proved(self, reason: object) -> Reason:
        """A proof for the contracted graph holds on the board only if it stays clear of the blocks."""
        if isinstance(reason, Reason) and reason.proof and not proof_faults(self.model, reason.proof):
            return reason
        raise UnsuitedError("the contracted graph has no tour")

    def longest(self) -> Tour:
        graph = self._contracted([] if self.model.closed else self.model.given_ends, np.empty((0, 2), int))
        check_pieces(graph, self.partition)
        try:
            if isinstance(outcome := longest(graph, self.job, partial(check_bound, graph)), Tour):
                return outcome
        except UndecidedError:
            self.job.check()
            if self.job.best is not None:
                raise
        raise UnsuitedError("the contracted graph has no tour")

    def _contracted(self, ends: list[int], bridges: np.ndarray) -> ContractedGraph:
        corridors = self._corridors([*ends, *bridges.ravel().tolist()])
        woven = self._unless_too_many(corridors.woven)
        copies = []
        for shape, corners in self.partition.blocks(self.partition.is_full & ~woven):
            if shape not in self.stamps:
                self.stamps[shape] = make_stamp(self.partition, shape, self.piece, self.job, self.rng)
            copies.append(Copies(self.stamps[shape], corners))
        return ContractedGraph(self.model, corridors, copies, bridges)

    def _corridors(self, used: list[int]) -> Corridors:
        """The tiles with holes or named squares, their neighbours, and corridors. `used` is for `surplus`."""
        model, partition = self.model, self.partition
        irregular = ~partition.is_full | (partition.excess != 0)
        irregular[partition.tiles([*used, *model.needed_cells, *itertools.chain(*model.forbidden_moves)])] = (
            True
        )
        woven = self._unless_too_many(grown(irregular) & (partition.squares > 0))
        if keeps_colour(model):  # such leaps even out the colours on the spot, but the ends need a way
            needs = np.zeros(partition.shape, np.int32)
            np.add.at(needs, partition.tiles(used), [1, -1][: len(used)])
        else:
            needs = surplus(model, partition, used)
        return Corridors(partition, woven, needs, self.rate)

    def _unless_too_many(self, woven: np.ndarray) -> np.ndarray:
        if self.partition.squares[woven].sum() > MOST_WOVEN * self.model.board.size:
            raise TooIrregularError
        return woven
