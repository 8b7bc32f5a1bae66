"""The marks of rules, and the question alone."""

import networkx as nx
import numpy as np
import pytest

import tourmodel as tm
from tourmodel.pictures import palette
from tourmodel.pictures.layout import DESK
from tourmodel.pictures.scene import Bitmap, Boxes, Discs, Lines, Polygons, Text
from tourmodel.pictures.subjects import figure_of, scene_of
from tourmodel.rules.table import RULES

EXAMPLES = {  # for each rule, a value and some words of the picture
    "start": ("a1", "start"),
    "end": ("a1", "end"),
    "require": (["a1-b3"], "required"),
    "forbid": (["a1-b3"], "forbidden"),
    "clues": ({"c3": 17}, "17"),
    "symmetry": ("half-turn", "half-turn symmetry"),
    "uncrossed": (True, "uncrossed"),
    "order": (["a1", "c3", "f6"], "in order"),
    "sums": (["rows", {"squares": ["a1", "b2"], "total": 41}], "equal sums on its rows"),
    "one_way": ([["a1", "b3"]], "one way"),
    "visit": (["a1", "f6"], "to visit"),
    "constraints": (["turns(a1)"], "The tour turns at a1."),
    "costs": ([{"leap": [1, 2], "cost": 77}], "77"),
}


def shapes(scene, kind, colour):
    return [shape for shape in scene.shapes if isinstance(shape, kind) and shape.colour == colour]


def words(scene):
    return " ".join(shape.text for shape in scene.shapes if isinstance(shape, Text))


def on_board(scene, rows, columns):
    """The texts on each square, by row and column."""
    found = {}
    for text in scene.shapes:
        if isinstance(text, Text) and 0 < text.y < rows and 0 < text.x < columns:
            found.setdefault((int(text.y), int(text.x)), []).append(text)
    return found


@pytest.mark.parametrize("key", RULES)
def test_every_rule_shows_in_the_question(key):
    value, shown = EXAMPLES[key]
    model = tm.Model("6x6", **{key: value}, objective="cheapest" if key == "costs" else None)
    assert shown in words(scene_of(model))
    assert shown not in words(scene_of(tm.Model("6x6")))


def test_a_blank_puzzle_is_white_with_large_clues_and_a_dark_hole():
    scene = scene_of(tm.Model("3x3", piece="king", closed=False, holes=["b2"], clues={"a3": 1, "c1": 5}))
    written = on_board(scene, 3, 3)
    assert {square: text.text for square, (text,) in written.items()} == {(0, 0): "1", (2, 2): "5"}
    assert written[0, 0][0].size > 0.5
    filled = {shape.colour: shape.corners.tolist() for shape in scene.shapes if isinstance(shape, Boxes)}
    assert filled == {palette.GIVEN: [[0, 0, 1, 1], [2, 2, 3, 3]], palette.HOLE: [[1, 1, 2, 2]]}
    assert "from 1 to 8, each a king's move" in scene.description


def test_a_waypoint_shows_its_place_beside_its_step():
    answer = tm.solve(tm.Model("6x6", order=[(5, 0), (0, 5), (3, 2)]))
    written = on_board(scene_of(answer), 6, 6)
    for place, square in enumerate(answer.model.order, 1):
        assert [text.text for text in written[square]] == [str(place), str(answer.tour.grid[square])]


@pytest.mark.parametrize(("move", "way"), [([(5, 0), (3, 1)], [1, -2]), ([(3, 1), (5, 0)], [-1, 2])])
def test_an_arrow_points_the_way_that_is_allowed(move, way):
    heads = shapes(scene_of(tm.Model("6x6", one_way=[move])), Polygons, palette.ARROW)[0]
    ((tip, *base),) = heads.points
    pointing = tip - np.mean(base, axis=0)
    assert pointing / np.hypot(*pointing) == pytest.approx(np.array(way) / np.hypot(*way))


def test_a_cost_lies_on_its_edge():
    graph = nx.cycle_graph(4)
    nx.set_node_attributes(graph, {0: (0, 0), 1: (1, 0), 2: (1, 1), 3: (0, 1)}, "pos")
    nx.set_edge_attributes(graph, {edge: 50 + sum(edge) ** 2 + edge[0] for edge in graph.edges}, "weight")
    figure = figure_of(tm.Model(graph, objective="cheapest"), DESK)
    written = {shape.text: (shape.x, shape.y) for shape in figure.overlay if isinstance(shape, Text)}
    for a, b, weight in graph.edges(data="weight"):
        assert written[str(weight)] == pytest.approx(figure.layout.centres(np.array([a, b])).mean(axis=0))


def test_many_sets_of_rings_are_told_apart_by_letters():
    sums = [{"squares": [f"{file}4", f"{file}5"], "total": 30 + n} for n, file in enumerate("abcde")]
    scene = scene_of(tm.Model("6x6", sums=sums))
    assert on_board(scene, 6, 6)[1, 4][0].text == "E"
    assert "E: add up to 34" in words(scene)


def test_a_no_picks_out_the_rules_that_clash():
    answer = tm.solve(tm.Model("6x6", clues={"a1": 1, "b2": 2, "d1": 20}))
    around = shapes(scene_of(answer), Lines, palette.ALERT)[0].ends[:, :2].reshape(2, -1, 2)
    assert around.mean(axis=1) == pytest.approx(np.array([[1.5, 4.5], [0.5, 5.5]]))


@pytest.mark.parametrize("side", [100, 1000])
def test_a_short_route_on_a_large_board_is_a_line_with_its_rings(side):
    model = tm.Model(f"{side}x{side}", piece="wazir", closed=False, visit=[(0, 20), (0, 60)])
    scene = scene_of(tm.Answer(model, tm.Tour(model, range(90))))
    lines = [s for s in scene.shapes if isinstance(s, Lines) and s.colour in palette.COLOURS]
    assert sum(len(line.ends) for line in lines) == 89
    assert min(line.width for line in lines) * scene.pitch > 2
    assert shapes(scene, Discs, palette.RINGS[0][0])[-1].centres.tolist() == [[20.5, 0.5], [60.5, 0.5]]
    assert "left out" in words(scene)


def test_a_colour_map_shows_a_few_waypoints_above_it():
    tour = tm.solve(tm.Model("720x720")).tour
    model = tour.model.replace(order=tour.model.board.squares(tour.cells[[5, 9000]]))
    scene = scene_of(tm.Answer(model, tm.Tour(model, tour.cells)))
    kinds = [
        isinstance(s, Bitmap)
        for s in scene.shapes
        if isinstance(s, Bitmap) or s.colour == palette.RINGS[0][1]
    ]
    assert kinds[-2:] == [True, False]


def test_a_question_spells_out_a_clue_that_its_square_cuts_short(as_svg):
    root = as_svg(tm.Model("5x5", piece="wazir", closed=False, clues={"a1": [3, 9, 21]}))
    words = " ".join(text.text for text in root.iterfind(".//{*}text"))
    assert "a1 is 3, 9 or 21." in words
    assert "each sharing a side with the one before" in words
