import numpy as np

import tourmodel as tm
from tourmodel.answer.proof import Group, Proof, Reason
from tourmodel.pictures import ink
from tourmodel.pictures.cropping import window_on
from tourmodel.pictures.proof_figure import BORDERS, proof_figure
from tourmodel.pictures.scene import Lines, Text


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
        if isinstance(shape, Text) and shape.colour != ink.FAINT
    }
    assert written == {(0, 0): "+12", (3, 1): "+12", (1, 2): "−3"}
    assert "has weight −2" in figure.notes[0]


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
