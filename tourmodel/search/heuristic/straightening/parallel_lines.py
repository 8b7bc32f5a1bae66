"""A cycle cover that runs in parallel straight lines, and turns only where they meet an edge or a hole.

Parallel lines neither turn nor cross, and annealing alone would not line up a large board.
"""

import numpy as np

from tourmodel.board.piece import Leap
from tourmodel.model.model import Model
from tourmodel.problem.mates import has, is_short, link, replace
from tourmodel.runtime.jit import helper, kernel
from tourmodel.search.heuristic.straightening.annealing import NONE
from tourmodel.search.heuristic.straightening.cover import BoardCover
from tourmodel.search.job import Job

MOST_LOOSE = 60_000  # ends of lines; with more, joining the cycles would take minutes
WIDENINGS = 4


def lay_lines(model: Model, leap: Leap, job: Job, rng: np.random.Generator) -> BoardCover | None:
    """Lay lines along `leap`, then tie their loose ends to one another. None if that fails."""
    cover = BoardCover(model)
    _lay(cover.mates, cover.graph.fixed.astype(np.int32))
    locked = cover.mates != NONE
    _lay(cover.mates, _lines(cover, leap))
    if len(_loose(cover)) > MOST_LOOSE:
        return None
    for band in _bands(cover):
        for reach in (16, 256, cover.dummy):  # near ends first, so that few lines are disturbed
            job.check()
            loose = rng.permutation(_loose(cover))
            ties = (len(loose) - cover.free_ends) // 2
            parent, queue = np.full(cover.dummy, NONE, np.int32), np.empty(cover.dummy, np.int32)
            _tie(*model.moves, cover.mates, locked, band, loose, ties, reach, parent, queue, job.halt)
        if len(ends := _loose(cover)) == cover.free_ends:
            _lay(cover.mates, np.stack([ends, np.full_like(ends, cover.dummy)], axis=1))
            return None if (cover.mates == NONE).any() else cover
    return None


def _loose(cover: BoardCover) -> np.ndarray:
    """Each square once for every move that it lacks."""
    return np.nonzero(cover.mates[: cover.dummy] == NONE)[0].astype(np.int32)


def _lines(cover: BoardCover, leap: Leap) -> np.ndarray:
    """The moves that make `leap`, a pair of nodes each."""
    shape, pairs = cover.model.geometry.shape, cover.model.moves.pairs()
    stride = np.dot(leap, np.cumprod((1, *shape[:0:-1]))[::-1])
    pairs = pairs[cover.places[pairs[:, 1]] - cover.places[pairs[:, 0]] == stride]
    return pairs[(cover.points(pairs[:, 1]) - cover.points(pairs[:, 0]) == leap).all(axis=1)]


def _bands(cover: BoardCover) -> list[np.ndarray]:
    """Masks of the squares within one move of a loose end, within two and so on, and then of all."""
    bands, nodes = [], _loose(cover)
    for _ in range(WIDENINGS):
        band = np.zeros(len(cover.mates), bool)
        band[nodes] = band[cover.model.moves.leaving(nodes)[1]] = True
        bands.append(band)
        nodes = np.flatnonzero(band)
    return [*bands, np.arange(len(cover.mates)) < cover.dummy]


@kernel
def _lay(mates: np.ndarray, pairs: np.ndarray) -> None:
    """Join each pair whose nodes both have room."""
    for pair in range(len(pairs)):
        a, b = pairs[pair, 0], pairs[pair, 1]
        if is_short(mates, a) and is_short(mates, b) and not has(mates, a, b):
            link(mates, a, b)


@kernel
def _tie(
    first: np.ndarray,
    to: np.ndarray,
    mates: np.ndarray,
    locked: np.ndarray,
    band: np.ndarray,
    loose: np.ndarray,
    ties: int,
    reach: int,
    parent: np.ndarray,
    queue: np.ndarray,
    halt: np.ndarray,
) -> None:
    """Flip up to `ties` alternating paths between loose ends, each found breadth first within `band`."""
    for root in loose:
        if halt[0] or ties <= 0 or not is_short(mates, root):
            continue
        queue[0] = parent[root] = root
        at, filled, found = 0, 1, NONE
        while at < filled < reach and found == NONE:
            head, at = queue[at], at + 1
            for node in to[first[head] : first[head + 1]]:
                if not band[node] or parent[node] != NONE or has(mates, head, node):
                    continue
                parent[node] = head
                if is_short(mates, node):
                    found = node
                for slot in range(2):
                    mate = mates[node, slot]
                    if mate != NONE and not locked[node, slot] and band[mate] and parent[mate] == NONE:
                        parent[mate], queue[filled], filled = node, mate, filled + 1
        ties -= found != NONE
        _flip(mates, parent, root, found)
        for head in queue[:filled]:
            parent[head] = NONE
            for node in to[first[head] : first[head + 1]]:
                parent[node] = NONE


@helper
def _flip(mates: np.ndarray, parent: np.ndarray, root: int, node: int) -> None:
    """On the way from `node` back to `root`, make every other move and drop those between."""
    dropped = NONE
    while node != NONE:
        head = parent[node]
        before = NONE if head == root else parent[head]
        replace(mates, node, dropped, head)
        replace(mates, head, before, node)
        node, dropped = before, head
