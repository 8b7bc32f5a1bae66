"""Progress in a Jupyter notebook. IPython is used only if it is what runs this process."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

PATIENCE = 0.5  # seconds of work before anything shows, and the least between two updates


class Display:
    """One output of a cell, which is rewritten in place. Outside a notebook it does nothing."""

    def __init__(self) -> None:
        ipython = sys.modules.get("IPython")
        is_kernel = ipython and hasattr(ipython.get_ipython(), "kernel")
        self._is_on = is_kernel and threading.current_thread() is threading.main_thread()
        self._began = time.monotonic()
        self._due = self._began + PATIENCE
        self._handle: Any = None

    def show(self, stage: str, table: Callable[[], str] = str) -> None:
        """`table` gives HTML to stand above the line. Making it gets a twentieth of the time at most."""
        if self._is_on and (now := time.monotonic()) >= self._due:
            self.leave(f"{now - self._began:.0f} s: {stage}", table)
            self._due = now + max(PATIENCE, 20 * (time.monotonic() - now))

    def leave(self, line: str, table: Callable[[], str] = str) -> None:
        """Show this now, however little time has passed."""
        if self._is_on:
            from html import escape

            self._put({"text/plain": line, "text/html": f"{table()}<pre>{escape(line)}</pre>"})

    def clear(self) -> None:
        if self._handle:
            self._put({"text/plain": "", "text/html": ""})

    def _put(self, bundle: dict[str, str]) -> None:
        if self._handle:
            self._handle.update(bundle, raw=True)
        else:
            self._handle = sys.modules["IPython.display"].display(bundle, raw=True, display_id=True)


@contextmanager
def displaying(table: Callable[[], str] | None = None) -> Iterator[Display]:
    """A display that is cleared at the end. After an interrupt it keeps `table`, the results so far."""
    display = Display()
    try:
        yield display
    except BaseException as error:
        if table and isinstance(error, KeyboardInterrupt):
            display.leave("Interrupted. These results are in sys.last_value.result.", table)
        else:
            display.clear()
        raise
    display.clear()
