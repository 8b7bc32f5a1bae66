"""The clock of a run, which stands still while Python imports or numba compiles.

This changes how the whole process imports, so it is only for a process that exists to be timed.
"""

import builtins
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tourmodel.runtime import budget


class Clock:
    """Stops the budget of the thread that imports or compiles, and those that wait for it.

    `on_change` hears None as the clock stops, and the length of the pause as it goes on.
    """

    def __init__(self) -> None:
        self.on_change: Callable[[float | None], None] = lambda pause: None
        self._depth, self._lock = 0, threading.Lock()
        self._limits: dict[budget.Budget, float] = {}  # of those that stand still
        self._stopped_at, self._hears_numba = 0.0, False

    def install(self) -> None:
        plain_import = builtins.__import__

        def untimed_import(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> Any:
            loaded = getattr(sys.modules.get(name), "__dict__", None)
            if loaded is not None and all(member in loaded for member in fromlist or ()):
                return plain_import(name, globals, locals, fromlist, level)
            with self._stopped():
                module = plain_import(name, globals, locals, fromlist, level)
                self._listen_to_numba()
                return module

        builtins.__import__ = untimed_import

    def _listen_to_numba(self) -> None:
        """Once something else has imported it, which a batch of small boards never does."""
        event: Any = sys.modules.get("numba.core.event")
        if not self._hears_numba and hasattr(event, "register"):
            self._hears_numba = True
            event.Listener.register(Clock)
            event.register("numba:compiler_lock", self)

    def notify(self, event: Any) -> None:
        (self.on_start if event.is_start else self.on_end)()

    def on_start(self) -> None:
        if job := budget.current.get():
            with self._lock:
                self._depth += 1
                if self._depth == 1:
                    self._stopped_at = time.perf_counter()
                    while job:
                        self._limits[job], job.limit = job.limit, float("inf")
                        job = job.parent
                    self.on_change(None)

    def on_end(self) -> None:
        if budget.current.get():
            with self._lock:
                self._depth -= 1
                if not self._depth:
                    pause = time.perf_counter() - self._stopped_at
                    while self._limits:
                        job, limit = self._limits.popitem()
                        job.began += pause
                        job.limit = limit
                    self.on_change(pause)

    @contextmanager
    def _stopped(self) -> Iterator[None]:
        self.on_start()
        try:
            yield
        finally:
            self.on_end()
