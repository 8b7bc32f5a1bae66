"""Which runs of a comparison decided their model, which contradict others, and their statistics."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from statistics import median
from typing import Any, NamedTuple

from tourmodel.experiments.row import CLAIMED, Row
from tourmodel.rules.objectives import Names, beats, cost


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


@dataclass
class Tally:
    """Some runs. Those that `decided` have a "no", or a tour that is proved the best, and are not refuted."""

    rows: list[Row] = field(default_factory=list)
    decided: list[Row] = field(default_factory=list)
    unproved: list[Row] = field(default_factory=list)
    wrong: list[Row] = field(default_factory=list)

    def count(self, outcome: str) -> int:
        """`outcome` is a status, "unproved" or "wrong"."""
        if outcome in ("unproved", "wrong"):
            return len(getattr(self, outcome))
        return sum(row.status == outcome for row in self.rows)

    @property
    def answered(self) -> list[Row]:
        return self.decided + self.unproved

    @property
    def is_claim(self) -> bool:
        return any(row.note == CLAIMED for row in self.decided)

    @property
    def times(self) -> list[float]:
        return sorted(row.seconds for row in self.decided)

    @property
    def median(self) -> float | None:
        return median(self.times) if self.decided else None

    @property
    def spread(self) -> float | None:
        """The slowest seed's time over the fastest's: the median of that over the models."""
        times = defaultdict(list)
        for row in self.decided:
            times[row.model].append(row.seconds)
        ratios = [max(seeds) / min(seeds) for seeds in times.values() if len(seeds) > 1 and min(seeds)]
        return median(ratios) if ratios else None

    def par2(self, time_limit: float) -> float | None:
        """The mean time, where a run that did not decide counts as twice the limit."""
        total = sum(self.times + [2 * time_limit] * (len(self.rows) - len(self.decided)))
        return total / len(self.rows) if self.rows and total < math.inf else None


@dataclass
class Scores:
    """The rows of a comparison at one moment, scored by strategy, and by model and strategy."""

    models: dict[str, ModelFacts]
    strategies: tuple[str, ...]
    seeds: int
    time_limit: float
    rows: list[Row]

    def __post_init__(self) -> None:
        self.by_strategy = {strategy: Tally() for strategy in self.strategies}
        self.by_pair: dict[tuple[str, str], Tally] = defaultdict(Tally)
        self.conflicts: list[Conflict] = []
        tours = defaultdict(list)
        for row in self.rows:
            if row.status == "tour":
                tours[row.model].append(row)
        best = {model: min(found, key=self.cost) for model, found in tours.items()}
        for row in self.rows:
            self._add(row, best.get(row.model))

    def cost(self, row: Row) -> Any:
        """The row's objective, signed so that less is better."""
        return cost(self.models[row.model].objective, row.objective)

    def _add(self, row: Row, best: Row | None) -> None:
        is_wrong = False
        if best:
            is_beaten = beats(self.models[row.model].objective, best.objective, row.bound)
            if is_wrong := is_beaten or row.status == "impossible":
                self.conflicts.append(Conflict(row, best))
        for tally in (self.by_strategy[row.strategy], self.by_pair[row.model, row.strategy]):
            tally.rows.append(row)
            if is_wrong:
                tally.wrong.append(row)
            elif row.is_unproved:
                tally.unproved.append(row)
            elif row.is_answered:
                tally.decided.append(row)
