import pytest

import tourmodel as tm
from tourmodel.search.exact.backtrack import tours
from tourmodel.search.job import Job


@pytest.mark.parametrize(
    ("board", "keys", "directed"),
    [("3x10", {}, 32), ("5x6", {}, 16), ("3x7", {"closed": False}, 104), ("4x5", {"closed": False}, 164)],
)
def test_pruning_loses_no_published_tour(board, keys, directed):
    assert sum(1 for _ in tours(tm.Model(board, **keys), Job())) == directed


def test_has_no_recursion_limit():
    answer = tm.solve(tm.Model("1x5000", piece="wazir", closed=False), strategy="backtrack")
    assert len(answer.tour) == 5000


def test_does_not_use_the_move_graph():
    model = tm.Model("6x6")
    assert tm.solve(model, strategy="backtrack").tour
    assert "moves" not in vars(model)
