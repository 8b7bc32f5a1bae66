import networkx as nx
import numpy as np

import tourmodel as tm
from tests.random_models import small_model
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.search.exact.refuting import refute_in_windows
from tourmodel.search.job import Job


def test_no_window_refutes_a_board_that_has_a_tour():
    refuted = 0
    for seed in range(100):
        model = small_model(seed, most=30)
        if model.board.size > 3:
            window = np.flatnonzero(np.random.default_rng(seed).random(model.board.size) < 0.6)
            if refute_in_windows(TourGraph(model), np.union1d(window, [0]), Job()):
                assert tm.solve(model, time_limit=None).status == "impossible", repr(model)
                refuted += 1
    assert refuted > 10


def test_three_corridors_between_two_large_rooms():
    """A tour must use each corridor once, and so cannot get back. Half moves can, so there is no proof."""
    graph = nx.disjoint_union(*[tm.Model("60x60", piece="king").graph] * 2)
    for door in (600, 1800, 3000):
        nx.add_path(graph, [door, f"corridor {door}", door + 3600])
    reason = tm.solve(tm.Model(graph), time_limit=None).reason
    assert (reason.kind, reason.proof) == ("search", None)
