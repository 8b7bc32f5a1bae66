"""What a batch and a comparison both are: every strategy on every model with every seed."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import ClassVar

from tourmodel.errors import InputError
from tourmodel.experiments.row import Row
from tourmodel.experiments.workers.order import Fields
from tourmodel.runtime.tabular import Table, as_text, for_notebook

Key = tuple[str, str, int]  # a run: its model, its strategy and its seed

MAX_RUNS = 100_000


@dataclass(repr=False)
class Experiment(ABC):
    """`rows` holds the runs that have finished. A limit that was not set is infinite."""

    models: Collection[str]
    strategies: tuple[str, ...]
    seeds: int
    time_limit: float
    memory_limit: float
    rows: list[Row] = field(default_factory=list)

    noun: ClassVar[str]  # what a run is called
    decimals: ClassVar[int]  # of a row's seconds
    recorded: ClassVar[tuple[str, ...]]  # the fields that its rows may have
    optional: ClassVar[tuple[tuple[str, ...], ...]] = ()  # groups of columns that a CSV has only if needed

    def __post_init__(self) -> None:
        if self.planned > MAX_RUNS:
            raise InputError(f"that makes {self.planned:,} {self.noun}s, and the limit is {MAX_RUNS:,}")

    @property
    def planned(self) -> int:
        return len(self.models) * len(self.strategies) * self.seeds

    def runs(self) -> Iterator[Key]:
        """The strategies take turns, so that a passing load on the machine falls on all of them."""
        for model, seed, strategy in product(self.models, range(self.seeds), self.strategies):
            yield model, strategy, seed

    def finished(self) -> dict[Key, Row]:
        return {self.key_of(row): row for row in self.rows}

    def in_order(self, rows: dict[Key, Row]) -> list[Row]:
        return [rows[key] for key in self.runs() if key in rows]

    def key_of(self, row: Row) -> Key:
        return row.model, row.strategy, -1 if row.seed is None else row.seed

    def label(self, key: Key) -> str:
        model, strategy, seed = key
        return f"{strategy} on {model} (seed {seed})" if strategy else model

    def add(self, key: Key, fields: Fields) -> None:
        """Add the row for what a worker handed in."""
        fields = {"model": key[0], "strategy": key[1], "seed": key[2], **fields}
        fields["seconds"] = round(fields.get("seconds", 0.0), self.decimals)
        self.rows.append(Row(**{name: fields[name] for name in self.recorded if name in fields}))

    @property
    @abstractmethod
    def columns(self) -> tuple[str, ...]:
        """Those that its CSV always has."""

    @abstractmethod
    def tables(self) -> list[Table]:
        """The first is the one to watch while the runs go on."""

    @abstractmethod
    def sentences(self) -> list[str]:
        """What stands below the tables."""

    @property
    def text(self) -> str:
        """The tables and the summary, as the command prints them."""
        return "\n\n".join([*map(as_text, self.tables()), "\n".join(self.sentences())])

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return for_notebook(self.tables(), self.sentences())
