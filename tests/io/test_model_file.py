import json

import numpy as np
import pytest
from PIL import Image

import tourmodel as tm


@pytest.fixture
def load(tmp_path):
    def load(text, name="model.toml", encoding="utf-8", **overrides):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tm.load(tmp_path / name, **overrides)

    return load


def test_a_flag_overrides_the_file(load):
    model = load('board = "5x5"\nclosed = false\nstart = "a1"', start="c3")
    assert model.spec() == {"board": "5x5", "closed": False, "title": "model.toml", "start": [2, 2]}


def test_case_encoding_and_suffix_do_not_matter(load):
    model = load('Title = "Échecs"\r\nBOARD = "6 x 6"\r\nPiece = "Camel"\r\n', "model.toml.txt", "utf-16")
    assert model.spec() == {"board": "6x6", "title": "Échecs", "piece": "camel"}


@pytest.mark.parametrize("board", ['"""\n  ..#\n  ...\n  """', '["..#", "..."]', "[[1, 1, 0], [1, 1, 1]]"])
def test_maps_inside_a_model(load, board):
    assert load(f"board = {board}").spec()["board"] == "..#\n...\n"


def test_a_board_file_is_found_beside_the_model(load, tmp_path):
    (tmp_path / "art").mkdir()
    (tmp_path / "art" / "map.txt").write_text("xx.\nxxx\n")
    Image.fromarray(np.zeros((20, 40), np.uint8)).save(tmp_path / "art" / "ink.png")
    assert load("board = 'art\\map.txt'\nsquares = 'x'").board.size == 5
    assert load('board = "art/ink.png"\nwidth = 10').board.shape == (5, 10)
    assert load('board = "art/ink.png"\nwidth = 10', width=4).board.shape == (2, 4)


def test_an_answer_gives_its_model(load):
    model = tm.Model("5x7", start="a1", title="Odd")
    assert load(tm.solve(model).to_json(), "answer.json").spec() == model.spec()
    assert load(json.dumps(model.spec()), "model.json").spec() == model.spec()


def test_a_pasted_hidato_is_solved(load):
    model = load("1 . .\n. . 4\n9 . 6\n", "hidato.txt", piece="king", closed=False)
    grid = tm.solve(model, strategy="backtrack").tour.grid
    assert (grid[0, 0], grid[1, 2], grid[2, 0], grid[2, 2]) == (1, 4, 9, 6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('board = "8x8"\nclsoed = false', "unknown key 'clsoed'. Did you mean 'closed'"),
        ('board = "8x8"\nopen = true', "closed = false"),
        ('board = "8x8"\npiece = "night"', "piece: .*Did you mean 'knight'"),
        ('board = "8x8"\nstart = d4', "line 2: .*needs quotes"),
        ("board = 8x8", "line 1: .*needs quotes"),
        ("board = “8x8”", "straight quotes"),
        ('board = "8x8"\nclosed = False', "lower case"),
        ('board = """\n...', "left open"),
        ('board = "8x8"\nBoard = "6x6"', "board is given twice"),
        ("closed = false", "there is no board"),
        ('board = "absent.png"', "absent.png: no such file"),
        ("board = 1.5", "not a size"),
        ("board = " + "[" * 5000, "nested too deeply"),
        ("a." * 5000 + "a = 1", "nested too deeply"),
        ("board = " + "9" * 5000, "too many digits"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_names_the_file_and_the_cause(load, text, message):
    with pytest.raises(tm.InputError, match=f"model.toml: .*{message}"):
        load(text)
