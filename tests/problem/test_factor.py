import networkx as nx
import numpy as np

import tourmodel as tm
from tests.random_models import small_model
from tourmodel.problem.factor import find_factor
from tourmodel.problem.rng import new_rng
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.search.job import Job


def test_thousands_of_hopeless_shortages_end_in_a_proof():
    """Distances swell where shortages go round in circles. No later one may take its effort from them."""
    model = tm.Model("10x4000", piece="antelope")
    assert tm.solve(model.replace(board="10x1362"), time_limit=300).reason.kind == "crowding"
    assert tm.solve(model, time_limit=300).reason.kind == "crowding"


def test_the_factor_is_as_large_as_a_maximum_flow():
    for seed in range(120):
        graph = TourGraph(small_model(seed, most=60).replace(require=[], start=None, end=None))
        network = nx.DiGraph()
        for node in range(graph.size):
            network.add_edges_from([("source", (node, 0)), ((node, 1), "sink")], capacity=2)
            network.add_edges_from(
                (((node, 0), (other, 1)) for other in graph.moves.neighbours(node)), capacity=1
            )
        factor = find_factor(graph, Job(), new_rng(seed))
        assert np.count_nonzero(factor.picks >= 0) == nx.maximum_flow_value(network, "source", "sink"), seed
