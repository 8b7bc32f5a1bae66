import networkx as nx
import numpy as np
import pytest

from tourmodel.model.moves import Moves
from tourmodel.problem.components import find_parts


@pytest.mark.parametrize("size", [12, 40, 8000])  # the largest is compiled
@pytest.mark.parametrize("seed", range(12))
def test_parts_and_colours_agree_with_networkx(size, seed):
    graph = nx.gnm_random_graph(size, size * (4 + seed) // 10, seed)
    without = np.random.default_rng(seed).choice(size, seed % 3, replace=False)
    parts = find_parts(Moves.from_pairs(size, np.array(graph.edges)), without)
    graph.remove_nodes_from(without.tolist())
    expected = sorted(map(sorted, nx.connected_components(graph)))
    assert [parts.members(part).tolist() for part in range(len(parts.odd))] == expected
    assert parts.odd.tolist() == [not nx.is_bipartite(graph.subgraph(nodes)) for nodes in expected]
    assert all(parts.side[a] != parts.side[b] or parts.odd[parts.part[a]] for a, b in graph.edges)
    assert (parts.part[without] < 0).all()
