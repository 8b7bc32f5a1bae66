"""Read back the rows of a comparison, even after a spreadsheet has saved them in its own way."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from tourmodel.board.readers.files import opened, plain, read_text
from tourmodel.comparison import machine
from tourmodel.comparison.records import COLUMNS, FORMAT, inert
from tourmodel.comparison.results import CLAIMED, STATUSES, Comparison, Key, Row
from tourmodel.errors import InputError, located, shown
from tourmodel.strategies.table import STRATEGIES

AFRESH = "Give the same models, strategies and limits as before, or write to another file"
BLANKS = ("", "na", "n/a", "nan", "none", "null", "-")
SEPARATORS = ",;\t|"
PREAMBLE = 50  # lines that may stand above the header


def resume_from(path: Path, comparison: Comparison) -> None:
    """Add the file's rows that `comparison` lacks. A row that has no place in it is an error, not lost."""
    if not path.stat().st_size:
        return
    with opened(path) as file:
        read = _json_rows if path.suffix.lower() == ".json" else _csv_rows
        planned, found = set(comparison.runs()), dict[Key, Row]()
        for place, row in read(read_text(file), comparison):
            run = f"{row.strategy} on {row.model} with seed {row.seed}"
            if row.key not in planned:
                raise InputError(f"{place}: this comparison has no run of {run}. {AFRESH}")
            if found.setdefault(row.key, row) != row:
                raise InputError(f"{place}: this is a second, different row for {run}")
    known = {row.key for row in comparison.rows}
    comparison.rows.extend(row for key, row in found.items() if key not in known)


def _json_rows(text: str, comparison: Comparison) -> list[tuple[str, Row]]:
    try:
        saved = json.loads(text)
        _check_settings(saved, comparison)
        machines = [_machine_index(each, comparison) for each in saved["machines"]]
        rows = []
        for number, fields in enumerate(saved["rows"], 1):
            with located(place := f"row {number}"):
                index = _whole("machine", str(fields.get("machine")))
                more = {
                    "bound": _whole("bound", str(fields.get("bound"))),
                    "note": str(fields.get("note") or ""),
                    "machine": None if index is None else machines[index],
                }
                rows.append((place, _row({column: str(fields[column]) for column in COLUMNS}, **more)))
        return rows
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: this is not JSON: {error.msg}") from None
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
        raise InputError("this is not the JSON that compare writes") from None


def _check_settings(saved: dict[str, Any], comparison: Comparison) -> None:
    if saved["format"] != FORMAT:
        raise InputError(f"it has format {shown(saved['format'])}, and this version reads {FORMAT}")
    for limit, unit in (("time_limit", "s"), ("memory_limit", "MB")):
        if saved[limit] != getattr(comparison, limit):
            raise InputError(f"its runs had a {limit.replace('_', ' ')} of {saved[limit]:g} {unit}. {AFRESH}")
    for name, facts in comparison.models.items():
        if name in saved["models"] and saved["models"][name]["digest"] != facts.digest:
            raise InputError(f"its runs were on another model named {name}. {AFRESH}")


def _machine_index(described: dict[str, Any], comparison: Comparison) -> int:
    machine.in_words(described)  # a damaged one should fail now, and not in the report
    return comparison.machine_index(described)


def _csv_rows(text: str, comparison: Comparison) -> Iterator[tuple[str, Row]]:
    models, strategies = _spellings(comparison.models), _spellings(comparison.strategies)
    for place, cells in _records(text):
        cells["model"] = models.get(cells["model"], cells["model"])
        cells["strategy"] = strategy = strategies.get(cells["strategy"], cells["strategy"])
        is_claim = cells["status"].lower() == "impossible" and strategy.partition(":")[0] not in STRATEGIES
        with located(place):
            row = _row(cells, note=CLAIMED * is_claim)
        yield place, row


def _spellings(names: Iterable[str]) -> dict[str, str]:
    """A spreadsheet may keep the apostrophe that guards a name, or drop it."""
    return {_tidy(spell(name)): name for spell in (str, inert) for name in names}


def _tidy(cell: str) -> str:
    return plain(cell).strip().encode(errors="replace").decode()


def _records(text: str) -> Iterator[tuple[str, dict[str, str]]]:
    """The lines below the header, as cells by column. Blank lines and repeats of the header are skipped."""
    lines = io.StringIO(text)
    above, separator, header = _find_header(lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            place = f"line {above + reader.line_num}"
            if any(cells := list(map(_tidy, cells))) and list(map(_column, cells)) != header:
                if any(cells[len(header) :]) or any(c in COLUMNS[:-1] for c in header[len(cells) :]):
                    raise InputError(f"{place} has {len(cells)} cells, but the header has {len(header)}")
                yield place, {"objective": ""} | dict(zip(header, cells, strict=False))
    except csv.Error as error:
        raise InputError(f"line {above + reader.line_num}: {error}") from None


def _find_header(lines: Iterable[str]) -> tuple[int, str, list[str]]:
    for number, line in zip(range(1, PREAMBLE), lines, strict=False):
        for separator in SEPARATORS:
            if set(header := list(map(_column, line.split(separator)))) >= set(COLUMNS):
                if twice := [column for column in COLUMNS if header.count(column) > 1]:
                    raise InputError(f"line {number}: two columns are named {twice[0]}")
                return number, separator, header
    raise InputError(f"there is no header with the columns {', '.join(COLUMNS)}")


def _column(cell: str) -> str:
    return re.sub(r"[ -]", "_", _tidy(cell).strip('" ').lower())


def _row(cells: dict[str, str], **more: Any) -> Row:
    if (status := cells["status"].lower()) not in STATUSES:
        raise InputError(f"the status {shown(cells['status'])} is none of {', '.join(STATUSES)}")
    if (seed := _whole("seed", cells["seed"])) is None:
        raise InputError("the seed is missing")
    seconds, peak_mb = (_number(column, cells[column]) for column in ("seconds", "peak_mb"))
    objective = _whole("objective", cells["objective"])
    return Row(cells["model"], cells["strategy"], seed, status, seconds, peak_mb, objective, **more)


def _number(column: str, text: str) -> float:
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", text):
        raise InputError(
            f"{column}: the comma in {text} may mark thousands or decimals; write it with a point"
        )
    if not re.fullmatch(r"\+?([0-9]{1,15}[.,]?[0-9]{0,30}|[.,][0-9]{1,30})([eE][-+]?[0-9]{1,2})?", text):
        raise InputError(f"{column}: {shown(text)} is not a plain number, zero or more")
    return float(text.replace(",", "."))


def _whole(column: str, text: str) -> int | None:
    if text.lower() in BLANKS:
        return None
    if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", text) or not _number(column, text).is_integer():
        raise InputError(f"{column}: {shown(text)} is not a plain whole number")
    return int(_number(column, text))
