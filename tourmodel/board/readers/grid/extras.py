"""Lines of numbers above or below a grid that are none of its rows: a size, a start, a count."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import dropwhile, takewhile

from tourmodel.board.readers.grid.lines import CELL, EMPTY, Body, TextLine
from tourmodel.board.readers.grid.sizes import StatedSize
from tourmodel.errors import InputError, shown

SIZE_LINE = re.compile(r" *([1-9][0-9]{0,8})(?:[ ,;\t]+([1-9][0-9]{0,8}))?[ ,;\t]*")
BARE_NUMBERS = re.compile(r'[-\s,;:()\[\]"]*+[0-9][-0-9\s,;:()\[\]"]*+')
DIGIT = re.compile("[0-9]")
BITS = {"0", "1"}
SAMPLE = 100  # lines at each end that are looked at


def drop_size_line(body: Body) -> None:
    """Programs often print the number of rows and columns first."""
    first, *rest = body.rows
    rest = list(dropwhile(lambda row: not row.text, rest))
    size = SIZE_LINE.fullmatch(first.text)
    if not size or len(rest) < 3:
        return
    row = rest[0].text.strip()
    width = len(row) if CELL.fullmatch(row) else len(CELL.findall(row))
    is_full_row = re.fullmatch(r"(?:[^,;\t]+[,;\t])+[^,;\t]+", row)
    may_be_row = width <= 2 or (first.text[-1] in ",;\t" and not is_full_row)
    sides = [int(size[1]), int(size[2] or size[1])]
    if not may_be_row and sorted(sides) == sorted([len(rest), width]):
        body.rows = rest
        body.remarks.append(f"took line {first.line} for the size")


def settle_extras(body: Body, numbered: bool) -> None:
    """A first line of one or two numbers is the size, to be checked. Any other extra line is refused."""
    rows = [row for row in body.rows if row.text.strip(EMPTY)]
    extras = _extras(rows, numbered)
    if extras and extras[0] == rows[0] and (size := SIZE_LINE.fullmatch(rows[0].text)):
        line = extras.pop(0).line
        body.sizes.append(StatedSize(line, tuple(int(side) for side in size.groups() if side)))
        body.remarks.append(f"took line {line} for the size")
        body.rows = body.rows[body.rows.index(rows[1]) :]
    if extras:
        start = "" if numbered else " (a start goes in --start)"
        raise InputError(
            f"line {extras[0].line}: {shown(extras[0].text.strip())} is unlike the rows of the grid. "
            f"If it is one, fill it out with holes; if not, remove it{start}"
        )


def _extras(rows: list[TextLine], numbered: bool) -> list[TextLine]:
    """Lines at either end that have only numbers, and not the form of the other rows."""
    if len(rows) < 2:
        return []
    sample = rows[:SAMPLE] + rows[max(SAMPLE, len(rows) - SAMPLE) :]
    widths = Counter(_width(row.text) for row in sample)
    usual = max(widths, key=lambda width: (widths[width], width))
    is_packed = usual == 1 and not numbered
    has_numbers = 2 * sum(bool(DIGIT.search(row.text)) for row in sample) > len(sample)
    if not has_numbers:
        inner = [row for row in sample if not BARE_NUMBERS.fullmatch(row.text)]
    elif 2 * widths[usual] >= len(sample):
        inner = [row for row in sample if _width(row.text) == usual][len(sample) // 4 :]
    else:
        return []  # the rows are so ragged that none is unlike the others
    marks, margin = _marks(inner), min(map(_first_cell_end, inner))
    if is_packed and marks <= BITS:
        marks = BITS
    is_even = all(_width(row.text) == usual for row in inner)

    def is_extra(row: TextLine) -> bool:
        if not BARE_NUMBERS.fullmatch(row.text) or len(marks | _marks([row])) == 1:
            return False
        if is_packed:
            is_as_long = len(row.text) == len(inner[0].text)
            return _width(row.text) > 1 or not (is_as_long or _marks([row]) <= marks)
        is_indented = len(row.text) - len(row.text.lstrip(" ")) >= margin
        is_alike = _width(row.text) >= usual if has_numbers else is_even and _width(row.text) == usual
        return not is_indented and not is_alike

    extras = list(dict.fromkeys([*takewhile(is_extra, sample), *takewhile(is_extra, reversed(sample))]))
    return [] if extras and _is_one_run(rows) else sorted(extras)


def _width(line: str) -> int:
    """The number of cells, were the line a row and not packed."""
    separators = max(map(line.count, "\t;,|"))
    return separators + 1 if separators else len(line.split())


def _marks(rows: Iterable[TextLine]) -> set[str]:
    return {mark for row in rows for cell in CELL.findall(row.text) for mark in cell}


def _first_cell_end(row: TextLine) -> int:
    found = CELL.search(row.text)
    return found.end() if found else 0


def _is_one_run(rows: list[TextLine]) -> bool:
    """Whether the numbers are a whole tour's, so that each belongs."""
    numbers = (int(number) for row in rows for number in re.findall(r"(?<![-.0-9])[0-9]{1,10}", row.text))
    steps = sorted(filter(None, numbers))
    return len(steps) > 2 and steps == list(range(1, len(steps) + 1))
