"""What an expression may cost. A model may come from a stranger, so work is charged before it is done."""

from typing import Any

from tourmodel.runtime.budget import checkpoint
from tourmodel.runtime.memory import reserve

MAX_LENGTH = 100_000  # characters of one expression
MAX_TOTAL_LENGTH = 300_000  # of all the expressions of a model
MAX_NESTING = 100  # counting that of the definitions which an expression uses
MAX_NUMBER = 10**15  # a double holds it exactly, and a solver can add thousands of them in 64 bits
BASE_STEPS, STEPS_PER_SQUARE = 10_000_000, 500
STEPS_PER_LOOK = 2_000_000  # between two looks at the clock and at the memory
BYTES_PER_STEP = 40  # the most that a step keeps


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
        self.spent, self._next_look = 0, STEPS_PER_LOOK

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
            raise MeaningError(
                f"working this out takes more than {self.limit:,} steps, which is the limit on this board"
            )

    def allocate(self, items: int) -> None:
        """Pay for a list of so many items."""
        self.spend(items)
        reserve(BYTES_PER_STEP * items, "a list in the model's expressions")

    def weigh(self, value: Any) -> int:
        """Pay for comparing or hashing `value`, whose parts may be shared many times. Return the price."""
        before, waiting = self.spent, [value]
        while waiting:
            value = waiting.pop()
            if isinstance(value, dict):
                value = [*value, *value.values()]
            if isinstance(value, list | tuple):
                self.spend(3 * len(value))
                waiting += value
            elif isinstance(value, str):
                self.spend(len(value) // 64)
        return 1 + self.spent - before
