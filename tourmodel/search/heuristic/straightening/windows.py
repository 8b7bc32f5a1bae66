"""Cut a window out of a cover as a patch to anneal, and put it back."""

from functools import lru_cache

import numpy as np

from tourmodel.board.crossings import crossing_patterns
from tourmodel.board.piece import Leap
from tourmodel.model.pairs import straight_patterns
from tourmodel.runtime.jit import kernel
from tourmodel.runtime.memory import reserve
from tourmodel.search.heuristic.straightening.annealing import NONE, Patch
from tourmodel.search.heuristic.straightening.cover import BoardCover, bends_at

NOWHERE = -(2**40)  # an offset that leaves any board


def squares_near(cover: BoardCover, centre: int, most: int) -> np.ndarray:
    """Nodes near `centre`, the nearest first. Each is a bend or a move from one: lines need no work."""
    nodes, taken = np.full(most, centre), np.zeros(cover.dummy, bool)
    return nodes[: _spread(*cover.model.moves, cover.mates, cover.places, nodes, taken)]


@kernel
def _spread(
    first: np.ndarray,
    to: np.ndarray,
    mates: np.ndarray,
    places: np.ndarray,
    nodes: np.ndarray,
    taken: np.ndarray,
) -> int:
    """Fill `nodes` breadth first from its first, and return how many there are."""
    at, filled, taken[nodes[0]] = 0, 1, True
    while at < filled:
        node, at = nodes[at], at + 1
        for other in to[first[node] : first[node + 1]]:
            is_useful = bends_at(mates, places, node) or bends_at(mates, places, other)
            if is_useful and not taken[other] and filled < len(nodes):
                nodes[filled], taken[other], filled = other, True, filled + 1
    return filled


class Window:
    """Some nodes of a cover, as `patch`. Each stretch of the cover outside them is one locked move.

    Node i of the patch is `nodes[i]`. Its free move j is `keys[j]`: two of the cover's nodes as one number.
    """

    def __init__(self, cover: BoardCover, squares: np.ndarray) -> None:
        self.cover, self.nodes = cover, np.sort(squares)
        a, b = cover.model.moves.leaving(self.nodes)
        keys = self._key(a, b)[np.isin(b, self.nodes)]
        if cover.free_ends and np.isin(cover.mates[cover.dummy], squares).any():
            keys = np.append(keys, self._key(self.nodes, cover.dummy))
            self.nodes = np.append(self.nodes, cover.dummy)
        self.keys = np.setdiff1d(keys, self._key(*cover.graph.fixed.T))
        self.patch = Patch(*self._graph(), *self._costs())

    def paste(self, held: np.ndarray) -> None:
        """Change the cover to make the patch's moves `held`."""
        node, slot = np.nonzero(held < len(self.keys))
        self.cover.mates[self.nodes[node], slot] = self.nodes[node ^ self.patch.ends[held[node, slot]]]

    def _graph(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        nodes, mates = self.nodes, self.cover.mates
        place = np.full(len(mates), NONE, np.int32)
        place[nodes] = np.arange(len(nodes))
        a, b = place[np.stack(np.divmod(self.keys, len(mates)))]
        first = np.append(0, np.bincount(np.append(a, b), minlength=len(nodes)).cumsum())
        at = np.tile(np.arange(len(a), dtype=np.int32), 2)[np.append(a, b).argsort(kind="stable")]
        ends = np.append(a ^ b, np.zeros(len(nodes), np.int32))
        held = self._free_move(nodes[:, None], mates[nodes])
        _lock_stretches(mates, nodes, place, held, ends, len(self.keys))
        return first, at, ends, held

    def _costs(self) -> tuple[np.ndarray, np.ndarray, int]:
        mates = self.cover.mates
        a, b = _partners(self.cover, *np.divmod(self.keys, len(mates)))
        weight = 1 if self.cover.model.objective == "fewest-crossings" else -1
        is_made = (mates[a] == b[..., None]).any(axis=-1)
        paired = -np.sort(-self._free_move(a, b), axis=1)
        return weight * is_made.sum(axis=1, dtype=np.int32), np.ascontiguousarray(paired), weight

    def _key(self, a: np.ndarray, b: np.ndarray | int) -> np.ndarray:
        return np.minimum(a, b).astype(np.int64) * len(self.cover.mates) + np.maximum(a, b)

    def _free_move(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """The free move between each pair of the cover's nodes, or NONE."""
        key = self._key(a, b)
        at = np.searchsorted(self.keys, key)
        return np.where(np.append(self.keys, 0)[at] == key, at, NONE).astype(np.int32)


def _partners(cover: BoardCover, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The two nodes of the moves that pair with each move from `a` to `b`, a row a move, padded with NONE."""
    board, leaps = cover.model.board, cover.model.geometry.forward_leaps
    offsets = _partner_offsets(leaps, cover.model.objective)
    reserve(4 * len(a) * offsets[0].nbytes, "listing the pairs of moves")
    leap = ((cover.points(b) - cover.points(a))[:, None] == leaps).all(axis=-1).argmax(axis=1)
    points = cover.points(a)[:, None, None] + offsets[leap]
    cells = cover.model.geometry.cells_at(points)
    is_square = (cells >= 0) & board.holds(cells)
    exists = is_square.all(axis=-1) & (b != cover.dummy)[:, None]
    return np.where(exists, np.moveaxis(cover.graph.nodes(cells), -1, 0), NONE)


@lru_cache(maxsize=4)
def _partner_offsets(leaps: tuple[Leap, ...], objective: str) -> np.ndarray:
    """For each leap, the two ends of each move that pairs with it, as offsets from its own start."""
    patterns = crossing_patterns(leaps) if objective == "fewest-crossings" else straight_patterns(leaps)
    ends = {leap: [np.empty((0, 2, len(leap)), np.int64)] for leap in leaps}
    for first, second, gaps in patterns:
        reserve(200 * len(gaps), "listing the ways for moves to cross")
        ends[first].append(np.stack([gaps, gaps + second], axis=1))
        ends[second].append(np.stack([-gaps, first - gaps], axis=1))
    partners = [np.concatenate(found) for found in ends.values()]
    offsets = np.full((len(leaps), max(2, *map(len, partners)), 2, len(leaps[0])), NOWHERE)
    for row, found in zip(offsets, partners, strict=True):
        row[: len(found)] = found
    return offsets


@kernel
def _lock_stretches(
    mates: np.ndarray, nodes: np.ndarray, place: np.ndarray, held: np.ndarray, ends: np.ndarray, move: int
) -> None:
    """Fill each empty slot of `held` with a new move, numbered from `move`, to where the cover comes back."""
    for here in range(len(nodes)):
        for slot in range(2):
            if held[here, slot] == NONE:
                behind, node = nodes[here], mates[nodes[here], slot]
                while place[node] == NONE:
                    behind, node = node, mates[node, 0] ^ mates[node, 1] ^ behind
                held[here, slot] = held[place[node], int(mates[node, 1] == behind)] = move
                ends[move] = here ^ place[node]
                move += 1
