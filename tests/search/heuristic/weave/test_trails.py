import numpy as np
import pytest

import tourmodel as tm
from tourmodel.model.moves import partners
from tourmodel.problem.mates import CycleCover
from tourmodel.problem.rng import new_rng
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.search.heuristic.weave.trails import HEAD, begin, keep_one, new_search, next_trail, step


@pytest.mark.parametrize("which", [0, 1])
def test_a_new_end_can_take_the_place_of_either_old_one(which):
    model = tm.Model("4x12", piece="king", closed=False, start=(0, 0), end=(3, 11))
    graph, cycle = TourGraph(model.replace(start=None, end=None)), np.append(tm.solve(model).tour.cells, 48)
    mates = partners(49, np.column_stack([cycle, np.roll(cycle, 1)]))
    cover = CycleCover(
        graph.moves, mates, np.zeros(49, np.uint8), np.zeros(49, bool), new_rng(0), graph.free_dummy
    )
    search = new_search(49)
    begin(search, 13)  # beside the start, and far from the end
    step(cover, search, 0, graph.free_dummy)
    search.cursor[HEAD] = 1
    keep_one(search, which)
    length = next_trail(cover, search, 49, 0)
    assert search.trail[length - 3 : length].tolist() == [
        mates[graph.free_dummy, which],
        graph.free_dummy,
        13,
    ]
