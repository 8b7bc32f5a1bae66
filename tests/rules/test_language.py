"""What each key means, as known values, and how it is typed, refused and named in a "no"."""

import copy
import json
import pickle
import shlex
from itertools import pairwise

import networkx as nx
import pytest

import tourmodel as tm
from tourmodel.rules.uncrossed import cross

TOTAL = {"squares": ["a1", "a5", "e1", "e5"], "total": 52}
COUNTS = [
    (tm.Model("5x5", closed=False, order=["a1", "e5", "b3", "c3"]), 64),
    (tm.Model("4x4", piece="wazir", order=["b2", "a4", "c3", "d2"]), 2),
    (tm.Model("3x4", piece="king", sums=["rows"]), 32),
    (tm.Model("4x4", piece="wazir", closed=False, sums=["columns"]), 14),
    (tm.Model("5x5", closed=False, sums=[TOTAL]), 112),
    (tm.Model("4x4", visit=["a1", "a4"]), 20),
    (tm.Model("4x4", tiling="hex", piece="wazir"), 56),
    (tm.Model("4x4", tiling="hex", closed=False), 13),
    (tm.Model(nx.complete_graph(5, nx.DiGraph)), 12),
    (tm.Model(nx.cycle_graph(5, nx.DiGraph), closed=False), 5),
]
FLAGS = {
    "--order 'a1 c3' --order b2": {"order": [[2, 0], [0, 2], [1, 1]]},
    "--visit a1,c3": {"visit": [[2, 0], [0, 2]]},
    "--visit ''": {"visit": []},
    "--one-way 'b2-a1 a1 > a2'": {"one_way": [[[1, 1], [2, 0]], [[2, 0], [1, 0]]]},
    "--sums 'rows a1 + 0,2 = 10'": {"sums": ["rows", {"squares": [[2, 0], [0, 2]], "total": 10}]},
    "--costs '1,1=3 a1-b2=7 a1>a2=0'": {
        "costs": [
            {"leap": [1, 1], "cost": 3},
            {"move": [[1, 1], [2, 0]], "cost": 7},
            {"arc": [[2, 0], [1, 0]], "cost": 0},
        ]
    },
    "--tiling hex": {"tiling": "hex"},
    "--piece 1,2": {"piece": [[0, 1], [1, 1], [1, 2]]},
}
REFUSED = [
    ({"order": ["a1", "d4"], "holes": ["d4"]}, "order: d4 is a hole"),
    ({"order": ["a1", "b1", "a1"]}, "order: a1 is given twice"),
    ({"order": "a1"}, "order: 'a1' is not a list"),
    ({"visit": ["z9"]}, "visit: 'z9' is off the 6x5 board"),
    ({"one_way": [["a1", "a2"]]}, "one_way: a1 to a2 is not a knight's move"),
    ({"sums": ["diagonals"]}, "sums: diagonals need a square board"),
    ({"sums": ["row"]}, "sums: unknown value 'row'. Did you mean 'rows'"),
    ({"sums": [{"squares": ["a1"]}]}, "sums: .* is not rows, columns"),
    ({"sums": [{"squares": ["a1"], "total": -1}]}, "sums: the total of a1 is -1"),
    ({"sums": [{"squares": ["a1"], "total": 1}], "holes": ["a1"]}, "sums: a1 is a hole"),
    ({"costs": [{"leap": [1, 1], "cost": 1}]}, r"costs: the leap \[1, 1\] is not a knight's move"),
    ({"costs": [{"move": ["a1", "a2"], "cost": 1}]}, "costs: a2 to a1 is not a knight's move"),
    ({"costs": [{"move": ["a1", "b3"], "cost": 1.5}]}, "costs: .* costs 1.5, not a whole number"),
    ({"costs": ["a1-b3=1", "b3-a1=2"]}, "costs: the move 'b3-a1' is given twice"),
    ({"costs": [3]}, "costs: 3 is not like"),
    ({"tiling": "hex", "wrap": "torus"}, "wrap: only a board of squares"),
    ({"tiling": "hex", "symmetry": "mirror"}, "symmetry: it needs a board of squares"),
    ({"tiling": "triangle"}, "tiling: unknown value"),
]


@pytest.mark.parametrize(("model", "tours"), COUNTS, ids=repr)
def test_known_counts(model, tours):
    assert tm.count(model, time_limit=None).count == tours


@pytest.mark.parametrize("flags", FLAGS)
def test_flags(run, flags):
    done = run("solve", "3x3", "--piece", "king", "--json", *shlex.split(flags))
    assert json.loads(done.stdout)["model"] == {"board": "3x3", "piece": "king"} | FLAGS[flags]


