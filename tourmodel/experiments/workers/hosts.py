"""Start hosts, hand them orders, and end them. The same here and on a cluster's workers.

They are started by `subprocess`, because Dask's workers are daemons, which `multiprocessing` allows no
children, and so that a user's script needs no `if __name__ == "__main__"`.
"""

import os
import signal
import subprocess
import sys
import threading
from collections import defaultdict
from concurrent.futures import CancelledError
from contextlib import suppress
from multiprocessing import Pipe

import psutil

from tourmodel.errors import InternalError, UnsupportedError
from tourmodel.experiments.workers.order import Fields, Order

LAUNCH = (
    "import sys; line = int(sys.argv[1]); sys.path[:] = sys.argv[2:]; del sys.argv[1:]; "
    "from tourmodel.experiments.workers.host import serve; serve(line)"
)

_hosts: dict[str, dict[int, "Host"]] = defaultdict(dict)  # by the token of an experiment, and by thread
_closed: set[str] = set()
_lock = threading.Lock()


def _environment() -> dict[str, str]:
    """Dask's nanny sets a hash seed and slows malloc. A run should be the same on a cluster as here."""
    inherited = {name: value for name, value in os.environ.items() if name != "MALLOC_TRIM_THRESHOLD_"}
    return inherited | {"PYTHONHASHSEED": "0"}


class Host:
    """The near end of the line to one host process."""

    def __init__(self) -> None:
        if not hasattr(os, "fork"):
            raise UnsupportedError("compare and batch fork their workers, so on Windows they need WSL")
        try:
            self._line, far_end = Pipe()
            with far_end:
                self.process = subprocess.Popen(
                    [sys.executable, "-u", "-c", LAUNCH, str(far_end.fileno()), *map(str, sys.path)],
                    stdin=subprocess.DEVNULL,
                    stdout=2,  # what a strategy prints is no result
                    pass_fds=[far_end.fileno()],
                    start_new_session=True,
                    env=_environment(),
                )
        except OSError as error:
            raise UnsupportedError(f"cannot start a worker process: {error.strerror}") from None

    def run(self, order: Order) -> Fields:
        try:
            self._line.send(order)
            return self._line.recv()
        except (EOFError, OSError):
            self.end()
        if self.process.returncode > 0:
            raise InternalError("the process that hosts the runs failed")
        return {"status": "error", "note": "the process that hosted it was killed"}

    def end(self) -> None:
        """Kill the host, and then whatever is left in its session."""
        self.process.kill()
        self.process.wait()
        for pid in psutil.pids():
            with suppress(OSError):
                if pid and os.getsid(pid) == self.process.pid:
                    os.kill(pid, signal.SIGKILL)


def run_order(token: str, order: Order) -> Fields:
    """On the host that this thread has for this experiment."""
    with _lock:
        if token in _closed:
            raise CancelledError
        host = _hosts[token].get(thread := threading.get_ident())
        if host is None or host.process.poll() is not None:
            host = _hosts[token][thread] = Host()
    return host.run(order)


def end_hosts(token: str) -> None:
    with _lock:
        _closed.add(token)
        for host in _hosts.pop(token, {}).values():
            if host.process.returncode is None:
                host.end()
