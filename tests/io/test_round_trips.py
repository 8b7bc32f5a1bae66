"""Whatever is written reads back the same, and nothing that is read raises anything but InputError."""

import json
import re
from contextlib import suppress
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tourmodel as tm
from tourmodel.board.geometry import WRAPS
from tourmodel.io.answer_file import find_answer
from tourmodel.io.model_file import KEYS
from tourmodel.io.verifying import Verdict

STORED = Path(__file__).with_name("stored")
LABELS = (
    st.integers(-5, 30)
    | st.sampled_from([1, "1", 2, "2", " 2", "", "two\nlines", "a, b", "(1, 1)"])
    | st.from_regex(r"[A-Za-z]{1,4}( [a-z]{3})?", fullmatch=True)
    | st.tuples(st.integers(0, 3), st.integers(0, 3))
)


def read_answer(source, model=None, **flags):
    return find_answer(source, model, flags).answer


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


@st.composite
def walks(draw):
    """A random walk is a tour of the squares that it visits, and a `longest` one of the whole board."""
    kind = draw(st.sampled_from(["flat", "flat", "wide", "box", "graph"]))
    keys = {"closed": False}
    if kind == "graph":
        board = nx.complete_graph(draw(st.lists(LABELS, min_size=1, max_size=8, unique=True)))
    else:
        sides = {"flat": [(1, 9)] * 2, "wide": [(1, 3), (53, 54)], "box": [(1, 3)] * draw(st.integers(3, 4))}
        board = np.ones([draw(st.integers(*side)) for side in sides[kind]], bool)
        keys["piece"] = draw(st.sampled_from(["knight", "king", "wazir"]))
        keys["wrap"] = draw(st.sampled_from(WRAPS if kind == "flat" else ["none", "torus"]))
    whole, random = tm.Model(board, **keys), draw(st.randoms(use_true_random=True))
    path = [random.choice(list(whole.graph))]
    while onward := [square for square in whole.graph[path[-1]] if square not in path]:
        path.append(onward[0] if random.random() < 0.7 else random.choice(onward))
    if draw(st.booleans()):
        model = whole.replace(objective="longest")
    elif kind == "graph":
        model = whole
    else:
        model = tm.Model(whole.board.without(map(whole.board.cell, set(whole.graph) - set(path))), **keys)
    cells = [model.board.cell(square) for square in path]
    if tm.Tour(model, cells).closed and draw(st.booleans()):
        model = model.replace(closed=True)
    return tm.Answer(model, tm.Tour(model, cells))


@settings(max_examples=200)
@given(walks(), st.sampled_from([".json", ".txt", ".csv", ".npy", ".tour"]))
def test_every_format_reads_back_with_its_model(folder, answer, suffix):
    tm.save(answer, path := folder / f"tour{suffix}")
    assert read_answer(path, answer.model).tour.cells.tolist() == answer.tour.cells.tolist()
    assert tm.verify(path, answer.model).valid


@settings(max_examples=80)
@given(walks().filter(lambda answer: not answer.model.is_graph), st.sampled_from([".txt", ".csv"]))
def test_a_written_grid_needs_no_board(folder, answer, suffix):
    tm.save(answer, path := folder / f"tour{suffix}")
    again = read_answer(path, piece=answer.model.piece, wrap=answer.model.wrap)
    assert np.array_equal(again.tour.grid, answer.tour.grid)


@pytest.mark.parametrize(
    "grid", [[[2, 1], [3, 6], [4, 5]], [[1, 2, 3], [6, 5, 4]], [[[1, 2, 3]]], [[2], [1]]]
)
def test_small_grids_are_not_taken_for_axes_or_coordinates(folder, grid):
    model = tm.Model(np.shape(grid), piece="wazir", closed=False)
    for suffix in (".txt", ".csv", ".npy"):
        tm.save(tm.Answer(model, tm.Tour(model, grid=np.array(grid))), path := folder / f"tour{suffix}")
        assert read_answer(path, model).tour.grid.tolist() == grid


def test_nodes_that_are_written_alike_read_back(tmp_path):
    model = tm.Model(nx.cycle_graph([1, "1", "a", " a", "b\nc"]))
    tm.save(tm.Tour(model, range(5)), path := tmp_path / "tour.txt")
    assert path.read_text() == "[0]\n1\na\n[3]\n[4]\n"
    assert tm.verify(path, model).valid


