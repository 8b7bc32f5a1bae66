"""Statistics of groups of runs."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from statistics import median
from typing import TypeVar

from tourmodel.comparison.results import CLAIMED, Comparison, Row

K = TypeVar("K", bound=Hashable)


@dataclass
class Score:
    """Some runs, and those of them that decided: with a tour, or with a "no" that no tour refutes."""

    rows: list[Row] = field(default_factory=list)
    decided: list[Row] = field(default_factory=list)
    wrong: int = 0

    def count(self, status: str) -> int:
        return self.wrong if status == "wrong" else sum(row.status == status for row in self.rows)

    @property
    def is_claim(self) -> bool:
        return any(row.note == CLAIMED for row in self.decided)

    @property
    def is_sure(self) -> bool:
        """Whether every run decided, and none by a bare claim."""
        return 0 < len(self.decided) == len(self.rows) and not self.is_claim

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


def by_strategy(comparison: Comparison) -> dict[str, Score]:
    scores = _grouped(comparison, lambda row: row.strategy)
    return {strategy: scores[strategy] for strategy in comparison.strategies}


def by_model_and_strategy(comparison: Comparison) -> dict[tuple[str, str], Score]:
    """A pair that has no runs yet has an empty score."""
    return _grouped(comparison, lambda row: (row.model, row.strategy))


def _grouped(comparison: Comparison, group_of: Callable[[Row], K]) -> dict[K, Score]:
    refuted = {conflict.wrong.key for conflict in comparison.conflicts}
    scores: dict[K, Score] = defaultdict(Score)
    for row in comparison.rows:
        score = scores[group_of(row)]
        score.rows.append(row)
        if row.key in refuted:
            score.wrong += 1
        elif row.status in ("tour", "impossible"):
            score.decided.append(row)
    return scores
