import json
from contextlib import suppress
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

import tourmodel as tm
from tourmodel.io.answer_file import find_answer

GRID = np.array([[1, 4, 7, 10], [12, 9, 2, 5], [3, 6, 11, 8]])
POINTS = [tuple(np.argwhere(step == GRID)[0].tolist()) for step in range(1, 13)]
NAMES = [f"{'abcd'[column]}{3 - row}" for row, column in POINTS]


def read_answer(source, model=None, **flags):
    return find_answer(source, model, flags).answer


def rows(grid=GRID, between=" ", cell="{:>2}", line="{}"):
    return "".join(line.format(between.join(map(cell.format, row))) + "\n" for row in grid)


def squares(form, between="\n", origin=0):
    return between.join(form.format(r + origin, c + origin, step) for step, (r, c) in enumerate(POINTS, 1))


RULE = "+--+--+--+--+\n"
SAME_TOUR = {
    "aligned": rows(),
    "unaligned": rows(cell="{}"),
    "left-aligned": rows(cell="{:<3}"),
    "from zero": rows(GRID - 1, cell="{:02}"),
    "tabs": rows(between="\t", cell="{}", line="{}\t"),
    "csv": rows(between=",", cell="{}"),
    "floats": rows(between=";", cell="{:.1f}"),
    "savetxt": rows(cell="{:.18e}"),
    "ruled": RULE + rows(between="|", line="|{}|\n" + RULE.strip()),
    "markdown": "| a | b | c | d |\n|---|---|---|---|\n" + rows(between=" | ", line="| {} |"),
    "cells in brackets": rows(between="", cell="[{:>2}]"),
    "axes": "3  1  4  7 10\n2 12  9  2  5\n1  3  6 11  8\n   a  b  c  d",
    "axes all round": "  A  B  C  D\n3  1  4  7 10 3\n2 12  9  2  5 2\n1  3  6 11  8 1\n  A  B  C  D",
    "numbered axes": "    0  1  2  3\n0:  1  4  7 10\n1: 12  9  2  5\n2:  3  6 11  8\n",
    "captions": f"Knight's tour of a 3x4 board from a3:\n\n{rows()}\nFound in 0.02 s after 12 moves",
    "a caption with pairs": f"From (0, 0) to (1, 0):\n{rows()}",
    "a terminal's colours": rows(cell="\x1b[1;32m{:>2}\x1b[0m"),
    "a shell session": f"$ ./knight\n{rows()}$ \n",
    "timed": f"N = 4\n{rows()}\nreal\t0m0.012s\nuser\t0m0.008s\nsys\t0m0.004s\n",
    "a printed result": f"#1\n{rows()}True\n",
    "a time and a count": f"{rows()}0.0312\n8250733\n",
    "a C array": "int tour[3][4] = {\n" + rows(between=", ", line="  {{{}}},") + "};\n",
    "cells in parentheses": rows(cell="({:>2})"),
    "named rows": "".join(f"Row {at}: {row}\n" for at, row in enumerate(rows().splitlines())),
    "R": "     [,1] [,2] [,3] [,4]\n"
    + "".join(f"[{at},] {row}\n" for at, row in enumerate(rows(cell="{:>4}").splitlines(), 1)),
    "LaTeX": "\\begin{tabular}{cccc}\n" + rows(between=" & ", line="{} \\\\ \\hline") + "\\end{tabular}\n",
    "numpy's scalars": squares("(np.int64({}), np.int64({}))", ", "),
    "Lisp": f"({squares('({} . {})', ' ')})",
    "Prolog": f"[{squares('{}/{}', ',', 1)}]\n",
    "a matrix": "[1 4 7 10; 12 9 2 5; 3 6 11 8]",
    "a size line": "3 4\n" + rows(),
    "a nested list": str(GRID.tolist()),
    "an assignment": f"board = {GRID.tolist()}",
    "braces": str(GRID.tolist()).replace("[", "{").replace("]", "}"),
    "a list to a line": "\n".join(map(str, GRID.tolist())),
    "indented JSON": json.dumps(GRID.tolist(), indent=4),
    "someone's JSON": json.dumps({"n": 12, "path": POINTS}),
    "JSON squares": json.dumps([{"row": r, "col": c} for r, c in POINTS]),
    "a printed array": str(GRID),
    "an array's repr": repr(GRID.astype(np.int32)),
    "names": " ".join(NAMES),
    "arrows": " → ".join(NAMES),
    "run together": "".join(NAMES).upper(),
    "a score": " ".join(f"{step}. N{name}" for step, name in enumerate(NAMES, 1)),
    "moves": ", ".join(f"{a}-{b}" for a, b in pairwise(NAMES)),
    "a name to a line": "Start: a3\n" + "\n".join(NAMES),
    "named steps": "\n".join(f"Step {step}: {name}" for step, name in enumerate(NAMES, 1)),
    "names with a heading": f"Tour of 3x4: {NAMES}",
    "pairs": squares("({}, {})"),
    "pairs from one": squares("({},{})", " -> ", 1),
    "bare pairs": squares("{} {}"),
    "pairs on one line": squares("{},{}", " "),
    "pairs with a heading": "x,y\n" + squares("{},{}"),
    "numbered pairs": squares("Move {2}: ({0}, {1})"),
    "a column of steps": "step,row,column\n" + "\n".join(sorted(squares("{2},{0},{1}").split())),
    "an array": GRID,
    "an array from zero": GRID - 1,
    "an array of squares": np.array(POINTS),
    "lists": GRID.tolist(),
    "tuples": POINTS,
    "an iterator": None,
    "a list of names": NAMES,
}


