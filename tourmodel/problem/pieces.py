"""The pieces of a board: the sets of squares that a tour which leaves squares out must stay within.

For a closed tour they are the blocks of the graph, and for an open one its connected parts.
"""

from collections.abc import Iterator

import numpy as np

from tourmodel.problem.depth_first import find_blocks
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.runtime.jit import light_kernel

MANY = 4  # parts, from which it pays to bound each by its blocks


def pieces(graph: TourGraph, wanted: np.ndarray) -> Iterator[tuple[np.ndarray, int, int]]:
    """Those that hold the `wanted` nodes, the most promising first.

    Each comes with the most squares that a tour within it can have, and the most for any later piece.
    """
    weights = np.ones(graph.size, np.int64) if graph.hidden is None else 1 + graph.hidden
    if graph.model.closed:
        label, top = graph.blocks
        most = graph.blocks.totals(weights) * (graph.blocks.sizes >= 3)
        for node in wanted:
            most *= (top == node) | (np.arange(len(most)) == label[node])
    else:
        label, top = graph.parts.part, np.empty(0, np.int32)
        is_plain = graph.hidden is None and len(graph.parts.odd) >= MANY
        most = _longest_chains(graph) if is_plain else graph.parts.totals(weights[: len(label)])
        for part in np.unique(label[wanted]):
            most *= np.arange(len(most)) == part
    by_label = np.argsort(label, kind="stable")
    starts = np.searchsorted(label[by_label], np.arange(len(most) + 1))
    order = np.argsort(-most, kind="stable")[: np.count_nonzero(most)]
    for piece, later in zip(order.tolist(), [*most[order[1:]].tolist(), 0], strict=False):
        nodes = np.append(by_label[starts[piece] : starts[piece + 1]], top[piece : piece + 1])
        yield nodes, int(most[piece]), later


def _longest_chains(graph: TourGraph) -> np.ndarray:
    """For each part, the most nodes in a chain of blocks. A path cannot come back to a block that it left."""
    blocks = find_blocks(graph.square_moves)
    through = np.zeros(graph.squares, np.int64)
    _chain(np.argsort(blocks.block, kind="stable"), blocks.block, blocks.top, np.zeros_like(through), through)
    most = np.zeros(len(graph.parts.odd), np.int64)
    np.maximum.at(most, graph.parts.part, 1 + through)
    return most


@light_kernel
def _chain(
    nodes: np.ndarray, block: np.ndarray, top: np.ndarray, down: np.ndarray, through: np.ndarray
) -> None:
    """`nodes` come block by block, each after the blocks below it.

    `down` counts the other nodes in the best chain that hangs from a node, and `through` in any below it.
    """
    size = best = second = 0
    for at in range(len(nodes)):
        node = nodes[at]
        if block[node] < 0:
            continue
        size, best, second = size + 1, max(best, down[node]), max(second, min(best, down[node]))
        if at + 1 == len(nodes) or block[nodes[at + 1]] != block[node]:
            above = top[block[node]]
            through[above] = max(through[above], size + best + max(second, down[above]))
            down[above] = max(down[above], size + best)
            size = best = second = 0
