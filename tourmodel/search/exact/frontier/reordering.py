"""Improve an order of visits by local search: take one node out, and put it back where it costs least.

The best orders are not row by row. They run ahead on squares whose neighbours are on the frontier already.
"""

import numpy as np

from tourmodel.model.moves import Moves
from tourmodel.runtime.budget import checkpoint

ROUNDS = 6  # the most times that each node is moved
REACH = 40  # places that a node may move at a time
PATH_END = 3.0  # the states that a path's end stands for, on a frontier so wide that this search is worth it
RARE = 0.6  # those of a degree that needs every decided move to be made, or every undecided one
SLOT = 1.2  # the price of a slot, even if its degree is known


def improved(moves: Moves, order: np.ndarray) -> np.ndarray:
    """The cost of an order is the sum, over its cuts, of a product with a factor for each frontier node."""
    size, degrees = moves.size, moves.degrees()
    neighbours = np.full((size, degrees.max()), size)
    neighbours[np.arange(degrees.max()) < degrees[:, None]] = moves.to
    factors = _factors(int(degrees.max()))
    nodes, turn = order.copy(), np.append(np.argsort(order, kind="stable"), size)

    def growth(node: int, cuts: np.ndarray) -> np.ndarray:
        """By what the cost of each cut is multiplied, if `node` is visited before it and not after."""
        near = np.append(node, moves.neighbours(node))
        turns = np.where(neighbours[near] == node, size, turn[neighbours[near]])
        decided = (turns[:, :, None] < cuts).sum(axis=1)
        own, others, degree = decided[0], decided[1:], degrees[near[1:], None]
        ratios = factors[degree, others + 1] / factors[degree, others]
        return np.where(turn[near[1:], None] < cuts, 1, ratios).prod(axis=0) / factors[degrees[node], own]

    def reinsert(node: int) -> bool:
        checkpoint()
        low, high = max(0, turn[node] - REACH), min(size, turn[node] + REACH + 1)
        at, cuts, window = turn[node] - low, np.arange(low, high + 1), costs[low : high + 1]
        ratios = growth(node, cuts)
        before = np.concatenate([window[: at + 1], (window / ratios)[at + 2 :]])  # the cuts that it is after
        after = np.concatenate([(window * ratios)[:at], window[at + 1 :]])
        totals = before.cumsum() + after[::-1].cumsum()[::-1]
        if totals[place := totals.argmin()] > totals[at] * (1 - 1e-9):
            return False
        window[:] = np.concatenate([before[: place + 1], after[place:]])
        nodes[low:high] = np.insert(np.delete(nodes[low:high], at), place, node)
        turn[nodes[low:high]] = cuts[:-1]
        return True

    costs = np.cumprod([1, *(growth(node, turn[[node]])[0] for node in nodes)])  # after so many visits
    for _ in range(ROUNDS):
        if not sum(map(reinsert, nodes.tolist())):
            break
    return nodes


def _factors(most: int) -> np.ndarray:
    """The states that a node stands for, by its number of moves and how many of them are decided."""
    degree, decided = np.indices((most + 1, most + 1))
    undecided = degree - decided
    untouched = (undecided > 2) + RARE * (undecided == 2)
    full = (decided > 2) + RARE * (decided == 2)
    return np.where(decided, SLOT * np.maximum(1, untouched + PATH_END * (undecided > 0) + full), 1)
