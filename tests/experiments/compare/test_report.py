import base64
import io
import os
import re
import subprocess
import sys
from itertools import product
from xml.etree import ElementTree

from bs4 import BeautifulSoup
from PIL import Image

import tourmodel as tm
from tests.browser import PHONE
from tourmodel.experiments.compare.plots import as_png, draw
from tourmodel.experiments.compare.report import as_html
from tourmodel.experiments.row import Row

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


def test_a_notebook_shows_tables_in_which_names_stay_text(planned):
    name = '"><script>$x$</script>'
    rows = [Row(name, name, 0, "tour", 1.0, variables=1234), Row(name, name, 1, "error", note=name)]
    comparison = planned(rows, {name: tm.Model("6x6")}, [name])
    comparison.title = name
    page = BeautifulSoup(comparison._repr_html_(), "html.parser")
    assert not page.find("script")
    assert [table.tbody.th.text for table in page.find_all("table")] == [name] * 3
    assert page.find("td", attrs={"data-column": "Variables"}).text == "1,234"


def test_a_backend_that_the_user_set_still_takes_effect():
    script = "import tourmodel.experiments.compare.plots, matplotlib as m, os\n"
    script += "print(m.get_backend(), os.environ['MPLBACKEND'])"
    environment = os.environ | {"MPLBACKEND": "pdf"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment).split() == [b"pdf"] * 2


FIT = """() => ({
    overflowing: [...document.querySelectorAll("html, body *")]
        .filter(node => node.getBoundingClientRect().right > innerWidth
                        || (node.clientWidth && node.scrollWidth > node.clientWidth + 1))
        .map(node => node.outerHTML.slice(0, 60)),
    plotScale: document.images[0].width / document.images[0].naturalWidth,
    label: getComputedStyle(document.querySelector("td"), "::before").content,
})"""


def test_the_report_fits_a_phone(planned, open_page, tmp_path):
    strategies = ["auto", "weave", "backtrack", "warnsdorff", "cpsat:linearization_level=2,symmetry_level=0"]
    models = {"boards/" + "long" * 15: tm.Model("6x6"), "30x30": tm.Model("30x30")}
    rows = [
        Row(model, strategy, seed, ("tour", "unknown")[seed], 0.25, 12.5, note="x" * 90, branches=123_456_789)
        for model, strategy, seed in product(models, strategies, range(2))
    ]
    (path := tmp_path / "report.html").write_bytes(as_html(planned(rows, models, strategies)))
    fit = open_page(path, screen=PHONE).evaluate(FIT)
    assert fit["overflowing"] == []
    assert fit["plotScale"] > 0.9
    assert fit["label"] == '"Decided"'
