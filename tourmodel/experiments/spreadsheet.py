"""Rows as CSV, which is read back even after a spreadsheet has saved it in its own way."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any

from tourmodel.board.readers.files import plain
from tourmodel.counting.result import digits
from tourmodel.errors import InputError, located, shown
from tourmodel.experiments.row import COUNTS, STATUSES, Row
from tourmodel.rules.objectives import Score
from tourmodel.runtime.tabular import inert, printable

BLANKS = ("", "na", "n/a", "nan", "none", "null", "-")
SEPARATORS = ",;\t|"
PREAMBLE = 50  # lines that may stand above the header
EXACT = 15  # digits of a number that a spreadsheet keeps
NUMBER = r"([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]{1,2})?"


def line(cells: Iterable[Any]) -> bytes:
    csv.writer(text := io.StringIO()).writerow(cells)
    return text.getvalue().encode(errors="replace")


def row_line(row: Row, columns: Iterable[str], decimals: int) -> bytes:
    def cell(column: str) -> Any:
        value = getattr(row, column)
        if isinstance(value, str):
            return inert(printable(value))
        if isinstance(value, float):
            return f"{value:.{decimals if column == 'seconds' else 1}f}"
        return digits(value) if type(value) is int else value

    return line(map(cell, columns))


def spellings(names: Collection[str]) -> dict[str, str]:
    """Each name, by the ways that it may come back. A spreadsheet may keep the apostrophe, or drop it."""
    ways = (printable, lambda name: inert(printable(name)), str, inert)
    return {_tidy(spell(name)): name for spell in ways for name in names}


def _tidy(cell: str) -> str:
    return plain(cell).strip().encode(errors="replace").decode()


def records(text: str, columns: tuple[str, ...]) -> Iterator[tuple[str, dict[str, str]]]:
    """The lines below the header, as cells by column. Blank lines and repeats of the header are skipped.

    The header must have all of `columns`. A line may stop short of the last of them.
    """
    lines = io.StringIO(text)
    above, separator, header = _find_header(lines, columns)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for untidy in reader:
            place, cells = f"line {above + reader.line_num}", list(map(_tidy, untidy))
            if not any(cells) or list(map(_column, cells)) == header:
                continue
            if any(cells[len(header) :]) or set(columns[:-1]) & set(header[len(cells) :]):
                raise InputError(f"{place} has {len(cells)} cells, but the header has {len(header)}")
            yield place, dict(zip(header, cells, strict=False))
    except csv.Error as error:
        raise InputError(f"line {above + reader.line_num}: {error}") from None


def _find_header(lines: Iterable[str], columns: tuple[str, ...]) -> tuple[int, str, list[str]]:
    for number, text in zip(range(1, PREAMBLE), lines, strict=False):
        for separator in SEPARATORS:
            header = list(map(_column, text.split(separator)))
            if set(header) >= set(columns):
                if twice := [column for column in columns if header.count(column) > 1]:
                    raise InputError(f"line {number}: two columns are named {twice[0]}")
                return number, separator, header
    raise InputError(f"there is no header with the columns {', '.join(columns)}")


def _column(cell: str) -> str:
    return re.sub(r"[ -]", "_", _tidy(cell).strip('" ').lower())


def read_row(fields: Mapping[str, Any], columns: Iterable[str]) -> Row:
    """From the cells of a CSV or the members of JSON. Those that are not in `columns` are the user's own."""
    values = {}
    for column in columns:
        given = fields.get(column)
        text = "" if given is None else digits(given) if type(given) is int else str(given)
        with located(column):
            values[column] = READERS.get(column, str)(text)
    return Row(**values)


def _status(text: str) -> str:
    if text.lower() not in STATUSES:
        raise InputError(f"{shown(text)} is none of {', '.join(STATUSES)}")
    return text.lower()


def _flag(text: str) -> bool | None:
    if text.lower() not in (*BLANKS, "true", "false"):
        raise InputError(f"{shown(text)} is neither True nor False")
    return None if text.lower() in BLANKS else text.lower() == "true"


def _number(text: str) -> float:
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", text):
        raise InputError(f"the comma in {text} may mark thousands or decimals; write it with a point")
    if len(text) > 50 or not re.fullmatch(rf"\+?{NUMBER}", text):
        raise InputError(f"{shown(text)} is not a plain number, zero or more")
    return float(text.replace(",", "."))


def _whole(text: str) -> int | None:
    """1.000 may be a thousand, and 1.23E+11 has lost its last digits, so neither will do."""
    if text.lower() in BLANKS:
        return None
    if re.fullmatch(rf"[-+]?{NUMBER}", text) and not re.fullmatch(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}", text):
        number = Decimal(text.replace(",", "."))
        if number == int(number) and int(number.as_tuple().exponent) <= 0:
            return int(number)
    raise InputError(f"{shown(text)} is not a plain whole number")


def _value(text: str) -> Score | None:
    if re.fullmatch(r"\[ *-?[0-9]{1,99}( *, *-?[0-9]{1,99})* *\]", text):
        return [int(item) for item in text[1:-1].split(",")]
    return _whole(text)


def may_be_rounded(count: int | None) -> bool:
    """Whether all but the digits that a spreadsheet keeps are zeros."""
    return count is not None and count >= 10**EXACT and len(digits(count).rstrip("0")) <= EXACT


READERS: dict[str, Callable[[str], Any]] = {
    "status": _status,
    "complete": _flag,
    **dict.fromkeys(("seconds", "peak_mb"), _number),
    **dict.fromkeys(("objective", "bound"), _value),
    **dict.fromkeys(("seed", "squares", "count", "machine", *COUNTS), _whole),
}
