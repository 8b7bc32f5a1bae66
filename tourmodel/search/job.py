"""What a strategy is handed beside the model, and what it hands back."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.board.board import is_integer
from tourmodel.errors import InputError
from tourmodel.rules.objectives import beats, score_text
from tourmodel.rules.rule import Rule
from tourmodel.runtime.budget import Budget
from tourmodel.runtime.words import plural

T = TypeVar("T")
Outcome = Tour | Reason  # a strategy that has neither raises UndecidedError
Turns = Iterator[Outcome | None]  # a method at work: None after each turn that settles nothing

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
        self.bound: Any = None  # a number, or a list of them for a list of objectives
        self.finder = ""  # the strategy that found the best tour
        self.draft: Tour | None = None  # a tour that keeps only some of the rules, to start from
        self.unkept: Sequence[Rule] = ()  # the parts of rules that the nearest miss so far breaks
        self._offering = threading.Lock()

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
        with self._offering:
            if self.best is None or beats(tour.model.objective, value, self.best.value):
                self.best, self.finder = tour, self.strategy

    def tighten(self, bound: Any, objective: Any) -> None:
        """Record that no tour has a value better than `bound`."""
        if self.bound is None or beats(objective, self.bound, bound):
            self.bound = bound

    def describe(self, stage: str) -> str:
        """The line of progress. What has been reached comes first, as a narrow terminal cuts off the end."""
        if (best := self.best) is not None:
            bound = "" if self.bound is None else f", bound {score_text(self.bound)}"
            return f"best {score_text(best.value or 0)}{bound}: {stage}"
        if parts := self.unkept:
            keys = ", ".join(sorted({part.key for part in parts}))
            return f"{plural(len(parts), 'rule')} still broken ({keys}): {stage}"
        return stage

    @property
    def is_optimal(self) -> bool:
        return self.best is not None and self.best.value == self.bound


class Branch(Job):
    """The job of a reduced problem. It has its parent's limits, and a best tour and a bound of its own.

    `report` is called whenever either of those improves.
    """

    def __init__(self, parent: Job, report: Callable[["Branch"], None]) -> None:
        vars(self).update(vars(parent), best=None, bound=None, draft=None)
        self._offering, self._whole, self._report = threading.Lock(), parent, report

    @property
    def stage(self) -> str:
        return self._whole.stage

    @stage.setter
    def stage(self, stage: str) -> None:
        self._whole.stage = stage

    @property
    def strategy(self) -> str:
        return self._whole.strategy

    @strategy.setter
    def strategy(self, name: str) -> None:
        self._whole.strategy = name

    @property
    def unkept(self) -> Sequence[Rule]:
        return self._whole.unkept

    @unkept.setter
    def unkept(self, parts: Sequence[Rule]) -> None:
        self._whole.unkept = parts

    def offer(self, tour: Tour) -> None:
        super().offer(tour)
        if self.best is tour:
            self._report(self)

    def tighten(self, bound: Any, objective: Any) -> None:
        super().tighten(bound, objective)
        self._report(self)
