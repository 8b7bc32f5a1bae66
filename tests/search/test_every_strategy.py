"""One suite for every strategy. `solve` has checked each tour and proof before a test sees it."""

import networkx as nx
import numpy as np
import pytest

import tourmodel as tm
from tests.random_models import small_model
from tourmodel.answer.check_tour import tour_faults
from tourmodel.search.table import STRATEGIES

# Every strategy of the table is held to everything, unless it is excused here.
NEVER_SAY_NO = {"warnsdorff"}
MAY_GIVE_UP = {"warnsdorff", "weave"}
IGNORE_THE_SEED = {"frontier"}
NARROW = {"frontier": 24}  # the most squares that it is asked to tour
PROVE = {"auto", "weave"}

TOURS = {
    "closed": tm.Model("6x6"),
    "closed, from a start": tm.Model("8x8", start="d4"),
    "closed, to an end": tm.Model("6x6", end="c3"),
    "closed, both ends": tm.Model("6x6", start="a1", end="c2"),
    "open": tm.Model("3x4", closed=False),
    "open, from a start": tm.Model("5x5", closed=False, start="a1"),
    "open, to an end": tm.Model("5x5", closed=False, end="c3"),
    "open, both ends": tm.Model("4x5", closed=False, start=(0, 0), end=(3, 4)),
    "one square": tm.Model("1x1", closed=False),
    "two squares": tm.Model("1x2", closed=False, piece="wazir"),
    "a hole": tm.Model("3x3", holes=["b2"]),
    "odd torus": tm.Model("5x5", wrap="torus"),
    "leaps that coincide": tm.Model("3x3", wrap="torus"),
    "cylinder": tm.Model("4x5", wrap="cylinder"),
    "mobius": tm.Model("5x7", wrap="mobius"),
    "klein": tm.Model("3x5", wrap="klein"),
    "king": tm.Model("5x5", piece="king"),
    "leaps": tm.Model("5x5", piece=[[2, 2], [0, 3]]),
    "hexagons": tm.Model("4x5", tiling="hex", piece="wazir"),
    "box": tm.Model("2x3x4"),
    "four axes": tm.Model("2x2x2x3", piece="wazir"),
    "given moves": tm.Model("6x6", require=[("c3", "d5")], forbid=[("c3", "e4")]),
    "graph": tm.Model(nx.relabel_nodes(nx.dodecahedral_graph(), lambda node: f"city {node}"), start="city 7"),
}
NO_TOURS = {
    "a square without moves": tm.Model("3x3"),
    "one square": tm.Model("1x1"),
    "there and back": tm.Model("1x2", piece="wazir"),
    "colours": tm.Model("3x5"),
    "four rows": tm.Model("4x5"),
    "the rarer colour": tm.Model("3x5", piece="wazir", closed=False, start="b1"),
    "three moves at a square": tm.Model("3x3", piece="king", require=["b2-a1", "b2-a3", "b2-c1"]),
    "a required loop": tm.Model("3x3", piece="king", require=["a1-a2", "a2-b2", "b2-a1"]),
    "split": tm.Model(nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(4)), closed=False),
}


@pytest.mark.parametrize(
    ("strategy", "case"),
    [(name, case) for name in STRATEGIES for case in TOURS if TOURS[case].board.size <= NARROW.get(name, 64)],
)
def test_finds_a_tour(strategy, case):
    model = TOURS[case]
    tour = tm.solve(model, strategy=strategy, time_limit=None).tour
    assert tour_faults(tour) == []
    assert nx.is_path(model.graph, tour.squares)
    assert sorted(tour, key=str) == sorted(model.graph, key=str)


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("case", NO_TOURS)
def test_says_no(strategy, case):
    answer = tm.solve(NO_TOURS[case], strategy=strategy, time_limit=None)
    assert answer.status == ("unknown" if strategy in NEVER_SAY_NO else "impossible")
    assert bool(answer.reason and answer.reason.proof) == (strategy in PROVE)


@pytest.mark.parametrize("strategy", [name for name in STRATEGIES if name not in IGNORE_THE_SEED])
def test_the_seed_picks_the_tour(strategy):
    grids = [tm.solve(tm.Model("8x8"), strategy=strategy, seed=seed).tour.grid for seed in (1, 1, 2)]
    assert np.array_equal(grids[0], grids[1])
    assert not np.array_equal(grids[0], grids[2])


@pytest.mark.parametrize("strategy", [name for name, one in STRATEGIES.items() if one.max_squares < 5000**2])
def test_a_board_too_large_for_a_strategy_is_refused(strategy):
    with pytest.raises(tm.InputError, match=f"limit of {strategy}"):
        tm.solve(tm.Model("5000x5000"), strategy=strategy)


def test_a_rule_is_never_ignored():
    with pytest.raises(tm.InputError, match="weave cannot honour symmetry"):
        tm.solve(tm.Model("8x8", symmetry="half-turn"), strategy="weave")


@pytest.mark.parametrize("first", range(0, 400, 100))
def test_the_strategies_agree_on_random_models(first):
    seen = set()
    for seed in range(first, first + 100):
        model = small_model(seed, most=16)
        oracle = tm.solve(model, strategy="backtrack", time_limit=None).status
        for name in STRATEGIES.keys() - {"backtrack"} - (NEVER_SAY_NO if oracle == "impossible" else set()):
            status = tm.solve(model, strategy=name, time_limit=None).status
            assert status == oracle or (status == "unknown" and name in MAY_GIVE_UP), f"{name} on {model!r}"
        seen.add(oracle)
    assert seen == {"tour", "impossible"}
