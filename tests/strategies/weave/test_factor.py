import networkx as nx
import numpy as np

from tests.random_models import small_model
from tourmodel.proofs.loop import Loop
from tourmodel.strategies.job import Job
from tourmodel.strategies.weave.factor import find_factor
from tourmodel.strategies.weave.mates import new_dice


def test_the_factor_is_as_large_as_a_maximum_flow():
    for seed in range(120):
        loop = Loop(small_model(seed, most=60).replace(require=[], start=None, end=None))
        network = nx.DiGraph()
        for node in range(loop.size):
            network.add_edges_from([("source", (node, 0)), ((node, 1), "sink")], capacity=2)
            network.add_edges_from(
                (((node, 0), (other, 1)) for other in loop.moves.neighbours(node)), capacity=1
            )
        factor = find_factor(loop, Job(), new_dice(seed))
        assert np.count_nonzero(factor.picks >= 0) == nx.maximum_flow_value(network, "source", "sink"), seed
