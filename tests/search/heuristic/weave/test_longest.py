import networkx as nx
import numpy as np
import pytest

import tourmodel as tm
from tests.random_models import small_model


def longest(board, **keys):
    return tm.solve(tm.Model(board, objective="longest", **keys), time_limit=None)


@pytest.mark.parametrize(
    ("board", "keys", "squares"),
    [
        ("101x101", {}, 10200),
        ("101x101", {"closed": False}, 10201),
        ("101x101", {"closed": False, "start": (0, 1)}, 10200),
        ("60x60", {"holes": [(10, 10), (40, 40)], "start": (0, 0)}, 3596),
        ("60x60", {"piece": "camel"}, 1800),
        ("2x3001", {"closed": False}, 1501),
    ],
)
def test_reaches_the_bound(board, keys, squares):
    answer = longest(board, **keys)
    assert answer.objective == answer.bound == squares


def test_comes_close_on_a_ragged_silhouette():
    row, column = np.mgrid[-80:80, -80:80]
    star = np.hypot(row, column) < 55 + 22 * np.sin(7 * np.arctan2(row, column))
    answer = longest(star & (np.random.default_rng(0).random(star.shape) > 0.1))
    assert 0.995 * answer.bound <= answer.objective <= answer.bound < answer.model.board.size


def test_a_board_without_a_loop_has_no_closed_tour():
    assert longest("2x300").status == "impossible"


def test_the_weave_and_its_bound_bracket_the_oracle():
    for seed in range(150):
        model = small_model(seed, most=10, objective="longest")
        oracle, weave = (tm.solve(model, strategy=name, time_limit=None) for name in ("backtrack", "weave"))
        assert weave.status in (oracle.status, "unknown"), repr(model)
        if weave.tour:
            assert weave.objective <= oracle.objective <= weave.bound, repr(model)


@pytest.mark.parametrize("seed", range(6))
def test_half_used_squares_far_apart_cost_no_more_than_the_colours(seed):
    answer = tm.solve(tm.Model("501x501", objective="longest"), seed=seed, time_limit=None)
    assert answer.objective == answer.bound == 251_000


@pytest.mark.parametrize("end", [None, "start", "end"])
def test_an_open_tour_is_no_shorter_than_a_closed_one(end):
    mask = np.random.default_rng(0).random((300, 300)) > 0.1
    keys = {end: np.argwhere(mask)[mask.sum() // 2]} if end else {}
    assert longest(mask, closed=False, **keys).objective >= longest(mask, **keys).objective


def test_a_square_that_the_factor_leaves_out_can_be_an_end():
    """One colour has a square too many, so the path must take both of its ends from that colour."""
    model = tm.Model("9x9", closed=False, objective="longest")
    for seed in range(12):
        assert tm.solve(model, strategy="weave", seed=seed, time_limit=None).objective == 81


def test_many_pieces_are_bounded_by_their_blocks():
    graph = nx.disjoint_union_all([*[nx.balanced_tree(2, 6)] * 500, nx.path_graph(40)])
    answer = longest(graph, closed=False)
    assert answer.objective == answer.bound == 40
    assert answer.text.endswith("The board is in 501 pieces that no move joins.")


@pytest.mark.parametrize("closed", [True, False])
def test_small_pieces_are_searched_as_graphs_of_their_own(closed):
    for seed in range(12):
        graph = nx.disjoint_union_all(nx.gnm_random_graph(7, 8, seed=20 * seed + at) for at in range(12))
        model = tm.Model(graph, closed=closed, objective="longest")
        oracle, weave = (tm.solve(model, strategy=name, time_limit=None) for name in ("backtrack", "weave"))
        assert weave.objective <= oracle.objective <= weave.bound <= 7, seed
