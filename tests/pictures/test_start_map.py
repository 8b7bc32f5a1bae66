import io
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from PIL import Image, ImageColor

import tourmodel as tm
from tourmodel.counting.start_map import Starts
from tourmodel.pictures import formats, palette


def drawn(model, starts, undecided, suffix):
    found = Starts(model, np.array(starts, int), np.array(undecided, int), "time ran out")
    formats.write(found, suffix, file := io.BytesIO())
    return file.getvalue()


def test_starts_have_dots_and_the_undecided_have_question_marks():
    root = ElementTree.fromstring(drawn(tm.Model("3x4", closed=False), [0, 7], [9], ".svg"))
    dots = [(int(dot.get("cy")), int(dot.get("cx"))) for dot in root.findall(".//{*}circle")]
    assert [dot for dot in dots if dot[0] < 300] == [(50, 50), (150, 350)]
    doubt = next(text for text in root.findall(".//{*}text") if text.text == "?")
    assert (int(doubt.get("y")) // 100, int(doubt.get("x")) // 100) == (2, 1)
    assert "at least 2 of its 12 squares. Undecided: 1 more" in root.find("{*}title").text


def test_no_start_at_all():
    assert b"no open tour of 3x3, from any start" in drawn(tm.Model("3x3", closed=False), [], [], ".svg")


@pytest.mark.parametrize("board", ["60x60", "800x800", "3x3x3", nx.path_graph(6)])
def test_more_starts_take_more_ink(board):
    model = tm.Model(board, closed=False)

    def inked(count):
        image = Image.open(io.BytesIO(drawn(model, range(count), [], ".png")))
        return (np.array(image) == ImageColor.getrgb(palette.STRONG)).all(axis=2).sum()

    assert inked(model.board.size) > 1.5 * inked(model.board.size // 3) > 0
