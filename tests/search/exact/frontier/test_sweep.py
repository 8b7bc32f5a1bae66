import networkx as nx
import numpy as np
import pytest

from tests.counting.models import move_set, oracle_tours, random_model
from tourmodel import Model
from tourmodel.errors import InternalError
from tourmodel.search.exact.frontier import layers, patterns
from tourmodel.search.exact.frontier.counting import count_cycles
from tourmodel.search.exact.frontier.ordering import best_order
from tourmodel.search.exact.frontier.reordering import improved
from tourmodel.search.exact.frontier.sweep import DIGITS, Sweep
from tourmodel.search.job import Job


def shuffled(model, seed):
    return Sweep.of(model, np.random.default_rng(seed).permutation(model.board.size))


@pytest.mark.parametrize("seed", range(100, 170))
def test_any_order_agrees_with_the_backtracker(seed):
    model = random_model(seed)
    if model.board.size > 1:
        expected = len(set(map(move_set, oracle_tours(model))))
        assert count_cycles(shuffled(model, seed), Job()) == (expected, True), repr(model)


def test_a_frontier_of_several_words():
    sweep = shuffled(Model("6x9", piece="wazir"), 0)
    assert sweep.width() > DIGITS
    assert count_cycles(sweep, Job()) == (175294, True)


def test_counts_carry_from_limb_to_limb():
    """A circuit of three rows dips in from the top or from the bottom in each inner pair of columns."""
    model = Model("3x600", piece="wazir")
    assert count_cycles(Sweep.of(model, best_order(model).nodes), Job()) == (2**299, True)


def test_a_thinned_sweep_is_a_lower_bound_and_says_so():
    model = Model("5x10")
    sweep = Sweep.of(model, best_order(model).nodes)
    number, exact = count_cycles(sweep, Job(), keep=300)
    assert not exact
    assert 0 < number < 13311268
    assert count_cycles(sweep, Job(), keep=10**6) == (13311268, True)


def in_best_order(model):
    return Sweep.of(model, best_order(model).nodes)


def test_the_count_is_the_same_in_short_stretches(monkeypatch):
    monkeypatch.setattr(patterns, "STRETCH", 7)
    assert count_cycles(in_best_order(Model("5x10")), Job()) == (13311268, True)
    assert count_cycles(in_best_order(Model("3x9", closed=False)), Job()) == (560, True)


def test_the_count_is_the_same_when_the_cores_share_each_step(monkeypatch):
    monkeypatch.setattr("tourmodel.runtime.cores.BAND", 500)
    assert count_cycles(in_best_order(Model("5x12")), Job()) == (4557702762, True)


def test_a_sweep_refuses_a_rule_that_it_does_not_honour():
    with pytest.raises(InternalError, match="cannot honour clues"):
        Sweep.of(Model("5x6", clues={"a1": 1}), np.arange(30))


def test_only_patterns_that_lead_to_a_two_factor_are_kept():
    """The Petersen graph has six 2-factors, though no tour, and each is one way through the patterns."""
    (stretch,) = patterns.stretches(Sweep.of(Model(nx.petersen_graph()), np.arange(10)), lambda *_: None)
    assert max(len(transitions.ends) for transitions in stretch.transitions) in range(3, 8)


@pytest.mark.parametrize("model", [Model("6x10"), Model("7x8", holes=["c3", "c4"])], ids=str)
def test_reordering_saves_states(model):
    def states(order):
        (stretch,) = patterns.stretches(Sweep.of(model, order), lambda *_: None)
        sizes, total = np.array([0, 1]), 0
        for transitions in stretch.transitions:
            total += (sizes := layers.most_states(sizes, transitions)[0]).sum()
        return total

    rows = np.argsort(model.board.cells % model.board.shape[1], kind="stable")
    better = improved(model.moves, rows)
    assert sorted(better) == sorted(rows)
    assert states(better) < 0.7 * states(rows)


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
