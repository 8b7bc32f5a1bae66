"""The result of a batch, with its tables, sentences and JSON."""

from collections import Counter
from dataclasses import dataclass, field

from tourmodel.answer.answer import Answer
from tourmodel.batches import tables
from tourmodel.batches.rows import Row, columns, json_object
from tourmodel.runtime.tabular import Table, as_text, first_few, for_notebook
from tourmodel.runtime.words import listed, plural

FORMAT = 1
PHRASES = {"tour": "with a tour", "no tour": "with no tour", "error": "failed"}


@dataclass(frozen=True, repr=False)
class Batch:
    """`rows` holds the models that have finished, of those named in `models`. `answers` is by name."""

    models: tuple[str, ...]
    counting: bool = False
    grids: tuple[tables.Grid, ...] = ()
    rows: list[Row] = field(default_factory=list)
    answers: dict[str, Answer] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Batch: {self.summary}>"

    def __str__(self) -> str:
        return self.text

    def sort(self) -> None:
        """Put the rows in the order of `models`, whatever order they finished in."""
        finished = {row.model: row for row in self.rows}
        self.rows[:] = [finished[name] for name in self.models if name in finished]

    @property
    def complete(self) -> bool:
        """Whether every model was decided."""
        return sum(row.is_decided for row in self.rows) == len(self.models)

    @property
    def summary(self) -> str:
        """Such as "9 models: 2 with a tour and 7 with no tour."."""
        tally = Counter(map(tables.verdict, self.rows))
        parts = [f"{number:,} {PHRASES.get(verdict, verdict)}" for verdict, number in tally.most_common()]
        done = f"{len(self.rows):,} of " * (len(self.rows) < len(self.models))
        return f"{done}{plural(len(self.models), 'model')}{': ' * bool(parts)}{listed(parts)}."

    @property
    def text(self) -> str:
        """The tables and the summary, as the command prints them."""
        made, sentences = self._parts()
        return "\n\n".join([*map(as_text, made), "\n".join(sentences)])

    def _repr_html_(self) -> str:
        return for_notebook(*self._parts())

    def to_json(self) -> str:
        """The rows, without their tours and proofs."""
        rows = (json_object({key: getattr(row, key) for key in columns(self.counting)}) for row in self.rows)
        head = json_object({"format": FORMAT, "models": len(self.models), "complete": self.complete})
        return f'{head[:-1]}, "rows": [{", ".join(rows)}]}}'

    def _parts(self) -> tuple[list[Table], list[str]]:
        rows = {row.model: row for row in self.rows}
        in_grids = {name for grid in self.grids for line in tables.names_in(grid) for name in line}
        made = [tables.grid_table(grid, rows) for grid in self.grids]
        if others := [row for row in self.rows if row.model not in in_grids]:
            made.append(tables.list_table(others, self.counting))
        by_note: dict[str, list[str]] = {}
        for row in self.rows:
            if row.note and row.model in in_grids:
                by_note.setdefault(row.note.removeprefix(f"{row.model}: "), []).append(row.model)
        notes = [f"{listed(names[:5], len(names))}: {note}" for note, names in by_note.items()]
        return made, [*first_few(notes), self.summary]
