import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from tourmodel import InputError, Model
from tourmodel.board.readers.sources import read_board

ROWS = ["#...#", "..#..", ".....", "#..##"]
MASK = [[mark == "." for mark in row] for row in ROWS]


def written(square=".", hole="#", between="", rows=ROWS):
    return [between.join(square if mark == "." else hole for mark in row) for row in rows]


def text(*lines):
    return "\n".join(lines) + "\n"


SAME_BOARD = {
    "bits": text(*written("1", "0")),
    "spaced": text(*written(between=" ")),
    "widely spaced": text(*written(between="   ")),
    "unevenly spaced": text("# . . .  #", ". .  # . .", ". . . . .", "#  . . # #"),
    "doubled marks": text(*written("..", "##", " ")),
    "ink": text(*(row.rstrip() for row in written("#", " "))),
    "ink of zeros": text(*written("0", " ")),
    "spaced ink": text(*written("o", " ", " ")),
    "ink in both cases": text(" xXx", "xx XX", "xxxxx", " xx"),
    "ragged": text("#...", "..#..", ".....", "#.."),
    "indented": text(*("    " + row for row in ROWS)),
    "indented by a tab": text(*("\t" + row for row in ROWS)),
    "double spaced": "\n\n".join(ROWS),
    "a stray blank line": text(ROWS[0], "", *ROWS[1:]),
    "titled": text("Sesame board (2nd try)", "======", "", *ROWS, "", "Found in 1911."),
    "a title in another script": text("Доска", *ROWS),
    "a comment": text("# my board", *ROWS),
    "a size for a title": text("4x5", *ROWS),
    "a size line": text("4 5", *ROWS),
    "fenced": text("```text", *ROWS, "```"),
    "framed": text("+-----+", *(f"|{row}|" for row in ROWS), "+-----+"),
    "chess axes": text(*(f"{4 - at} {row}" for at, row in enumerate(written(between=" "))), "  a b c d e"),
    "packed axes": text("  abcde", *(f"{4 - at} {row}" for at, row in enumerate(ROWS))),
    "commas": text(*written("1", "0", ",")),
    "commas and spaces": text(*written("1", "0", ", ")),
    "semicolons": text("sep=;", *written("1", "0", ";")),
    "decimal commas": text(*written("1,0", "0,0", ";")),
    "quoted": text(*written('"1"', '"0"', ",")),
    "trailing separators": text(*(row + ",," for row in written("1", "0", ",")), ",,,,,,"),
    "a padded title": text("Board,,,,", ",,,,", *written("1", "0", ",")),
    "lettered columns": text("A,B,C,D,E", *written("1", "0", ",")),
    "pandas": text(",0,1,2,3,4", *(f"{at},{row}" for at, row in enumerate(written("1", "0", ",")))),
    "pandas without an index": text("0,1,2,3,4", *written("1", "0", ",")),
    "savetxt": text(*written("1.000000000000000000e+00", "0.000000000000000000e+00", " ")),
    "true and false": text(*written("TRUE", "FALSE", "\t")),
    "ticks": text(*written("✓", "", ";")),
    "bars": text(*(f"| {row} |" for row in written("x", " ", " | "))),
    "cells in brackets": text(*(f"[{row}]" for row in written("x", " ", "]["))),
    "a nested list": str(np.array(MASK, int).tolist()) + "\n",
    "a printed array": repr(np.array(MASK)),
    "a list of strings": "[\n" + "".join(f'  "{row}",\n' for row in ROWS) + "]\n",
    "a list of strings on one line": f"{ROWS}\n",
    "a C array": "int board[4][5] = {\n"
    + "".join(f"{{{row}}},\n" for row in written("1", "0", ","))
    + "};\n",
    "Java strings": "String[] board = {\n" + ",\n".join(f'"{row}"' for row in written("x", " ")) + "};\n",
    "strings without their list": text(*(f'  "{row}",' for row in ROWS)),
    "ranks that stop short of 1": text(*(f"{8 - at} {row}" for at, row in enumerate(ROWS)), "  abcde"),
    "a terminal's colours": text(*written("\x1b[32m.\x1b[0m")),
    "full-width marks": text(*written("．", "＃")),
    "autocorrected dots": text(*ROWS).replace("...", "…"),
    "no-break spaces": text(*written(between="\xa0")),
}


