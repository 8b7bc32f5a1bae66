import networkx as nx
import numpy as np
import pytest

import tourmodel as tm
from tourmodel.pictures.figure import lay_out
from tourmodel.pictures.layout import DESK, PHONE


def placed(points):
    graph = nx.cycle_graph(len(points))
    nx.set_node_attributes(graph, dict(enumerate(map(tuple, points))), "pos")
    return tm.Model(graph)


@pytest.mark.parametrize("viewport", [DESK, PHONE])
@pytest.mark.parametrize(("nodes", "scale"), [(5, 1e-200), (30, 1), (3000, 1e200)])
def test_nodes_lie_where_the_graph_says_with_y_upward(nodes, scale, viewport):
    points = np.random.default_rng(0).random((nodes, 2)) * [3, 1] + 5
    layout = lay_out(placed(points * scale), viewport)
    drawn, given = (p - p[0] for p in (layout.centres(np.arange(nodes)), points * [1, -1]))
    assert drawn / np.ptp(drawn) == pytest.approx(given / np.ptp(given))
    assert layout.width * layout.pitch <= viewport.width + 1e-6


@pytest.mark.parametrize(
    "points",
    [
        [(0, 0)] * 4,
        [(0, 0), (0, 0), (1, 0), (1, 0)],
        [(0, 0), (0, 1), (0, 2)],
        [(0, 0), (1, 0), (2, 1), (1e9, 0)],
    ],
)
def test_awkward_places_still_give_a_picture(points, as_png):
    assert max(as_png(tm.solve(placed(points))).size) < 4000