@pytest.mark.parametrize(("keys", "message"), REFUSED, ids=str)
def test_a_rule_that_contradicts_its_board_is_bad_input(keys, message):
    with pytest.raises(tm.InputError, match=message):
        tm.Model("6x5", **keys)


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        (
            {"start": "c3", "order": ["e5", "c3", "d4"]},
            "e5 before c3, but c3 is the start",
        ),
        (
            {"closed": False, "clues": {"a1": 9, "f6": 3, "c3": 21}, "order": ["a1", "f6"]},
            "a1 and f6 in that order",
        ),
        ({"one_way": ["a1-b3", "a1-c2", "d4-e6"]}, "the one-way moves a1>b3 and a1>c2."),
        ({"closed": False, "sums": ["a1+b1=2"]}, "a total of 2 on a1 and b1."),
    ],
    ids=str,
)
def test_a_no_names_the_rules_that_clash(keys, named):
    reason = tm.solve(tm.Model("6x6", **keys), time_limit=None).reason
    assert named in reason.text and "d4" not in reason.text and "= 21" not in reason.text


def test_no_proof_by_weights_where_squares_may_be_left_out():
    proved = tm.solve(tm.Model("3x3"))
    assert tm.solve(tm.Model("3x3", visit=["a1"])).status == "tour"
    assert tm.verify(proved).valid and tm.verify(proved, visit=["a1"]).valid is False
    assert tm.solve(tm.Model("3x3", visit=["b2"])).reason.proof is None


def test_a_graphs_weights_count_only_for_cheapest():
    graph = nx.complete_graph("abcd", nx.DiGraph)
    nx.set_edge_attributes(graph, 5, "weight")
    graph.add_weighted_edges_from([("a", "c", 1), ("c", "b", 1), ("b", "d", 0), ("d", "a", 2.0)])
    assert "weights, but they are ignored" in tm.Model(graph).reading.note
    answer = tm.solve(tm.Model(graph, start="a").replace(objective="cheapest"), time_limit=None)
    assert (answer.tour.squares, answer.objective, answer.bound) == (list("acbd"), 4, 4)
    assert tm.verify(answer.to_json()).valid
    graph["a"]["b"]["weight"] = 0.5
    with pytest.raises(tm.InputError, match="objective: the edge a-b weighs 0.5"):
        tm.Model(graph, objective="cheapest")


def test_signed_leaps_get_a_note_unless_all_are_given():
    for piece in ([[-2, 1], [-2, -1]], "-2,1 -2,-1"):
        model = tm.Model("8x8", piece=piece)
        assert model.spec() == {"board": "8x8"} and "8 moves from the 2 given" in model.reading.note
    assert not tm.Model("8x8", piece=[[0, 1], [1, 0], [0, -1], [-1, 0]]).reading.note


def test_hexagons_have_the_moves_of_hexagonal_chess():
    degrees = [
        tm.Model("9x9", tiling="hex", piece=piece).graph.degree[4, 4] for piece in ("wazir", "king", "knight")
    ]
    assert degrees == [6, 12, 12]
    assert set(tm.Model("3x3", tiling="hex", piece="wazir").graph[1, 1]) == {
        (0, 1),
        (0, 2),
        (1, 0),
        (1, 2),
        (2, 1),
        (2, 2),
    }


def test_too_many_hexagons_of_one_colour():
    whole = tm.Model("12x12", tiling="hex")
    colours = whole.geometry.tiling.colours(whole.board.points(whole.board.cells), (12, 12)).reshape(12, 12)
    assert all(colours[a] != colours[b] for a, b in whole.graph.edges)
    holes = [
        square for square in whole.graph if colours[square] == 1 and square not in ((5, 6), (5, 7), (5, 8))
    ]
    holes += [square for square in whole.graph if colours[square] == 2 and square[0] == 6]
    reason = tm.solve(whole.replace(holes=holes, closed=False)).reason
    assert reason.kind == "colours" and "48 dark squares and only 45 others" in reason.text


@pytest.mark.parametrize(
    "keys", [{"board": "6x6", "tiling": "hex"}, {"board": "30x30", "piece": "1,2 20,21 0,25"}], ids=str
)
def test_crossings_agree_with_testing_every_pair(keys):
    tour = tm.solve(tm.Model(**keys), time_limit=None).tour
    points = tour.geometry.points(tour.line).tolist()
    moves = list(pairwise(points))
    assert tour.crossings == sum(cross(*one, *other) for at, one in enumerate(moves) for other in moves[:at])


def test_assigning_to_a_key_takes_full_effect_and_earlier_answers_keep_their_question():
    model = tm.Model("3x4", closed=False)
    answer, graph = tm.solve(model), model.graph
    model.closed = True
    assert tm.solve(model).status == "impossible" and model.graph is graph
    assert not answer.model.closed and not answer.tour.model.closed and tm.verify(answer.to_json()).valid
    model.wrap, model.start = "torus", "a1"
    assert model.graph.number_of_edges() > graph.number_of_edges() and tm.solve(model).tour.squares[0] == (
        2,
        0,
    )
    with pytest.raises(tm.InputError, match="end: 'z9' is off"):
        model.end = "z9"
    assert model.spec() == {"board": "3x4", "wrap": "torus", "start": [2, 0]}


@pytest.mark.parametrize("tiling", ["square", "hex"])
def test_a_copy_is_the_same_model(tiling):
    model = tm.Model("6x6", tiling=tiling, order=["a1", "b2"])
    for same in (pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert same.spec() == model.spec() and same.geometry.tiling is model.geometry.tiling
