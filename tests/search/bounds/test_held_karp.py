import itertools

import networkx as nx
import numpy as np
import pytest

from tourmodel.search.bounds.held_karp import one_tree
from tourmodel.search.bounds.network import SCALE, Network
from tourmodel.search.bounds.two_factor import cheapest_factor
from tourmodel.search.job import Job

SIZE = 7


def random_network(rng):
    """A complete graph, with one edge that every tour must take."""
    tails, heads = np.triu_indices(SIZE, 1)
    fixed = np.arange(len(tails)) == rng.integers(len(tails))
    return Network.of(SIZE, 1, tails, heads, rng.integers(50, size=len(tails)), fixed)


@pytest.mark.parametrize("seed", range(10))
def test_no_tour_costs_less_than_the_one_tree_and_the_alpha_of_any_of_its_edges(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng)
    cycles = np.array([(0, *rest) for rest in itertools.permutations(range(1, SIZE))])
    edges = network.find(cycles, np.roll(cycles, 1, axis=1))
    edges = edges[network.fixed[edges].any(axis=1)]
    costs = SCALE * network.prices[edges].sum(axis=1)
    for penalties in (cheapest_factor(network, Job())[1], rng.integers(-9 * SCALE, 9 * SCALE, SIZE)):
        tree = one_tree(network, penalties)
        assert tree.alphas.any()
        assert (costs >= tree.value + tree.alphas[edges].max(axis=1)).all()


@pytest.mark.parametrize("seed", range(10))
def test_the_two_factor_costs_the_least_that_networkx_finds(seed):
    network = random_network(np.random.default_rng(seed))._replace(fixed=np.zeros(21, bool))
    flow = nx.DiGraph()
    flow.add_nodes_from(range(SIZE), demand=-2)
    flow.add_nodes_from(range(SIZE, 2 * SIZE), demand=2)
    for (a, b), price in zip(network.pairs().tolist(), network.prices.tolist(), strict=True):
        flow.add_edges_from([(a, SIZE + b), (b, SIZE + a)], capacity=1, weight=price)
    factor, _ = cheapest_factor(network, Job())
    picked = network.find(np.arange(SIZE)[:, None], factor.picks)
    assert network.prices[picked].sum() == nx.min_cost_flow_cost(flow)
