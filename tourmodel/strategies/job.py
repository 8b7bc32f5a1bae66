"""What a strategy is handed beside the model, and what it hands back."""

from collections.abc import Callable, Mapping
from typing import Any

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.board.board import is_integer
from tourmodel.budget import Budget
from tourmodel.errors import InputError
from tourmodel.model.model import beats

Outcome = Tour | Reason  # a strategy that has neither raises UndecidedError

DEFAULT_SEED = 0
DEFAULT_TIME_LIMIT = 60.0
MAX_WORKERS = 256


class Job(Budget):
    """A budget with the settings of one search, and the best that an objective has reached so far."""

    def __init__(
        self, seconds: float | None = None, seed: int = DEFAULT_SEED, workers: int | None = None
    ) -> None:
        super().__init__(seconds)
        if not is_integer(seed):
            raise InputError(f"the seed must be a whole number, not {seed!r}")
        if workers is not None and not (is_integer(workers) and 1 <= workers <= MAX_WORKERS):
            raise InputError(f"workers must be a whole number from 1 to {MAX_WORKERS}, not {workers!r}")
        self.seed = int(seed) % (2**31 - 1)  # what CP-SAT accepts
        self.workers = workers
        self.parameters: Mapping[str, Any] = {}  # CP-SAT's, as in "cpsat:linearization_level=2"
        self.constrain: Callable[[Any], None] | None = None  # the user's own constraints
        self.strategy = ""  # the one at work, which the answer names
        self.best: Tour | None = None
        self.bound: int | None = None

    def offer(self, tour: Tour) -> None:
        """Keep `tour` if it is the best so far. It survives the time limit and Ctrl+C."""
        if self.best is None or beats(tour.model.objective, tour.value, self.best.value):
            self.best = tour

    def tighten(self, bound: int, objective: str | None) -> None:
        """Record that no tour has a value better than `bound`."""
        if self.bound is None or beats(objective, self.bound, bound):
            self.bound = bound

    @property
    def is_optimal(self) -> bool:
        return self.best is not None and self.best.value == self.bound
