"""Read back a CSV of results, even after a spreadsheet has saved it in its own way."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from tourmodel.board.readers.files import plain
from tourmodel.errors import InputError, shown
from tourmodel.runtime.tabular import inert

BLANKS = ("", "na", "n/a", "nan", "none", "null", "-")
SEPARATORS = ",;\t|"
PREAMBLE = 50  # lines that may stand above the header


def spellings(names: Iterable[str]) -> dict[str, str]:
    """A spreadsheet may keep the apostrophe that guards a name, or drop it."""
    return {_tidy(spell(name)): name for spell in (str, inert) for name in names}


def _tidy(cell: str) -> str:
    return plain(cell).strip().encode(errors="replace").decode()


def csv_records(text: str, columns: tuple[str, ...]) -> Iterator[tuple[str, dict[str, str]]]:
    """The lines below the header, as cells by column. Blank lines and repeats of the header are skipped.

    The header must have all of `columns`. A line may stop short of the last of them.
    """
    lines = io.StringIO(text)
    above, separator, header = _find_header(lines, columns)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            place = f"line {above + reader.line_num}"
            if any(cells := list(map(_tidy, cells))) and list(map(_column, cells)) != header:
                if any(cells[len(header) :]) or any(c in columns[:-1] for c in header[len(cells) :]):
                    raise InputError(f"{place} has {len(cells)} cells, but the header has {len(header)}")
                yield place, {columns[-1]: ""} | dict(zip(header, cells, strict=False))
    except csv.Error as error:
        raise InputError(f"line {above + reader.line_num}: {error}") from None


def _find_header(lines: Iterable[str], columns: tuple[str, ...]) -> tuple[int, str, list[str]]:
    for number, line in zip(range(1, PREAMBLE), lines, strict=False):
        for separator in SEPARATORS:
            if set(header := list(map(_column, line.split(separator)))) >= set(columns):
                if twice := [column for column in columns if header.count(column) > 1]:
                    raise InputError(f"line {number}: two columns are named {twice[0]}")
                return number, separator, header
    raise InputError(f"there is no header with the columns {', '.join(columns)}")


def _column(cell: str) -> str:
    return re.sub(r"[ -]", "_", _tidy(cell).strip('" ').lower())


def read_number(column: str, text: str) -> float:
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", text):
        raise InputError(
            f"{column}: the comma in {text} may mark thousands or decimals; write it with a point"
        )
    if not re.fullmatch(r"\+?([0-9]{1,15}[.,]?[0-9]{0,30}|[.,][0-9]{1,30})([eE][-+]?[0-9]{1,2})?", text):
        raise InputError(f"{column}: {shown(text)} is not a plain number, zero or more")
    return float(text.replace(",", "."))


def read_whole(column: str, text: str) -> int | None:
    if text.lower() in BLANKS:
        return None
    if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", text) or not read_number(column, text).is_integer():
        raise InputError(f"{column}: {shown(text)} is not a plain whole number")
    return int(read_number(column, text))
