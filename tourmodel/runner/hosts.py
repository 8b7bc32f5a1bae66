"""Start hosts, hand them orders, and end them. The same here and on a cluster's workers.

They are started by `subprocess`, because Dask's workers are daemons, which `multiprocessing` allows no
children, and so that a user's script needs no `if __name__ == "__main__"`.
"""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import CancelledError
from contextlib import suppress
from multiprocessing import Pipe
from typing import Any

import psutil

from tourmodel.errors import InternalError, UnsupportedError
from tourmodel.runner.order import Fields, Order

Result = tuple[Fields, dict[str, Any] | None]  # with the machine that it ran on

LAUNCH = (
    "import sys; line = int(sys.argv[1]); sys.path[:] = sys.argv[2:]; del sys.argv[1:]; "
    "from tourmodel.runner.host import serve; serve(line)"
)


def _environment() -> dict[str, str]:
    """Dask's nanny sets a hash seed and slows malloc. A run should be the same on a cluster as here."""
    inherited = {name: value for name, value in os.environ.items() if name != "MALLOC_TRIM_THRESHOLD_"}
    return inherited | {"PYTHONHASHSEED": "0"}


class Host:
    """The near end of the line to one host process."""

    def __init__(self) -> None:
        if not hasattr(os, "fork"):
            raise UnsupportedError("compare and batch fork their workers, so on Windows they need WSL")
        self._line, far_end = Pipe()
        self._machine: dict[str, Any] | None = None
        with far_end:
            self.process = subprocess.Popen(
                [sys.executable, "-u", "-c", LAUNCH, str(far_end.fileno()), *map(str, sys.path)],
                stdin=subprocess.DEVNULL,
                stdout=2,  # what a strategy prints is no result
                pass_fds=[far_end.fileno()],
                start_new_session=True,
                env=_environment(),
            )

    def run(self, order: Order) -> Result:
        try:
            self._machine = self._machine or self._line.recv()
            self._line.send(order)
            return self._line.recv(), self._machine
        except (EOFError, OSError):
            self.end()
        if self.process.returncode > 0:
            raise InternalError("the process that hosts the runs failed")
        return {"status": "error", "note": "the process that hosted it was killed"}, self._machine

    def end(self) -> None:
        """Kill the host, and then whatever is left in its session."""
        self.process.kill()
        self.process.wait()
        for pid in psutil.pids():
            with suppress(OSError):
                if pid and os.getsid(pid) == self.process.pid:
                    os.kill(pid, signal.SIGKILL)


class Hosts:
    """As many hosts as there are threads that call `run` at once."""

    def __init__(self) -> None:
        self._idle: list[Host] = []
        self._busy: set[Host] = set()
        self._closed = False
        self._lock = threading.Lock()

    def run(self, order: Order) -> Result:
        with self._lock:
            if self._closed:
                raise CancelledError
            self._idle = [host for host in self._idle if host.process.poll() is None]
            self._busy.add(host := self._idle.pop() if self._idle else Host())
        try:
            return host.run(order)
        finally:
            with self._lock:
                self._busy.remove(host)
                self._idle.append(host)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for host in (*self._idle, *self._busy):
                if host.process.returncode is None:
                    host.end()
            self._idle.clear()
