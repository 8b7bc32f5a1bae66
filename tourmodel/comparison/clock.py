"""The clock of a run, which stands still while Python imports or numba compiles.

This changes how the whole process imports, so it is only for a process that exists to be timed.
"""

import builtins
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

from tourmodel import budget


class Clock(event.Listener):
    """Stops the budget of the thread that imports or compiles. `on_change` hears the time left, or None."""

    def __init__(self) -> None:
        self.on_change: Callable[[float | None], None] = lambda remaining: None
        self._depth = 0
        self._stopped_at = self._limit = 0.0

    def install(self) -> None:
        plain_import = builtins.__import__

        def untimed_import(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> Any:
            loaded = getattr(sys.modules.get(name), "__dict__", None)
            if loaded is not None and all(member in loaded for member in fromlist or ()):
                return plain_import(name, globals, locals, fromlist, level)
            with self._stopped():
                return plain_import(name, globals, locals, fromlist, level)

        builtins.__import__ = untimed_import
        event.register("numba:compiler_lock", self)

    def on_start(self, _: object = None) -> None:
        if job := budget.current.get():
            self._depth += 1
            if self._depth == 1:
                self._stopped_at, self._limit, job.limit = time.perf_counter(), job.limit, float("inf")
                self.on_change(None)

    def on_end(self, _: object = None) -> None:
        if job := budget.current.get():
            self._depth -= 1
            if not self._depth:
                job.began += time.perf_counter() - self._stopped_at
                job.limit = self._limit
                self.on_change(job.remaining)

    @contextmanager
    def _stopped(self) -> Iterator[None]:
        self.on_start()
        try:
            yield
        finally:
            self.on_end()
