"""Take away the numbers and letters that name a grid's rows and columns."""

import re
from collections.abc import Iterable
from string import ascii_lowercase

from tourmodel.board.readers.grid.captions import COLUMN_NAMES
from tourmodel.board.readers.grid.lines import CELL, Body, TextLine

LABEL = re.compile(r'[ |]*"?([0-9]{1,9})"?(?: *[|:,;\t]|\.(?= )|(?= )|(?=[.#]{2}))')
LETTER_LABEL = re.compile(r'[ |]*"?([A-Za-z])"?(?: *[|:,;\t]|[.)](?= )|(?= ))')
ALPHABETS = [  # a run of letters from a, and one down to a
    re.compile("(?:".join(ascii_lowercase) + ")?" * 25),
    re.compile("|".join(ascii_lowercase[last::-1] for last in range(25, 0, -1))),
]
RIGHT_LABEL = re.compile(r"(?<=[ |,;\t])[0-9]{1,9}[ |]*$")


def without_letters(rows: list[TextLine], marks: str) -> list[TextLine] | None:
    """The rows without the letters that name them, and without the names of columns beside them."""
    filled = [at for at, row in enumerate(rows) if row.text.strip()]
    labels = [LETTER_LABEL.match(rows[at].text) for at in filled]
    letters = "".join(label[1].lower() if label else " " for label in labels)
    runs = [(found.start(), found.end()) for pattern in ALPHABETS for found in pattern.finditer(letters)]
    first, last = max(runs, key=lambda run: (run[1] - run[0], run[0]), default=(0, 0))
    if last - first < 2 or set(letters[first:last]) & set(marks.lower()):
        return None
    bare = dict(enumerate(rows))
    for at, label in zip(filled[first:last], labels[first:last], strict=True):
        assert label
        line, text = _unlabelled(rows[at], label)
        bare[at] = TextLine(line, re.sub(rf"(?<=[ |,;\t]){label[1]}[ |]*$", "", text).rstrip(" "))
    texts = [bare[at].text for at in filled[first:last]]
    if any(COLUMN_NAMES.fullmatch(text) and len(set(CELL.findall(text))) > 2 for text in texts):
        return None  # the cells are letters too
    for at in [*filled[:first][-1:], *filled[last:][:1]]:
        if len(run := _counts(CELL.findall(rows[at].text))) > 1 and run[0] < 2:
            del bare[at]
    return list(bare.values())


def drop_axes(body: Body, numbered: bool, lettered: bool) -> None:
    """Take away numbers that count the columns or the rows. `lettered` says that the columns had names."""
    rows = body.rows if lettered else _without_column_numbers(body.rows, numbered)
    has_column_names = lettered or len(rows) < len(body.rows)
    rows = _without_row_numbers(rows, numbered, has_column_names)
    if rows != body.rows:
        body.rows = rows
        body.remarks.append("skipped the axes")


def _without_column_numbers(rows: list[TextLine], numbered: bool) -> list[TextLine]:
    for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
        heading = CELL.findall(rows[end].text)
        if len(heading) == 1 and len(heading[0]) <= 10:
            heading = list(heading[0])
        if len(heading) > 2 and _is_axis(heading, rows[rest], numbered):
            rows = rows[rest]
    return rows


def _without_row_numbers(rows: list[TextLine], numbered: bool, has_column_names: bool) -> list[TextLine]:
    names, bare = [], []
    for row in filter(lambda row: row.text, rows):
        if not (label := LABEL.match(row.text)):
            return rows
        names.append(label[1])
        bare.append(_unlabelled(row, label))
    is_one_column = all(len(CELL.findall(row.text)) == 1 for row in bare)
    are_edges = is_one_column and any(re.search("[2-9]", row.text) for row in bare)
    if not has_column_names and (len(names) <= 2 or are_edges):
        return rows
    if not _is_axis(names, bare, numbered, has_column_names):
        return rows
    return _without_right_labels(bare, names, numbered)


def _unlabelled(row: TextLine, label: re.Match[str]) -> TextLine:
    """Columns stay in line, and a bar stays as the grid's frame."""
    rest = row.text[label.end() :]
    if label[0][-1] in ",;\t":
        return TextLine(row.line, rest)
    return TextLine(row.line, ("|" if label[0][-1] == "|" else "").rjust(label.end()) + rest)


def _without_right_labels(rows: list[TextLine], names: list[str], numbered: bool) -> list[TextLine]:
    found = [RIGHT_LABEL.search(row.text[-40:]) for row in rows]
    if len(rows) < 3 or [label and label[0].strip(" |") for label in found] != names:
        return rows
    bare = [TextLine(row.line, RIGHT_LABEL.sub("", row.text).rstrip(" ,;")) for row in rows]
    return bare if _is_axis(names, bare, numbered) else rows


def _is_axis(names: list[str], rest: list[TextLine], numbered: bool, lettered: bool = False) -> bool:
    """Whether these count up or down, and are no steps: a king's tour may run along an edge."""
    if not (run := _counts(names)) or not any(row.text.strip(" |,;") for row in rest):
        return False
    low = run[0]
    if low > 1:  # a part of a larger diagram
        return lettered and not numbered and not _numbers_in(rest)
    if not (others := _numbers_in(rest)):
        return not numbered
    return not others.isdisjoint(run[1 - low :]) or (lettered and run[-1] + 1 not in others)


def _counts(names: list[str]) -> list[int]:
    """The numbers in rising order, if they count up or down."""
    if not names or not all(name.isascii() and name.isdigit() and len(name) < 10 for name in names):
        return []
    numbers = list(map(int, names))
    run = list(range(min(numbers), min(numbers) + len(numbers)))
    return run if run in (numbers, numbers[::-1]) else []


def _numbers_in(rows: Iterable[TextLine]) -> set[int]:
    return {int(number) for row in rows for number in re.findall(r"[0-9]{1,10}", row.text)}
