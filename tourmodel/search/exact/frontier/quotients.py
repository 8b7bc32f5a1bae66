"""The cycles that a symmetry leaves as they are, as the cycles of a smaller graph: one node for each orbit.

A symmetry of order m acts on a cycle through every node in one of two ways. It *rotates* the cycle, and
then every orbit has m nodes. Or m is 2 and it *reflects* the cycle, about an axis that meets it twice: each
time at a node that stays put, or at a move whose ends change places.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.search.exact.frontier.sweep import Sweep


def powers(to: np.ndarray) -> np.ndarray:
    """The different powers of a permutation, a row each, from the identity on."""
    rows = [np.arange(len(to))]
    while not np.array_equal(power := to[rows[-1]], rows[0]):
        rows.append(power)
    return np.array(rows)


def symmetric_part(sweep: Sweep, to: np.ndarray) -> Sweep | None:
    """The moves whose images are all moves, required if one of them is. None if a required move is lost."""
    keys = np.sort(powers(to)[:, sweep.pairs]) @ [sweep.size, 1]
    kept = np.logical_and.reduce(np.isin(keys, keys[0]))
    if sweep.required[~kept].any():
        return None
    required = np.logical_or.reduce(np.isin(keys, keys[0, sweep.required]))
    return Sweep(sweep.pairs[kept], required[kept], sweep.optional)


class Quotient(NamedTuple):
    """The orbits of a symmetry, numbered in the order in which the sweep first meets them."""

    order: int
    sizes: np.ndarray  # of each orbit of nodes
    pairs: np.ndarray  # for each orbit of moves, the two orbits of nodes that it joins
    required: np.ndarray
    turns: np.ndarray  # how many powers of the symmetry each orbit of moves goes forward by

    @staticmethod
    def of(sweep: Sweep, to: np.ndarray) -> "Quotient":
        """The symmetry takes the node v to `to[v]`."""
        images = powers(to)
        _, orbit, sizes = np.unique(images.min(axis=0), return_inverse=True, return_counts=True)
        keys = np.sort(images[:, sweep.pairs]) @ [sweep.size, 1]
        pairs, required = (values[keys[0] == keys.min(axis=0)] for values in (sweep.pairs, sweep.required))
        turns = images.argmin(axis=0)[pairs] @ [1, -1] % len(images)
        return Quotient(len(images), sizes, orbit[pairs], required, turns)

    @property
    def is_free(self) -> bool:
        return bool((self.sizes == self.order).all())

    @property
    def is_sweepable(self) -> bool:
        """A rotated cycle lifts to one cycle if its turns add up to a number that is prime to the order.

        The sweep does not know which way a move is made. That matters unless the order is a power of 2.
        """
        return not self.is_free or (self.order.bit_count() == 1 and len(self.sizes) > 1)

    def rotated(self) -> Sweep | None:
        """The graph whose cycles stand for those that the symmetry rotates, or None if there are none."""
        between = self.pairs[:, 0] != self.pairs[:, 1]
        if not self.is_free or self.required[~between].any():
            return None
        pairs, required, turns = self.pairs[between], self.required[between], self.turns[between]
        return Sweep(pairs, required, np.zeros(len(self.sizes), bool), odd=turns % 2 == 1)

    def reflected(self) -> Sweep | None:
        """The same for those that it reflects. Half of one is a path, whose ends a new node joins."""
        axis, (fixed,) = len(self.sizes), np.nonzero(self.sizes == 1)
        on_axis = (self.sizes[self.pairs] == 1).all(axis=1)
        if self.order != 2 or len(fixed) > 2 or self.required[on_axis].any():
            return None
        pairs = self.pairs[~on_axis]
        pairs[pairs[:, 0] == pairs[:, 1], 1] = axis
        pairs = np.vstack([pairs, np.column_stack([fixed, np.full(len(fixed), axis)])])
        required = np.append(self.required[~on_axis], np.ones(len(fixed), bool))
        return Sweep(pairs, required, np.zeros(axis + 1, bool))
