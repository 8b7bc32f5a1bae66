import base64
import io
import re

import networkx as nx
import numpy as np
from fontTools.ttLib import TTFont

import tourmodel as tm
from tourmodel.pictures import palette

NASTY = "</script><b>A & B"


def texts(root):
    return [text.text for text in root.findall(".//{*}text")]


def test_every_answer_has_its_sentence_within_the_paper(answer, as_svg):
    root = as_svg(answer)
    assert answer.text in " ".join(texts(root))
    left, top, width, height = map(float, root.get("viewBox").split())
    for text in root.findall(".//{*}text"):
        assert left < float(text.get("x")) < left + width
        assert top < float(text.get("y")) < top + height


def test_the_line_is_the_tour(as_svg):
    answer = tm.solve(tm.Model("30x34"))
    drawn = []
    for path in as_svg(answer).findall(".//{*}path"):
        if path.get("stroke") in palette.COLOURS:
            for stroke in path.get("d").split("M")[1:]:
                points = np.array(re.findall(r"-?\d+", stroke), int).reshape(-1, 2).cumsum(axis=0)
                drawn += [(y // 100, x // 100) for x, y in points[1:].tolist()]
    assert drawn == [*answer.tour.squares[1:], answer.tour.squares[0]]


def test_each_number_is_on_its_square(as_svg):
    answer = tm.solve(tm.Model("5x6"))
    grid = np.zeros((5, 6), int)
    for text in as_svg(answer).findall(".//{*}text"):
        row, column = int(text.get("y")) // 100, int(text.get("x")) // 100
        if 0 <= row < 5 and 0 <= column < 6:
            grid[row, column] = int(text.text)
    assert (grid == answer.tour.grid).all()


def test_titles_and_labels_stay_text(as_svg):
    model = tm.Model(nx.cycle_graph(["<a>", "&amp;", "\0\ud800]]>"]), title=NASTY + "\x1b\uffff")
    assert {NASTY, "<a>", "&amp;", "]]>"} <= set(texts(as_svg(tm.solve(model))))


def test_an_endless_title_is_cut_short(as_svg):
    lines = [line for line in texts(as_svg(tm.Answer(tm.Model("3x3", title="W" * 10**6)))) if "W" in line]
    assert len(lines) > 1
    assert "".join(lines) == "W" * 199 + "…"


def test_the_file_carries_its_letters(as_svg):
    root = as_svg(tm.solve(tm.Model("5x7", title="Pósa, Эйлер")))
    font = TTFont(io.BytesIO(base64.b64decode(re.findall(r"base64,(.*)\)", root.find("{*}style").text)[0])))
    assert set(map(ord, "".join(texts(root)))) <= set(font.getBestCmap())


def test_the_same_answer_gives_the_same_file(tmp_path):
    answer = tm.solve(tm.Model(nx.cubical_graph()))
    for name in ("one.svg", "two.svg"):
        tm.save(answer, tmp_path / name)
    assert (tmp_path / "one.svg").read_bytes() == (tmp_path / "two.svg").read_bytes()
