import networkx as nx
import pytest

import tourmodel as tm


def test_subtours_are_cut_until_nothing_is_left():
    answer = tm.solve(tm.Model(nx.petersen_graph()), strategy="mip", time_limit=None)
    assert answer.status == "impossible"
    assert (answer.counts["variables"], answer.counts["cuts"] >= 6) == (15, True)  # it has six 2-factors


@pytest.mark.parametrize(("objective", "best"), [("fewest-turns", 28), ("fewest-crossings", 49)])
def test_the_optimum_is_proved(objective, best):
    answer = tm.solve(tm.Model("5x6", objective=objective), strategy="mip", time_limit=None)
    assert answer.objective == answer.bound == best


def test_costs_past_floating_point_are_refused():
    model = tm.Model("3x3", piece="king", objective="cheapest", costs=["1,1=999999999"])
    with pytest.raises(tm.InputError, match="mip cannot tell costs apart"):
        tm.solve(model, strategy="mip")
