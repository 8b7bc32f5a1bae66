"""Each line and number of a file is part of the board, is named as skipped, or is refused with its line."""

import numpy as np
import pytest

from tourmodel import InputError
from tourmodel.board.readers.sources import read_board

PUZZLE = [["", "", "4", ""], ["1", "", "", "#"], ["", "10", "", ""]]
CLUES, HOLES = {2: 4, 4: 1, 9: 10}, [7]
NUMBERS = [[0, 0, 4, 0], [1, 0, 0, -1], [0, 10, 0, 0]]


def ruled(height, written, rule="+-----+-----+-----+-----+", bar="|", shade="#", labels="   "):
    lines = [rule]
    for row, label in zip(PUZZLE, labels, strict=True):
        for at in range(height):
            cells = [
                shade if cell == "#" and (at == written or len(shade) > 1) else cell * (at == written)
                for cell in row
            ]
            lines.append(
                f"{label if at == written else ' '} " + bar + "".join(f"{cell:^5}{bar}" for cell in cells)
            )
        lines.append(rule)
    return "".join(f"{'  ' * (line == rule)}{line}\n" for line in lines)


def typed(line="{}", between=", ", rows=NUMBERS):
    return "".join(line.format(between.join(map(str, row))) + "\n" for row in rows)


FLAT = ", ".join(map(str, np.ravel(NUMBERS)))
SAME_PUZZLE = {
    "cells three lines tall": "Morning puzzle\n" + ruled(3, 1),
    "cells two lines tall": ruled(2, 0),
    "written at the foot of four": ruled(4, 3, "-" * 25),
    "tall boxes": ruled(3, 1, "├─────┼─────┼─────┼─────┤", "│"),
    "tall cells on underscores": ruled(2, 1, "|_____|_____|_____|_____|"),
    "tall cells with a shaded hole": ruled(3, 1, shade="#####"),
    "tall cells with lettered rows": "     1     2     3     4\n" + ruled(3, 1, labels="ABC"),
    "tall cells with ranks": ruled(3, 1, labels="321") + "     a     b     c     d\n",
    "heavy outer rules": ruled(1, 0).replace("+-----+-----+-----+-----+", "╔═════╤═════╤═════╤═════╗", 1),
    "MiniZinc": "r = 3;\nc = 4;\ngiven = array2d(1..r, 1..c, [\n" + typed("  {},") + "]);\n",
    "MiniZinc with sides": "given = array2d(1..3, 1..4, [" + FLAT + "]);\n",
    "MiniZinc's rows": "array[1..3, 1..4] of int: given = [|\n" + typed("  {} |") + "];\n",
    "a flat C array": "int cells[12] = {\n" + typed("  {},") + "};\n",
    "a flat list with comments": "cells = [\n" + typed("  {},  # the next row") + "]\nstart = (1, 0)\n",
    "reshaped": f"np.array([{FLAT}]).reshape(3, 4)\n",
    "a flat list and its sides": f"rows = 3\ncols = 4\ncells = [{FLAT}]\n",
    "MATLAB": "A = [" + typed(between=" ").rstrip() + "]\n",
    "a size, then one line": "3 4\n" + FLAT.replace(",", "") + "\n",
    "a nested list and a setting": f"start = [1, 0]\nboard = {NUMBERS}\n",
    "a row that is commented out": "[\n  # [1, 1, 1, 1],\n" + typed("  [{}],") + "]\n",
    "letters on both axes": "   A B C D\n"
    + "".join(f"{a}  {row}\n" for a, row in zip("ABC", typed(between=" ").splitlines(), strict=True)),
    "lettered rows in CSV": ",1,2,3,4\n"
    + "".join(f"{a},{row}\n" for a, row in zip("cba", typed(between=",").splitlines(), strict=True)),
    "a size line over a spreadsheet": "3,4\n" + typed(between=",", rows=PUZZLE),
    "a title with its size": "Hidato 4 x 3, in 2x2 blocks\n" + typed(),
}


@pytest.mark.parametrize("form", SAME_PUZZLE)
def test_a_puzzle_reads_the_same_however_it_is_written(form):
    reading = read_board(SAME_PUZZLE[form])
    assert (reading.board.shape, reading.clues) == ((3, 4), CLUES)
    assert np.flatnonzero(~reading.board.mask).tolist() == HOLES


