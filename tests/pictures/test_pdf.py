import io

import pytest
from pypdf import PdfReader
from pypdf.generic import ContentStream

import tourmodel as tm
from tourmodel.pictures import formats, pdf
from tourmodel.pictures.options import Options
from tourmodel.pictures.paper import Paper
from tourmodel.pictures.subjects import scene_of


def as_pdf(subject, **options):
    formats.write(subject, ".pdf", file := io.BytesIO(), Options.read(**options))
    return PdfReader(file, strict=True)


def words(page):
    return " ".join(page.extract_text().split())


def test_every_answer_has_its_sentence_in_a_font_that_is_carried(answer):
    (page,) = as_pdf(answer).pages
    assert answer.text in words(page)
    fonts = page["/Resources"]["/Font"].values()
    assert {"/FontFile2" in font["/FontDescriptor"] for font in fonts} == {True}


def test_a_tour_is_all_vectors_and_its_title_stays_text():
    title = r"Эйлер (a) \ ) Tj"
    (page,) = as_pdf(tm.solve(tm.Model("6x6", title=title)), paper="a4").pages
    assert not page.images
    assert title in words(page)
    assert list(page.mediabox) == pytest.approx([0, 0, 595.28, 841.89], abs=0.01)


def test_the_line_is_the_tour():
    answer = tm.solve(tm.Model("5x6"))
    reader = as_pdf(answer, style="line")
    operations = ContentStream(reader.pages[0].get_contents(), reader).operations
    points = [(-xy[1] // pdf.UNIT, xy[0] // pdf.UNIT) for xy, name in operations if name in (b"m", b"l")]
    assert points == [*answer.tour, answer.tour.squares[0]]


def test_several_scenes_fill_several_pages():
    scenes = [scene_of(tm.Model("5x5", title=f"Puzzle {number}")) for number in range(6)]
    pages = [pdf.Page(scenes[:4], 2, 2, "Easy"), pdf.Page(scenes[4:], 1, 2)]
    pdf.draw_pages(pages, file := io.BytesIO(), Paper.read("letter"), "A book")
    reader = PdfReader(file)
    assert reader.metadata.title == "A book"
    assert [words(page).count("Puzzle") for page in reader.pages] == [4, 2]
    assert words(reader.pages[0]).startswith("Easy 1 ")
    places = {}

    def note(text, matrix, *_):
        if "Puzzle" in text:
            places[text.split()[-1]] = matrix[4:]

    reader.pages[0].extract_text(visitor_text=note)
    assert [(x > 306, y < 396) for x, y in places.values()] == [(0, 0), (1, 0), (0, 1), (1, 1)]


def test_the_same_answer_gives_the_same_file(tmp_path):
    for name in ("one.pdf", "two.pdf"):
        tm.save(tm.Model("4x4"), tmp_path / name)
    assert (tmp_path / "one.pdf").read_bytes() == (tmp_path / "two.pdf").read_bytes()
