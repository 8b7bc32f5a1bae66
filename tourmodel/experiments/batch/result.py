"""The result of a batch, and its tables: a grid for each range of rectangles, and a list of the rest."""

import json
import pickle
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from tourmodel.answer.answer import Answer
from tourmodel.counting.result import digits
from tourmodel.experiments.experiment import Experiment, Key
from tourmodel.experiments.row import Row
from tourmodel.experiments.workers.order import Fields
from tourmodel.rules.objectives import score_text
from tourmodel.runtime.tabular import BLANK, Cell, Table, duration, first_few
from tourmodel.runtime.words import listed, plural

Grid = tuple[range, range]  # the numbers of rows and of columns

FORMAT = 1
FIRST, LAST = ("model", "status", "seconds", "squares"), ("note", "reading", "digest")
SOLVING, COUNTING = ("objective", "bound", "strategy", "reason"), ("count", "complete")
LONGEST = 30  # digits of a count that are shown
MARKS = {"unknown": "faint", "unsupported": "faint", "error": "alarm"}
VERDICTS = {"impossible": "no tour", "unknown": "undecided"}
PHRASES = {"tour": "with a tour", "no tour": "with no tour", "error": "failed"}
SIGNS = {"tour": "T", "impossible": ".", "unknown": "?", "unsupported": "?", "error": "!"}
MEANINGS = {
    "T": "a tour",
    ".": "no tour",
    "*": "proved optimal",
    "+": "at least",
    "?": "undecided",
    "!": "an error",
}


@dataclass(repr=False)
class Batch(Experiment):
    """An experiment with one run for each model. `answers` is by the model's name."""

    counting: bool = False
    grids: tuple[Grid, ...] = ()
    answers: dict[str, Answer] = field(default_factory=dict)

    noun, decimals = "model", 4
    recorded = (*FIRST, *SOLVING, *COUNTING, *LAST)

    def __repr__(self) -> str:
        return f"<Batch: {self.summary}>"

    def key_of(self, row: Row) -> Key:
        return row.model, "", 0

    def add(self, key: Key, fields: Fields) -> None:
        if packed := fields.get("pickle"):
            self.answers[key[0]] = pickle.loads(packed)
        super().add(key, fields)

    @property
    def columns(self) -> tuple[str, ...]:
        return (*FIRST, *(COUNTING if self.counting else SOLVING), *LAST)

    @property
    def complete(self) -> bool:
        """Whether every model has a tour, a "no" or a count."""
        return sum(row.is_answered for row in self.rows) == self.planned

    @property
    def summary(self) -> str:
        """Such as "9 models: 2 with a tour and 7 with no tour."."""
        size = plural(self.planned, "model")
        if len(self.rows) < self.planned:
            size = f"{len(self.rows):,} of {size}"
        tally = Counter(map(_verdict, self.rows))
        parts = [f"{number:,} {PHRASES.get(verdict, verdict)}" for verdict, number in tally.most_common()]
        return f"{size}: {listed(parts)}." if parts else f"{size}."

    def to_json(self) -> str:
        """The rows, without their tours and proofs."""
        rows = (json_object({key: getattr(row, key) for key in self.columns}) for row in self.rows)
        head = json_object({"format": FORMAT, "models": self.planned, "complete": self.complete})
        return f'{head[:-1]}, "rows": [{", ".join(rows)}]}}'

    def tables(self) -> list[Table]:
        rows, in_grids = {row.model: row for row in self.rows}, self._in_grids()
        made = [_grid_table(grid, rows) for grid in self.grids]
        if others := [row for row in self.rows if row.model not in in_grids]:
            made.append(_list_table(others, self.counting))
        return made

    def sentences(self) -> list[str]:
        """The notes that a grid has no room for, and the summary."""
        by_note, in_grids = defaultdict(list), self._in_grids()
        for row in self.rows:
            if row.note and row.model in in_grids:
                by_note[row.note.removeprefix(f"{row.model}: ")].append(row.model)
        notes = [f"{listed(names[:5], len(names))}: {note}" for note, names in by_note.items()]
        return [*first_few(notes), self.summary]

    def _in_grids(self) -> set[str]:
        return {f"{height}x{width}" for grid in self.grids for height, width in product(*grid)}


def is_unreadable(row: Row) -> bool:
    return row.status == "error" and not row.digest


def json_object(members: Mapping[str, Any]) -> str:
    """As `json.dumps`, which refuses a count of over 4,300 digits."""
    texts = {
        key: digits(value) if type(value) is int else json.dumps(value) for key, value in members.items()
    }
    return "{" + ", ".join(f'"{key}": {text}' for key, text in texts.items()) + "}"


def _grid_table(grid: Grid, rows: dict[str, Row]) -> Table:
    """A model that has no row yet is blank."""
    heights, widths = grid
    body = [[Cell(str(high)), *(_sign(rows.get(f"{high}x{wide}")) for wide in widths)] for high in heights]
    legend = "Rows down, columns across"
    if meanings := _meanings([cell.text for line in body for cell in line]):
        legend += f": {meanings}"
    return Table("Sizes", ["", *map(str, widths)], body, legend, ())


def _list_table(rows: list[Row], counting: bool) -> Table:
    header = ["Model", "Squares", "Result", "Tours" if counting else "Value", "Time", "Note"]
    body = [
        [
            Cell(row.model),
            Cell(BLANK if row.squares is None else f"{row.squares:,}"),
            Cell(_verdict(row), mark=MARKS.get(row.status, "")),
            Cell(_number(row)),
            Cell(duration(row.seconds) if row.digest else BLANK),
            Cell(row.note or _source(row)),
        ]
        for row in rows
    ]
    numbers = list(map(_number, rows))
    if not any(numbers):
        del header[3]
        body = [line[:3] + line[4:] for line in body]
    return Table("Models", header, body, _meanings(numbers), (0, 2, len(header) - 1))


def _meanings(texts: list[str]) -> str:
    used = {text[-1:] for text in texts}
    return ", ".join(f"{sign} {meaning}" for sign, meaning in MEANINGS.items() if sign in used)


def _sign(row: Row | None) -> Cell:
    if row is None:
        return Cell("")
    text = _number(row) if row.count or row.is_answered else ""
    return Cell(text or SIGNS[row.status], mark=MARKS.get(row.status, ""))


def _number(row: Row) -> str:
    if row.objective is not None:
        return score_text(row.objective) + ("" if row.is_unproved else "*")
    if row.count is None:
        return ""
    plain = digits(row.count)
    text = digits(row.count, ",") if len(plain) <= LONGEST else f"{plain[0]}.{plain[1:4]}e{len(plain) - 1}"
    return text if row.complete else f"{text}+"


def _verdict(row: Row) -> str:
    return "unreadable" if is_unreadable(row) else VERDICTS.get(row.status, row.status)


def _source(row: Row) -> str:
    if row.reason == "search":
        return f"says {row.strategy}"
    if row.reason:
        return f"proof checked: {row.reason}"
    return f"found by {row.strategy}" if row.strategy else ""