@pytest.mark.parametrize(
    ("form", "remark"),
    [
        ("MiniZinc", "skipped the words on lines 1, 2, 3"),
        ("a nested list and a setting", "skipped the words on line 1"),
        ("a row that is commented out", "skipped the words on line 2"),
        ("cells three lines tall", "took the lines between two rules for one row"),
        ("reshaped", "folded the list into rows of 4"),
        ("letters on both axes", "skipped the axes"),
    ],
)
def test_the_note_names_what_is_not_the_board(form, remark):
    assert remark in read_board(SAME_PUZZLE[form]).note


def test_rules_may_still_set_off_groups_of_rows():
    grouped = "+-+-+\n|1|.|\n|.|.|\n+-+-+\n|.|.|\n|.|8|\n+-+-+\n"
    assert read_board(grouped).clues == {0: 1, 7: 8}


OUTLINE = """\
    +---+   +---+
    | 1 |   |   |
+---+---+---+---+
|   |   | 7 |
+---+---+---+
    |   |
    +---+
"""
DRAWN_HEXAGONS = "   / \\ / \\\n  | 1 |   |\n / \\ / \\ / \\\n|   | 7 |   |\n \\ / \\ / \\ /\n  |   |   |\n"


@pytest.mark.parametrize(
    "drawing",
    [
        OUTLINE,
        DRAWN_HEXAGONS,
        "| 1 |   |\n    |   | 4 |\n",
        "+--+--+--+\n|1 |  |  |\n+--+  +--+\n|  |  |4 |\n+--+--+--+\n",
    ],
)
@pytest.mark.parametrize("tiling", [None, "hex"])
def test_ruled_cells_that_fill_no_rectangle_are_refused(drawing, tiling):
    with pytest.raises(InputError, match=r"line \d: the ruled cells do not fill a rectangle.*write #"):
        read_board(drawing, tiling=tiling)


DOTS = "#..#\n....\n....\n....\n"
BITS = typed(between=" ", rows=np.ones((4, 4), int) - np.eye(4, k=1, dtype=int))


@pytest.mark.parametrize(
    ("given", "squares", "message"),
    [
        ("4\n*..*\n....\n....\n....\n2 1\n", ".", "line 6: '2 1' is unlike the rows"),
        (DOTS + "2 1\n", None, "line 5"),
        (DOTS + "\n(2, 1)\n", ".", "line 6"),
        (DOTS + "7\n", None, "line 5"),
        (DOTS + "0 0\n3 3\n", ".", "line 5"),
        ("...\n.#.\n...\n2 1\n", None, "line 4"),
        (" xx\nxxxx\nx x\n2 1\n", None, "line 4"),
        (BITS + "0 1\n", None, "line 5"),
        (BITS.replace(" ", ",") + "0,1\n", None, "line 5"),
        (typed("[{}]") + "start = [1, 0]\n", None, "line 4: '.1, 0.' is not as long as"),
        ("1 2\n2 3\n3 1\n", None, "--read edges"),
        ("1,,,\n,,9,\n,,,#\n2 3\n", None, "line 4"),
        ("1\n4\n" + DOTS, ".", "line 2"),
        ("4 4 2 1\n" + DOTS, ".", "line 1"),
        ("5\n" + DOTS, None, "line 1 gives the size 5, but the grid is 4x4"),
        ("4 4\n" + DOTS[5:], None, "line 1 gives the size 4x4, but the grid is 3x4"),
        ("My 5x4 board\n" + DOTS, None, "line 1 gives the size 5x4"),
        ("hidoku with size 4\n" + typed(), None, "line 1 gives the size 4"),
        ("n = 4\n" + DOTS[5:], ".", "line 1 gives the size 4"),
        ("rows: 4, columns: 3\n" + typed(), None, "line 1 gives 4 rows"),
        ("int board[4][4] = {\n" + typed("{{{}}},") + "};\n", None, "line 1 gives the size 4x4"),
        ("side = 4;\ngiven = array2d(1..side, 1..side, [\n" + typed("{},") + "]);\n", None, "the size 4"),
        (f"[{FLAT}]\n", None, "flat list of 12 cells does not show its rows"),
        (f"[{FLAT[:15]}\n{FLAT[15:]}]\n", None, "flat list of 12"),
        ("[\n" + typed("[{}],"), None, "line 1: a bracket opens and is never closed"),
        (f"puzzle = {NUMBERS}\nsolution = {NUMBERS}\n", None, "line 2: a second grid"),
        ("[[1, 0],\n[wall, 1],\n[1, 1]]\n", None, "line 2: .* has words"),
        ("+-+-+\n|1| |\n| |3|\n+-+-+\n| | |\n| |8|\n+-+-+\n", None, "line 2: are the 2 lines"),
        (
            "+---+---+---+\n| 1     | 2 |\n+   +---+   +\n|   |       |\n+---+---+---+\n",
            None,
            "line 3: .*A wall is a move to --forbid",
        ),
    ],
    ids=str,
)
def test_what_cannot_be_accounted_for_is_refused_with_its_line(given, squares, message):
    with pytest.raises(InputError, match=message):
        read_board(given, squares)


