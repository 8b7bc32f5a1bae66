"""A map gives the same marks in each form that people write, or a refusal that names the cause."""

import json
import tomllib

import networkx as nx
import numpy as np
import pytest

import tourmodel as tm
from tourmodel.io.model_toml import toml_text

MARKS = {(0, 0): "b", (0, 2): 12, (1, 1): -3}


def marks(given, board="2x3", **keys):
    return dict(tm.Model(board, maps={"m": given}, **keys).maps["m"])


@pytest.mark.parametrize(
    "given",
    [
        "b - 12\n. -3 -",
        "\n  b  -  12\r\n  -  -3  .\r\n\r\n",
        ["b - 12", "- -3 -"],
        [["b", None, 12], ["-", -3.0, float("nan")]],
        np.array([["b", "", "12"], [".", "-3", "-"]]),
        {"a2": "b", "0,2": 12, (1, 1): -3, "a1": None},
    ],
)
def test_the_forms_of_a_map(given):
    assert marks(given) == marks(given, holes=["a2"]) == MARKS


@pytest.mark.parametrize(
    "content",
    [
        b"b - 12\n- -3 -",
        b"\xef\xbb\xbfb,,12\r\n,-3,\r\n",
        b'"b";;12.0\n;-3.0;nan\n',
        "b\t\t12\r\n\t-3\t\r\n".encode("utf-16"),
        "b – 12\n– -3 –\n".encode(),
    ],
)
def test_a_file_as_people_save_it(content, tmp_path):
    (tmp_path / "marks.csv").write_bytes(content)
    (tmp_path / "model.toml").write_text('board = "2x3"\nmaps = { m = "marks.csv" }')
    model = tm.load(tmp_path / "model.toml")
    assert dict(model.maps["m"]) == MARKS and tmp_path / "marks.csv" in model.sources


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("b - 12\n- -3", "line 2 has 2 marks, but the board is 2x3"),
        ("b - 12\n", "the map has 1 row"),
        (np.zeros((3, 2)), "the map is 3x2"),
        ([[1.5, 1, 1], [1, 1, 1]], "1.5 is not a mark"),
        ({"a1": 10**16}, "beyond 10"),
        ({"a1": 1, "1,0": 2}, "a1 is given twice"),
        ({"d1": 1}, "off the 2x3 board"),
        ("missing.txt", "missing.txt"),
        (7, "is not a grid of marks"),
    ],
)
def test_a_bad_map(given, cause):
    with pytest.raises(tm.InputError, match=f"^maps: m: .*{cause}"):
        marks(given)


@pytest.mark.parametrize(
    ("board", "given", "expected"),
    [
        ("2x3", MARKS, MARKS),
        ("1x3", {"a1": "7", "b1": "-", "c1": 'a "b"'}, {(0, 0): "7", (0, 1): "-", (0, 2): 'a "b"'}),
        ("2x1x2", "1 -\n\n- x", {(0, 0, 0): 1, (1, 0, 1): "x"}),
        (nx.path_graph([2, 1, 0]), {2: "x", 0: 5}, {2: "x", 0: 5}),
        (nx.path_graph("abc"), "c 5\na x\n", {"a": "x", "c": 5}),
    ],
)
def test_a_map_is_stored_whole(board, given, expected):
    model = tm.Model(board, maps={"m": given})
    for keys in (json.loads(json.dumps(model.spec())), tomllib.loads(toml_text(model))):
        assert dict(tm.Model(**keys).maps["m"]) == expected


def test_on_another_board_a_table_keeps_its_names_and_a_grid_must_fit():
    assert dict(tm.Model("2x3", maps={"m": {"a1": 1}}).replace(board="4x4").maps["m"]) == {(3, 0): 1}
    with pytest.raises(tm.InputError, match="the map is 2x3, but the board is 4x4"):
        tm.Model("2x3", maps={"m": "1 2 3\n4 5 6"}).replace(board="4x4")
