import json
import pickle

import networkx as nx
import numpy as np
import pytest

from tests.graphs import weights
from tourmodel import InputError
from tourmodel.board.board import GraphBoard
from tourmodel.board.readers.sources import read_board


def placed(points):
    graph = nx.path_graph(len(points))
    nx.set_node_attributes(graph, dict(enumerate(points)), "pos")
    return graph


def test_positions_are_kept_through_json_pickle_and_holes():
    board = read_board(placed([(0, 0), np.array([1, 0.5]), "2,3!"])).board
    stored = read_board(json.loads(json.dumps(board.spec()))).board
    for copy in (board, stored, pickle.loads(pickle.dumps(board)), board.without([1])):
        assert copy.pos.tolist() == [[0, 0], [1, 0.5], [2, 3]]


def test_a_graph_without_positions_is_stored_as_nodes_and_edges():
    graph = nx.Graph([(np.int64(7), "a"), ("a", (1, 2))])
    assert read_board(graph).board.spec() == {"nodes": [7, "a", "(1, 2)"], "edges": [[0, 1], [1, 2]]}


def test_the_points_of_a_cube_stay_apart_on_the_page():
    pos = read_board(placed(list(np.ndindex(4, 4, 4)))).board.pos
    assert np.sort(np.hypot(*(pos[:, None] - pos).T), axis=1)[:, 1].min() > 0.15
    assert read_board(placed([(0, 5, 0), (1, 5, 2)])).board.pos.tolist() == [[0, 0], [1, 2]]


@pytest.mark.parametrize("odd", [None, "top", (1, float("nan")), (1, 2, 3), 4])
def test_positions_that_cannot_be_used_are_named_in_the_note(odd):
    reading = read_board(placed([(0, 0), odd]))
    assert reading.board.pos is None
    assert "skipped the nodes' positions" in reading.note


def test_stored_positions_must_fit_the_nodes():
    with pytest.raises(InputError, match="pos: .* for each node"):
        read_board({"nodes": [1, 2], "edges": [], "pos": [[0, 0]]})


def test_a_directed_graph_gives_one_way_moves_and_a_weight_each_way():
    graph = nx.DiGraph()
    graph.add_weighted_edges_from([("a", "b", 2), ("b", "a", 3), ("c", "b", 4.5), ("c", "c", 1)])
    reading = read_board(graph)
    assert (reading.board.edges.tolist(), reading.one_way.tolist()) == ([[0, 1], [1, 2]], [[2, 1]])
    assert (weights(reading), reading.is_directed) == ([[0, 1, 2], [1, 0, 3], [2, 1, 4.5]], True)
    assert reading.note == "a graph of 3 nodes and 2 edges, 1 of them one-way; skipped 1 loop"


def test_of_parallel_edges_the_lightest_counts():
    graph = nx.MultiGraph([(0, 1, {"weight": 5}), (1, 0, {"weight": 2}), (1, 2, {"weight": 9}), (1, 2, {})])
    assert weights(read_board(graph)) == [[0, 1, 2]]
    assert read_board(nx.path_graph(3)).weights is None


@pytest.mark.parametrize("labels", [range(1, 6), [1, 2, 3, 4, 5]])
def test_numbered_nodes_are_found_as_listed_ones_are(labels):
    board = GraphBoard(labels, np.empty(0))
    assert {board.locate(name) for name in (3, np.int32(3), 3.0, "3", " 3 ", [2], "[2]")} == {2}
    for name in (0, 6, "03", 2.5, "x", [5], [-1], "[5]", (3,), [[2]], None):
        with pytest.raises(InputError, match="not a node"):
            board.locate(name)
