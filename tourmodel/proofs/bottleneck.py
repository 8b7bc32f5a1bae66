"""The bottleneck proof, in linear time: every way to give each square two moves falls into pieces.

Take a full Factor. State 2v is v as a picker, and state 2v + 1 is v being picked. An unused move is an arc
from the picker, and a used one that is not required is an arc back to it. Any other factor differs from
this one by directed cycles, so an unused move between two strong components is in no factor: it is dead.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.answer.proof import Proof, Reason
from tourmodel.jit import light_kernel
from tourmodel.model.model import Model
from tourmodel.model.moves import Moves
from tourmodel.proofs.blocks import find_blocks
from tourmodel.proofs.components import Parts, find_parts
from tourmodel.proofs.loop import Factor, Loop
from tourmodel.proofs.wording import by_weights, described, noun, signed


class Arcs(NamedTuple):
    """The directed graph on states, and its strong components, numbered so that no arc leads to a higher one."""

    tails: np.ndarray
    heads: np.ndarray
    component: np.ndarray


class Bottleneck:
    """`live` is the move graph without its dead moves."""

    def __init__(self, loop: Loop, factor: Factor) -> None:
        self.loop, self.factor = loop, factor
        a, b = loop.moves.origins(), loop.moves.to
        used = (factor.picks[a, 0] == b) | (factor.picks[a, 1] == b)
        picker = factor.roles[a, 0]
        free = factor.roles[:, 1:] & (np.arange(2) >= factor.locked[:, None])
        tails = np.concatenate([2 * a[picker & ~used], 2 * np.nonzero(free)[0].astype(np.int32) + 1])
        heads = np.concatenate([2 * b[picker & ~used] + 1, 2 * factor.picked[free]])
        self.arcs = Arcs(tails, heads, _strong_components(2 * loop.size, tails, heads))
        component = self.arcs.component
        joined = component[2 * a + ~picker] == component[2 * b + picker]
        self.live = loop.moves.keeping(used | joined)

    def proof(self) -> Reason | None:
        """A proof if the live graph is in pieces, or falls into pieces without one node."""
        loop, weight = self.loop, np.zeros(self.loop.size, np.int64)
        if len((parts := find_parts(self.live)).odd) > 1:
            proof = self.lifted(weight, [self._smallest(parts)])
            return Reason("bottleneck", _trapped(loop.model, proof), proof)
        if len((blocks := find_blocks(self.live)).top) > 1:
            neck = blocks.top[:1]  # the first block to be found hangs from a node that cuts the graph
            side = self._smallest(find_parts(self.live, without=neck))
            weight[neck] = -1
            proof = self.lifted(weight, [side, np.delete(np.arange(loop.size), np.append(side, neck))])
            return Reason("bottleneck", _necked(loop, proof, int(neck[0]), side), proof)
        return self._pockets() if loop.has_free_end else None

    def _pockets(self) -> Reason | None:
        """A pocket hangs from one node, its neck, so a tour has an end in it. Are there more than free ends?"""
        loop, live = self.loop, self.live
        blocks = find_blocks(live.keeping((live.origins() != loop.dummy) & (live.to != loop.dummy)))
        below = blocks.block >= 0
        is_neck = np.bincount(blocks.top, minlength=loop.size) + below > 1
        necks = np.bincount(blocks.block[below & is_neck], minlength=len(blocks.top)) + is_neck[blocks.top]
        leaves, pockets = np.flatnonzero(necks == 1), []
        for members in map(blocks.members, leaves[np.argsort(blocks.sizes[leaves], kind="stable")][:3]):
            if not np.isin(loop.ends, members[~is_neck[members]]).any():
                pockets.append(np.sort(members))
        if len(pockets := pockets[: 3 - len(loop.ends)]) + len(loop.ends) < 3:
            return None
        weight, insides = np.zeros(loop.size, np.int64), [pocket[~is_neck[pocket]] for pocket in pockets]
        np.add.at(weight, [*(pocket[is_neck[pocket]][0] for pocket in pockets), loop.dummy, loop.dummy], -1)
        places = [described(loop.model, loop.cells(inside)) for inside in insides]
        start = f", and one is {loop.model.board.name(loop.model.given_ends[0])}" if len(loop.ends) else ""
        proof = self.lifted(weight, insides + pockets)
        subject = "Once every square has its moves, a" if proof.weights[0].weight > 0 else "A"
        text = (
            f"{subject} tour can reach each of these places through one {noun(loop.model)} only, so it would have to "
            f"end there: {'; '.join(places)}. But it has only two ends{start}."
        )
        return Reason("bottleneck", text, proof)

    def _smallest(self, parts: Parts) -> np.ndarray:
        sizes, dummy = parts.sizes, self.loop.dummy
        if dummy is not None and parts.part[dummy] >= 0:
            sizes[parts.part[dummy]] = self.loop.size
        return parts.members(sizes.argmin())

    def lifted(self, weight: np.ndarray, regions: list[np.ndarray]) -> Proof:
        """Turn a proof for the live graph, in which no live move has any worth, into one for the whole graph.

        Each state gets a rank that never falls along an arc, and climbs by a dead move's worth. With +rank
        on pickers and -rank on the picked, no unused move has positive worth, and no used one negative.
        """
        tails, heads, component = self.arcs
        between = component[tails] != component[heads]
        tails, heads = tails[between], heads[between]
        worth = weight[tails // 2] + weight[heads // 2]
        for region in regions:
            inside = np.zeros(self.loop.size, bool)
            inside[region] = True
            worth += inside[tails // 2] != inside[heads // 2]
        worth = np.where(tails % 2, 0, np.maximum(worth, 0))
        low, high = component[heads], component[tails]
        ranks = (
            _longest_paths(len(component), high, low, worth, -high),
            -_longest_paths(len(component), low, high, worth, low),
        )
        lift = min((self._weights(rank[component]) for rank in ranks), key=lambda lift: abs(lift).sum())
        scale = 1 if self.factor.picks is self.factor.picked else 2  # the double cover has every move twice
        if scale == 2 and not (lift % 2).any():
            lift, scale = lift // 2, 1
        return self.loop.proof(lift + scale * weight, [(scale, region) for region in regions])

    def _weights(self, rank: np.ndarray) -> np.ndarray:
        rank, roles = rank.reshape(-1, 2), self.factor.roles
        ranks, counts = np.unique(rank[roles], return_counts=True)
        rank = np.where(roles, rank - ranks[counts.argmax()], 0)
        return rank[:, 0] - rank[:, 1]


def _trapped(model: Model, proof: Proof) -> str:
    region, signs = described(model, proof.regions[0].cells), signed(proof)
    if signs is None or not len(signs[1]) or proof.ends > 0:
        general = (
            f"However each {noun(model)} is given its moves, none joins {region} to the rest of the board."
        )
        return f"{general} {by_weights(model, proof)}"
    plus, minus = signs
    if not len(plus):
        cause = "The required moves use"
    elif model.closed:
        cause = f"Giving two moves to each of {described(model, plus)} uses"
    else:
        ends = "With the ends as given" if model.given_ends else "Wherever the tour ends"
        cause = f"{ends}, visiting {described(model, plus)} uses"
    return f"{cause} up every move of {described(model, minus)}. That leaves no move to join {region} to the rest of the board."


def _necked(loop: Loop, proof: Proof, neck: int, side: np.ndarray) -> str:
    model, cut_off = loop.model, described(loop.model, loop.cells(side))
    plain = sum(len(group.cells) for group in proof.weights) + bool(proof.ends) == 1
    if neck == loop.dummy:
        opening = (
            f"However each {noun(model)} is given its moves, none joins {cut_off} to the rest of the board."
        )
        return f"{opening} {by_weights(model, proof)}"
    name = model.board.name(loop.cells(np.array([neck]))[0])
    neither = "" if model.closed else ", where the tour cannot end,"
    text = f"The only way to {cut_off}{neither} is through {name}, and a tour cannot use {name} both to go in and to come out."
    return (
        text if plain else f"Once every {noun(model)} has its moves, t{text[1:]} {by_weights(model, proof)}"
    )


def _longest_paths(
    size: int, tails: np.ndarray, heads: np.ndarray, lengths: np.ndarray, key: np.ndarray
) -> np.ndarray:
    """The longest path to each node of an acyclic graph, whose arcs `key` puts in topological order."""
    order, distance = np.argsort(key, kind="stable"), np.zeros(size, np.int64)
    _relax(tails[order], heads[order], lengths[order], distance)
    return distance


@light_kernel
def _relax(tails: np.ndarray, heads: np.ndarray, lengths: np.ndarray, distance: np.ndarray) -> None:
    for arc in range(len(tails)):
        distance[heads[arc]] = max(distance[heads[arc]], distance[tails[arc]] + lengths[arc])


def _strong_components(size: int, tails: np.ndarray, heads: np.ndarray) -> np.ndarray:
    graph = Moves.from_degrees(np.bincount(tails, minlength=size), heads[np.argsort(tails, kind="stable")])
    component = np.full(size, -1, np.int32)
    _tarjan(graph, graph.first.copy(), component, np.zeros((4, size), np.int32))
    return component


@light_kernel
def _tarjan(graph: Moves, cursor: np.ndarray, component: np.ndarray, scratch: np.ndarray) -> None:
    """Tarjan's algorithm without recursion. `waiting` holds the visited nodes that have no component yet."""
    visit, low, path, waiting = scratch[0], scratch[1], scratch[2], scratch[3]
    visits = waiters = count = 0
    for root in range(len(component)):
        path[0], depth = root, -1 if visit[root] else 0
        while depth >= 0:
            node = path[depth]
            if not visit[node]:
                visits += 1
                visit[node], low[node], waiting[waiters] = visits, visits, node
                waiters += 1
            if cursor[node] < graph.first[node + 1]:
                other = graph.to[cursor[node]]
                if not visit[other]:  # the arc is looked at again on the way back
                    depth += 1
                    path[depth] = other
                    continue
                if component[other] < 0:
                    low[node] = min(low[node], low[other])
                cursor[node] += 1
                continue
            depth -= 1
            if low[node] == visit[node]:
                while component[node] < 0:
                    waiters -= 1
                    component[waiting[waiters]] = count
                count += 1