@pytest.mark.parametrize("model", [None, tm.Model("3x4", closed=False)], ids=["inferred", "given"])
@pytest.mark.parametrize("form", SAME_TOUR)
def test_a_tour_reads_the_same_however_it_is_written(form, model):
    answer = read_answer(iter(POINTS) if SAME_TOUR[form] is None else SAME_TOUR[form], model)
    assert answer.tour.squares == POINTS
    assert answer.model.spec() == {"board": "3x4", "closed": False}


OWN_RULES = {
    "maps": {"goal": "a - - -\n- - - -\n- - - b\n"},
    "define": {"total": "sum(step(s) for s in where(goal))"},
    "objective": "maximize total",
}


@pytest.mark.parametrize("form", [form for form in SAME_TOUR if SAME_TOUR[form] is not None])
def test_own_rules_are_judged_on_every_form(form):
    assert tm.verify(SAME_TOUR[form], **OWN_RULES, constraints=["total == 9"]).valid
    (fault,) = tm.verify(SAME_TOUR[form], **OWN_RULES, constraints=["total == 8"]).faults
    assert "total == 8" in fault


@pytest.mark.parametrize("loop", ["0 1 .\n3 2 .\n. . .\n", "1,2,\n4,3,\n,,\n", ",,\n,1,2\n,4,3\n"])
def test_a_loop_with_two_steps_in_each_row_is_no_list_of_coordinates(loop):
    assert tm.verify(loop, "3x3", piece="wazir", visit=[]).squares == 4


RING = "1 4 7\n6 {} 2\n3 8 5\n"


@pytest.mark.parametrize("hole", [" ", "#", ".", "0", "x", "-1", "--"])
def test_an_unvisited_place_is_a_hole_and_the_note_says_so(hole):
    verdict = tm.verify(RING.format(hole))
    assert (verdict.valid, verdict.closed, verdict.squares) == (True, True, 8)
    assert "3x3 with 1 hole" in verdict.note
    assert tm.verify(RING.format(hole), "3x3").faults == ("b2 is never visited",)


@pytest.mark.parametrize("last", ["13", "13.0", "31", "13x"])
def test_a_short_row_that_may_hold_a_step_is_never_skipped(last):
    with suppress(tm.InputError):
        assert "skipped" not in tm.verify(f"{rows()}{last}\n").note


@pytest.mark.parametrize("between", [",", " & "])
def test_a_printed_result_is_no_step_of_a_narrow_board_with_holes(between):
    grid = [["", 1, 2], ["", "", 3], ["", 5, 4], ["", 6, ""], ["", 7, 8]]
    verdict = tm.verify(rows(grid, between) + "True\n", piece="wazir")
    assert (verdict.valid, verdict.squares) == (True, 8)


def test_a_graph_is_counted_once_in_its_verdict():
    verdict = tm.verify([0, 1, 2], tm.Model(nx.cycle_graph(3)))
    assert verdict.text == "A valid closed tour of a graph of 3 nodes, from 0 to 2."


def test_a_lone_zero_is_a_step_only_if_it_is_a_leap_from_one():
    assert "took the 0 on a3 for the first step" in tm.verify(rows(GRID - 1)).note
    assert "took the 0 on b2 for a hole" in tm.verify(RING.format(0)).note
    assert tm.verify("0 1\n3 2", piece="wazir").squares == 4
    assert tm.verify(rows(GRID - 1), "3x4", holes=["a3"], closed=False).squares == 11


