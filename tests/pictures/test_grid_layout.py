import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tourmodel as tm
from tourmodel.pictures.grid_layout import GridLayout

SHAPES = st.lists(st.integers(1, 6), min_size=1, max_size=3).flatmap(
    lambda sides: st.integers(1, 300).flatmap(lambda long: st.permutations([*sides, long]))
)


def ends_of(sheet, a, b):
    board = sheet.model.board
    return sheet.segments(np.array([board.cell(a)]), np.array([board.cell(b)]))[0]


@given(SHAPES)
def test_every_square_has_one_place(shape):
    sheet = GridLayout(tm.Model("x".join(map(str, shape))))
    cells = sheet.model.board.cells
    x, y = sheet.centres(cells).astype(int).T
    assert (sheet.places[y, x] == cells).all()
    assert np.count_nonzero(sheet.places >= 0) == len(cells)


@pytest.mark.parametrize("size", ["3x2000", "2000x3", "1x100000", "2x3x5000", "40x40x40", "500x2x2x2"])
def test_the_sheet_is_not_a_sliver(size):
    sheet = GridLayout(tm.Model(size))
    assert 1 / 5 < sheet.width / sheet.height < 5


@pytest.mark.parametrize(
    ("wrap", "to", "arrival"),
    [("cylinder", (2, 1), [1.5, 2.5, -0.2, 1.65]), ("mobius", (5, 1), [1.5, 5.5, -0.2, 6.35])],
)
def test_a_wrapped_move_leaves_one_edge_and_enters_the_other(wrap, to, arrival):
    ends = ends_of(GridLayout(tm.Model("8x8", wrap=wrap)), (1, 7), to)
    assert ends == pytest.approx(np.array([[7.5, 1.5, 8.2, 1.85], arrival]))


@pytest.mark.parametrize("wrap", ["cylinder", "mobius", "torus", "klein"])
@pytest.mark.parametrize("size", ["1x5", "3x2", "3x3", "5x6"])
def test_every_line_runs_as_a_knight_does(wrap, size):
    model = tm.Model(size, wrap=wrap)
    pairs = model.moves.pairs()
    ends, moves = GridLayout(model).segments(*pairs.T)
    short, long = np.sort(abs(ends[:, 2:] - ends[:, :2]), axis=1).T
    assert long == pytest.approx(2 * short)
    assert set(moves) == set(range(len(pairs)))


def test_a_move_between_bands_is_cut_at_their_ends():
    sheet = GridLayout(tm.Model("3x100"))
    length = sheet.panels.size[1]
    leaving, arriving = ends_of(sheet, (0, length - 1), (1, length + 1))
    assert leaving[2] > length
    assert arriving[2] < 0


def test_an_outline_joins_up_around_inner_and_outer_corners():
    ends = GridLayout(tm.Model("4x4")).outline(np.array([0, 4, 5]), 0.25)
    corners = [(0.25, 0.25), (0.75, 0.25), (0.75, 1.25), (1.75, 1.25), (1.75, 1.75), (0.25, 1.75)]
    assert sorted(map(tuple, ends.reshape(-1, 2).tolist())) == sorted(corners * 2)


def test_no_edge_is_drawn_where_a_window_cuts_the_board():
    sheet = GridLayout(tm.Model("4x100"), (range(4), range(10)))
    sides = sorted(sheet.outline(sheet.model.board.cells, 0).tolist())
    assert sides == [[0, 0, 0, 4], [0, 0, 10, 0], [0, 4, 10, 4]]


@pytest.mark.parametrize(("size", "window"), [("8x8", None), ("200x9", (range(95, 105), range(2, 9)))])
def test_labels_name_the_squares_beside_them(size, window):
    sheet = GridLayout(tm.Model(size), window)
    ranks = {int(text.y): text.text for text in sheet.labels() if text.x < 0}
    files = {int(text.x): text.text for text in sheet.labels() if text.y > sheet.height}
    for (row, column), cell in np.ndenumerate(sheet.places):
        assert files[column] + ranks[row] == sheet.board.name(cell)
