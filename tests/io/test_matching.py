"""`verify` judges the squares and nodes that were meant, and one tour at a time."""

import json

import networkx as nx
import numpy as np
import pytest

import tourmodel as tm
from tourmodel.io.as_read import board_as_read

LABELS = {
    "numbers": [1, 2, 3, 4, 5],
    "text": list("abcde"),
    "tuples": [(0, at) for at in range(5)],
    "mixed": [0, "1", 2.5, (3,), frozenset([4])],
}


def ring(labels, step=1, order=range(5)):
    graph = nx.Graph()
    graph.add_nodes_from(labels[at] for at in order)
    graph.add_edges_from((labels[at], labels[(at + step) % 5]) for at in range(5))
    return tm.Model(graph)


@pytest.mark.parametrize("kind", LABELS)
@pytest.mark.parametrize("stored", [False, True])
def test_nodes_are_matched_by_label_and_not_by_place(kind, stored):
    labels = LABELS[kind]
    answer = tm.solve(ring(labels, order=[0, 2, 4, 1, 3]), strategy="backtrack")
    given = answer.to_json() if stored else answer
    assert tm.verify(given, ring(labels)).valid
    assert tm.verify(given, ring(labels, step=2)).valid is False
    assert tm.verify(given, ring([*labels[:4], "z"])).faults[0].endswith("is not a node of the graph")


def test_a_proof_is_matched_by_label_too():
    answer = tm.solve(tm.Model(nx.Graph([("a", "b"), ("b", "c"), ("c", "a"), ("c", "d")])))
    same = tm.Model(nx.Graph([("d", "c"), ("c", "b"), ("b", "a"), ("a", "c")]))
    assert tm.verify(answer.to_json(), same).valid


def test_a_tour_of_the_move_graph_is_one_of_the_board():
    board = tm.Model("3x4", closed=False)
    graph = tm.Model(board.graph, closed=False)
    assert tm.verify(tm.solve(graph, strategy="backtrack").to_json(), board).valid
    assert tm.verify(tm.solve(board, strategy="backtrack").to_json(), graph).valid


@pytest.mark.parametrize(
    "form", [list, np.array, lambda s: [*map(list, s)], lambda s: [f"{r},{c}" for r, c in s]]
)
def test_pythons_squares_are_row_and_column_from_zero(form):
    model = tm.Model("6x6", closed=False, objective="longest", start=(2, 1), end=(3, 3))
    assert tm.verify(form([(2, 1), (3, 3)]), model).valid
    assert tm.verify(form([(3, 2), (4, 4)]), model).valid is False
    wide = tm.Model("2x6", closed=False, objective="longest")
    assert tm.verify(form([(3, 0), (5, 1)]), wide).valid is False


def test_squares_may_be_written_in_several_ways_and_have_any_axes():
    assert tm.verify(["a1", (0, 1)], "3x3", closed=False, objective="longest").valid
    line = [(at, 0, 0) for at in range(5)]
    assert tm.verify(line, "5x2x2", closed=False, objective="longest", piece="wazir").valid


NAMES = "a1 c2 a3 b1 c3 a2 c1 b3\n"
STEPS = "1 4 7\n6 # 2\n3 8 5\n"
POINTS = [[0, 0], [1, 2], [2, 0], [0, 1], [2, 2], [1, 0], [0, 2], [2, 1]]
SQUARES = tm.Model("3x3", holes=["b2"])
RING = ring(LABELS["numbers"])


@pytest.mark.parametrize(
    ("text", "model"),
    [
        ("TYPE : TOUR\nTOUR_SECTION\n1 2 3 4 5 -1\n1 3 5 2 4 -1\n-1\n", RING),
        ("1 2 3 4 5\n1 5 4 3 2\n", RING),
        ("Tour 1: 1 2 3 4 5 1\nTour 2: 1 5 4 3 2 1\n", RING),
        (json.dumps({"tours": [[1, 2, 3, 4, 5]] * 2}), RING),
        (NAMES * 2, SQUARES),
        (NAMES * 3, None),
        (STEPS * 2, None),
        (STEPS + "\n" + STEPS, SQUARES),
        (f"{POINTS}\n{POINTS}\n", SQUARES),
        (json.dumps({"tours": [POINTS] * 2}), SQUARES),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_with_two_tours_is_not_one_tour(text, model):
    with pytest.raises(tm.InputError, match="one (tour )?at a time"):
        tm.verify(text, model)


GRID = [[1, 4, 7, 10], [12, 9, 2, 5], [3, 6, 11, 8]]


def labelled(line, labels="ABC", between=" "):
    return "".join(
        line.format(a, between.join(f"{n:2}" for n in row)) + "\n"
        for a, row in zip(labels, GRID, strict=True)
    )


@pytest.mark.parametrize(
    "text",
    [
        "    A  B  C  D\n" + labelled("{0}  {1}"),
        "    1  2  3  4\n" + labelled("{0}  {1}", "abc"),
        labelled("{0} | {1} | {0}", "CBA") + "     1  2  3  4\n",
        ",a,b,c,d\n" + labelled("{0},{1}", "abc", ","),
        labelled("{0}: {1}"),
        "tour = [\n" + labelled("{1},", between=",") + "]\n",
        "".join(
            "+--+--+--+--+\n|  |  |  |  |\n" + row + "\n"
            for row in labelled("|{1}|", between="|").splitlines()
        ),
    ],
)
def test_a_right_tour_is_valid_with_whatever_stands_around_it(text):
    assert tm.verify(text, "3x4", closed=False).valid


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (labelled("{1}") + "304\n", "line 4"),
        (labelled("{0} {1}", "PXR"), "line 2: 'X' is not a step"),
        ("A 4x4 tour\n" + labelled("{1}"), "line 1 gives the size 4x4"),
    ],
)
def test_what_is_not_accounted_for_is_not_called_wrong(text, message):
    with pytest.raises(tm.InputError, match=message):
        tm.verify(text, "3x4", closed=False)


@pytest.mark.parametrize(
    ("text", "model", "remark"),
    [
        ("Length: 5\nTour: 1 2 3 4 5\n", RING, "skipped the words on line 1"),
        ("Cycle 1\n1 2 3 4 5\n", RING, "skipped the words on line 1"),
        ("5\n1 5 4 3 2\n", RING, "took line 1 for the size"),
        ("(0, 0) -> (0, 1) -> (0, 2) -> (0, 3) -> (0, 4)", ring(LABELS["tuples"]), "a list of nodes"),
        ("Start: a1\n" + NAMES, SQUARES, "skipped the words on line 1"),
        (f"Start: (0, 0)\n{[*map(tuple, POINTS)]}\n", SQUARES, "skipped the words on line 1"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_lines_around_a_list_are_named(text, model, remark):
    verdict = tm.verify(text, model)
    assert (verdict.valid, remark in verdict.note) == (True, True)


def test_a_small_board_is_shown_as_it_was_read():
    assert board_as_read(tm.Model("S . #\n. 3 .\n", closed=False)).splitlines() == [
        "The board as it was read, with # for a hole:",
        "2 | S . #",
        "1 | . 3 .",
        "  +------",
        "    a b c",
    ]
    assert board_as_read(tm.Model("p edge 4 2\ne 1 2\ne 3 2\n")) == (
        "The graph as it was read: 1-2, 2-3. No edge meets 4.\n"
    )
    assert board_as_read(tm.Model("5x5")) == board_as_read(tm.Model(np.ones((50, 50), bool))) == ""
