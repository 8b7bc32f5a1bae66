"""Find a list of squares in a text: chess names, coordinates, or the nodes of a graph."""

import re
from collections import Counter
from functools import cache
from typing import Any

import numpy as np

from tourmodel.board.board import column_number
from tourmodel.board.readers.files import SNIFFED
from tourmodel.board.readers.grid.captions import is_prose
from tourmodel.errors import InputError, shown

NAME = re.compile(r"(?<![A-Za-z])(?:[NKS](?=[a-z][0-9]))?([a-z]{1,3}|[A-Z]{1,3})([0-9]{1,9})(?![0-9])")
SIZE = re.compile(r"\b[0-9]+(?:[xX][0-9]+)+\b")
INTEGER = re.compile(r"(?:(?<![0-9])-)?[0-9]+")
AXIS_NAME = re.compile(r"""["']?\b(?:row|col|column|[rcxyz])["']? *[:=] *""", re.IGNORECASE)
BRACKETED = re.compile(r"[(\[{]\s*+(-?[0-9]++(?:[\s,;]++-?[0-9]++)++)\s*+[)\]}]")
BROKEN = re.compile(r"[(\[{] *-?[0-9][^\n(\[{]{0,20}|[0-9]{1,9}, *[0-9]{1,9} *[)\]}]")
COMPACT = re.compile(r"(?<![0-9,])[0-9]++(?:,[0-9]++)++")
NUMBERS_ONLY = re.compile(r'[-0-9 \t,;:|.)"]*')
MOST_NUMBERS = 9  # in one square: a step and eight axes
LONG_ROW = re.compile(rf"(?<![0-9])(?:[0-9]++[ \t,;]++){{{MOST_NUMBERS + 1}}}")
GRID_HEADING = re.compile(r"^[ |,;\t]*+(?:a[ |,;\t]++b\b|a *$|layer [0-9])", re.IGNORECASE | re.MULTILINE)


def find_names(text: str) -> tuple[np.ndarray, list[int]] | None:
    """The rank and column of each chess name, and the lines skipped. None if the text is not mainly names."""
    head = SIZE.sub("", text[:SNIFFED])
    found = len(NAME.findall(head))
    if not found or 2 * found + 3 < len(re.findall("[0-9]+", NAME.sub("", head))) or _has_rows(head):
        return None
    names, skipped = _listed(SIZE.sub("~", text), NAME)
    column = cache(lambda letters: column_number(letters.lower()))
    return np.array([(int(rank), column(letters)) for letters, rank in names], np.int64), skipped


def _listed(text: str, square: re.Pattern[str]) -> tuple[list[Any], list[int]]:
    """What `square` finds, and the other lines. "Start: a1" is a caption, unless most are like it."""
    lines = {number: (line, square.findall(line)) for number, line in enumerate(text.split("\n"), 1)}
    having = {number: found for number, (_, found) in lines.items() if found}
    listing = {
        n: found
        for n, found in having.items()
        if len(found) > 2 or not is_prose(square.sub(" ", lines[n][0]))
    }
    if 2 * sum(map(len, listing.values())) < sum(map(len, having.values())):
        listing = having
    skipped = [
        number for number, (line, _) in lines.items() if number not in listing and re.search(r"[\w~]", line)
    ]
    return [item for found in listing.values() for item in found], skipped


def _has_rows(text: str) -> bool:
    """Whether there are more lines of numbers alone than of names, as in a grid with a caption."""
    lines = text.split("\n")
    bare = sum(bool(re.search("[0-9]", line)) and not re.search("[A-Za-z]", line) for line in lines)
    return bare >= sum(bool(NAME.search(line)) for line in lines)


def find_number_rows(text: str) -> tuple[np.ndarray, list[int]] | None:
    """Short rows of numbers, bracketed or one to a line, which may be squares; and the lines skipped."""
    if (LONG_ROW.search(text, 0, SNIFFED) and not _is_compact(text)) or GRID_HEADING.search(text):
        return None
    text = AXIS_NAME.sub("", text) if ":" in text or "=" in text else text
    items: list[str] = []
    skipped: list[int] = []
    if BRACKETED.search(text):
        items, skipped = _listed(BRACKETED.sub(_on_one_line, text), BRACKETED)
    if len(items) < 20 and _has_rows(BRACKETED.sub("a1", text[:SNIFFED])):  # they are in a grid's caption
        items = []
    if len(items) < 2 and _is_compact(text):
        items, skipped = _listed(text, COMPACT)
    elif len(items) < 2:
        lines = dict(enumerate(text.split("\n"), 1))
        kept = {n: line for n, line in lines.items() if re.search("[0-9#]", line) and not is_prose(line)}
        if not items and all(map(NUMBERS_ONLY.fullmatch, kept.values())):
            items = list(kept.values())
            skipped = [n for n in lines.keys() - kept if re.search(r"\w", lines[n])]
    rows = [INTEGER.findall(re.sub(r"\.0+\b", "", item) if ".0" in item else item) for item in items]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    if not 2 <= width <= MOST_NUMBERS or any(len(number) > 9 for row in rows for number in row):
        return None
    numbers = np.array([list(map(int, row)) for row in rows if len(row) == width], np.int64)
    odd = [item for item, row in zip(items, rows, strict=True) if len(row) != width]
    odd += BROKEN.findall(BRACKETED.sub("", text))[:1]
    if odd and width <= 3 and repeats_itself(numbers):
        raise InputError(f"{shown(odd[0].strip())} is not a square of {width} numbers, as the others are")
    return None if odd else (numbers, skipped)


def _on_one_line(square: re.Match[str]) -> str:
    return square[0].replace("\n", " ") + "\n" * square[0].count("\n")


def _is_compact(text: str) -> bool:
    """As in "0,0 2,1 4,0", where a line holds several squares."""
    return bool(re.search(r"[0-9],[0-9]++(?: *[->→;]+ *| +)[0-9]++,[0-9]", text[:SNIFFED]))


def repeats_itself(numbers: np.ndarray) -> bool:
    """Coordinates come again and again. The steps of a grid, even a wrong one, hardly do."""
    steps = numbers[:2000][numbers[:2000] > 0]
    return len(np.unique(steps)) < 0.7 * len(steps)


def in_step_order(rows: np.ndarray) -> np.ndarray | None:
    """The other columns in the order of the first or last one, if that numbers the rows."""
    for column in (0, -1) if rows.shape[1] > 2 and len(rows) > 3 else ():
        steps, others = rows[:, column], np.delete(rows, column, axis=1)
        counts = steps.min() in (0, 1) and np.array_equal(np.sort(steps) - steps.min(), np.arange(len(rows)))
        if counts and repeats_itself(others):
            return others[np.argsort(steps, kind="stable")]
    return None
