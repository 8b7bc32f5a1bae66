"""Take away the numbers that count a grid's rows and columns."""

import itertools
import re
from collections.abc import Iterable

from tourmodel.board.readers.grid.rows import CELL, Body, Row

LABEL = re.compile(r'[ |]*"?([0-9]{1,9})"?(?: *[|:,;\t]|\.(?= )|(?= )|(?=[.#]{2}))')
RIGHT_LABEL = re.compile(r"(?<=[ |,;\t])[0-9]{1,9}[ |]*$")


def drop_size_line(body: Body) -> None:
    """Programs often print the number of rows and columns first."""
    first, *rest = body.rows
    rest = list(itertools.dropwhile(lambda row: not row.text, rest))
    size = re.fullmatch(r" *([1-9][0-9]{0,8})(?:[ ,;\t]+([1-9][0-9]{0,8}))?", first.text)
    if not size or len(rest) < 3:
        return
    row = rest[0].text.strip()
    width = len(row) if CELL.fullmatch(row) else len(CELL.findall(row))
    if width > 2 and sorted([int(size[1]), int(size[2] or size[1])]) == sorted([len(rest), width]):
        body.rows = rest
        body.remarks.append(f"took line {first.line} for the size")


def drop_axes(body: Body, numbered: bool, lettered: bool) -> None:
    """Take away numbers that count the columns or the rows."""
    rows, count = body.rows, len(body.remarks)
    for end, rest in () if lettered else ((0, slice(1, None)), (-1, slice(-1))):
        heading = CELL.findall(rows[end].text)
        if len(heading) == 1 and len(heading[0]) <= 10:
            heading = list(heading[0])
        if len(heading) > 2 and _is_axis(heading, rows[rest], numbered):
            rows, lettered = rows[rest], True
            body.remarks[count:] = ["skipped the axes"]
    filled = [row for row in rows if row.text]
    labels = list(itertools.takewhile(bool, (LABEL.match(row.text) for row in filled)))
    if len(labels) == len(filled) and (lettered or len(filled) > 2):
        names = [label[1] for label in labels if label]
        bare = [_unlabelled(row, label) for row, label in zip(filled, labels, strict=True) if label]
        if _is_axis(names, bare, numbered, lettered):
            rows = _without_right_labels(bare, names, numbered)
            body.remarks[count:] = ["skipped the axes"]
    body.rows = rows


def _unlabelled(row: Row, label: re.Match[str]) -> Row:
    """Columns stay in line, and a bar stays as the grid's frame."""
    rest = row.text[label.end() :]
    if label[0][-1] in ",;\t":
        return Row(row.line, rest)
    return Row(row.line, ("|" if label[0][-1] == "|" else "").rjust(label.end()) + rest)


def _without_right_labels(rows: list[Row], names: list[str], numbered: bool) -> list[Row]:
    found = [RIGHT_LABEL.search(row.text[-40:]) for row in rows]
    if len(rows) < 3 or [label and label[0].strip(" |") for label in found] != names:
        return rows
    bare = [Row(row.line, RIGHT_LABEL.sub("", row.text).rstrip(" ,;")) for row in rows]
    return bare if _is_axis(names, bare, numbered) else rows


def _is_axis(names: list[str], rest: list[Row], numbered: bool, lettered: bool = False) -> bool:
    """Whether these count up or down, and are no steps: a king's tour may run along an edge."""
    if not all(name.isascii() and name.isdigit() and len(name) < 10 for name in names):
        return False
    numbers = list(map(int, names))
    low = min(numbers, default=2)
    run = list(range(low, low + len(numbers)))
    if run not in (numbers, numbers[::-1]) or not any(row.text.strip(" |,;") for row in rest):
        return False
    if low > 1:  # a part of a larger diagram
        return lettered and not numbered and not _numbers_in(rest)
    if not (others := _numbers_in(rest)):
        return not numbered
    return not others.isdisjoint(run[1 - low :]) or (lettered and run[-1] + 1 not in others)


def _numbers_in(rows: Iterable[Row]) -> set[int]:
    return {int(number) for row in rows for number in re.findall(r"[0-9]{1,10}", row.text)}
