"""Boards of the ASP competition: `size(N).`, and `forbidden(ROW,COLUMN).` counted from 1."""

import re

import numpy as np

from tourmodel.board.board import Board, check_shape
from tourmodel.board.readers.files import line_of
from tourmodel.board.reading import Reading, described
from tourmodel.errors import InputError, shown
from tourmodel.runtime.memory import reserve

ASP = re.compile(r"\b(?:size|forbidden)\s*\(\s*\d[\d\s,.;]*\)\s*\.", re.IGNORECASE)
COMMENT = re.compile(r"%\*.*?(?:\*%|\Z)|%[^\n]*", re.DOTALL)
NUMBER = r"\s*([0-9]{1,10})\s*"
FACT = re.compile(rf"\s*(?:size\s*\({NUMBER}\)|forbidden\s*\({NUMBER},{NUMBER}\))\s*\.", re.IGNORECASE)


def read_facts(text: str) -> Reading:
    text = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    sizes, holes, done = set(), [], 0
    while fact := FACT.match(text, done):
        done = fact.end()
        if fact[1]:
            sizes.add(int(fact[1]))
        else:
            holes.append((int(fact[2]), int(fact[3]), done))
    if rest := text[done:].lstrip():
        raise InputError(f"{line_of(text, len(text) - len(rest))}: {_refusal(rest)}")
    if len(sizes) != 1:
        raise InputError(f"there must be one fact such as size(8), and there are {len(sizes)}")
    side = sizes.pop()
    check_shape((side, side))
    reserve(side * side, "the board")
    mask = np.ones((side, side), bool)
    for row, column, place in holes:
        if not (1 <= row <= side and 1 <= column <= side):
            raise InputError(f"{line_of(text, place)}: forbidden({row},{column}) is not within 1 to {side}")
        mask[row - 1, column - 1] = False
    board = Board(mask)
    return Reading(board, described(board, holes="forbidden"))


def _refusal(rest: str) -> str:
    name = re.match(r"(\w{1,50})\s*\(([^()]*)\)", rest[:500])
    if name and name[1].lower() not in ("size", "forbidden"):
        return f"the predicate {name[1]}/{name[2].count(',') + 1} is not read, only size/1 and forbidden/2"
    line = rest.partition("\n")[0]
    return f"{shown(line)} is not a plain fact such as size(8). or forbidden(1,2)."
