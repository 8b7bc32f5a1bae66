"""Show that the bound for `longest` on a contracted graph holds on the whole board."""

import numpy as np

from tourmodel.board.board import Board
from tourmodel.model.model import Model
from tourmodel.problem.components import find_parts
from tourmodel.problem.factor import reached_from, shortages
from tourmodel.search.heuristic.weave.longest import PieceSearch
from tourmodel.search.heuristic.weave.stamping.contracted import ContractedGraph
from tourmodel.search.heuristic.weave.stamping.partition import Partition, UnsuitedError


def check_pieces(graph: ContractedGraph, partition: Partition) -> None:
    """Raise unless the board falls into the same pieces as the graph: parts, or blocks for a closed tour.

    Every move that the graph lacks lies within a group of full tiles that touch. If all the nodes of each
    group are in one piece already, such moves join no two pieces.
    """
    full = partition.is_full
    touching = Model(Board(full), piece=[[1] * axes for axes in range(1, full.ndim + 1)])
    groups = np.full(full.shape, -1, np.int32)
    groups[full] = find_parts(touching.moves).part
    group = groups[partition.tiles(graph.node_cells)]
    nodes = np.flatnonzero(group >= 0)
    pieces = (graph.blocks.block if graph.model.closed else graph.parts.part)[nodes]
    last = np.full(groups.max() + 1, -1, np.int32)
    np.maximum.at(last, group[nodes], pieces)
    expected = last[group[nodes]]
    agrees = pieces == expected
    if graph.model.closed:
        agrees |= nodes == graph.blocks.top[expected]
    if not agrees.all():
        raise UnsuitedError("the stamped blocks may join pieces of the board")


def check_bound(graph: ContractedGraph, search: PieceSearch) -> None:
    """Raise unless the search's factor, with the stamps, is a maximum one on the whole board too."""
    moves, factor = search.factor_moves, search.factor
    has_moves = np.append(moves.degrees()[: graph.squares] > 0, False)
    needy, free = (short[has_moves[short]] for short in shortages(factor))
    sides = sorted([(needy, factor.mirrored()), (free, factor)], key=lambda side: len(side[0]))
    if not any(_is_confined(graph, reached_from(moves, view, short)) for short, view in sides):
        raise UnsuitedError("the factor may grow through a stamped block")


def _is_confined(graph: ContractedGraph, nodes: np.ndarray) -> bool:
    """Whether these are woven squares with all their moves, so that no augmenting path leaves them."""
    woven = np.ones(graph.size, bool)
    woven[graph.segments] = False
    if not woven[nodes].all():
        return False
    for _, cells in graph.model.geometry.moves_from(graph.cells(nodes)):
        if (graph.node_cells.take(graph.nodes(cells), mode="clip") != cells).any():
            return False
    return True
