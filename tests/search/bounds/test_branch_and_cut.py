import itertools

import numpy as np
import pytest

from tourmodel.search.bounds import branch_and_cut
from tourmodel.search.bounds.cuts import violated_cuts
from tourmodel.search.bounds.network import Network
from tourmodel.search.job import Job

SIZE = 9
CYCLES = np.array([(0, *rest) for rest in itertools.permutations(range(1, SIZE)) if rest[0] < rest[-1]])


def complete(prices):
    tails, heads = np.triu_indices(SIZE, 1)
    network = Network.of(SIZE, 1, tails, heads, prices, np.zeros(len(prices), bool))
    return network, network.find(CYCLES, np.roll(CYCLES, 1, axis=1))


def two_triangles():
    """Two triangles of half edges, joined by three paths: it keeps every subtour cut, and is no tour."""
    network, _ = complete(np.zeros(36, np.int64))
    values = np.zeros(36)
    values[network.find(np.array([0, 1, 2, 3, 4, 5]), np.array([1, 2, 0, 4, 5, 3]))] = 0.5
    values[network.find(np.arange(6), np.array([6, 7, 8, 6, 7, 8]))] = 1
    return values


def test_a_blossom_cuts_off_two_triangles_and_no_tour():
    network, tours = complete(np.zeros(36, np.int64))
    values = two_triangles()
    cuts = violated_cuts(network, values)
    assert cuts
    for cut in cuts:
        signs = np.bincount(cut.edges, cut.signs, 36)
        assert values @ signs < cut.least == signs[tours].sum(axis=1).min()


@pytest.mark.parametrize("rounds", [1, 4], ids=["by branching", "by cuts"])
@pytest.mark.parametrize("unit", [1, 10**7])
def test_it_finds_and_proves_the_cheapest_of_all_cycles(unit, rounds, monkeypatch):
    monkeypatch.setattr(branch_and_cut, "CUT_ROUNDS", rounds)
    monkeypatch.setattr(branch_and_cut, "SPARE_CUTS", 1)
    for seed in range(15):
        noise = np.random.default_rng(seed).integers(20 * unit, size=36)
        network, tours = complete(np.rint(40 * unit * (1 - two_triangles())).astype(np.int64) + noise)
        costs, job, found = network.prices[tours].sum(axis=1), Job(), []
        search = branch_and_cut.BranchAndCut(network, int(costs.max()), found.append, job)
        search.work(10**12)
        assert job.bound == min(map(network.cost, found)) == costs.min()