@pytest.mark.parametrize("form", SAME_BOARD)
def test_a_map_reads_the_same_however_it_is_written(form):
    reading = read_board(SAME_BOARD[form])
    assert reading.board.mask.tolist() == MASK
    assert not reading.clues


def test_the_note_says_what_was_read_and_skipped():
    assert read_board(text(*ROWS)).note == "4x5, 14 squares ('.'), 6 holes ('#')"
    assert read_board(text("My board", *written("x", " "))).note == (
        "4x5, 14 squares ('x'), 6 holes (blank); skipped the words on line 1"
    )
    assert read_board("8x8").note == ""


@pytest.mark.parametrize(
    ("square", "hole", "flag"),
    [
        ("x", ".", "X"),
        (".", "X", "."),
        ("#", ".", "#"),
        ("0", "1", 0),
        ("⬜\ufe0f", "⬛", "⬜"),
        ("-", "x", "-"),
    ],
)
def test_squares_settles_the_alphabet(square, hole, flag):
    assert read_board(text(*written(square, hole)), flag).board.mask.tolist() == MASK


def test_squares_may_be_blank_several_marks_or_one_case():
    assert read_board(text(*written("", "x", ",")), "blank").board.mask.tolist() == MASK
    assert read_board(text("bwr#", "#rwb"), "bwr").board.size == 6
    assert read_board(text("xX", "XX"), "x").board.size == 1


