"""One model's result, and its line of JSON or CSV."""

import csv
import io
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Any

from tourmodel.comparison.spreadsheet import read_number, read_whole
from tourmodel.counting.result import digits
from tourmodel.errors import InputError, shown
from tourmodel.runtime.tabular import inert, printable

DECIDED = ("tour", "impossible", "counted")
STATUSES = (*DECIDED, "unknown", "unsupported", "error")
SOLVING, COUNTING = ("objective", "bound", "strategy", "reason"), ("count", "complete")


@dataclass(frozen=True)
class Row:
    """`model` is its name, and `reading` says how its file was read. `reason` is the kind of a "no".

    There are `count` tours if `complete`, and otherwise at least that many. `note` says why the work stopped
    short. `digest` is QUESTION-LIMITS, two hashes that tell whether the row still holds; like `squares`, it
    is missing if the model was not read.
    """

    model: str
    status: str
    seconds: float = 0.0
    squares: int | None = None
    objective: int | None = None
    bound: int | None = None
    strategy: str = ""
    reason: str = ""
    count: int | None = None
    complete: bool | None = None
    note: str = ""
    reading: str = ""
    digest: str = ""

    def __repr__(self) -> str:
        return f"<Row: {self.model}, {self.status}>"

    @property
    def is_decided(self) -> bool:
        return self.status in DECIDED

    @property
    def is_unreadable(self) -> bool:
        return self.status == "error" and not self.digest


def columns(counting: bool) -> tuple[str, ...]:
    unused = SOLVING if counting else COUNTING
    return tuple(field.name for field in fields(Row) if field.name not in unused)


def json_object(members: Mapping[str, Any]) -> str:
    """As `json.dumps`, which refuses a count of over 4,300 digits."""
    texts = {
        key: digits(value) if type(value) is int else json.dumps(value) for key, value in members.items()
    }
    return "{" + ", ".join(f'"{key}": {text}' for key, text in texts.items()) + "}"


def json_line(row: Row, counting: bool, answer: str) -> bytes:
    """`answer` is the JSON object that the worker made, if any. What it lacks goes in front."""
    members = {"name": row.model} | {key: getattr(row, key) for key in columns(counting)[1:]}
    if not counting:
        kept = ("name", "squares", "reading", "digest") + ("status", "seconds", "note") * (not answer)
        members = {key: value for key, value in members.items() if key in kept}
    head = json_object({key: value for key, value in members.items() if value not in (None, "")})
    return (f"{head[:-1]}, {answer[1:]}\n" if answer else f"{head}\n").encode()


def from_json(line: bytes, counting: bool) -> Row:
    try:
        saved = json.loads(line, parse_int=(lambda text: int(Decimal(text))) if counting else None)
        saved |= {"model": saved["name"], "reason": saved.get("reason", {}).get("kind")}
        values = {key: saved[key] for key in columns(counting) if saved.get(key) is not None}
        return from_cells({key: digits(one) if type(one) is int else str(one) for key, one in values.items()})
    except InputError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
        raise InputError("this is not the JSON that batch writes") from None


def csv_line(values: list[Any]) -> bytes:
    def cell(value: Any) -> Any:
        if isinstance(value, str):
            return inert(printable(value))
        if isinstance(value, float):
            return f"{value:.4f}"
        return digits(value) if type(value) is int else value

    csv.writer(text := io.StringIO()).writerow(map(cell, values))
    return text.getvalue().encode(errors="replace")


def from_cells(cells: dict[str, str]) -> Row:
    if (status := cells["status"].lower()) not in STATUSES:
        raise InputError(f"the status {shown(cells['status'])} is none of {', '.join(STATUSES)}")
    values: dict[str, Any] = {key: read_whole(key, cells.get(key, "")) for key in ("squares", *SOLVING[:2])}
    values |= {key: cells.get(key, "") for key in ("strategy", "reason", "note", "reading", "digest")}
    if count := cells.get("count"):
        if not re.fullmatch("[0-9]+", count):
            raise InputError(f"count: {shown(count)} is not a plain whole number")
        values |= {"count": int(Decimal(count)), "complete": cells["complete"].lower() == "true"}
    return Row(cells["model"], status, read_number("seconds", cells["seconds"]), **values)
