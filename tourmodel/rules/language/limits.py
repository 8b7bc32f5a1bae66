"""What an expression may cost. A model may come from a stranger, so work is charged before it is done."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from tourmodel.runtime.budget import checkpoint
from tourmodel.runtime.memory import reserve

MAX_LENGTH = 100_000  # characters of one expression
MAX_TOTAL_LENGTH = 300_000  # of all the expressions of a model
MAX_NESTING = 100  # counting that of the definitions which an expression uses
MAX_VARIABLES = 100  # that one part of an expression can see
MAX_NUMBER = 10**15  # a double holds it exactly, and a solver can add thousands of them in 64 bits
BASE_STEPS, STEPS_PER_SQUARE = 10_000_000, 1_000
STEPS_PER_LOOK = 1_000_000  # between two looks at the clock and at the memory
LOOKS_TO_JUDGE = 3  # in a row, at which a loop must be on course to pass the limit
BYTES_PER_STEP = 40  # the most that a step keeps
CONTAINERS = (list, tuple, dict)


class MeaningError(Exception):
    """Why a part of an expression has no value. Whoever knows the part's place in the text catches it."""


def most_steps(squares: int) -> int:
    return BASE_STEPS + STEPS_PER_SQUARE * squares


def bounded(number: int) -> int:
    if -MAX_NUMBER <= number <= MAX_NUMBER:
        return number
    raise MeaningError("this can be a number beyond 10**15, which is the limit")


class Meter:
    """Counts steps of evaluation. A step is one name, number or operation, or one item of a list."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.restart()

    def restart(self) -> None:
        self.spent, self._next_look = 0, min(self.limit, STEPS_PER_LOOK)

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self.spent > self._next_look:
            self.expect(0)
            checkpoint()
            reserve(BYTES_PER_STEP * STEPS_PER_LOOK, "working out the model's expressions")
            self._next_look = min(self.limit, self.spent + STEPS_PER_LOOK)

    def expect(self, steps: int) -> None:
        """Refuse now if so many more steps are too many."""
        if self.spent + steps > self.limit:
            raise MeaningError(f"working this out takes {self._too_many}")

    @property
    def _too_many(self) -> str:
        return f"more than {self.limit:,} steps, which is the limit on this board"

    def allocate(self, items: int) -> None:
        """Pay for a list of so many items."""
        self.spend(4 * items)
        reserve(BYTES_PER_STEP * items, "a list in the model's expressions")

    def paying(self, items: Iterable[Any], steps: int) -> Iterator[Any]:
        for item in items:
            self.spend(steps)
            yield item

    def pacing(self, items: Collection[Any], steps: int) -> Iterator[Any]:
        """As `paying`, but a loop that goes on at a pace far too slow is refused long before the limit."""
        spent_then, done_then, slow_looks = self.spent, 0, 0
        for done, item in enumerate(items):
            if self.spent - spent_then > STEPS_PER_LOOK:
                to_come = (self.spent - spent_then) * (len(items) - done) // (done - done_then)
                slow_looks = slow_looks + 1 if to_come > 2 * self.limit else 0
                if slow_looks == LOOKS_TO_JUDGE:
                    raise MeaningError(f"at its pace, this loop takes {self._too_many}")
                spent_then, done_then = self.spent, done
            self.spend(steps)
            yield item

    def weigh(self, value: Any) -> int:
        """Pay for comparing or hashing `value`, whose parts may be shared many times. Return the price."""
        before, level = self.spent, [value]
        for _ in range(MAX_NESTING):
            below: list[Any] = []
            for part in level:
                if isinstance(part, CONTAINERS):
                    self.spend(6 + 4 * len(part))
                    below += part.items() if isinstance(part, dict) else part
                elif isinstance(part, str):
                    self.spend(len(part) // 64)
            if not below:
                return 1 + self.spent - before
            level = below
        raise MeaningError(f"a list here is nested more than {MAX_NESTING} deep, which is the limit")
