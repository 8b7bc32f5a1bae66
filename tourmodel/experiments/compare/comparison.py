"""The result of a comparison."""

import math
from dataclasses import dataclass, field
from typing import Any

from tourmodel.experiments.compare import tables
from tourmodel.experiments.compare.scores import Conflict, ModelFacts, Scores
from tourmodel.experiments.experiment import Experiment, Key
from tourmodel.experiments.row import COUNTS
from tourmodel.experiments.workers.order import Fields
from tourmodel.runtime.tabular import Table, first_few, for_notebook
from tourmodel.runtime.words import plural

COLUMNS = ("model", "strategy", "seed", "status", "seconds", "peak_mb", "objective")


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

    def scores(self) -> Scores:
        return Scores(self.models, self.strategies, len(self.seeds), self.time_limit, self.rows)

    @property
    def conflicts(self) -> list[Conflict]:
        """Every claim that some tour refutes. Unless a strategy is wrong, there are none."""
        return self.scores().conflicts

    def tables(self) -> list[Table]:
        scores = self.scores()
        return [tables.model_table(scores), tables.strategy_table(scores)]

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
        sizes = f"{plural(len(self.models), 'model')}, {plural(len(self.seeds), 'seed')}"
        return [f"{runs}: {sizes}, and {phrase.format(*finite)}."]

    def alarms(self) -> list[str]:
        """The first few errors and conflicts."""
        conflicts = [f"CONFLICT: {conflict}" for conflict in self.conflicts]
        return [*first_few(tables.remarks(self.rows, ("error",))), *first_few(conflicts)]

    def _repr_html_(self) -> str:
        made = [table for table in (*self.tables(), tables.effort_table(self.scores())) if table.body]
        heading = [self.title] if self.title else []
        return for_notebook(made, [*heading, *self.sentences(), *self.alarms()])
