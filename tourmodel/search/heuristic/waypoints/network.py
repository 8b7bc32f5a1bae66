"""The moves that a tour may make, once one-way moves and symmetry are taken into account."""

from typing import NamedTuple

import numpy as np

from tourmodel.model.moves import Moves
from tourmodel.problem.mates import Node
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.proofs.symmetry import SymmetryCases
from tourmodel.runtime.jit import helper
from tourmodel.runtime.memory import reserve


class Network(NamedTuple):
    """None of these has the dummy, which is the node after the squares, and may come before or after any."""

    moves: Moves  # those that may be made one way or both
    onward: Moves  # where each square may be left for
    backward: Moves  # where each may be entered from
    two_way: Moves
    images: np.ndarray  # row k holds each node's image under the symmetry applied k times, from 0
    reverses: bool  # whether the symmetry turns the tour round, or else shifts it along itself


def node_images(graph: TourGraph) -> np.ndarray:
    """The dummy is its own image."""
    model = graph.model
    images = np.tile(
        np.arange(graph.size, dtype=np.int32), (SymmetryCases(model).period if model.symmetry else 1, 1)
    )
    for times in range(1, len(images)):
        images[times, : model.board.size] = graph.nodes(SymmetryCases(model).image(model.board.cells, times))
    return images


def new_network(graph: TourGraph, reverses: bool) -> Network:
    """A move may be made if its images may too."""
    model, moves, images = graph.model, graph.model.moves, node_images(graph)
    if len(images) == 1 and "one_way" not in model.rules:
        return Network(moves, moves, moves, moves, images, reverses)
    reserve(80 * len(moves.to), f"the directions of the moves on {model.board}")

    def key(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return a.astype(np.int64) * graph.size + b

    one_way = graph.nodes(model.rules["one_way"].parts if "one_way" in model.rules else []).reshape(-1, 2)
    a, b = moves.origins(), moves.to
    arcs = np.setdiff1d(key(a, b), key(one_way[:, 1], one_way[:, 0]), assume_unique=True)

    def is_open(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        twins = (key(image[b], image[a]) if reverses else key(image[a], image[b]) for image in images[1:])
        return np.all([np.isin(keys, arcs) for keys in (key(a, b), *twins)], axis=0)

    forth, back = is_open(a, b), is_open(b, a)
    either, onward, backward, two_way = map(moves.keeping, (forth | back, forth, back, forth & back))
    return Network(either, onward, backward, two_way, images, reverses)


@helper
def is_arc(network: Network, a: Node, b: Node) -> bool:
    onward = network.onward
    found = max(a, b) == len(onward.first) - 1 or a == b
    for at in range(0 if found else onward.first[a], 0 if found else onward.first[a + 1]):
        found |= onward.to[at] == b
    return found
