"""Partition crossover: take from one tour each region in which it is cheaper than another."""

import numpy as np

from tourmodel.model.moves import Moves
from tourmodel.problem.components import find_parts
from tourmodel.problem.cycles import trace
from tourmodel.runtime.budget import checkpoint
from tourmodel.search.bounds.network import Network


def crossed(network: Network, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """A cycle that costs no more than either. A region is a connected part of the edges that just one has."""
    cycle, donor = sorted((one, other), key=network.cost)
    own, given = network.edges_of(cycle), network.edges_of(donor)
    differing = network.taking(np.setxor1d(own, given, assume_unique=True))
    parts = find_parts(Moves.from_pairs(network.size, differing.pairs()))
    gains = np.zeros(network.size, np.int64)
    np.add.at(
        gains,
        parts.part[differing.tails],
        np.where(np.isin(differing.keys, network.keys[own]), 1, -1) * differing.prices,
    )
    mates, offered = _mates(cycle), _mates(donor)
    for part in np.flatnonzero(gains > 0):
        checkpoint()
        child = np.where((parts.part == part)[:, None], offered, mates)
        if (cycles := trace(child)).number == 1:
            mates, cycle = child, cycles.order
    return cycle


def _mates(cycle: np.ndarray) -> np.ndarray:
    mates = np.empty((len(cycle), 2), np.int32)
    mates[cycle] = np.stack([np.roll(cycle, 1), np.roll(cycle, -1)], axis=1)
    return mates
