import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tourmodel as tm
from tourmodel.errors import UnsupportedError
from tourmodel.search.heuristic import warnsdorff


def walk(model, seed=0):
    return tm.solve(model, strategy="warnsdorff", seed=seed)


@pytest.mark.parametrize(
    ("board", "keys"),
    [
        ("8x8", {}),
        ("3x10", {}),
        ("100x100", {}),
        ("301x301", {"closed": False}),
        ("1x1", {"closed": False}),
        ("3x3", {"holes": ["b2"]}),
        ("5x5", {"closed": False, "start": "a1"}),
        ("5x5", {"closed": False, "end": "a1"}),
        ("50x50", {"closed": False, "start": "a1", "end": "a50"}),
        ("8x8", {"start": "d4", "end": "f5"}),
        ("8x8", {"require": ["d4-f5", "f5-e3", "b2-d3"], "forbid": ["e4-f6"]}),
        ("8x8", {"closed": False, "start": "a1", "end": "a8", "require": ["a8-b6", "b6-d5", "a1-c2"]}),
        ("5x7", {"wrap": "torus"}),
        ("4x4x4", {}),
        ("20x20", {"piece": "fiveleaper"}),
        (nx.dodecahedral_graph(), {}),
    ],
)
def test_finds_tours_on_every_kind_of_board(board, keys):
    assert walk(tm.Model(board, **keys)).status == "tour"


@pytest.mark.parametrize("seed", range(6))
def test_each_leap_goes_where_the_onward_moves_are_fewest(seed):
    model = tm.Model("9x9", closed=False)
    squares = walk(model, seed).tour.squares
    for step in range(1, len(squares)):
        free = model.graph.subgraph(squares[step:])
        options = [square for square in model.graph[squares[step - 1]] if square in free]
        assert free.degree[squares[step]] == min(free.degree[square] for square in options)


def test_the_seed_picks_the_tour():
    tours = [tuple(walk(tm.Model("8x8"), seed).tour) for seed in (1, 1, 2)]
    assert tours[0] == tours[1] != tours[2]


@pytest.mark.parametrize(
    "model",
    [tm.Model("5x7"), tm.Model("3x3"), tm.Model("1x1"), tm.Model("6x6", require=["c3-a2", "c3-e2", "c3-e4"])],
)
def test_gives_up_and_never_says_no(model):
    answer = walk(model)
    assert answer.status == "unknown"
    assert "Warnsdorff" in answer.note


def test_refuses_rules_that_it_cannot_keep():
    with pytest.raises(UnsupportedError, match="symmetry"):
        walk(tm.Model("6x6", symmetry="half-turn"))


@given(st.integers(2, 7), st.integers(0, 999), st.booleans(), st.data())
def test_whatever_it_returns_passes_the_checker(size, seed, closed, data):
    graph = nx.gnp_random_graph(size, 0.7, seed)
    graph.add_edge(0, 1)
    moves = data.draw(st.lists(st.sampled_from(sorted(graph.edges)), max_size=4))
    start, end = data.draw(st.sampled_from([None, 0])), data.draw(st.sampled_from([None, 1]))
    model = tm.Model(graph, closed=closed, start=start, end=end, require=moves)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(warnsdorff, "WALKS", 200)
        status = walk(model).status
    assert status in ("unknown", tm.solve(model, strategy="backtrack").status)
    assert status != "impossible"
