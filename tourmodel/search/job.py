"""What a strategy is handed beside the model, and what it hands back."""

from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.board.board import is_integer
from tourmodel.errors import InputError
from tourmodel.rules.objectives import beats
from tourmodel.runtime.budget import Budget

T = TypeVar("T")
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
        self.explains = True  # whether a "no" should take the time to name the rules that conflict
        self.counts = Counter[str]()  # the model's variables and constraints; conflicts, branches and cuts
        self.constrain: Callable[[Any], None] | None = None  # the user's own constraints
        self.strategy = ""  # the one at work, which the answer names
        self.best: Tour | None = None
        self.bound: int | None = None

    def within(self, seconds: float, work: Callable[["Job"], T]) -> T:
        """Give `work` a job of its own, which ends after `seconds` or when this one does."""
        self.check()
        part = Job(seconds, self.seed)
        part.explains = self.explains
        try:
            with self.stopping(lambda: part.halt.fill(1)):
                return part.supervise(lambda: work(part))
        except Exception:
            self.check()
            raise
        finally:
            self.counts.update(part.counts)

    def offer(self, tour: Tour) -> None:
        """Keep `tour` if it is the best so far. It survives the time limit and Ctrl+C."""
        value = tour.value  # worked out here, under the time limit, and not by whoever reads `best`
        if self.best is None or beats(tour.model.objective, value, self.best.value):
            self.best = tour

    def tighten(self, bound: int, objective: str | None) -> None:
        """Record that no tour has a value better than `bound`."""
        if self.bound is None or beats(objective, self.bound, bound):
            self.bound = bound

    @property
    def is_optimal(self) -> bool:
        return self.best is not None and self.best.value == self.bound
