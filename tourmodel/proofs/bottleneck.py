"""The bottleneck proofs, in linear time: without its dead moves, the board is too loosely connected."""

import numpy as np

from tourmodel.answer.proof import Proof, Reason
from tourmodel.model.model import Model
from tourmodel.problem.components import Parts, find_parts
from tourmodel.problem.depth_first import find_blocks
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.proofs.dead_moves import Pruning
from tourmodel.proofs.wording import by_weights, described, noun, signed


def bottleneck_proof(pruning: Pruning) -> Reason | None:
    return _in_pieces(pruning) or _one_neck(pruning) or _too_many_pockets(pruning)


def _in_pieces(pruning: Pruning) -> Reason | None:
    graph, model = pruning.graph, pruning.graph.model
    if len((parts := find_parts(pruning.live)).odd) == 1:
        return None
    proof = pruning.lifted(np.zeros(graph.size, np.int64), [_smallest(graph, parts)])
    region, signs = proof.regions[0].cells, signed(proof)
    if signs is None or not len(signs[1]) or proof.ends > 0:
        return Reason("bottleneck", _cut_off(model, proof, region), proof)
    plus, minus = signs
    if not len(plus):
        cause = "The required moves use"
    elif model.closed:
        cause = f"Giving two moves to each of {described(model, plus)} uses"
    else:
        ends = "With the ends as given" if model.given_ends else "Wherever the tour ends"
        cause = f"{ends}, visiting {described(model, plus)} uses"
    both = np.array_equal(np.union1d(plus, minus), np.sort(region))
    trapped = f"these {len(region):,} {noun(model)}s" if both else described(model, region)
    effect = f"That leaves no move to join {trapped} to the rest of the board."
    return Reason("bottleneck", f"{cause} up every move of {described(model, minus)}. {effect}", proof)


def _one_neck(pruning: Pruning) -> Reason | None:
    graph, model = pruning.graph, pruning.graph.model
    if len((blocks := find_blocks(pruning.live)).top) == 1:
        return None
    neck = blocks.top[:1]  # the first block to be found hangs from a node that cuts the graph
    side, weight = _smallest(graph, find_parts(pruning.live, without=neck)), np.zeros(graph.size, np.int64)
    weight[neck] = -1
    proof = pruning.lifted(weight, [side, np.delete(np.arange(graph.size), np.append(side, neck))])
    if neck[0] == graph.dummy:
        return Reason("bottleneck", _cut_off(model, proof, graph.cells(side)), proof)
    name, no_end = (
        model.board.names(graph.cells(neck)),
        "" if model.closed else ", where the tour cannot end,",
    )
    text = (
        f"the only way to {described(model, graph.cells(side))}{no_end} is through {name}, "
        f"and a tour cannot use {name} both to go in and to come out."
    )
    return Reason("bottleneck", _qualified(model, proof, text), proof)


def _too_many_pockets(pruning: Pruning) -> Reason | None:
    """A pocket hangs from one node, its neck, so an open tour has an end in it."""
    graph, model, live = pruning.graph, pruning.graph.model, pruning.live
    if not graph.has_free_end:
        return None
    blocks = find_blocks(live.keeping((live.origins() != graph.free_dummy) & (live.to != graph.free_dummy)))
    below = blocks.block >= 0
    is_neck = np.bincount(blocks.top, minlength=graph.size) + below > 1
    necks = np.bincount(blocks.block[below & is_neck], minlength=len(blocks.top)) + is_neck[blocks.top]
    leaves, wanted = np.flatnonzero(necks == 1), 3 - len(graph.ends)
    smallest = [
        np.sort(blocks.members(leaf)) for leaf in leaves[np.argsort(blocks.sizes[leaves], kind="stable")[:3]]
    ]
    pockets = [nodes for nodes in smallest if not np.isin(graph.ends, nodes[~is_neck[nodes]]).any()][:wanted]
    if len(pockets) < wanted:
        return None
    weight, insides = np.zeros(graph.size, np.int64), [pocket[~is_neck[pocket]] for pocket in pockets]
    np.add.at(
        weight, [*(pocket[is_neck[pocket]][0] for pocket in pockets), graph.free_dummy, graph.free_dummy], -1
    )
    proof = pruning.lifted(weight, insides + pockets)
    places = "; ".join(described(model, graph.cells(inside)) for inside in insides)
    given = f", and one is {model.board.names(model.given_ends)}" if model.given_ends else ""
    text = (
        f"a tour can reach each of these places through one {noun(model)} only, so it would have to end "
        f"there: {places}. But it has only two ends{given}."
    )
    return Reason("bottleneck", _qualified(model, proof, text), proof)


def _smallest(graph: TourGraph, parts: Parts) -> np.ndarray:
    """The nodes of the smallest part that does not hold the dummy."""
    sizes = parts.sizes
    if graph.dummy is not None and parts.part[graph.dummy] >= 0:
        sizes[parts.part[graph.dummy]] = graph.size
    return parts.members(sizes.argmin())


def _cut_off(model: Model, proof: Proof, cells: np.ndarray) -> str:
    fact = f"none joins {described(model, cells)} to the rest of the board"
    return f"However each {noun(model)} is given its moves, {fact}. {by_weights(model, proof)}"


def _qualified(model: Model, proof: Proof, text: str) -> str:
    """A claim about the live moves, which holds of the board as it stands if no square needed a rank."""
    plain = all(group.weight < 0 and len(group.cells) <= len(proof.regions) // 2 for group in proof.weights)
    if plain and not model.fixed_moves:
        return text[0].upper() + text[1:]
    return f"Once every {noun(model)} has its moves, {text}"
