import networkx as nx
import numpy as np
import pytest

import tourmodel as tm
from tourmodel.problem.cycles import trace
from tourmodel.problem.factor import find_factor, whole_moves
from tourmodel.problem.mates import CycleCover
from tourmodel.problem.rng import new_rng
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.search.heuristic.weave.windows import join_in_window
from tourmodel.search.job import Job


def two_rooms():
    """Joined by two single squares, far apart."""
    mask = np.ones((62, 60), bool)
    mask[30:32] = False
    mask[30, 5] = mask[30, 54] = True
    return mask


@pytest.mark.parametrize(
    ("board", "keys"),
    [
        ("3x2000", {}),
        ("2001x3", {"closed": False}),
        ("4x300", {"closed": False, "start": (0, 0)}),
        ("99x99", {"closed": False, "start": (0, 0), "end": (49, 49)}),
        ("101x101", {"wrap": "torus"}),
        ("4x301", {"wrap": "cylinder"}),
        ("59x100", {"piece": "king", "closed": False, "start": (20, 20)}),
        ("100x100", {"piece": "antelope"}),
        ("20x20x20", {}),
        ("60x60", {"require": ["9,9-10,11", "10,11-12,12"], "forbid": ["0,1-1,3"]}),
        (two_rooms(), {}),
        (nx.random_regular_graph(3, 2000, seed=1), {}),
    ],
)
def test_tours_large_awkward_boards_without_a_networkx_graph(board, keys):
    model = tm.Model(board, **keys)
    assert len(tm.solve(model, strategy="weave", time_limit=None).tour) == model.board.size
    assert "graph" not in vars(model)


def test_gives_up_rather_than_say_no_without_a_proof():
    assert tm.solve(tm.Model(nx.petersen_graph()), strategy="weave", time_limit=None).status == "unknown"


def test_windows_alone_join_the_cycles_and_keep_required_moves():
    graph, job = TourGraph(tm.Model("12x12", require=["5,5-6,7"])), Job()
    factor = find_factor(graph, job, new_rng(0))
    mates = whole_moves(factor)
    cover = CycleCover(
        graph.moves, mates, factor.locked, np.zeros(graph.size, bool), new_rng(0), graph.free_dummy
    )
    cycles = trace(mates)
    assert cycles.number > 1
    while cycles.number > 1:
        assert join_in_window(graph, cover, cycles, cycles.sizes.argmin(), 100, job)
        before, cycles = cycles.number, trace(mates)
        assert cycles.number < before
    assert mates[5 * 12 + 5, 0] == 6 * 12 + 7
    assert nx.is_path(graph.model.graph, graph.model.board.squares(cycles.order))
