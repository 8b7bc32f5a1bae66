"""Turn one open tour into many, by Pósa's rotations.

If the first square of a tour has a move to the square at place p, then the first p squares can be walked
backwards: the tour then starts on the square that was at p - 1. Each new start is rotated in its turn.
No tour is written out. One is kept as the tour that it came from and its `cut`, p.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.answer.check_tour import tour_faults
from tourmodel.answer.tour import Tour
from tourmodel.errors import InternalError
from tourmodel.model.moves import Moves
from tourmodel.runtime.jit import helper, light_kernel
from tourmodel.search.job import Job


class Path(NamedTuple):
    nodes: np.ndarray  # in the order visited
    place: np.ndarray  # each node's place in `nodes`
    pinned: np.ndarray  # pinned[p] says whether the move from place p to p + 1 is required


class RotationTree(NamedTuple):
    """Tour 0 is the path. Tour t is tour `parent[t]` with its first `cut[t]` squares reversed."""

    start: np.ndarray
    parent: np.ndarray
    cut: np.ndarray


def rotated_starts(tour: Tour, known: np.ndarray, job: Job) -> np.ndarray:
    """Cells, other than the `known` ones, on which a tour with the same last square can start.

    The tour keeps required and forbidden moves, but no other rule.
    """
    model, cells = tour.model, tour.model.board.cells
    nodes = np.searchsorted(cells, tour.cells).astype(np.int32)
    path = Path(nodes, np.empty_like(nodes), np.zeros(len(nodes), bool))
    path.place[nodes] = np.arange(len(nodes))
    required = np.searchsorted(cells, np.array(list(model.required_moves), int).reshape(-1, 2))
    path.pinned[path.place[required].min(axis=1)] = True
    tree = RotationTree(*np.zeros((3, len(nodes)), np.int32))
    size = _rotate(model.moves, path, known[cells], tree, np.empty_like(nodes), job.halt)
    if size > 1 and (faults := tour_faults(_tour_at(tour, tree, size - 1))):
        raise InternalError(f"the checker rejected a rotated tour: {faults[0]}")
    return cells[tree.start[1:size]]


def _tour_at(tour: Tour, tree: RotationTree, number: int) -> Tour:
    cuts, cells = [], tour.cells.copy()
    while number:
        cuts.append(tree.cut[number])
        number = tree.parent[number]
    for cut in reversed(cuts):
        cells[:cut] = cells[:cut][::-1]
    return Tour(tour.model, cells)


@helper
def _after(place: int, cut: int) -> int:
    """Where a place goes when the first `cut` are reversed, and equally where it came from."""
    return cut - 1 - place if place < cut else place


@light_kernel
def _rotate(
    moves: Moves, path: Path, seen: np.ndarray, tree: RotationTree, cuts: np.ndarray, halt: np.ndarray
) -> int:
    """Grow the tree breadth first, which keeps each tour few cuts from the path. Return its size."""
    tree.start[0], seen[path.nodes[0]] = path.nodes[0], True
    number, size = 0, 1
    while number < size and not halt[0]:
        depth, ancestor = 0, number
        while ancestor:
            cuts[depth] = tree.cut[ancestor]
            depth, ancestor = depth + 1, tree.parent[ancestor]
        start = tree.start[number]
        for move in range(moves.first[start], moves.first[start + 1]):
            pivot = path.place[moves.to[move]]
            if seen[path.nodes[max(pivot - 1, 0)]] and seen[path.nodes[min(pivot + 1, len(seen) - 1)]]:
                continue  # the new start is nearly always one of these two
            cut = pivot
            for level in range(depth):
                cut = _after(cut, cuts[depth - 1 - level])
            place = cut - 1
            for level in range(depth):
                place = _after(place, cuts[level])
            is_pinned = abs(place - pivot) == 1 and path.pinned[min(place, pivot)]
            if not seen[path.nodes[place]] and not is_pinned:
                seen[path.nodes[place]] = True
                tree.start[size], tree.parent[size], tree.cut[size] = path.nodes[place], number, cut
                size += 1
        number += 1
    return size
