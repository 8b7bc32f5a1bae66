"""The result of a batch."""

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
from tourmodel.experiments.table import grid_table, model_table, verdict
from tourmodel.experiments.workers.order import Fields
from tourmodel.runtime.tabular import BLANK, Cell, Table, duration, first_few
from tourmodel.runtime.words import listed, plural

Grid = tuple[range, range]  # the numbers of rows and of columns

FORMAT = 1
FIRST, LAST = ("model", "status", "seconds", "squares"), ("note", "reading", "digest")
SOLVING, COUNTING = ("objective", "bound", "strategy", "reason"), ("count", "complete")
PHRASES = {"tour": "with a tour", "no tour": "with no tour", "error": "failed"}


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
        tally = Counter(map(verdict, self.rows))
        parts = [f"{number:,} {PHRASES.get(word, word)}" for word, number in tally.most_common()]
        return f"{size}: {listed(parts)}." if parts else f"{size}."

    def to_json(self) -> str:
        """The rows, without their tours and proofs."""
        rows = (json_object({key: getattr(row, key) for key in self.columns}) for row in self.rows)
        head = json_object({"format": FORMAT, "models": self.planned, "complete": self.complete})
        return f'{head[:-1]}, "rows": [{", ".join(rows)}]}}'

    def tables(self) -> list[Table]:
        rows, in_grids = {row.model: row for row in self.rows}, self._in_grids()
        made = [grid_table(*grid, rows) for grid in self.grids]
        if lines := [(row, _time_and_note(row)) for row in self.rows if row.model not in in_grids]:
            made.append(model_table(lines, ["Time", "Note"]))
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


def json_object(members: Mapping[str, Any]) -> str:
    """As `json.dumps`, which refuses a count of over 4,300 digits."""
    texts = {
        key: digits(value) if type(value) is int else json.dumps(value) for key, value in members.items()
    }
    return "{" + ", ".join(f'"{key}": {text}' for key, text in texts.items()) + "}"


def _time_and_note(row: Row) -> list[Cell]:
    if row.note or not row.strategy:
        note = row.note
    elif row.reason:
        note = f"says {row.strategy}" if row.reason == "search" else f"proof checked: {row.reason}"
    else:
        note = f"found by {row.strategy}"
    return [Cell(duration(row.seconds) if row.digest else BLANK), Cell(note)]
