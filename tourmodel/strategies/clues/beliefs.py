"""Belief propagation: estimate, for each state of the trellis, the share of tours that pass through it.

Walks through each stretch are summed exactly, forward and backward, leaving out those that undo their
last move. That each square is visited once is met on average: a state weighs less as its square's other
states gain. The estimates only guide a search, and prove nothing.
"""

from itertools import pairwise

import numpy as np

from tourmodel.budget import checkpoint
from tourmodel.strategies.clues.trellis import Trellis, places_in

ROUNDS, UNSETTLED = 30, 6  # the estimates are the mean of all but the first few, as they may swing
FLOORS = (0.03, 0.2, 0.003)  # for the odds of a square's other states: the lower, the bolder the estimates
NOISE = 0.1
ROUNDING, TINY = 1e-12, 1e-100  # keep a difference above its rounding error, and a sum above zero


def beliefs(trellis: Trellis, rng: np.random.Generator, attempt: int = 0) -> np.ndarray:
    """The estimates of one step's states add up to 1. Each attempt gives others.

    It takes no powers or logarithms, which processors round differently.
    """
    walks, nodes, floor = _Walks(trellis), trellis.nodes, FLOORS[attempt % len(FLOORS)]
    bias = 1 + NOISE * (1 + attempt) * rng.random(len(trellis))
    weights, total = np.ones(len(trellis)), np.zeros(len(trellis))
    for done in range(ROUNDS):
        checkpoint()
        shares = walks.shares(weights * bias)
        odds = np.minimum(shares / (weights * np.maximum(1 - shares, ROUNDING)), 1 / floor)
        weights = np.sqrt(weights / np.maximum(np.bincount(nodes, odds)[nodes] - odds, floor))
        if done >= UNSETTLED:
            total += shares
    return total / (ROUNDS - UNSETTLED)


class _Walks:
    """The trellis's transitions, forward and then mirrored, in layers by their depth within a stretch.

    All stretches advance together, in both directions, so a layer is a few operations on long arrays.
    """

    def __init__(self, trellis: Trellis) -> None:
        states, _, targets = trellis.forward
        size, count, steps = trellis.size, len(trellis), trellis.steps
        is_cut = trellis.is_settled
        is_linked = targets >= 0
        if not (trellis.model.closed and is_cut.any()):
            is_linked &= steps[states] < size - 1
            is_cut[[0, -1]] = True
        self.sources, self.targets, self.steps = states[is_linked], targets[is_linked], steps
        self.leaves = steps[self.sources]
        undoes = self._undone(trellis)
        is_undone = np.full(len(undoes) + 1, -1)
        is_undone[undoes] = np.arange(len(undoes))
        depths = np.append(
            _depths(is_cut)[steps[self.sources]], _depths(is_cut[::-1])[::-1][steps[self.targets]]
        )
        groups = np.append(steps[self.sources], steps[self.sources] + size)
        origins, ends = (
            np.append(self.sources, self.targets + count),
            np.append(self.targets, self.sources + count),
        )
        earlier = np.append(undoes, np.where(is_undone[:-1] < 0, -1, is_undone[:-1] + len(undoes)))
        order = np.lexsort((ends, groups, depths))
        self.place = np.append(np.argsort(order), -1)
        self.origins = origins[order] % count
        earlier = np.where(depths == 0, -1, self.place[earlier])[order]
        origins = np.where(depths == 0, -1, origins)[order]
        ends, groups = ends[order], groups[order]
        self.layers = []
        for begin, end in pairwise([*_starts(depths[order]).tolist(), len(order)]):
            part = slice(begin, end)
            arrivals, by_step = _starts(ends[part]), _starts(groups[part])
            lengths = np.diff(by_step, append=end - begin)
            self.layers.append(
                (part, origins[part], earlier[part], by_step, lengths, arrivals, ends[part][arrivals])
            )

    def _undone(self, trellis: Trellis) -> np.ndarray:
        """For each transition, the one before it that makes the same move the other way, or -1."""
        count, before = len(trellis), (trellis.steps[self.sources] - 1) % trellis.size
        keys = self.sources.astype(np.int64) * count + self.targets
        order = np.argsort(keys, kind="stable")
        origins = trellis.state(before, trellis.nodes[self.targets])
        wanted = np.where(origins < 0, count**2, origins * count + self.sources)
        return np.append(order, -1)[places_in(keys[order], wanted)]

    def shares(self, weights: np.ndarray) -> np.ndarray:
        """Of the weight of all walks through a stretch, the share that passes through each state."""
        count = len(weights)
        flows, totals = np.append(weights[self.origins], 0), np.append(np.zeros(2 * count), 1)
        for part, origins, earlier, by_step, lengths, arrivals, ends in self.layers:
            arrived = totals[origins]
            flow = np.maximum(arrived - flows[earlier], arrived * ROUNDING) * flows[part] + TINY
            flow /= np.maximum.reduceat(flow, by_step).repeat(lengths)
            flows[part], totals[ends] = flow, np.add.reduceat(flow, arrivals)
        forward, backward = flows[self.place[:-1]].reshape(2, -1)
        through = forward * backward + TINY
        through /= np.bincount(self.leaves, through)[self.leaves]
        shares = np.bincount(self.sources, through, count) + np.bincount(self.targets, through, count) + TINY
        return shares / np.bincount(self.steps, shares)[self.steps]


def _depths(is_cut: np.ndarray) -> np.ndarray:
    """How far each step is past the last cut, going round."""
    steps, (cuts,) = np.arange(len(is_cut)), np.nonzero(is_cut)
    return (steps - cuts[np.searchsorted(cuts, steps, side="right") - 1]) % len(is_cut)


def _starts(values: np.ndarray) -> np.ndarray:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.diff(values, prepend=-1))
