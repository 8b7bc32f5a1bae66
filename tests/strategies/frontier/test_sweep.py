import networkx as nx
import numpy as np
import pytest

from tests.counting.models import move_set, oracle_tours, random_model
from tourmodel import Model
from tourmodel.strategies.frontier.ordering import best_order
from tourmodel.strategies.frontier.sweep import Sweep, count_by_frontier
from tourmodel.strategies.job import Job


def shuffled(model, seed):
    return Sweep.of(model, np.random.default_rng(seed).permutation(model.board.size))


@pytest.mark.parametrize("seed", range(100, 250))
def test_any_order_agrees_with_the_backtracker(seed):
    model = random_model(seed)
    if model.moves.degrees().all():
        expected = len(set(map(move_set, oracle_tours(model))))
        assert count_by_frontier(shuffled(model, seed), Job()) == (expected, True), repr(model)
    else:
        assert best_order(model) is None


def test_a_frontier_of_several_words():
    sweep = shuffled(Model("6x6", piece="wazir"), 0)
    assert sweep.width() > 15
    assert count_by_frontier(sweep, Job()) == (1072, True)


def test_counts_carry_from_limb_to_limb():
    """A circuit of three rows dips in from the top or from the bottom in each inner pair of columns."""
    model = Model("3x600", piece="wazir")
    assert count_by_frontier(Sweep.of(model, best_order(model).nodes), Job()) == (2**299, True)


def test_a_thinned_sweep_is_a_lower_bound_and_says_so():
    model = Model("5x10")
    sweep = Sweep.of(model, best_order(model).nodes)
    number, exact = count_by_frontier(sweep, Job(), keep=3000)
    assert not exact
    assert 0 < number < 13311268
    assert count_by_frontier(sweep, Job(), keep=10**6) == (13311268, True)


def ring(side, thickness):
    mask = np.ones((side, side), bool)
    mask[thickness:-thickness, thickness:-thickness] = False
    return mask


def scrambled(graph):
    nodes = list(graph)
    mixed = nx.Graph()
    mixed.add_nodes_from(nodes[place] for place in np.random.default_rng(0).permutation(len(nodes)))
    mixed.add_edges_from(graph.edges)
    return mixed


@pytest.mark.parametrize(
    ("model", "most"),
    [
        (Model("5x60"), 12),
        (Model("60x5"), 12),
        (Model("2x40x2", piece="wazir"), 4),
        (Model("3x60", wrap="mobius"), 15),
        (Model(ring(40, 3), piece="wazir"), 8),
        (Model(scrambled(nx.grid_2d_graph(4, 100))), 5),
    ],
    ids=str,
)
def test_the_order_finds_the_narrow_way(model, most):
    assert Sweep.of(model, best_order(model).nodes).width() <= most


def test_a_wide_board_has_no_order():
    assert best_order(Model("200x200")) is None
