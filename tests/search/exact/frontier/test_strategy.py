import networkx as nx
import pytest

import tourmodel as tm
from tests.random_models import small_model


def petersen(spokes):
    graph = nx.cycle_graph(spokes)
    for outer in range(spokes):
        nx.add_path(graph, [outer, spokes + outer, spokes + (outer + 2) % spokes])
    return graph


def test_agrees_with_the_oracle():
    seen = set()
    for seed in range(150):
        model = small_model(seed, most=14)
        ours, oracle = (tm.solve(model, strategy=name, time_limit=None) for name in ("frontier", "backtrack"))
        assert ours.status == oracle.status, repr(model)
        seen.add(ours.status)
    assert seen == {"tour", "impossible"}


@pytest.mark.parametrize("keys", [{}, {"closed": False, "start": "a1"}, {"start": "a1", "end": "c2"}])
def test_tours_a_long_strip(keys):
    assert len(tm.solve(tm.Model("3x200", **keys), strategy="frontier", time_limit=None).tour) == 600


@pytest.mark.parametrize("spokes", range(101, 107))
def test_auto_settles_the_generalised_petersen_graphs(spokes):
    """GP(n, 2) has a Hamiltonian cycle unless n is 5 modulo 6."""
    answer = tm.solve(tm.Model(petersen(spokes)), time_limit=300)
    assert answer.status == ("impossible" if spokes % 6 == 5 else "tour")


def test_a_wide_board_is_undecided():
    answer = tm.solve(tm.Model("30x30"), strategy="frontier", time_limit=None)
    assert (answer.status, answer.note) == ("unknown", "the board is too wide to sweep")
