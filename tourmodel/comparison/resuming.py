"""Read back the rows of a comparison."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tourmodel.board.readers.files import opened, read_text
from tourmodel.comparison.records import COLUMNS, FORMAT
from tourmodel.comparison.results import CLAIMED, COUNTS, STATUSES, Comparison, Key, Row
from tourmodel.comparison.spreadsheet import csv_records, read_number, read_whole, spellings
from tourmodel.errors import InputError, located, shown
from tourmodel.runner import machine
from tourmodel.search.table import STRATEGIES

AFRESH = "Give the same models, strategies and limits as before, or write to another file"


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
                index = read_whole("machine", str(fields.get("machine")))
                more = {
                    "bound": read_whole("bound", str(fields.get("bound"))),
                    "note": str(fields.get("note") or ""),
                    "machine": None if index is None else machines[index],
                }
                rows.append((place, _row({column: str(value) for column, value in fields.items()}, **more)))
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
        if (had := saved[limit] or math.inf) != getattr(comparison, limit):
            raise InputError(f"its runs had a {limit.replace('_', ' ')} of {had:g} {unit}. {AFRESH}")
    for name, facts in comparison.models.items():
        if name in saved["models"] and saved["models"][name]["digest"] != facts.digest:
            raise InputError(f"its runs were on another model named {name}. {AFRESH}")


def _machine_index(described: dict[str, Any], comparison: Comparison) -> int:
    machine.in_words(described)  # a damaged one should fail now, and not in the report
    return comparison.machine_index(described)


def _csv_rows(text: str, comparison: Comparison) -> Iterator[tuple[str, Row]]:
    models, strategies = spellings(comparison.models), spellings(comparison.strategies)
    for place, cells in csv_records(text, COLUMNS):
        cells["model"] = models.get(cells["model"], cells["model"])
        cells["strategy"] = strategy = strategies.get(cells["strategy"], cells["strategy"])
        is_claim = cells["status"].lower() == "impossible" and strategy.partition(":")[0] not in STRATEGIES
        with located(place):
            row = _row(cells, note=CLAIMED * is_claim)
        yield place, row


def _row(cells: dict[str, str], **more: Any) -> Row:
    if (status := cells["status"].lower()) not in STATUSES:
        raise InputError(f"the status {shown(cells['status'])} is none of {', '.join(STATUSES)}")
    if (seed := read_whole("seed", cells["seed"])) is None:
        raise InputError("the seed is missing")
    seconds, peak_mb = (read_number(column, cells[column]) for column in ("seconds", "peak_mb"))
    objective = read_whole("objective", cells["objective"])
    more |= {name: read_whole(name, cells.get(name, "")) for name in COUNTS}
    return Row(cells["model"], cells["strategy"], seed, status, seconds, peak_mb, objective, **more)
