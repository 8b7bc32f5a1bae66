"""Lines of numbers above or below a grid that are none of its rows: a size, a start, a count."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Hashable

from tourmodel.board.readers.grid.lines import CELL, EMPTY, Body, TextLine
from tourmodel.board.readers.grid.sizes import StatedSize
from tourmodel.errors import InputError, shown

SIZE_LINE = re.compile(r" *([1-9][0-9]{0,8})(?:[ ,;\t]+([1-9][0-9]{0,8}))?[ ,;\t]*")
DIGIT = re.compile("[0-9]")
MOST_EXTRAS = 50  # lines at each end that are looked at


def drop_size_line(body: Body) -> None:
    """Programs often print the number of rows and columns first."""
    first, *rest = body.rows
    rest = list(itertools.dropwhile(lambda row: not row.text, rest))
    size = SIZE_LINE.fullmatch(first.text)
    if not size or len(rest) < 3:
        return
    row = rest[0].text.strip()
    width = len(row) if CELL.fullmatch(row) else len(CELL.findall(row))
    is_padded = first.text[-1] in ",;\t" and not re.fullmatch(r"(?:[^,;\t]+[,;\t])+[^,;\t]+", row)
    if (
        width > 2
        and not is_padded
        and sorted([int(size[1]), int(size[2] or size[1])]) == sorted([len(rest), width])
    ):
        body.rows = rest
        body.remarks.append(f"took line {first.line} for the size")


def settle_extras(body: Body, numbered: bool) -> None:
    """A first line of one or two numbers is the size, to be checked. Any other extra line is refused."""
    rows = [row for row in body.rows if row.text.strip(EMPTY)]
    extras = _extras(rows, numbered)
    if extras[:1] == rows[:1] != [] and (size := SIZE_LINE.fullmatch(rows[0].text)):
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
    """Lines at either end that have a number, none of the grid's other marks, and not its rows' form."""
    if len(rows) < 2:
        return []
    one_word = [bool(CELL.fullmatch(row.text.strip())) for row in rows[:99]]
    is_packed = not numbered and 2 * sum(one_word) > len(one_word)

    def cells(text: str) -> tuple[int, int]:
        found = CELL.findall(text)
        return len(found), len(found[0]) if is_packed and found else 0

    def separators(text: str) -> Hashable:
        return max(map(text.count, "\t;,|")) or None

    for form in (cells, separators, lambda text: None if DIGIT.search(text) else True):
        if (core := _core(rows, form)) is not None:
            break
    else:
        return []
    ends = [*rows[: core.start], *rows[core.stop :]]
    if not (ends := [row for row in ends if DIGIT.search(row.text)]):
        return []
    sample = "\n".join(row.text for row in rows[core][:200])
    is_longer = max(cells(row.text) for row in ends) > cells(rows[core.start].text)
    if form is cells and is_longer and not is_packed and DIGIT.search(sample):
        return []  # then the others are the short ones
    marks = set(re.sub(r"[-0-9\s,;|\"]|(?<=[0-9])\.", "", sample))
    first_column = min(_first_cell(row)[1] for row in rows[core])
    known = set(sample) if is_packed else set(CELL.findall(sample))

    def is_row(row: TextLine) -> bool:
        if marks & set(row.text) or (_first_cell(row)[0] >= first_column and not is_packed):
            return True
        if separators(row.text) and separators(row.text) == separators(inner := rows[core.start].text):
            is_full = len(CELL.findall(inner)) > max(3, *map(inner.count, "\t;,")) and "|" not in inner
            if not (is_full and SIZE_LINE.fullmatch(row.text.replace("0", "1"))):  # a spreadsheet pads them
                return True
        own = set(row.text.strip()) if is_packed else set(CELL.findall(row.text))
        return (is_packed and own <= known) or len({*"".join(own | known)}) == 1

    extras = [row for row in ends if not is_row(row)]
    return [] if extras and _is_one_run(rows) else extras


def _core(rows: list[TextLine], form: Callable[[str], Hashable]) -> slice | None:
    """The rows that have the usual form, if they are all together. Only those near the ends are looked at."""
    places = sorted({*range(len(rows))[: 2 * MOST_EXTRAS], *range(len(rows))[-2 * MOST_EXTRAS :]})
    forms = {at: form(rows[at].text) for at in places}
    tally = Counter(forms.values())
    usual = max(
        tally, key=lambda kind: (tally[kind], max(len(rows[at].text) for at in places if forms[at] == kind))
    )
    alike = [at for at in places if forms[at] == usual]
    is_together = len(alike) == places.index(alike[-1]) - places.index(alike[0]) + 1
    is_enough = len(alike) > max(1, len(places) / 2 - 1) or (
        len(rows) == 2 and alike == [1] and len(CELL.findall(rows[1].text)) > 3
    )
    return slice(alike[0], alike[-1] + 1) if usual is not None and is_together and is_enough else None


def _first_cell(row: TextLine) -> tuple[int, int]:
    found = CELL.search(row.text)
    return found.span() if found else (0, 0)


def _is_one_run(rows: list[TextLine]) -> bool:
    """Whether the numbers are a whole tour's, so that each belongs."""
    numbers = sorted(
        int(number) for row in rows for number in re.findall(r"(?<![-.0-9])[0-9]{1,10}", row.text)
    )
    steps = [number for number in numbers if number]
    return steps == list(range(1, len(steps) + 1)) and len(steps) > 2
