import json
import re
from xml.etree import ElementTree

import networkx as nx
import pytest
from pypdf import PdfReader

import tourmodel as tm

HIDATO = tm.Model("5x5", piece="king", closed=False)


@pytest.fixture(scope="module")
def book():
    return tm.puzzle(HIDATO, number=5)


@pytest.mark.parametrize("suffix", [".toml", ".json"])
@pytest.mark.parametrize(
    "model",
    [HIDATO, tm.Model(nx.dodecahedral_graph()), tm.Model("2x3x4", order=[(0, 0, 0), (1, 1, 1)])],
    ids=str,
)
def test_a_model_file_reads_back(model, suffix, tmp_path):
    made = tm.puzzle(model.replace(title="Mine"), level="easy")
    tm.save(made, path := tmp_path / f"puzzle{suffix}")
    assert tm.load(path).spec() == made.model.spec()


def test_the_json_is_an_answer_too(book):
    fields = json.loads(book[0].to_json())
    assert (fields["level"], fields["complete"], fields["grade"]) == ("medium", True, "medium")
    assert tm.verify(fields).valid


def test_a_picture_shows_the_clues_and_no_more(book, tmp_path):
    tm.save(book[0], tmp_path / "puzzle.svg", paper="a5")
    root = ElementTree.parse(tmp_path / "puzzle.svg").getroot()
    numbers = {int(text.text) for text in root.iterfind(".//{*}text") if text.text.isdigit()}
    assert numbers == {*book[0].model.clues.values(), *range(1, 6)}
    assert root.get("width") == "148mm"


@pytest.mark.parametrize(("paper", "width"), [(None, 595), ("letter", 612)])
def test_a_booklet_has_the_solutions_at_the_back(book, paper, width, tmp_path):
    tm.save(book, tmp_path / "book.pdf", paper=paper)
    pages = PdfReader(tmp_path / "book.pdf").pages
    *front, back = (page.extract_text() for page in pages)
    assert round(pages[0].mediabox.width) == width
    assert re.findall(r"Puzzle (\d) · medium", "".join(front)) == list("12345")
    assert "Solution" not in "".join(front)
    assert re.findall(r"Solution (\d)", back) == list("12345")
    assert re.sub(r"\s", "", back).count("".join(map(str, range(1, 26)))) == 5


def test_in_other_formats_each_puzzle_has_a_file(book, tmp_path):
    tm.save(book, tmp_path / "set.toml")
    assert [tm.load(path).clues for path in sorted(tmp_path.iterdir())] == [one.model.clues for one in book]
    assert (tmp_path / "set-5.toml").exists()


def test_what_cannot_be_written_is_refused(book, tmp_path):
    ordered = tm.puzzle(HIDATO.replace(order=["a1", "c3"]), level="easy")
    with pytest.raises(tm.InputError, match="cannot hold the rule order"):
        tm.save(ordered, tmp_path / "puzzle.txt")
    with pytest.raises(tm.InputError, match="only the option paper"):
        tm.save(book[0], tmp_path / "puzzle.svg", style="line")
    with pytest.raises(tm.InputError, match="unknown format '.gif'"):
        tm.save(book, tmp_path / "puzzle.gif")
    assert not list(tmp_path.iterdir())


def test_a_notebook_shows_the_blank_puzzles(book):
    data, about = book[0]._repr_mimebundle_()
    assert data["image/png"].startswith("iVBOR")
    assert book[0].text in about["image/png"]["alt"]
    assert book._repr_mimebundle_()[0]["text/html"].count("<img") == 5
