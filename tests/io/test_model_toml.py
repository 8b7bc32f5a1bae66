from pathlib import Path

import networkx as nx
import pytest

import tourmodel as tm
from tourmodel.io.model_toml import toml_text

GALLERY = sorted((Path(__file__).parents[2] / "models").glob("*.toml"))
MODELS = {
    "odd title": lambda: tm.Model("3x4", title='"a"\n\\ \x7f\x00 é 🐎'),
    "box": lambda: tm.Model("3x3x4", holes=[(0, 0, 0)], clues={(1, 1, 1): [3, 5]}, piece=[(0, 1), (1, 2)]),
    "wide": lambda: tm.Model("2x60", piece="king", clues={(0, at): at + 1 for at in range(60)}),
    "long list": lambda: tm.Model("9x9", visit=[(row, column) for row in range(9) for column in range(9)]),
    "nothing to visit": lambda: tm.Model("4x4", visit=[], closed=False),
    "graph": lambda: tm.Model(nx.grid_2d_graph(5, 6), clues={(0, 0): 1}),
    "directed graph": lambda: tm.Model(nx.DiGraph([("a b", 'c"'), ('c"', 3), (3, "a b")])),
    "totals": lambda: tm.Model("4x4", sums=["rows", {"squares": ["a1", "b2"], "total": 9}]),
    "costs": lambda: tm.Model("4x4", objective="cheapest", costs=["1,2=3", "a1-b3=7"]),
}
MODELS |= {path.stem: lambda path=path: tm.load(path) for path in GALLERY}


@pytest.mark.parametrize("name", MODELS)
def test_it_reads_back_the_same(name, tmp_path):
    model, path = MODELS[name](), tmp_path / "model.toml"
    path.write_text(toml_text(model), "utf-8")
    assert tm.load(path, title=model.title or "").spec() == model.spec()


def test_squares_have_their_chess_names():
    text = toml_text(tm.Model("5x5", closed=False, start="a1", clues={"c3": 9}))
    assert text == 'board = "5x5"\nclosed = false\nstart = "a1"\nclues = { c3 = 9 }\n'