@pytest.mark.parametrize(
    ("given", "flag", "message"),
    [
        (text(*written("x", ".")), None, r"14 'x' and 6 '\.'.*--squares 'x' or --squares '\.'"),
        (text("#...#", "..o..", "....."), None, "'o' is on line 2"),
        (text("#. .#", "....."), None, "1 blank"),
        (text("##", "##"), None, "no squares.*--squares '#'"),
        (text(*ROWS), "x", "has no 'x'"),
        (text("|   | X |   |", "|   |   |   |", "|   |   | X |"), None, "--squares blank or --squares 'X'"),
        (text("S..S", "...."), None, "2 'S', on line 1, but a tour has one start"),
        (text("E..#", "S..e"), None, "2 'E', on line 1 and line 2, but a tour has one end"),
        (text("2 0 0", "0 0 0", "0 3 1"), None, "is '0' a hole.*--squares='0'.*--start"),
        (text("2 0 0 1", "0 0 0 1", "0 0 0 3"), None, "step 1 appears twice.*--squares, --start"),
        (text("2 1 1", "1 0 1", "1 1 3"), None, "--squares '1'.*--start"),
        (text("1 0 0", "0 -1 0"), None, "is '0' a hole"),
        (text("1 -1 -1", "-1 -1 6"), None, "is '-1' a hole"),
        (text("1,,,6", ",,2,", "3,,,", "5,,4,"), None, "is blank a hole"),
        (text("....", "a remark", "...."), None, "line 2: 'a remark' is in the middle"),
        (text("#...# start here", *ROWS), None, "line 1.*partly"),
        (text("1,0,#DIV/0!,1", "1,1,1,1", "1,1,1,1"), None, "line 1.*partly"),
        (text("...", ".#.", "", "...", "..#"), None, "2 equal blocks"),
        (text("1 . .", ". 5 .", ". 5 ."), None, "step 5 appears twice"),
        (text("1 . . 12", ". 5 .", "10 . . ."), None, "line 2 has 3 cells"),
        (text("..12..", "....."), None, "is 12 one step or more"),
        (text("1,,,", ",,5,", ",,,"), None, "--squares blank"),
        (text("layer 0", "..", "layer 2", ".."), None, "layers are not all there"),
        ("\n \n", None, "empty"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(given, flag, message):
    with pytest.raises(InputError, match=message):
        read_board(given, flag)


@pytest.mark.parametrize("rows", [("S..", "#.E"), ("s..", "#.e"), ("S,1,1", "0,1,E"), ("Sxx", " xe")])
def test_s_and_e_mark_the_ends(rows):
    model = Model(text(*rows), closed=False)
    assert (model.board.size, model.start_cell, model.end_cell) == (5, 0, 5)
    assert model.reading.note.endswith("start a2, end c1")


PUZZLES = {
    "dots": text(" 1  .  .  #", " .  . 10  .", " #  4  .  ."),
    "underscores": text(" 1 __ __ ##", "__ __ 10 __", "##  4 __ __"),
    "dots on a blank ground": text(" 1  .  .", " .  . 10  .", "    4  .  ."),
    "zeros": text("1 0 0 -1", "0 0 10 0", "-1 4 0 0"),
    "a spreadsheet": text("1,,,#", ",,10,", "#,4,,"),
    "a spreadsheet with a margin": text("1,,,#,", ",,10,,", "#,4,,,", ",,,,"),
    "boxed": text("┌──┬──┬──┬──┐", "│ 1│  │  │ #│", "│  │  │10│  │", "│ #│ 4│  │  │", "└──┴──┴──┴──┘"),
    "an array": np.array([[1, 0, 0, -1], [0, 0, 10, 0], [-1, 4, 0, 0]]),
}


@pytest.mark.parametrize("form", PUZZLES)
def test_numbers_in_a_map_are_clues(form):
    reading = read_board(PUZZLES[form])
    assert reading.clues == {0: 1, 6: 10, 9: 4}
    assert np.flatnonzero(~reading.board.mask).tolist() == [3, 8]


def test_a_puzzle_with_two_marks_needs_squares():
    puzzle = text(" 1 __  .", "__  4 __")
    with pytest.raises(InputError, match="--squares '__'"):
        read_board(puzzle)
    assert read_board(puzzle, "_").note == "2x3, 5 squares ('__'), 1 hole ('.'), 2 clues"


def test_a_puzzles_blank_margin_is_kept_only_where_something_shows_it():
    assert read_board(text("1,,", ",,5")).board.shape == (2, 3)
    assert read_board(text("1,,", ",5,", ",,"), "blank").board.shape == (3, 3)
    assert read_board(text("1,,", ",9,", ",,")).board.shape == (3, 3)
    assert read_board(text("|1| | |", "| |3| |", "| | | |")).board.shape == (3, 3)
    with pytest.raises(InputError, match="--squares blank"):
        read_board(text("1,,", ",3,", ",,"))


def test_first_steps_along_an_edge_are_no_axis():
    assert read_board(text("1 2 3", ". . 4", "9 . .")).clues == {0: 1, 1: 2, 2: 3, 5: 4, 6: 9}


def test_zeros_in_a_whole_tour_are_holes_or_its_first_step():
    assert read_board(text("1 4 7", "6 0 2", "3 8 5")).board.size == 8
    assert read_board(text("0 3 6", "5 # 1", "2 7 4")).clues[0] == 1


def test_layers_make_a_box():
    mask = read_board(text("layer 0", "..#", "...", "", "layer 1", "#..", "...")).board.mask
    assert mask.shape == (2, 2, 3)
    assert np.argwhere(~mask).tolist() == [[0, 0, 2], [1, 0, 0]]


@given(arrays(bool, array_shapes(min_dims=2, max_dims=4, max_side=5)).filter(np.any))
def test_any_board_reads_back_from_its_spec(mask):
    assert np.array_equal(Model(**Model(mask).spec()).board.mask, mask)


@given(
    arrays(bool, array_shapes(min_dims=2, max_dims=2, min_side=2, max_side=7)).filter(np.any),
    st.sampled_from([(".", "#"), ("1", "0")]),
    st.sampled_from(["", " ", "  ", ",", ";", "\t", "|", ", "]),
    st.sampled_from(["", "A title\n", "\n\n"]),
    st.sampled_from(["\n", "\r\n", "\r", "  \n"]),
)
def test_any_board_reads_back_from_any_layout(mask, marks, between, head, end):
    rows = (between.join(marks[not square] for square in row) for row in mask)
    assert np.array_equal(read_board(head + end.join(rows)).board.mask, mask)