def test_faults_are_in_the_authors_own_numbers():
    twice = np.where(GRID == 9, 4, GRID)
    assert tm.verify(rows(twice)).faults == ("4 appears twice (b3, b2) and 9 is missing",)
    assert tm.verify(rows(twice - 1)).faults == ("3 appears twice (b3, b2) and 8 is missing",)
    assert tm.verify(" ".join([*NAMES[:-2], NAMES[-1], NAMES[-2]])).faults == (
        "10 to 11, d3 to a2, is not a knight's move",
    )


def test_another_pieces_tour_is_wrong_with_a_hint():
    verdict = tm.verify("1 2 3\n5 4 9\n6 7 8")
    assert (verdict.valid, verdict.text.endswith("try --piece king.")) == (False, True)


def test_a_return_to_the_start_claims_a_closed_tour():
    assert tm.verify("a1 c2 a3 b1 c3 a2 c1 b3 a1").valid
    assert "not closed" in tm.verify([*NAMES, NAMES[0]]).faults[0]


def test_the_model_shows_which_coordinate_comes_first():
    verdict = tm.verify(squares("({1}, {0})", origin=1), "3x4", closed=False)
    assert (verdict.valid, verdict.note) == (True, "(column, row) pairs from 1")


def test_a_grid_may_leave_off_a_margin_of_holes():
    assert tm.verify("1,2\n4,3\n#,#\n", "..\n..\n##\n", piece="wazir").valid
    assert tm.verify(rows(), "#####\n#....\n#....\n#....\n", closed=False).valid


@pytest.mark.parametrize(
    ("tour", "fault"),
    [
        (rows(), "the grid is 3x4, but the board is 3x3"),
        (NAMES, "step 5, d2, is off the 3x3 board"),
        (POINTS, "step 5, (1,3), is off the 3x3 board"),
    ],
)
def test_a_tour_of_another_board_is_wrong(tour, fault):
    verdict = tm.verify(tour, "3x3")
    assert (verdict.valid, verdict.faults) == (False, (fault,))


def test_a_box_as_layers_lists_or_coordinates():
    grid = np.array([[[1, 2], [4, 3]], [[8, 7], [5, 6]]])
    points = [tuple(np.argwhere(grid == step)[0].tolist()) for step in range(1, 9)]
    for form in (grid, str(grid), str(grid.tolist()), str(points), "Layer 1\n1 2\n4 3\nLayer 2\n8 7\n5 6"):
        assert read_answer(form, piece="wazir").tour.squares == points


@pytest.mark.parametrize(
    "path",
    [
        "1 3 2 4",
        "1 -> 3 -> 2 -> 4 -> 1",
        "[1, 3, 2, 4]",
        "The cycle:\n1-3-2-4",
        "TOUR_SECTION\n1\n3\n2\n4\n-1\nEOF",
    ],
)
def test_a_path_through_a_graph(path):
    model = tm.Model(nx.Graph([(1, 3), (3, 2), (2, 4), (4, 1)]))
    assert read_answer(path, model).tour.squares == [1, 3, 2, 4]
    assert tm.verify(path.replace("4", "7"), model).faults == ("step 4, '7', is not a node of the graph",)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (rows().replace("10", "1O"), "line 1: '1O' is not a step number"),
        (rows(cell="{}").replace(" 9", ""), "line 2 has 3 cells"),
        (squares("({}, {})").replace("(0, 0)", "(0, 0"), r"'\(0, 0' is not a square"),
        (squares("{} {}") + " 7", "not a square of 2 numbers"),
        (rows(between="-", cell="{:02}"), "line 1: '01-04-07-10' is not a step number"),
        (f"Tour 1:\n{rows()}Tour 2:\n{rows()}", "one grid at a time"),
        ("\n".join(" ".join(map(str, (*a, *b))) for a, b in pairwise(POINTS)), "no grid of steps"),
        ("..#\n...\n", "Is this a board"),
        ("1,1,0,1\n1,1,1,1\n", "Is this a board"),
        ("1 4 7 10 12 9 2 5 3 6 11 8", "bare list of numbers"),
        ('board = "8x8"\n', "this is a model"),
        ("8x8", "this is a model"),
        ("p edge 2 1\ne 1 2\n", "this is a model"),
        ("absent.txt", "no such file"),
        ([], "empty"),
        (7, "not an answer"),
    ],
)
def test_what_is_no_tour_is_refused_with_its_cause(given, message):
    with pytest.raises(tm.InputError, match=message):
        tm.verify(given)
