import json
import pickle

import networkx as nx
import numpy as np
import pytest

import tourmodel as tm
from tests.random_models import small_model
from tourmodel import Model


@pytest.mark.parametrize(
    ("board", "keys", "message"),
    [
        ("8x8", {"holes": ["d4"], "start": "d4"}, "start: d4 is a hole"),
        ("8x8", {"start": "i1"}, "start: 'i1' is off the 8x8 board"),
        ("8x8", {"end": (-1, 0)}, "off the 8x8 board"),
        ("8x8", {"start": 3}, "not a square"),
        ("4x4x4", {"start": (1, 1)}, "needs 3 coordinates"),
        ("8x8", {"holes": "a1"}, "holes: 'a1' is not a list"),
        ("1x1", {"holes": ["a1"]}, "no squares"),
        ("8x8", {"start": "a1", "end": "h8"}, "not a knight's move"),
        ("8x8", {"start": "a1", "end": "a1", "closed": False}, "the start too"),
        ("8x8", {"require": [("a1", "a2")]}, "require: a2 to a1 is not a knight's move"),
        ("8x8", {"require": ["a1-b3"], "forbid": ["b3-a1"]}, "also required"),
        ("8x8", {"clues": {"a1": 65}}, "steps run from 1 to 64"),
        ("8x8", {"clues": {"a1": 1, "7,0": 2}}, "given twice"),
        ("8x8", {"piece": "knigth"}, "Did you mean 'knight'"),
        ("8x8", {"piece": [[0, 0]]}, "goes nowhere"),
        ("8x8", {"piece": [[1, 2, 3]]}, "more lengths than the board has axes"),
        ("8x8", {"wrap": "tours"}, "Did you mean 'torus'"),
        ("4x4x4", {"wrap": "mobius"}, "only as a torus"),
        ("8x8", {"closed": "maybe"}, "neither true nor false"),
        ("8x8", {"wrap": "torus", "objective": "fewest-turns"}, "not defined on a wrapped board"),
        ("8x8", {"wrap": "torus", "uncrossed": True}, "not defined on a wrapped board"),
        ("6x8", {"symmetry": "quarter-turn"}, "needs a square board"),
        ("8x8", {"symmetry": "mirror", "holes": ["a1"]}, "image of h1 is a hole"),
        ("40000x40000", {}, "limit is 1,000,000,000"),
        (nx.path_graph(3), {"piece": "king"}, "takes no piece"),
        (nx.path_graph(3), {"start": "x"}, "not a node"),
    ],
)
def test_a_model_that_contradicts_itself_is_bad_input(board, keys, message):
    with pytest.raises(tm.InputError, match=message):
        Model(board, **keys)


@pytest.mark.parametrize("square", ["ab2", "AB2", "1,27", " (1, 27) ", [1, 27], (1, 27), np.array([1, 27])])
def test_every_way_to_write_a_square(square):
    assert Model("3x30", start=square).start_cell == 57


@pytest.mark.parametrize("piece", ["Knight", "2,1", [1, 2], [[-2, 1], [1, 2]], "[[1, 2]]"])
def test_every_way_to_write_a_piece(piece):
    assert Model("8x8", piece=piece).spec() == {"board": "8x8"}


def test_the_chessboard_has_168_knight_moves():
    graph = Model("8x8").graph
    assert (len(graph), graph.number_of_edges()) == (64, 168)


def test_a_model_survives_its_spec_its_repr_and_pickling():
    for seed in range(80):
        model = small_model(seed)
        for copy in (
            Model(**json.loads(json.dumps(model.spec()))),
            eval(repr(model)),
            pickle.loads(pickle.dumps(model)),
        ):
            assert copy.spec() == model.spec()
            assert np.array_equal(copy.moves.pairs(), model.moves.pairs())


NAMED = {
    "holes": ["d4"],
    "start": "a1",
    "end": "h8",
    "require": ["a1-b3"],
    "forbid": [("h8", "g6")],
    "clues": {"c3": 4},
    "one_way": [["e4", "f6"]],
    "order": ["b2", (0, 5)],
    "sums": [{"squares": ["a2", "h1"], "total": 50}],
    "visit": ["c1"],
    "costs": [{"move": ["a1", "c2"], "cost": 3}],
    "maps": {"prize": {"b1": 3}},
}


def test_on_another_board_each_square_is_what_it_was_called():
    model, expected = Model("8x8", closed=False, **NAMED), Model("10x10", closed=False, **NAMED).spec()
    for copy in (model, model.replace(title=None).replace(board="9x9"), pickle.loads(pickle.dumps(model))):
        assert copy.replace(board="10x10").spec() == expected
    model.board = "10x10"
    assert model.spec() == expected
    assert Model("8x8", start="a1").replace(start=(7, 0)).replace(board="10x10").start == (7, 0)


@pytest.mark.parametrize(("key", "advice"), [("open", "Write closed = false"), ("strat", "mean 'start'")])
def test_a_mistyped_key_is_refused(key, advice):
    model = Model("8x8")
    with pytest.raises(AttributeError, match=advice):
        setattr(model, key, True)
    with pytest.raises(TypeError, match=advice):
        model.replace(**{key: True})
    with pytest.raises(tm.InputError, match=advice):
        tm.load("8x8", **{key: True})
