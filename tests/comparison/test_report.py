import base64
import io
import re
from xml.etree import ElementTree

from PIL import Image

import tourmodel as tm
from tourmodel.comparison.plots import as_png, draw
from tourmodel.comparison.report import as_html
from tourmodel.comparison.results import Row

ROWS = [
    Row("6x6", "a", 0, "tour", 3.0),
    Row("6x6", "a", 1, "tour", 1.0),
    Row("8x8", "a", 0, "tour", 4.0),
    Row("8x8", "a", 1, "unknown", 10.0),
]


def test_the_plots_show_the_rows(planned):
    cactus, growth = draw(planned(ROWS)).axes
    assert cactus.lines[-1].get_xydata().tolist() == [[1, 1.0], [2, 3.0], [3, 4.0]]
    undecided, _, medians = growth.lines
    assert list(undecided.get_xdata()) == [64]
    assert medians.get_xydata().tolist() == [[36, 2.0], [64, 4.0]]
    assert (growth.get_xscale(), growth.get_yscale()) == ("log", "log")


def test_a_comparison_that_decided_nothing_still_has_a_picture(planned):
    assert Image.open(io.BytesIO(as_png(planned([Row("6x6", "a", 0, "error")])))).width > 1000


def test_the_page_stands_alone_and_names_stay_text(planned):
    name = r"<script>$\oops$ & 騎士</script>"
    rows = [
        Row(name, name, 0, "error", note=name),
        Row(name, name, 1, "impossible"),
        Row(name, "b", 0, "tour"),
    ]
    page = as_html(planned(rows, {name: tm.Model("6x6")}, [name, "b"])).decode()
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert "The strategies contradict each other" in page
    (source,) = re.findall(r'(?:src|href)="([^"]*)"', page)
    plot = ElementTree.fromstring(base64.b64decode(source.removeprefix("data:image/svg+xml;base64,")))
    assert not [node for node in plot.iter() if node.tag.endswith("script")]
