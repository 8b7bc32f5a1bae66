"""What a worker process is asked to do, and the limits that it does it under."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from numbers import Real
from typing import Any, NamedTuple

from tourmodel.board.board import is_integer
from tourmodel.errors import InputError, MemoryLimitError, TourModelError, UnsupportedError, shown

Fields = dict[str, Any]  # of a row of results: at least its status and a note
Timed = Callable[[], AbstractContextManager[None]]

DEFAULT_MEMORY_LIMIT = 4000.0  # MB


class Order(NamedTuple):
    """One run. Its functions travel as pickles, and the user's objects should be pickles inside those.

    `attempt` does the work, and puts the part that the limits apply to inside `with timed():`.
    The host calls `warm_up` first, so that the processes that it forks find that work done. With `is_fresh`
    the run gets a process of its own; without, one process serves run after run.
    """

    attempt: Callable[[Timed], Fields]
    time_limit: float
    memory_limit: float
    warm_up: Callable[[], None] | None
    is_fresh: bool


def failure(error: BaseException) -> Fields:
    """The row of a run that raised."""
    if isinstance(error, MemoryError):
        return {"status": "unknown", "note": "memory ran out"}
    if isinstance(error, UnsupportedError):
        status = "unknown" if isinstance(error, MemoryLimitError) else "unsupported"
        return {"status": status, "note": str(error)}
    is_ours = isinstance(error, TourModelError)
    return {"status": "error", "note": str(error) if is_ours else f"{type(error).__name__}: {error}"}


def check_count(name: str, value: Any, most: int) -> int:
    if not (is_integer(value) and 1 <= value <= most):
        raise InputError(f"{name} must be a whole number from 1 to {most:,}, not {shown(value)}")
    return int(value)


def check_limits(time_limit: Any, memory_limit: Any) -> tuple[float, float]:
    return _limit("time limit", time_limit, "seconds"), _limit("memory limit", memory_limit, "MB")


def _limit(name: str, value: Any, unit: str) -> float:
    """None is no limit."""
    if value is not None and (isinstance(value, bool) or not (isinstance(value, Real) and float(value) > 0)):
        raise InputError(f"the {name} must be a positive number of {unit}, not {shown(value)}")
    return math.inf if value is None else float(value)
