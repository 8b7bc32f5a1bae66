import math
import tracemalloc

import numpy as np
import pytest
from PIL import ImageColor

import tourmodel as tm
from tourmodel.pictures import palette
from tourmodel.pictures.subjects import scene_of


def colour_at(image, scene, x, y):
    left, top = (math.floor(edge * scene.detail) for edge in scene.corners[:2])
    return "#" + bytes(image.getpixel((int(x * scene.detail) - left, int(y * scene.detail) - top))).hex()


def snake(rows, columns, length=None):
    """A wazir's tour, row by row, known only by its grid."""
    model = tm.Model(f"{rows}x{columns}", piece="wazir", closed=False, objective=length and "longest")
    grid = np.arange(1, rows * columns + 1, dtype=np.int32).reshape(rows, columns)
    grid[1::2] = grid[1::2, ::-1].copy()
    grid[grid > (length or grid.size)] = 0
    return tm.Answer(model, tm.Tour(model, grid=grid))


def test_every_answer_is_drawn_inside_a_clear_margin(answer, as_png):
    image = as_png(answer)
    assert image.text["Description"].endswith(answer.text)
    assert 300 < min(image.size) <= max(image.size) < 4000
    inked = (np.array(image) != 255).any(axis=2)
    assert inked.mean() > 0.01
    assert not inked[[0, -1]].any()
    assert not inked[:, [0, -1]].any()


def test_a1_is_dark_and_a_hole_is_paper(as_png):
    answer = tm.Answer(tm.Model("4x5", holes=["c3"]))
    image, scene = as_png(answer), scene_of(answer)
    colours = [colour_at(image, scene, x, y) for x, y in ((0.5, 3.5), (1.5, 3.5), (2.5, 1.5))]
    assert colours == [palette.DARK, palette.LIGHT, palette.PAPER]


def test_a_million_squares_are_a_colour_map(as_png):
    answer = snake(1000, 1000, length=900_000)
    image, scene = as_png(answer), scene_of(answer)
    for row, column in ((1, 500), (300, 7), (640, 999), (898, 500)):
        shade = round((answer.tour.grid[row, column] - 1) / 899_999 * 255)
        assert colour_at(image, scene, column + 0.5, row + 0.5) == palette.COLOURS[shade]
    assert colour_at(image, scene, 500.5, 900.5) == palette.SPARE


@pytest.mark.parametrize("shape", [(5000, 5000), (2, 12_500_000)])
def test_a_huge_tour_is_drawn_from_its_grid_in_bounded_memory(shape, as_png):
    answer = snake(*shape)
    tracemalloc.start()
    image = as_png(answer)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert not answer.tour.is_listed
    assert peak < 0.7 * answer.tour.grid.nbytes
    assert max(image.size) < 3000


@pytest.mark.parametrize(("side", "missed"), [(6, 3), (120, 30), (300, 250), (800, 100)])
def test_the_squares_left_out_are_marked(side, missed, as_png):
    answer = snake(side, side, length=side * side - missed)
    image, scene = as_png(answer), scene_of(answer)
    marked = [colour_at(image, scene, column + 0.5, side - 0.5) == palette.LEFT_OUT for column in range(side)]
    assert all(marked[: missed // 2])
    assert not any(marked[missed + side // 100 :])  # on a large board a mark is wider than its square


def test_colours_differ_without_colour_vision():
    def grey(colour):
        return ImageColor.getcolor(colour, "L")

    assert (np.diff([grey(colour) for colour in palette.COLOURS[::16]]) > 0).all()
    assert grey(palette.MILD) - grey(palette.STRONG) > 128