@pytest.mark.parametrize(
    ("given", "size"),
    [
        (" .  .  .\n .  1  .\n    7\n", 7),
        ("1 2 3\n6 5 4\n7\n", 7),
        ("111\n111\n1\n", 7),
        ("101\n111\n111\n111\n", 11),
        ("01\n111\n111\n111\n", 10),
        ("1,1,1\n1,1,1\n1,,\n", 7),
        ("A 3x8 board for the 1x2 knight\nxxx\nxxx\nx\n", 7),
        ("A 4x4 board\n\nxxx\nxxx\nx\n", 7),
        ("|1| |3|\n| |2| |\n|4|5| |\n| | |9|\n|7| |8|\n", 15),
        (",1,\n,2,\n,3,\n7,,9\n", 12),
        ("12 1 2\n6 # #\n10 # 8\n9 . 4\n", 9),
        ("n = 7\n...\n...\n.##\n", 7),
    ],
)
def test_a_short_last_row_may_still_be_one(given, size):
    assert read_board(given).board.size == size


def test_a_stated_size_settles_a_blank_margin():
    assert read_board("Hidato 3x3\n1,,\n,3,\n,,\n").board.shape == (3, 3)


@pytest.mark.parametrize("blank", [".", "0", "_"])
def test_a_zips_numbers_are_an_order_from_the_start_to_the_end(blank):
    puzzle = ". . . 2\n1 . 3 .\n. # . .\n. 4 . .\n".replace(".", blank)
    reading = read_board(puzzle, read="order")
    assert (reading.order, reading.start, reading.end) == ((4, 3, 6, 13), 4, 13)
    assert (reading.board.size, reading.clues) == (15, {})
    assert "add --read order" in read_board(puzzle, squares=blank).note
    with pytest.raises(InputError, match="3 is missing"):
        read_board(puzzle.replace("3", "5"), read="order")


HEXAGONS = {
    "dots": " . .\n. . .\n . .\n",
    "wide": "  1   .\n.  12   .\n  .   .\n".replace("12", " 7"),
    "an odd pitch": "  1  .\n.  7  .\n  .  .\n",
    "not in line": " 1 __\n__ 7 __\n __ __\n",
}


@pytest.mark.parametrize("form", HEXAGONS)
def test_staggered_rows_are_hexagons_and_are_never_taken_for_squares(form):
    mask = read_board(HEXAGONS[form], tiling="hex").board.mask
    assert mask.astype(int).tolist() == [[0, 1, 1], [1, 1, 1], [0, 1, 1]]
    with pytest.raises(InputError, match="--tiling hex"):
        read_board(HEXAGONS[form])


@pytest.mark.parametrize(
    ("given", "rows"),
    [
        (". . .\n . # .\n. . .\n", ["...", ".#.", "..."]),
        ("...\n .#.\n...\n", ["...", ".#.", "..."]),
        (". . .\n. # .\n. . .\n", ["...", ".#.", "..."]),
        (". . .\n .   .\n. . .\n", ["...", ".#.", "..."]),
        (" . .\n. .\n . .\n", ["#..", "..#", "#.."]),
        (". .\n . .\n  . .\n", ["..#", "..#", "#.."]),
    ],
)
def test_hexagons_keep_their_neighbours_whichever_rows_are_indented(given, rows):
    assert read_board(given, tiling="hex").board.mask.tolist() == [[m == "." for m in row] for row in rows]


def test_a_drawing_in_one_ink_may_be_of_either_tiling():
    reading = read_board("x x x\n x x\nx x x\n")
    assert (reading.board.shape, reading.note.endswith("add --tiling hex")) == ((3, 5), True)
