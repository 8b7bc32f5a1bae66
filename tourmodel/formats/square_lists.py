"""Find a list of squares in a text: chess names, coordinates, or the nodes of a graph."""

import re
from collections import Counter
from functools import cache

import numpy as np

from tourmodel.board.board import column_number
from tourmodel.board.readers.grid.captions import is_prose
from tourmodel.board.readers.sources import SNIFFED
from tourmodel.errors import InputError, shown

NAME = re.compile(r"(?<![A-Za-z])(?:[NKS](?=[a-z][0-9]))?([a-z]{1,3}|[A-Z]{1,3})([0-9]{1,9})(?![0-9])")
SIZE = re.compile(r"\b[0-9]+(?:[xX][0-9]+)+\b")
INTEGER = re.compile(r"(?:(?<![0-9])-)?[0-9]+")
AXIS_NAME = re.compile(r"""["']?\b(?:row|col|column|[rcxyz])["']? *[:=] *""", re.IGNORECASE)
BRACKETED = re.compile(r"[(\[{]\s*+(-?[0-9]++(?:[\s,;]++-?[0-9]++)++)\s*+[)\]}]")
BROKEN = re.compile(r"[(\[{] *-?[0-9][^\n(\[{]{0,20}|[0-9]{1,9}, *[0-9]{1,9} *[)\]}]")
COMPACT = re.compile(r"(?<![0-9,])[0-9]++(?:,[0-9]++)++")
NUMBERS_ONLY = re.compile(r'[-0-9 \t,;:|.)"]*')
LABEL_SEPARATORS = ("->|→", r"[,;\t]", r"[\s,;]", r"[\s,;>-]")
MOST_NUMBERS = 9  # in one square: a step and eight axes
LONG_ROW = re.compile(rf"(?<![0-9])(?:[0-9]++[ \t,;]++){{{MOST_NUMBERS + 1}}}")
GRID_HEADING = re.compile(r"^[ |,;\t]*+(?:a[ |,;\t]++b\b|a *$|layer [0-9])", re.IGNORECASE | re.MULTILINE)


def find_names(text: str) -> np.ndarray | None:
    """The rank and the column of each chess name, or None if the text is not mainly names."""
    head = SIZE.sub("", text[:SNIFFED])
    found = len(NAME.findall(head))
    if not found or 2 * found + 3 < len(re.findall("[0-9]+", NAME.sub("", head))) or _has_rows(head):
        return None
    lines = [(line, names) for line in SIZE.sub("", text).split("\n") if (names := NAME.findall(line))]
    # A line such as "Start: a1" is a caption, unless every line is like it.
    listing = [names for line, names in lines if len(names) > 2 or not is_prose(NAME.sub(" ", line))]
    if 2 * sum(map(len, listing)) < sum(len(names) for _, names in lines):
        listing = [names for _, names in lines]
    column = cache(lambda letters: column_number(letters.lower()))
    return np.array([(int(rank), column(letters)) for names in listing for letters, rank in names], np.int64)


def _has_rows(text: str) -> bool:
    """Whether there are more lines of numbers alone than of names, as in a grid with a caption."""
    lines = text.split("\n")
    bare = sum(bool(re.search("[0-9]", line)) and not re.search("[A-Za-z]", line) for line in lines)
    return bare >= sum(bool(NAME.search(line)) for line in lines)


def find_number_rows(text: str) -> np.ndarray | None:
    """Short rows of numbers, which may be coordinates. They are in brackets, or a row to a line."""
    if (LONG_ROW.search(text, 0, SNIFFED) and not _is_compact(text)) or GRID_HEADING.search(text):
        return None
    text = AXIS_NAME.sub("", text) if ":" in text or "=" in text else text
    items = BRACKETED.findall(text)
    if len(items) < 20 and _has_rows(BRACKETED.sub("a1", text[:SNIFFED])):  # they are in a grid's caption
        items = []
    if len(items) < 2 and _is_compact(text):
        items = COMPACT.findall(text)
    elif len(items) < 2:
        lines = [line for line in text.split("\n") if re.search("[0-9#]", line) and not is_prose(line)]
        items = items or (lines if all(map(NUMBERS_ONLY.fullmatch, lines)) else [])
    rows = [INTEGER.findall(re.sub(r"\.0+\b", "", item) if ".0" in item else item) for item in items]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    if not 2 <= width <= MOST_NUMBERS or any(len(number) > 9 for row in rows for number in row):
        return None
    numbers = np.array([list(map(int, row)) for row in rows if len(row) == width], np.int64)
    odd = [item for item, row in zip(items, rows, strict=True) if len(row) != width]
    odd += BROKEN.findall(BRACKETED.sub("", text))[:1]
    if odd and width <= 3 and repeats_itself(numbers):
        raise InputError(f"{shown(odd[0].strip())} is not a square of {width} numbers, as the others are")
    return None if odd else numbers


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


def find_labels(text: str, known: set[str]) -> list[str]:
    """The nodes of a path through a graph whose labels, as text, are `known`."""
    if section := re.search(r"TOUR_SECTION\s+(.*?)(?:\s-1\b|\bEOF|\Z)", text, re.IGNORECASE | re.DOTALL):
        return section[1].split()
    labels: list[str] = []
    for line in filter(None, map(str.strip, text.split("\n"))):
        splits = (_split(line, separator, known) for separator in LABEL_SEPARATORS)
        parts = [line] if line in known else max(splits, key=lambda parts: _share(parts, known))
        if _share(parts, known) >= 0.5 or not is_prose(line):
            labels += parts
    return labels


def _split(line: str, separator: str, known: set[str]) -> list[str]:
    parts = (part.strip() for part in re.split(separator, line))
    return list(filter(None, (part if part in known else part.strip("[]()\"' ") for part in parts)))


def _share(parts: list[str], known: set[str]) -> float:
    return sum(part in known for part in parts) / max(1, len(parts))
