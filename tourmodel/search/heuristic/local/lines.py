"""A cycle cover that runs in parallel straight lines, and turns only where they meet an edge or a hole.

Parallel lines neither turn nor cross, and annealing alone would not line up a large board.
"""

import numpy as np

from tourmodel.board.piece import Leap
from tourmodel.model.moves import Moves, partners
from tourmodel.problem.factor import short_nodes
from tourmodel.problem.mates import CycleCover, has, is_short, link
from tourmodel.problem.problem import Problem
from tourmodel.problem.rng import randint
from tourmodel.runtime.jit import kernel
from tourmodel.search.heuristic.weave.trails import mend, new_search
from tourmodel.search.job import Job

WIDENINGS = 4


def lay_lines(problem: Problem, leap: Leap, job: Job, rng: np.ndarray) -> np.ndarray | None:
    """The mates of lines along `leap`, with their loose ends tied to one another. None if that fails."""
    graph, model = problem.graph, problem.model
    mates = partners(graph.size, graph.fixed)
    locked = (mates >= 0).sum(axis=1, dtype=np.uint8)
    _lay(mates, _lines(problem, leap))
    optional = np.append(model.optional[model.board.cells], False)[: graph.size]
    usable = graph.moves.keeping(problem.usable)
    cover, search = CycleCover(usable, mates, locked, optional, rng, graph.free_dummy), new_search(graph.size)
    shuffler = np.random.default_rng(randint(rng, 1 << 30))
    for moves in _bands(usable, short_nodes(mates), graph.squares):
        for reach in (16, 256, graph.size):  # near ends first, so that few lines are disturbed
            job.check()
            mend(cover._replace(moves=moves), shuffler.permutation(short_nodes(mates)), search, reach, 0)
    _finish(cover, job)
    return None if len(short_nodes(mates)) else mates


def _lines(problem: Problem, leap: Leap) -> np.ndarray:
    """The moves that make `leap`, a pair of nodes each."""
    model, moves = problem.model, problem.graph.moves
    pairs = moves.keeping(problem.usable & (moves.to < model.board.size)).pairs()
    points = model.geometry.points(model.board.cells).astype(np.int32)
    for axis, length in enumerate(leap):
        pairs = pairs[points[pairs[:, 1], axis] - points[pairs[:, 0], axis] == length]
    return pairs


def _bands(moves: Moves, loose: np.ndarray, squares: int) -> list[Moves]:
    """The moves among the squares within one move of a loose end, within two and so on, and then all."""
    bands, band, origins = [], np.zeros(moves.size, bool), moves.origins()
    band[loose], band[squares:] = True, False
    for _ in range(WIDENINGS):
        band[moves.to[band[origins]]], band[squares:] = True, False
        bands.append(moves.keeping(band[origins] & band[moves.to]))
    return [*bands, moves.keeping((origins < squares) & (moves.to < squares))]


def _finish(cover: CycleCover, job: Job) -> None:
    """Let the dummy take the ends that are left, and leave out the squares that none can take in."""
    mates, search = cover.mates, new_search(len(cover.mates))
    for spare in (0, 1, 2, 8, len(mates)):
        bare = np.flatnonzero((mates < 0).all(axis=1) & cover.optional & (spare > 0))
        mates[bare] = bare[:, None]
        job.check()
        mend(cover, short_nodes(mates)[::-1].copy(), search, len(mates), spare)


@kernel
def _lay(mates: np.ndarray, pairs: np.ndarray) -> None:
    """Join each pair whose nodes both have room."""
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        if is_short(mates, a) and is_short(mates, b) and not has(mates, a, b):
            link(mates, a, b)
