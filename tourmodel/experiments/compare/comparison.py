"""The result of a comparison."""

import math
from dataclasses import dataclass, field, replace
from statistics import median
from typing import Any, NamedTuple

from tourmodel.experiments.compare import tables
from tourmodel.experiments.experiment import Experiment, Key
from tourmodel.experiments.row import CLAIMED, COUNTS, Row
from tourmodel.experiments.table import model_table
from tourmodel.experiments.workers.order import Fields
from tourmodel.rules.objectives import Names, beats, cost
from tourmodel.runtime.tabular import Table, first_few, for_notebook
from tourmodel.runtime.words import plural

COLUMNS = ("model", "strategy", "seed", "status", "seconds", "peak_mb", "objective")
LEGEND = "The median time of the seeds that answered, and how many did if not all. The best is bold."


class ModelFacts(NamedTuple):
    """`digest` tells whether a model has changed. Models of one `family` differ only in size."""

    description: str
    squares: int
    objective: Names
    digest: str
    family: str


class Conflict(NamedTuple):
    """A run that said "no", or gave a bound, and a checked tour that shows it wrong."""

    wrong: Row
    witness: Row

    def __str__(self) -> str:
        wrong, witness = self
        if wrong.status == "impossible":
            claim, found = "there is no tour", "one"
        else:
            claim, found = f"no tour beats {wrong.bound}", f"one that reaches {witness.objective}"
        return (
            f"On {wrong.model}, {wrong.strategy} (seed {wrong.seed}) says that {claim}, "
            f"but {witness.strategy} (seed {witness.seed}) found {found}, and it was checked."
        )


@dataclass(repr=False)
class Comparison(Experiment):
    """An experiment whose runs are timed, and checked against each other."""

    models: dict[str, ModelFacts]
    machines: list[dict[str, Any]] = field(default_factory=list)
    title: str | None = None

    noun, decimals = "run", 6
    columns, optional = COLUMNS, (COUNTS, ("bound",))
    recorded = (*COLUMNS, "bound", "note", "machine", *COUNTS)

    def __repr__(self) -> str:
        return f"<Comparison: {len(self.rows):,} of {self.planned:,} runs>"

    def add(self, key: Key, fields: Fields) -> None:
        machine = self.machine_index(fields["machine"]) if "machine" in fields else None
        super().add(key, fields | {"strategy": key[1], "machine": machine})

    def machine_index(self, machine: dict[str, Any]) -> int:
        if machine not in self.machines:
            self.machines.append(machine)
        return self.machines.index(machine)

    @property
    def conflicts(self) -> list[Conflict]:
        """Every claim that some tour refutes. Unless a strategy is wrong, there are none."""
        tours = sorted((row for row in self.rows if row.status == "tour"), key=self._rank)
        best = {row.model: row for row in reversed(tours)}
        pairs = [Conflict(row, best[row.model]) for row in self.rows if row.model in best]
        return [pair for pair in pairs if self._is_refuted(*pair)]

    def _is_refuted(self, row: Row, witness: Row) -> bool:
        objective = self.models[row.model].objective
        return row.status == "impossible" or beats(objective, witness.objective, row.bound)

    def _rank(self, row: Row) -> tuple[Any, ...]:
        """Among the rows of a model: an answer first, then the better value, then the one with a proof."""
        value = cost(self.models[row.model].objective, row.objective)
        return row.model, not row.is_answered, value, row.outcome == "unproved" or row.note == CLAIMED

    def groups(self) -> tables.Groups:
        """The rows as they are scored: one that is refuted has the status "wrong"."""
        refuted = {self.key_of(conflict.wrong) for conflict in self.conflicts}
        rows = [replace(row, status="wrong") if self.key_of(row) in refuted else row for row in self.rows]
        groups: tables.Groups = {name: {model: [] for model in self.models} for name in self.strategies}
        for row in sorted(rows, key=self._rank):
            groups[row.strategy][row.model].append(row)
        return groups

    def tables(self) -> list[Table]:
        groups, lines = self.groups(), []
        for model in self.models:
            runs = [by_model[model] for by_model in groups.values()]
            if firsts := [rows[0] for rows in runs if rows]:
                winner = self._winner(runs)
                cells = [tables.seeds_cell(rows, rows is winner) for rows in runs]
                lines.append((min(firsts, key=self._rank), cells))
        by_model = model_table(lines, list(self.strategies), LEGEND)
        return [by_model, tables.strategy_table(groups, self.seeds, self.time_limit)]

    def _winner(self, runs: list[list[Row]]) -> list[Row] | None:
        """Of the strategies whose every seed answered, that with the best row, and then the best time."""
        sure = [rows for rows in runs if rows and rows[-1].is_answered and rows[0].note != CLAIMED]
        sure.sort(key=lambda rows: median(row.seconds for row in rows))
        return min(sure, key=lambda rows: self._rank(rows[0]), default=None)

    def sentences(self) -> list[str]:
        """How the runs were made."""
        runs = plural(self.planned, "run")
        if len(self.rows) < self.planned:
            runs = f"Unfinished: {len(self.rows):,} of {runs}"
        if manners := dict.fromkeys(str(machine["runs"]) for machine in self.machines):
            runs += f", {' or '.join(manners)}"
        limits = [(self.time_limit, "s"), (self.memory_limit, "MB")]
        finite = [f"{limit:g} {unit}" for limit, unit in limits if limit < math.inf]
        phrase = ("no limits", "a limit of {} a run", "limits of {} and {} a run")[len(finite)]
        sizes = f"{plural(len(self.models), 'model')}, {plural(self.seeds, 'seed')}"
        return [f"{runs}: {sizes}, and {phrase.format(*finite)}."]

    def alarms(self) -> list[str]:
        """The first few errors and conflicts."""
        conflicts = [f"CONFLICT: {conflict}" for conflict in self.conflicts]
        return [*first_few(tables.remarks(self.rows, ("error",))), *first_few(conflicts)]

    def _repr_html_(self) -> str:
        effort = tables.effort_table(self.groups(), self.models)
        made = [table for table in (*self.tables(), effort) if table.body]
        heading = [self.title] if self.title else []
        return for_notebook(made, [*heading, *self.sentences(), *self.alarms()])
