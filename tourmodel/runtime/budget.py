"""Time limits, Ctrl+C and progress.

Work runs in a thread of its own while the caller's thread waits. So Ctrl+C and the time limit act at
once, even while CP-SAT presolves or numba compiles, and neither library ever handles a signal.
"""

import atexit
import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real
from typing import TypeVar

import numpy as np

from tourmodel.errors import InputError, OutOfTimeError, shown
from tourmodel.runtime.notebook import displaying

T = TypeVar("T")
Progress = Callable[[str], None]

TICK = 0.05  # seconds between the waiting thread's looks at the work
GRACE = 0.8  # seconds that stopped work gets to wind up before it is left behind
COMPILING = "loading compiled code (the first run compiles it, which takes some seconds)"

current: ContextVar["Budget | None"] = ContextVar("budget", default=None)
stragglers: list[threading.Thread] = []  # work that was left behind, and may still be running


class Budget:
    """The time that a piece of work may take, and its line back to whoever waits for it."""

    def __init__(self, seconds: float | None = None) -> None:
        is_number = isinstance(seconds, Real) and not isinstance(seconds, bool)
        if seconds is not None and not (is_number and seconds > 0):
            raise InputError(f"the time limit must be a positive number of seconds, not {shown(seconds)}")
        self.limit = math.inf if seconds is None else float(seconds)
        self.began = time.perf_counter()
        self.halt = np.zeros(1, np.uint8)  # set to stop; an array, so that compiled loops can watch it
        self.stage = "starting"
        self.parent: Budget | None = None  # that of the work which waits for this
        self._stoppers: list[Callable[[], None]] = []

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self.began

    @property
    def remaining(self) -> float:
        return 0.0 if self.halt[0] else max(0.0, self.limit - self.elapsed)

    def check(self) -> None:
        """Raise if the work should stop."""
        if not self.remaining:
            during = f" while {COMPILING}" if self.stage == COMPILING else ""
            raise OutOfTimeError(f"the time limit of {self.limit:g} s passed{during}")

    def say(self, stage: str) -> None:
        """Name the next stage for the progress line, if there is time to begin it."""
        self.check()
        self.stage = stage

    @contextmanager
    def stopping(self, stop: Callable[[], None]) -> Iterator[None]:
        """Have `stop` called from the waiting thread, again and again, once the work should stop."""
        self._stoppers.append(stop)
        try:
            yield
        finally:
            self._stoppers.remove(stop)

    def supervise(
        self, work: Callable[[], T], progress: Progress | None = None, describe: Callable[[str], str] = str
    ) -> T:
        """Return what `work` returns. Raise OutOfTimeError if it runs on past the limit.

        `progress` hears what `describe` makes of each stage. Without one, a notebook shows it.
        """
        future: Future[T] = Future()
        self.parent = current.get()

        def run() -> None:
            current.set(self)
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

        thread = threading.Thread(target=run, name="tourmodel", daemon=True)
        try:
            thread.start()
            with displaying() as display:
                while self.remaining and not wait([future], min(TICK, self.remaining)).done:
                    (progress or display.show)(describe(self.stage))
        finally:
            if not future.done() and not self._stop(future):
                stragglers.append(thread)
        if not future.done():
            self.check()
        return future.result()

    def _stop(self, future: Future) -> bool:
        self.halt[0] = 1
        for _ in range(round(GRACE / TICK)):
            for stop in list(self._stoppers):
                stop()  # CP-SAT loses a stop that is sent before its search starts, hence the repeats
            if wait([future], TICK).done:
                return True
        return False


def checkpoint() -> None:
    """Stop here if the supervised work that got here should stop. For layers that hold no budget."""
    if budget := current.get():
        budget.check()


def abandon_stragglers() -> bool:
    """Prepare to exit without them, and say whether any is still running."""
    if not any(thread.is_alive() for thread in stragglers):
        return False
    from tourmodel.runtime import background

    background.hand_over()
    return True


@atexit.register
def _await_stragglers() -> None:
    """A thread that is inside LLVM or CP-SAT when the interpreter unloads them can crash the process."""
    for thread in stragglers:
        if thread.is_alive():
            thread.join(10)
    abandon_stragglers()
