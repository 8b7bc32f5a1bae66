"""Tell titles, comments and column names from the rows of a grid."""

import re
from itertools import takewhile

from tourmodel.board.readers.grid.lines import CELL, EMPTY, TextLine
from tourmodel.errors import InputError, shown

CELL_WORDS = re.compile(r"\b(?:true|false|nan|none|null|yes)\b", re.IGNORECASE)
MAP_LETTERS = frozenset("sexo")  # a run of these is a row of a map, not a word
WORD = re.compile(r"[^\W\d_]+")
LETTER = re.compile(r"[A-Za-z\xaa-\u1fff\u3040-\ud7ff]")  # far quicker to search for than a WORD
COLUMN_NAMES = re.compile(r"[\s,;|\"']*(?:[a-z]{1,2}\d*(?:[\s,;|\"']++|$))++", re.IGNORECASE)
HOLE = re.compile(r"[-#._xX*·]+|-1")
STEP = re.compile(r"([0-9]++(?:\.[0-9]++e\+[0-9]++)?)(?:\.0*+|\D)?")  # or a slip of the pen for one
SETTING = re.compile(r" *[A-Za-z]\w* *=")
SETTINGS = re.compile(r"(?: *[A-Za-z]\w* *= *[0-9]+[ ,;\t]*)+")
SIZE_OR_DATE = re.compile(
    r"\W*+(?:\d+[x×]\d+\W*|\d+ × \d+\W*|(?:\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4})[\d\W]*)", re.I
)


def is_prose(line: str) -> bool:
    """Whether a line has a word in it, rather than only marks and numbers."""
    return any(map(_is_word, WORD.findall(CELL_WORDS.sub("", line))))


def _is_word(run: str) -> bool:
    letters = set(run.lower())
    return len(letters) >= (3 if run.isascii() else 2) and not letters <= MAP_LETTERS


def find_captions(rows: list[TextLine], marks: str) -> dict[int, str]:
    """The lines of words, by number. `marks`, and letters that the grid's rows use, make no word."""
    captions, letters = {}, set(marks.lower())
    for number, line in rows:
        own = {mark for mark in set(line.lower()) if mark.isalpha()} if LETTER.search(line) else set()
        named = not own <= MAP_LETTERS and COLUMN_NAMES.fullmatch(line) and _all_differ(line)
        stated = len(line) < 40 and (SIZE_OR_DATE.fullmatch(line) or SETTINGS.fullmatch(line))
        if named or stated or (len(own) > 1 and is_prose(line)):
            captions[number] = line
        else:
            letters |= own
    letters = set(filter(str.isalpha, letters)) - MAP_LETTERS
    return {n: line for n, line in captions.items() if not letters or not _uses_only(line, letters)}


def find_strays(rows: list[TextLine], captions: dict[int, str]) -> dict[int, str]:
    """Short lines around a grid of steps that hold no step: a prompt, a time, a count, a printed `True`."""
    rows = [row for row in rows if row.line not in captions and row.text.strip(EMPTY)]
    width = max(len(CELL.findall(row.text)) for row in rows[:9]) if len(rows) > 3 else 0
    too_large = 10 * sum(len(row.text) for row in rows)

    def is_stray(row: TextLine) -> bool:
        cells = CELL.findall(row.text)
        if not cells or len(cells) >= width or all(map(HOLE.fullmatch, cells)):
            return False
        steps = filter(None, map(STEP.fullmatch, cells))
        return bool(SETTING.match(row.text)) or all(float(step[1]) > too_large for step in steps)

    return dict([*takewhile(is_stray, rows), *takewhile(is_stray, reversed(rows))])


def _all_differ(line: str) -> bool:
    names = re.findall(r"\w+", line.lower())
    return len(set(names)) == len(names) and (len(names) > 1 or names == ["a"])


def _uses_only(line: str, letters: set[str]) -> bool:
    return {mark for mark in line.lower() if mark.isalpha()} <= letters | MAP_LETTERS


def between_captions(rows: list[TextLine], captions: dict[int, str]) -> list[TextLine]:
    """A spreadsheet's empty rows are kept, as they may be squares, unless they set off a caption."""
    places = [at for at, row in enumerate(rows) if row.text.strip(EMPTY) and row.line not in captions]
    if not places and captions:
        raise InputError(f"there is no grid here, only words such as {shown(next(iter(captions.values())))}")
    whole = [at for at, row in enumerate(rows) if row.text.strip() and row.line not in captions]
    if not whole:
        raise InputError("the grid is empty")
    first = places[0] if captions and min(captions) < rows[places[0]].line else whole[0]
    last = places[-1] if captions and max(captions) > rows[places[-1]].line else whole[-1]
    body = rows[first : last + 1]
    for number, line in captions.items():
        if body[0].line < number < body[-1].line:
            raise InputError(
                f"line {number}: {shown(line)} is in the middle of the grid. Give one grid at a time"
            )
        if _is_spoilt_row(line, body[0 if number < body[0].line else -1].text):
            raise InputError(f"line {number}: {shown(line)} is partly a row of the grid and partly words")
    return body


def _is_spoilt_row(line: str, row: str) -> bool:
    """Whether a line of words is so like `row` that skipping it might lose squares."""
    if SIZE_OR_DATE.match(line[:80]):
        return False
    cells, model = CELL.findall(line), CELL.findall(row)
    known = set(model)
    fitting = sum(cell.isdigit() or cell in known for cell in cells)
    lead = WORD.split(line, maxsplit=1)[0].strip()
    is_packed = len(model) == 1 and len(lead) >= max(3, len(model[0]) // 2) and set(lead) <= {*row, *".#"}
    return is_packed or (2 * fitting > len(cells) and 2 * fitting >= len(model) and fitting > 1)
