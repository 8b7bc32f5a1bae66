import networkx as nx
import pytest

import tourmodel as tm
from tourmodel.pictures.limits import check_drawable


def test_only_a_page_limits_the_size_of_a_board(tmp_path):
    model = tm.Model("10000x10000")
    for suffix in (".png", ".svg", ".npy"):
        check_drawable(model, suffix)
    with pytest.raises(tm.InputError, match="the limit is 2,000,000 squares"):
        tm.save(tm.Answer(model), tmp_path / "tour.HTML")
    assert not list(tmp_path.iterdir())


def test_a_huge_graph_is_refused_for_pictures_alone():
    model = tm.Model(nx.cycle_graph(50_001))
    check_drawable(model, ".json")
    with pytest.raises(tm.InputError, match="the limits are 50,000 nodes"):
        check_drawable(model, ".svg")
