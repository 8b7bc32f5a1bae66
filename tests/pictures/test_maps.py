"""A model's maps, and its own rules in words."""

import networkx as nx
import numpy as np
import pytest
from pypdf import PdfReader

import tourmodel as tm
from tests.pictures.test_marks import on_board, shapes, words
from tourmodel.pictures import palette
from tourmodel.pictures.rule_words import own_rules, sentence
from tourmodel.pictures.scene import Boxes, Discs, Lines, Text
from tourmodel.pictures.subjects import scene_of

RING = [0, 1, 2, 5, 8, 7, 6, 3]  # around the middle of 3x3


def ring(**keys):
    model = tm.Model("3x3", piece="wazir", visit=[], **keys)
    return tm.Answer(model, tm.Tour(model, RING))


def texts(scene, rows=3, columns=3):
    return {square: [text.text for text in found] for square, found in on_board(scene, rows, columns).items()}


def test_a_loop_shows_its_marks_in_their_colours_and_no_steps():
    rule = "all(turns(s) for s in where(stone, 'b'))"
    scene = scene_of(ring(maps={"stone": {"a3": "b", "b1": "white"}}, constraints=[rule]))
    assert texts(scene) == {(0, 0): ["b"], (2, 1): ["white"]}
    assert shapes(scene, Discs, palette.BLACK)[-1].centres.tolist() == [[0.5, 0.5]]
    assert "For each s whose stone is b, the tour turns at s." in words(scene)


def test_a_marked_square_that_is_left_out_is_still_crossed():
    scene = scene_of(ring(maps={"prize": {"b2": 5}}))
    *_, cross = (line for line in shapes(scene, Lines, palette.LEFT_OUT) if line.ends.max() < 3)
    assert np.hypot(*(cross.ends[:, :2].mean(axis=0) - 1.5)) > 0.4


def test_beside_numbered_steps_no_mark_is_in_the_middle_of_a_square():
    scene = scene_of(ring(maps={"prize": {"b2": 50, "a3": 70}}, constraints=["step(a3) == 1"]))
    places = {text.text: (text.x % 1, text.y % 1) for text in scene.shapes if isinstance(text, Text)}
    assert places["50"] == pytest.approx(places["70"])
    assert places["50"][1] > 0.75


@pytest.mark.parametrize(
    ("square", "way", "said"), [("a3", 1, "below and to the right"), ("b2", -1, "above and to the left")]
)
def test_a_mark_that_counts_the_moves_around_a_corner_stands_there(square, way, said):
    moves = f"uses(s, t) + uses(s + ({way}, {way}), t) for t in [s + (0, {way}), s + ({way}, 0)]"
    scene = scene_of(
        ring(maps={"n": {square: 2}}, constraints=[f"all(sum({moves}) == n[s] for s in where(n))"])
    )
    assert [(text.x, text.y) for text in on_board(scene, 3, 3)[1, 1]] == [(1, 1)]
    assert f"n[s] is written {said} of s" in words(scene)


def test_regions_have_thick_borders_tints_and_names():
    scene = scene_of(ring(maps={"room": "a a b\na a b\na a b"}))
    border = max(shapes(scene, Lines, palette.BORDERS[0]), key=lambda line: (len(line.ends), line.width))
    assert [2, 0, 2, 3] in border.ends.tolist()
    assert [1, 0, 1, 3] not in border.ends.tolist()
    assert texts(scene) == {(2, 1): ["a"], (2, 2): ["b"]}
    assert shapes(scene, Boxes, palette.TINTS[1])[0].corners[:, 0].tolist() == [2, 2, 2]
    assert "room is b" in words(scene)


def test_scattered_marks_are_regions_if_a_rule_says_so():
    maps = {"part": "a b a\nb a b\na b a"}
    assert "a region" not in words(scene_of(ring(maps=maps)))
    rule = "same(sum(visited(s) for s in r) for r in regions(part))"
    assert "a region of part" in words(scene_of(ring(maps=maps, constraints=[rule])))


@pytest.mark.parametrize(
    "keys",
    [
        {"board": "2x2x2", "maps": {"zone": np.arange(8).reshape(2, 2, 2) // 4, "spot": {(0, 0, 0): "<x>"}}},
        {"board": "2x3", "tiling": "hex", "maps": {"zone": "a a b\na a b", "spot": {"a1": "<x>"}}},
        {"board": nx.cycle_graph(4), "maps": {"spot": {2: "<x>"}}},
    ],
    ids=["box", "hexagons", "graph"],
)
def test_maps_are_drawn_on_any_board(keys, as_svg):
    piece = {"piece": "wazir"} if isinstance(keys["board"], str) else {}
    answer = tm.solve(tm.Model(**keys, **piece))
    for subject in (answer, answer.model):
        assert [text.text for text in as_svg(subject).iterfind(".//{*}text")].count("<x>") == 2  # and its key


def test_a_map_without_room_is_said_to_be_missing():
    model = tm.Model("200x200", maps={"spot": {(3, 3): 1}})
    assert "Not shown, for want of room: the map spot." in words(scene_of(model))


def test_the_caption_has_the_rules_and_the_value_of_each_objective(tmp_path):
    objective = ["longest", "maximize sum(7 * turns(s) for s in squares)"]
    tm.save(ring(constraints=["visited(a1)"], objective=objective), tmp_path / "ring.pdf")
    text = " ".join(PdfReader(tmp_path / "ring.pdf").pages[0].extract_text().split())
    assert all(part in text for part in ("8 squares", "28", "The tour visits a1."))


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("not turns(a1) or uses(a1, b3)", "The tour does not turn at a1, or the tour joins a1 and b3."),
        ("(x or y) and z", "(x, or y), and z."),
        ("x and (y or z)", "x, and (y, or z)."),
        ("any(f(s) for s in r) and y", "(for some s in r, f(s)), and y."),
        ("not step(a1) < step(b2) < 9", "not step(a1) < step(b2) < 9."),
        (
            "sum(turns(s) for s in squares) <= 4",
            "The count of (square s, where the tour turns at s) is at most 4.",
        ),
        (
            "same(max(f(s) for s in r) for r in rows)",
            "The greatest of (f(s), for each s in r) is the same for each row r.",
        ),
    ],
)
def test_a_rule_in_words_keeps_its_meaning(text, english):
    assert sentence(text) == english


def test_of_many_rules_the_first_are_shown_and_the_rest_counted():
    lines = own_rules(tm.Model("6x6", constraints=[f"step(a1) != {step}" for step in range(20)]))
    assert (len(lines), lines[-1]) == (17, "And 4 more, which the model has.")
