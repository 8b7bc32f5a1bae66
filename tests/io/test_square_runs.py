"""Long lists of squares are read in bulk, with the same results and messages as short ones."""

import json

import networkx as nx
import numpy as np
import pytest

import tourmodel as tm
from tourmodel.answer.square_text import square_text
from tourmodel.board.readers import files
from tourmodel.io import square_runs
from tourmodel.io.answer_file import find_answer


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(square_runs, "LONG", 20)
    monkeypatch.setattr(square_runs, "PIECE", 50)
    monkeypatch.setattr(files, "MAX_BYTES", 40)


@pytest.mark.parametrize("most", [1, 9_999, 10_000, 10**8, 2**31 - 1])
@pytest.mark.parametrize("width", [1, 2, 3])
def test_the_text_is_that_of_json(most, width):
    points = most // np.random.default_rng(0).choice([1, 2, 3, 10, 10**4, 10**8, 10**10], (2000, width))
    assert square_text(points).decode() == json.dumps(points.tolist())[1:-1]


MODELS = [tm.Model("6x6"), tm.Model("2x3x4"), tm.Model("3x3", holes=["b2"]), tm.Model(nx.cycle_graph(30))]


@pytest.mark.parametrize("form", [{}, {"indent": 1}, {"separators": (",", ":")}])
@pytest.mark.parametrize("model", [*MODELS, tm.Model("5x7"), tm.Model("4x12")])
def test_an_answer_past_the_limit_reads_back(model, form, tmp_path):
    answer = tm.solve(model)
    (path := tmp_path / "a.json").write_text(json.dumps(json.loads(answer.to_json()), **form))
    assert find_answer(path, None, {}).answer.to_json() == answer.to_json()
    assert tm.load(path, title=None).spec() == model.spec()


@pytest.mark.parametrize("suffix", [".txt", ".csv"])
@pytest.mark.parametrize("model", [*MODELS[:2], tm.Model("3x60", holes=["0,0", "0,1"], piece="king")])
def test_so_does_a_grid(model, suffix, tmp_path):
    tm.save(answer := tm.solve(model), path := tmp_path / f"a{suffix}")
    assert path.stat().st_size > files.MAX_BYTES
    assert np.array_equal(find_answer(path, model, {}).answer.tour.grid, answer.tour.grid)


@pytest.mark.parametrize("text", ["A title\n" + "1 2\n" * 20, "1 2\n" * 20 + "3\n", "1 2\n" * 20 + "3 x\n"])
def test_any_other_grid_is_refused(text, tmp_path):
    (path := tmp_path / "a.txt").write_text(text)
    with pytest.raises(tm.InputError, match=r"line (1|21): past the limit"):
        tm.verify(path)


@pytest.mark.parametrize(
    ("square", "message"),
    [
        ("[1, 9]", r"step 30, \[1, 9\], is off the 6x6 board"),
        ("[1, -1]", r"step 30, \[1, -1\], is off"),
        ("[1, 4294967297]", r"step 30, \[1, 4294967297\], is off"),
        ("[1, 1.5]", r"step 30, \[1, 1.5\], is not a square"),
        ("[1, 2, 3]", "step 30.* is not a square|have 3 coordinates"),
        ("[1,] 2", "byte .* not JSON"),
        ("[1, 2 3]", "byte .* not JSON"),
        ("[1, 2],", "byte .* not JSON"),
    ],
)
def test_a_bad_square_is_named(square, message, tmp_path):
    answer = tm.solve(tm.Model("6x6"))
    (path := tmp_path / "a.json").write_text(
        answer.to_json().replace(str(list(answer.tour.squares[29])), square)
    )
    with pytest.raises(tm.InputError, match=message):
        find_answer(path, None, {})


def test_a_file_that_is_cut_short_says_so(tmp_path):
    (path := tmp_path / "a.json").write_text(tm.solve(tm.Model("6x6")).to_json()[:200])
    with pytest.raises(tm.InputError, match="cut short"):
        tm.verify(path)


def test_an_answer_without_its_model_is_a_list_of_squares(tmp_path):
    fields = json.loads(tm.solve(tm.Model("6x6")).to_json())
    del fields["model"]
    (path := tmp_path / "a.json").write_text(json.dumps(fields))
    assert tm.verify(path).squares == 36
