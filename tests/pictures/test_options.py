import pytest

import tourmodel as tm
from tourmodel.pictures.labels import labels_along
from tourmodel.pictures.options import Options


@pytest.mark.parametrize("width", [2.54, "2.54", "2,54 mm", ".254cm", "0.1in", "7.2PT", "9.6px"])
def test_lengths(width):
    assert Options.read(line_width=width).line_width == pytest.approx(2.54)


@pytest.mark.parametrize("colour", ["Navy", "#000080", "000080", "rgb(0, 0, 128)"])
def test_colours(colour):
    assert Options.read(colour=colour).colour == "#000080"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"style": "lines"}, "style: .*Did you mean 'line'"),
        ({"colour": '"/><script>'}, "colour: .* is not a colour"),
        ({"colour": "rgb(300,0,0)"}, "colour: .* is not a colour"),
        ({"line_width": "thick"}, "line width: 'thick' is not a length"),
        ({"line_width": -1}, "is not a length"),
        ({"line_width": 0}, "is not from 0.01 to 100 mm"),
        ({"paper": "leter"}, "paper: .*Did you mean 'letter'"),
        ({"paper": "0x100mm"}, "must be from 20"),
        ({"labels": 7}, "neither text nor a list"),
        ({"labels": " "}, "the text is empty"),
        ({"labels": "a b c d e f g h i j k l m"}, "13 letters, .* for 12 squares"),
        ({"labels": "abc", "style": "line"}, "the bare tour"),
    ],
)
def test_a_wrong_option_names_its_cause(options, cause, tmp_path):
    with pytest.raises(tm.InputError, match=cause):
        tm.save(tm.solve(tm.Model("3x4", closed=False)), tmp_path / "tour.svg", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "squares", "labels"),
    [
        ("to be", 4, "t|o|b|e"),
        ("to be", 5, "t|o|b|e|"),
        ("to be, or", 6, "t|o|b|e|o|r"),
        ("e\u0301te\u0301 x\u0302", 4, "é|t|é|x\u0302"),
        ("To-mor-row, and\nto-mor-row", 7, "To|mor|row,|and|to|mor|row"),
        ("one two three four", 5, "one|two|three|four|"),
        (("a b", "c-d"), 2, "a b|c-d"),
    ],
)
def test_a_text_is_cut_to_fit(text, squares, labels):
    assert "|".join(labels_along(text, squares)) == labels


@pytest.mark.parametrize("style", ["board", "grid"])
def test_labels_lie_along_the_tour_and_stay_text(style, as_svg):
    answer, text = tm.solve(tm.Model("3x4", closed=False)), "</text>&knig"
    root = as_svg(answer, labels=text, style=style)
    written = {(int(t.get("y")) // 100, int(t.get("x")) // 100): t.text for t in root.findall(".//{*}text")}
    assert "".join(written[square] for square in answer.tour) == text
    lines = [path for path in root.findall(".//{*}path") if path.get("stroke") == "#1c2670"]
    assert bool(lines) == (style == "board")


def test_what_save_takes(tmp_path):
    answer = tm.solve(tm.Model("5x6"))
    tm.save(answer.tour, tmp_path / "tour.json")
    assert tm.verify(tmp_path / "tour.json")
    tm.save(tm.starts(tm.Model("3x4")), tmp_path / "starts.pdf")
    with pytest.raises(tm.InputError, match="a model alone is saved as a picture"):
        tm.save(answer.model, tmp_path / "model.csv")
    with pytest.raises(tm.InputError, match="cannot save '5x6'"):
        tm.save("5x6", tmp_path / "model.svg")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["starts.pdf", "tour.json"]