@given(walks())
def test_json_needs_nothing_else(answer):
    assert read_answer(answer.to_json()).to_json() == answer.to_json()


@pytest.mark.parametrize("path", sorted(STORED.glob("*.json")), ids=lambda path: path.name)
def test_stored_answers_open_whole(path):
    """These files are never regenerated: every release must read them."""
    stored, again = json.loads(path.read_text()), json.loads(read_answer(path).to_json())
    assert {key: again[key] for key in stored if key != "format"} == {
        k: stored[k] for k in stored if k != "format"
    }
    assert tm.verify(path).valid is (None if path.stem in ("search", "unknown") else True)


@pytest.mark.parametrize("path", sorted(STORED.glob("*.toml")), ids=lambda path: path.name)
def test_stored_models_open_whole(path):
    assert tm.load(path).spec() == json.loads(path.with_suffix(".json").read_text())["model"]


SAMPLES = [
    *(path.read_text() for path in sorted(STORED.iterdir())),
    "A title\n3 | 1 4 7\n2 | 6 # 2\n1 | 3 8 5\n  +------\n    a b c\n",
    "layer 0\n1,2\n4,3\n\nlayer 1\n8,7\n5,6\n",
    "[[[1, 2], [4, 3]], [[8, 7], [5, 6]]]",
    "+--+--+\n| 1|  |\n+--+--+\n|  | 4|\n+--+--+\n",
    ",0,1,2\n0,1,1,0\n1,1,0,1\n2,1,1,1\n",
    "S..#\n.#.E\n",
    "1. Na1 2. Nc2 3. Na3\n",
    "(0, 0)\n(1, 2)\n(2, 0)\n(0, 1)\n",
    "size(4).\nforbidden(1,2).\n",
    "DIMENSION: 3\nEDGE_DATA_FORMAT: ADJ_LIST\nEDGE_DATA_SECTION\n1 2 3 -1\n-1\nEOF\n",
    "p edge 3 2\ne 1 2\ne 2 3\n",
]
PIECES = st.sampled_from(
    [*'\n\n\n\t ,;|#.-"[](){}0012x:=²٣│', "", "-1", "99", "9" * 30, "layer 1", "a1", "\ud800"]
)
TRIANGLE = tm.Model(nx.complete_graph(3))


@st.composite
def spoilt(draw):
    parts = re.findall(r"\w+|\W", draw(st.sampled_from(SAMPLES)))
    for _ in range(draw(st.integers(1, 5))):
        at = draw(st.integers(0, len(parts)))
        parts[at : at + draw(st.sampled_from([0, 1, 1, 3, 1000]))] = [draw(PIECES)]
    return "".join(parts)


def read_every_way(path):
    readers = [tm.load, tm.verify, lambda path: tm.load(path, squares="1")]
    readers += [lambda path: tm.verify(path, "3x3"), lambda path: tm.verify(path, TRIANGLE)]
    for read in readers:
        with suppress(tm.InputError):
            assert isinstance(read(path), tm.Model | Verdict)


@settings(max_examples=250)
@given(spoilt() | st.lists(PIECES, max_size=30).map("".join) | st.text() | st.binary())
def test_no_file_raises_anything_but_an_input_error(folder, content):
    data = content if isinstance(content, bytes) else content.encode(errors="surrogatepass")
    (path := folder / "given.csv").write_bytes(data)
    read_every_way(path)
    if isinstance(content, str):
        read_every_way(content + "\n")


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 9) | st.sampled_from([10**30, 1.5, "", "a1", "3x3", "tour"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a1", "nodes", "edges"]), inner)
    ),
    max_leaves=6,
)


@settings(max_examples=150)
@given(st.sampled_from(sorted(STORED.glob("*.json"))), st.data())
def test_no_value_in_an_answer_raises_anything_but_an_input_error(path, data):
    fields = inner = json.loads(path.read_text())
    while True:
        keys = list(inner) if isinstance(inner, dict) else range(len(inner))
        key = data.draw(st.sampled_from(KEYS if inner is fields["model"] else keys))
        value = inner.get(key) if isinstance(inner, dict) else inner[key]
        if not (value and isinstance(value, dict | list) and data.draw(st.integers(0, 4))):
            break
        inner = value
    inner[key] = data.draw(VALUES)
    read_every_way(json.dumps(fields) + "\n")
