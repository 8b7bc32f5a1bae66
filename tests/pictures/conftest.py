import io
from functools import cache
from xml.etree import ElementTree

import networkx as nx
import pytest
from PIL import Image

import tourmodel as tm
from tests.browser import browser, open_page  # noqa: F401
from tourmodel.pictures import formats
from tourmodel.pictures.options import Options

MODELS = {
    "flat": lambda: tm.Model("6x6", require=["a1-b3"], forbid=["c3-d5"]),
    "holes": lambda: tm.Model("3x3", holes=["b2"]),
    "one square": lambda: tm.Model("1x1", closed=False),
    "klein bottle": lambda: tm.Model("4x5", wrap="klein"),
    "wrapped box": lambda: tm.Model("3x3x3", wrap="torus"),
    "four axes": lambda: tm.Model("2x3x2x4"),
    "many layers": lambda: tm.Model("8x8x12"),
    "wide strip": lambda: tm.Model("3x100"),
    "tall strip": lambda: tm.Model("100x3"),
    "graph": lambda: tm.Model(nx.dodecahedral_graph()),
    "large graph": lambda: tm.Model(nx.cycle_graph(600)),
    "one node": lambda: tm.Model(nx.empty_graph(1), closed=False),
    "colours": lambda: tm.Model("5x7"),
    "bad start": lambda: tm.Model("5x5", closed=False, start="b1"),
    "cropped": lambda: tm.Model("4x300"),
    "cropped box": lambda: tm.Model("13x13x13"),
    "split graph": lambda: tm.Model(nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(4))),
    "hexagons": lambda: tm.Model("5x6", tiling="hex", piece="wazir", order=["a1", "f5", "c3"]),
    "hexagonal proof": lambda: tm.Model("2x60", tiling="hex"),
    "placed graph": lambda: tm.Model(nx.triangular_lattice_graph(2, 4)),
    "no proof": lambda: tm.Model(nx.petersen_graph()),
}


@cache
def solved(kind):
    return tm.solve(MODELS[kind](), time_limit=None)


@pytest.fixture(params=[*MODELS, "undecided"])
def answer(request):
    """An answer of each kind that is drawn in its own way."""
    if request.param == "undecided":
        return tm.Answer(tm.Model("9x9", closed=False, start="a1", clues={"a1": 1, "c3": [5, 7, 9]}))
    return solved(request.param)


@pytest.fixture
def as_svg():
    def as_svg(answer, **options):
        formats.write(answer, ".svg", file := io.BytesIO(), Options.read(**options))
        return ElementTree.fromstring(file.getvalue())

    return as_svg


@pytest.fixture
def as_png():
    def as_png(answer, **options):
        formats.write(answer, ".png", file := io.BytesIO(), Options.read(**options))
        return Image.open(file)

    return as_png
