"""Plan corridors of woven tiles, which carry a surplus of one colour to a surplus of the other.

A stamped block is balanced, and so is each way into it. Where the squares of one colour need more moves than
those of the other can give, the difference must therefore flow through woven tiles.
"""

import math

import numpy as np

from tourmodel.model.moves import Moves
from tourmodel.problem.mates import link
from tourmodel.runtime.jit import light_kernel
from tourmodel.search.heuristic.weave.stamping.partition import Partition

EMPTY, STAMPED, WOVEN = range(3)


class Corridors:
    """The tiles that are `woven` anyway, and more by which a `surplus` can cancel.

    A tile's face passes `rate` moves more one way than the other, for each square of its area. The arrays
    within are flat, and have a frame of empty tiles.
    """

    def __init__(self, partition: Partition, woven: np.ndarray, surplus: np.ndarray, rate: float) -> None:
        self.partition, self.woven, self.is_used = partition, woven, surplus.min() < 0 < surplus.max()
        if not self.is_used:
            return
        state = np.ascontiguousarray(np.pad((partition.squares > 0).view(np.uint8) + woven, 1))
        self._colour = -1 if surplus.sum() > 0 else 1  # the scarcer one, from which the searches start
        surplus = np.pad(surplus * self._colour, 1).ravel()
        widths = [min(length, partition.side) for length in partition.board.shape]
        capacity = np.array([max(1, int(rate * math.prod(widths) / width)) for width in widths] * 2)
        self._steps = np.array([*state.strides, *(-stride for stride in state.strides)])
        self._flow = np.zeros((state.size, len(self._steps)), np.int32)
        sources, scratch = np.flatnonzero(surplus > 0), np.zeros((4, state.size), np.int32)
        effort = partition.board.size // 2
        _route(state.ravel(), surplus, sources, self._steps, capacity, self._flow, scratch, effort)
        self.woven = state[(slice(1, -1),) * state.ndim] == WOVEN

    def lay(self, moves: Moves, points: list[np.ndarray], mates: np.ndarray) -> Moves:
        """Link the moves that carry the flow from tile to tile, and return those that stay within a tile.

        Each tile is then about balanced. Left to find its own way, the flow would fill the nearest corridor
        to the brim, and leave no moves there by which to join cycles.
        """
        tile = np.full(moves.size, -1, np.int32)  # the dummy is in none
        tiles = zip(self.partition.slabs(points), self._steps[: len(points)], strict=True)
        tile[: len(points[0])] = sum((at + 1) * step for at, step in tiles)
        sends = np.append(np.bitwise_xor.reduce(points) & 1 == (self._colour < 0), False)
        inner = Moves(np.zeros_like(moves.first), np.empty_like(moves.to))
        _lay(moves, tile, sends, self._steps, self._flow.copy(), mates, inner)
        return inner


@light_kernel
def _lay(
    moves: Moves,
    tile: np.ndarray,
    sends: np.ndarray,
    steps: np.ndarray,
    flow: np.ndarray,
    mates: np.ndarray,
    inner: Moves,
) -> None:
    count = 0
    for node in range(len(tile)):
        for at in range(moves.first[node], moves.first[node + 1]):
            other = moves.to[at]
            if tile[other] == tile[node]:
                inner.to[count] = other
                count += 1
            elif sends[node] and mates[node, 0] < 0 and mates[other, 0] < 0 and tile[other] >= 0:
                for way in range(len(steps)):
                    if tile[other] - tile[node] == steps[way] and flow[tile[other], way] > 0:
                        flow[tile[other], way] -= 1
                        link(mates, node, other)
        inner.first[node + 1] = count


@light_kernel
def _route(
    state: np.ndarray,
    surplus: np.ndarray,
    sources: np.ndarray,
    steps: np.ndarray,
    capacity: np.ndarray,
    flow: np.ndarray,
    scratch: np.ndarray,
    effort: int,
) -> None:
    """Augment along paths through the fewest stamped tiles, which become woven, until `effort` is spent.

    `flow[tile, way]` enters a tile by `steps[way]`. `seen` holds the number of the last search that reached
    a tile, and `came` the way. Woven tiles wait in a queue of their own, which goes first. A surplus may fill
    the faces of its own tile, so a path's first and last steps have no limit.
    """
    seen, came, free, dear = scratch[0], scratch[1], scratch[2], scratch[3]
    search = 0
    for place in range(len(sources)):
        source = sources[place]
        while surplus[source] > 0 and effort > 0:
            search += 1
            seen[source], tile = search, source
            free_head = free_tail = dear_head = dear_tail = 0
            while surplus[tile] >= 0:
                for way in range(len(steps)):
                    other = tile + steps[way]
                    if seen[other] == search or state[other] == EMPTY:
                        continue
                    if flow[other, way] < capacity[way] or tile == source or surplus[other] < 0:
                        seen[other], came[other] = search, way
                        if state[other] == WOVEN:
                            free[free_tail] = other
                            free_tail += 1
                        else:
                            dear[dear_tail] = other
                            dear_tail += 1
                if free_head < free_tail:
                    tile = free[free_head]
                    free_head += 1
                elif dear_head < dear_tail:
                    tile = dear[dear_head]
                    dear_head += 1
                else:
                    break
            effort -= free_head + dear_head
            if surplus[tile] >= 0:
                break
            amount, at = min(surplus[source], -surplus[tile]), tile - steps[came[tile]]
            while at != source and at - steps[came[at]] != source:
                amount = min(amount, capacity[came[at]] - flow[at, came[at]])
                at -= steps[came[at]]
            surplus[source] -= amount
            surplus[tile] += amount
            while tile != source:
                way = came[tile]
                state[tile] = WOVEN
                flow[tile, way] += amount
                tile -= steps[way]
                flow[tile, (way + len(steps) // 2) % len(steps)] -= amount
