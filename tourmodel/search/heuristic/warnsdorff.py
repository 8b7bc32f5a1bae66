"""Warnsdorff's rule: always leap to the square with the fewest onward moves, and never take a move back.

A walk that gets stuck starts again, with other random choices and the next way to break ties. A closed
tour is a walk that keeps one neighbour of its first square for last.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.errors import UndecidedError
from tourmodel.model.model import Model
from tourmodel.model.moves import Moves, partners
from tourmodel.runtime.jit import helper, kernel
from tourmodel.runtime.memory import reserve
from tourmodel.search.job import Job, Outcome

NONE = -1
OUTERMOST, LOOK_AHEAD, CHANCE = TIE_BREAKS = range(3)  # Roth's rule, Pohl's rule, and a coin
WALKS = 10_000  # after which the rule gives up
MODULUS = 2**31 - 1  # of Park and Miller's random numbers


class Walk(NamedTuple):
    """The arrays of a walk, by node of the move graph."""

    partners: np.ndarray  # the two nodes that required moves join it to, or NONE
    remoteness: np.ndarray  # its squared distance from the finish: a given end, or else the middle
    onward: np.ndarray  # how many of its neighbours are unvisited
    visited: np.ndarray
    path: np.ndarray  # by step: the node


def search(model: Model, job: Job) -> Outcome:
    job.say("walking by Warnsdorff's rule")
    moves, size = model.moves, model.board.size
    reserve(45 * size, f"Warnsdorff's rule on {model.board}")
    onward, path = np.empty((2, size), np.int32)
    required = partners(size, np.searchsorted(model.board.cells, sorted(model.fixed_moves)))
    walk = Walk(required, _remoteness(model), onward, np.empty(size, bool), path)
    random = np.random.default_rng(job.seed)
    for turn, (start, goal) in zip(range(WALKS), _ends(model, walk, random), strict=False):
        job.check()
        luck = int(random.integers(1, MODULUS))
        if _walk(moves, walk, start, goal, turn % len(TIE_BREAKS), luck, job.halt):
            tour = _as_tour(model, model.board.cells[path])
            if _makes_fixed_moves(tour):
                return tour
    raise UndecidedError(f"Warnsdorff's rule got stuck in each of {WALKS:,} walks")


def _remoteness(model: Model) -> np.ndarray:
    board, total = model.board, np.zeros(model.board.size)
    has_goal = not model.closed and len(model.given_ends) == 2
    aim = np.searchsorted(board.cells, model.given_ends[1:]) if has_goal else slice(None)
    if not model.is_graph:
        for coordinates in np.unravel_index(board.cells, board.shape):
            total += (coordinates - coordinates[aim].mean()) ** 2
    return total


def _ends(model: Model, walk: Walk, random: np.random.Generator) -> Iterator[tuple[int, int]]:
    """For each walk, its first node and its last, or NONE. Given ends are walked between both ways."""
    moves, degrees = model.moves, model.moves.degrees()
    given = np.searchsorted(model.board.cells, model.given_ends).tolist()
    if model.closed and (moves.size < 3 or degrees.min() < 2):
        raise UndecidedError("Warnsdorff's rule has no way back to its first square")
    # Roth's rule spirals inward, so a closed tour must begin in the middle to come back.
    best = walk.remoteness <= walk.remoteness.min() + 8 if model.closed else degrees == degrees.min()
    favourites = np.flatnonzero(best)
    for turn in count():
        favoured = turn % len(TIE_BREAKS) == OUTERMOST and turn % 12 != 9
        start = int(favourites[random.integers(len(favourites))] if favoured else random.integers(moves.size))
        if model.closed:
            lasts = moves.neighbours(start) if walk.partners[start, 0] == NONE else walk.partners[start, :1]
            yield start, int(lasts[random.integers(len(lasts))])
        elif len(set(given)) == 2:
            yield given[turn % 2], given[1 - turn % 2]
        else:
            yield given[0] if given else start, NONE


def _as_tour(model: Model, cells: np.ndarray) -> Tour:
    if model.closed:
        return Tour.from_cycle(model, cells)
    backward = cells[0] == model.end_cell
    return Tour(model, cells[::-1].copy() if backward else cells)


def _makes_fixed_moves(tour: Tour) -> bool:
    """A walk follows required moves where it can, but they may branch, or close a loop too soon."""
    gaps = (1, len(tour) - 1) if tour.model.closed else (1,)
    return all(abs(tour.grid.flat[a] - tour.grid.flat[b]) in gaps for a, b in tour.model.fixed_moves)


@kernel
def _walk(
    moves: Moves, walk: Walk, start: int, goal: int, tie_break: int, luck: int, halt: np.ndarray
) -> bool:
    """Fill `walk.path` from `start` to `goal`. False if the walk gets stuck."""
    last = len(walk.path) - 1
    for node in range(last + 1):
        walk.onward[node], walk.visited[node] = moves.first[node + 1] - moves.first[node], False
    _visit(moves, walk, start, 0)
    while goal != NONE and _free_partner(walk, goal) != NONE:  # required moves fix the last steps
        _visit(moves, walk, goal, last)
        goal, last = _free_partner(walk, goal), last - 1
    here = start
    for step in range(1, last + 1):
        luck = luck * 48271 % MODULUS
        there = _free_partner(walk, here)
        if there == NONE:
            there = _best_leap(moves, walk, here, goal if step < last else NONE, tie_break, luck)
        if there == NONE or halt[0] or (step < last and there == goal):
            return False
        _visit(moves, walk, there, step)
        here = there
    return True


@helper
def _visit(moves: Moves, walk: Walk, node: int, step: int) -> None:
    walk.path[step], walk.visited[node] = node, True
    for at in range(moves.first[node], moves.first[node + 1]):
        walk.onward[moves.to[at]] -= 1


@helper
def _free_partner(walk: Walk, node: int) -> int:
    for side in range(2):
        partner = walk.partners[node, side]
        if partner != NONE and not walk.visited[partner]:
            return partner
    return NONE


@helper
def _best_leap(moves: Moves, walk: Walk, here: int, goal: int, tie_break: int, luck: int) -> int:
    """The free neighbour with the fewest onward moves. The way into `goal` is kept for last."""
    best, best_rank = NONE, (0, 0.0, 0)
    for at in range(moves.first[here], moves.first[here + 1]):
        node = moves.to[at]
        luck = luck * 16807 % MODULUS
        if walk.visited[node] or node == goal or walk.partners[node, 1] != NONE:
            continue
        onward = walk.onward[node] + len(walk.path) * _is_last_way_in(moves, walk, node, goal)
        rank = (onward, _tie_rank(moves, walk, node, tie_break), luck)
        if best == NONE or rank < best_rank:
            best, best_rank = node, rank
    return best


@helper
def _is_last_way_in(moves: Moves, walk: Walk, node: int, goal: int) -> bool:
    if goal != NONE and walk.onward[goal] == 1:
        for at in range(moves.first[goal], moves.first[goal + 1]):
            if moves.to[at] == node:
                return True
    return False


@helper
def _tie_rank(moves: Moves, walk: Walk, node: int, tie_break: int) -> float:
    if tie_break == OUTERMOST:
        return -walk.remoteness[node]
    total = 0.0
    if tie_break == LOOK_AHEAD:
        for at in range(moves.first[node], moves.first[node + 1]):
            total += 0 if walk.visited[moves.to[at]] else walk.onward[moves.to[at]]
    return total
