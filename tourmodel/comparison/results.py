"""What a comparison asks, and the rows that answer it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from tourmodel.rules.objectives import beats, cost

STATUSES = ("tour", "impossible", "unknown", "unsupported", "error")
CLAIMED = "claimed without a proof"  # the note on a "no" from a user's strategy
COUNTS = ("variables", "constraints", "conflicts", "branches", "cuts")

Key = tuple[str, str, int]  # a run: its model, its strategy and its seed


@dataclass(frozen=True)
class Row:
    """One run. `peak_mb` is the most memory that it held beyond what its warm process began with.

    `note` says why it stopped short, or the kind of its "no". `machine` is an index into `machines`.
    The fields of `COUNTS` are the size of its formulation and its solver's own counts, where it has them.
    """

    model: str
    strategy: str
    seed: int
    status: str
    seconds: float = 0.0
    peak_mb: float = 0.0
    objective: int | None = None
    bound: int | None = None
    note: str = ""
    machine: int | None = None
    variables: int | None = None
    constraints: int | None = None
    conflicts: int | None = None
    branches: int | None = None
    cuts: int | None = None

    @property
    def key(self) -> Key:
        return self.model, self.strategy, self.seed


class ModelFacts(NamedTuple):
    """`digest` tells whether a model has changed. Models of one `family` differ only in size."""

    description: str
    squares: int
    objective: str | None
    digest: str
    family: str


class Conflict(NamedTuple):
    """A run that said "no", or gave a bound, and a checked tour that shows it wrong."""

    wrong: Row
    witness: Row

    def __str__(self) -> str:
        wrong, witness = self
        no = wrong.status == "impossible"
        claim = "that there is no tour" if no else f"that no tour beats {wrong.bound}"
        found = "one" if no else f"one that reaches {witness.objective}"
        return (
            f"On {wrong.model}, {wrong.strategy} (seed {wrong.seed}) says {claim}, "
            f"but {witness.strategy} (seed {witness.seed}) found {found}, and it was checked."
        )


@dataclass(frozen=True, repr=False)
class Comparison:
    """Every strategy on every model with every seed. `rows` holds the runs that have finished.

    A limit that was not set is infinite.
    """

    models: dict[str, ModelFacts]
    strategies: tuple[str, ...]
    seeds: int
    time_limit: float
    memory_limit: float
    rows: list[Row] = field(default_factory=list)
    machines: list[dict[str, Any]] = field(default_factory=list)
    title: str | None = None

    def __repr__(self) -> str:
        return f"<Comparison: {len(self.rows):,} of {self.planned:,} runs>"

    @property
    def planned(self) -> int:
        return len(self.models) * len(self.strategies) * self.seeds

    def runs(self) -> Iterator[Key]:
        """The strategies take turns, so that a passing load on the machine falls on all of them."""
        for model, seed, strategy in product(self.models, range(self.seeds), self.strategies):
            yield model, strategy, seed

    def machine_index(self, machine: dict[str, Any]) -> int:
        if machine not in self.machines:
            self.machines.append(machine)
        return self.machines.index(machine)

    def sort(self) -> None:
        """Put the rows in the order of `runs`, whatever order they finished in."""
        finished = {row.key: row for row in self.rows}
        self.rows[:] = [finished[key] for key in self.runs() if key in finished]

    @property
    def conflicts(self) -> list[Conflict]:
        """Every claim that some tour refutes. Unless a strategy is wrong, there are none."""
        tours = defaultdict(list)
        for row in self.rows:
            if row.status == "tour":
                tours[row.model].append(row)
        best = {model: min(rows, key=self.cost) for model, rows in tours.items()}
        pairs = (Conflict(row, best[row.model]) for row in self.rows if row.model in best)
        return [pair for pair in pairs if pair.wrong.status == "impossible" or self._is_beaten(*pair)]

    @property
    def counted(self) -> list[Row]:
        """The rows that have any of `COUNTS`."""
        return [row for row in self.rows if any(getattr(row, name) is not None for name in COUNTS)]

    def cost(self, row: Row) -> int:
        """The row's objective, signed so that less is better."""
        return cost(self.models[row.model].objective, row.objective)

    def _is_beaten(self, row: Row, witness: Row) -> bool:
        return beats(self.models[row.model].objective, witness.objective, row.bound)
