import re

import networkx as nx
import numpy as np
import pytest

import tourmodel as tm
from tourmodel.answer.proof import Group, Proof, Reason
from tourmodel.pictures import palette, png
from tourmodel.pictures.figure import lay_out
from tourmodel.pictures.grid_layout import tones_of
from tourmodel.pictures.proof_figure import BORDERS, proof_figure
from tourmodel.pictures.proof_window import window_on
from tourmodel.pictures.scene import Lines, Text
from tourmodel.pictures.subjects import scene_of


def group(model, weight, *squares):
    return Group(weight, np.array([model.board.cell(square) for square in squares]))


def figure_of(model, proof):
    return proof_figure(model, Reason("weights", "", proof))


def test_each_weight_is_written_on_its_square():
    model = tm.Model("4x4", closed=False)
    weights = (group(model, 12, (0, 0), (3, 1)), group(model, -3, (1, 2)), group(model, 0, (2, 2)))
    figure = figure_of(model, Proof(weights, ends=-2))
    written = {
        (int(shape.y), int(shape.x)): shape.text
        for shape in figure.overlay
        if isinstance(shape, Text) and shape.colour != palette.FAINT
    }
    assert written == {(0, 0): "+12", (3, 1): "+12", (1, 2): "−3"}


def test_regions_with_one_border_have_lines_apart_and_unlike():
    model = tm.Model("4x4")
    figure = figure_of(model, Proof(regions=tuple(group(model, n, (1, 1)) for n in (1, 2, 3))))
    lines = [s.ends for s in figure.shapes if isinstance(s, Lines) and s.colour in dict(BORDERS)]
    assert len({ends.min() for ends in lines}) == len({len(ends) for ends in lines}) == 3
    assert [key.meaning for key in figure.keys] == [f"region of weight {n}" for n in (1, 2, 3)]


def test_a_small_board_is_shown_whole():
    model = tm.Model("20x20")
    assert window_on(model, Proof((group(model, 1, (0, 0)),))) is None


def test_a_large_board_is_cropped_to_the_proof():
    model = tm.Model("5000x6000")
    proof = Proof((group(model, 1, (4999, 3000)), group(model, -1, (4990, 3020))))
    assert window_on(model, proof) == (range(4984, 5000), range(2997, 3024))
    assert "(4984,2997) to (4999,3023)" in figure_of(model, proof).notes[0]


def test_a_wide_proof_is_cropped_to_where_moves_leave_it():
    mask = np.ones((200, 401), bool)
    mask[:, 199:202] = False
    mask[120, 200] = True
    room = np.flatnonzero(mask & (np.arange(401) < 200))
    rows, columns = window_on(tm.Model(mask), Proof(regions=(Group(1, room),)))
    assert 120 in rows
    assert 200 in columns


@pytest.mark.parametrize(
    "model",
    [
        tm.Model("5x5"),
        tm.Model("6x6", holes=["a1", "c1"]),
        tm.Model("6x6", holes=["b1", "d1"]),
        tm.Model("3x3x3", piece="wazir"),
        tm.Model(nx.complete_bipartite_graph(3, 5)),
        tm.Model(np.indices((5, 7)).sum(axis=0) % 2 == 1, piece=[1, 1]),
    ],
    ids=str,
)
def test_as_many_squares_look_dark_as_the_sentence_says(model):
    answer = tm.solve(model)
    dark, light = (int(re.search(rf"(?:has|and) (\d+) {tone}", answer.text)[1]) for tone in ("dark", "light"))
    greys = greys_of(answer, model.board.cells)
    assert ((greys < 100).sum(), (greys > 200).sum()) == (dark, light)


def test_the_light_squares_of_the_outer_rows_look_light():
    answer = tm.solve(tm.Model("4x8"))
    assert re.search("light squares in rows 1 and 4.* dark squares in rows 2 and 3", answer.text)
    for weighted in answer.reason.proof.weights:
        is_outer = weighted.cells[0] // 8 in (0, 3)
        greys = greys_of(answer, weighted.cells)
        assert (greys > 200).all() if is_outer else (greys < 100).all()


def test_each_shade_of_hexagon_keeps_its_place_between_dark_and_light():
    model = tm.Model("3x3", tiling="hex")
    answer = tm.Answer(model, reason=Reason("weights", "", Proof((Group(1, model.board.cells),))))
    greys, tones = greys_of(answer, model.board.cells), tones_of(model, model.board.cells)
    dark, grey, light = (
        greys[tones == model.geometry.tiling.shades.index(n)] for n in ("dark", "grey", "light")
    )
    assert dark.max() < grey.min() <= grey.max() < light.min()


def greys_of(answer, cells):
    """The lightness of each cell's weight, just above its writing."""
    scene = scene_of(answer)
    image = png.image_of(scene, 100, factor=1).convert("L")
    points = (lay_out(answer.model).centres(cells) - (0, 0.22) - scene.corners[:2]) * 100
    return np.array([image.getpixel(tuple(point)) for point in points.astype(int).tolist()])
