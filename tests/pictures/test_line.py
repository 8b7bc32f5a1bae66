"""The style "line", and real units."""

import re

import networkx as nx
import numpy as np
import pytest
from PIL import ImageColor

import tourmodel as tm
from tourmodel.pictures import palette


def strokes(root):
    """The points of each stroke of the pen, in squares."""
    (path,) = [element for element in root.iter() if not element.tag.endswith(("svg", "title"))]
    assert path.tag.endswith("path")
    assert path.get("fill") == "none"
    parts = (np.array(re.findall(r"-?\d+", part), int) for part in path.get("d").split("M")[1:])
    return [part.reshape(-1, 2).cumsum(axis=0) / 100 for part in parts]


@pytest.mark.parametrize("keys", [{"board": "6x6"}, {"board": "3x200"}, {"board": "5x5", "closed": False}])
def test_one_stroke_is_the_tour(keys, as_svg):
    tour = tm.solve(tm.Model(**keys, title="No title", forbid=[[(1, 2), (2, 4)]])).tour
    (stroke,) = strokes(as_svg(tm.Answer(tour.model, tour), style="line"))
    assert (stroke[:, ::-1] - 0.5 == tour.model.board.points(tour.line)).all()


@pytest.mark.parametrize(
    "keys",
    [
        {"board": "3x4x4"},
        {"board": nx.cubical_graph()},
        {"board": "6x6", "tiling": "hex"},
        {"board": "1x1", "closed": False},
    ],
)
def test_the_pen_stays_down_on_other_boards(keys, as_svg):
    answer = tm.solve(tm.Model(**keys))
    (stroke,) = strokes(as_svg(answer, style="line"))
    assert len(stroke) == len(answer.tour) + 1


def test_a_board_too_large_for_coloured_lines_is_still_one_line(as_svg):
    model = tm.Model("2x260000", piece="wazir", closed=False)
    cells = np.append(np.arange(260_000), np.arange(520_000)[:259_999:-1])
    (stroke,) = strokes(as_svg(tm.Answer(model, tm.Tour(model, cells)), style="line"))
    assert len(stroke) == 520_000


@pytest.mark.parametrize("wrap", ["cylinder", "mobius", "torus", "klein"])
def test_a_wrapped_tour_lifts_the_pen_only_at_the_edges(wrap, as_svg):
    answer = tm.solve(tm.Model("5x6", wrap=wrap))
    parts = strokes(as_svg(answer, style="line"))
    assert len(parts) > 1
    for x, y in [*(part[-1] for part in parts[:-1]), *(part[0] for part in parts[1:])]:
        assert x in (0, 6) or y in (0, 5)
    visited = [(int(y), int(x)) for x, y in np.vstack(parts) if x % 1 == y % 1 == 0.5]
    assert visited[:-1] == answer.tour.squares


@pytest.mark.parametrize(
    ("paper", "sides"), [("A4", (210, 297)), ("a3-landscape", (420, 297)), ("10x8in", (254, 203.2))]
)
@pytest.mark.parametrize("style", ["line", "board"])
def test_paper_and_line_width_are_real(paper, sides, style, as_svg):
    root = as_svg(tm.solve(tm.Model("6x8")), style=style, paper=paper, line_width="0.7mm", colour="cc0000")
    assert (root.get("width"), root.get("height")) == tuple(f"{side}mm" for side in sides)
    left, top, width, height = map(float, root.get("viewBox").split())
    unit = sides[0] / width
    assert height * unit == pytest.approx(sides[1], rel=1e-4)
    (line,) = [
        e for e in root.iter() if "#cc0000" in [p.get("stroke") for p in (e, *e)] and e.get("stroke-width")
    ]
    assert float(line.get("stroke-width")) * unit == pytest.approx(0.7, rel=1e-3)
    margins = np.array([-left, -top, left + width - 800, top + height - 600]) * unit
    assert 14.99 < margins.min() < 30


def test_a_png_on_paper_is_300_dots_to_the_inch(as_png):
    image = as_png(tm.solve(tm.Model("5x6")), paper="a6", colour="green", style="line")
    assert image.size == (1240, 1748)
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    colours = [colour for _, colour in sorted(image.getcolors(10**6), reverse=True)[:2]]
    assert colours == [ImageColor.getrgb(palette.PAPER), (0, 128, 0)]


def test_without_a_tour_there_is_no_line(tmp_path):
    for subject in (tm.Model("5x5"), tm.solve(tm.Model("5x5"))):
        with pytest.raises(tm.InputError, match="no tour to draw as a line"):
            tm.save(subject, tmp_path / "line.svg", style="line")
    assert not list(tmp_path.iterdir())
