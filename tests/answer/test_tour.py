import itertools
import json

import networkx as nx
import pytest

import tourmodel as tm
from tourmodel.rules.uncrossed import cross


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize("piece", ["knight", "king", "zebra", "fiveleaper", [[0, 2], [1, 1], [0, 1]]])
def test_turns_and_crossings_follow_their_definitions(piece, closed):
    tour = tm.solve(tm.Model("10x10", piece=piece, closed=closed)).tour
    moves = list(itertools.pairwise(tour.squares + tour.squares[:closed]))
    leaps = [(b[0] - a[0], b[1] - a[1]) for a, b in moves]
    assert tour.turns == sum(one != other for one, other in itertools.pairwise(leaps + leaps[:closed]))
    assert tour.crossings == sum(cross(*one, *other) for one, other in itertools.combinations(moves, 2))


def test_the_grid_is_shaped_like_the_board_with_zero_in_holes():
    tour = tm.solve(tm.Model("3x3", holes=["b2"], start="a3", end="b1")).tour
    assert tour.grid.tolist() == [[1, 4, 7], [6, 0, 2], [3, 8, 5]]
    assert tm.Tour(tour.model, grid=tour.grid).squares == tour.squares


def test_a_graph_keeps_its_labels_in_python_and_uses_places_in_json():
    answer = tm.solve(tm.Model(nx.path_graph(["x", (1, 2), 7]), closed=False, start=7))
    assert answer.tour.squares == [7, (1, 2), "x"]
    assert json.loads(answer.to_json())["tour"] == [[2], [1], [0]]
