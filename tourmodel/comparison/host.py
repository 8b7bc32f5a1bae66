"""A warm process that forks a fresh one for each run, and ends it at its limits.

It has no threads of its own, so forking is safe, and it leads its own session, so Ctrl+C goes only to the
process that started it. When that one hangs up or dies, the host ends its run and itself.
"""

import ctypes
import json
import mmap
import os
import select
import signal
import sys
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import NoReturn

import psutil

from tourmodel.comparison.clock import Clock
from tourmodel.comparison.machine import this_machine
from tourmodel.comparison.trial import Fields, Order, attempt, import_strategies, warm_up

IDLE = 120  # seconds without an order, after which a host ends
SETUP = 300  # seconds that one import or compilation may take
GRACE = 2.0  # seconds past its limit that a run gets to hand in its best tour
GLANCE = 0.01  # seconds between looks at a run's memory
CENSUS = 0.25  # seconds between searches for the processes that a run has started
NOTE = 500  # characters
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Gauges(ctypes.Structure):
    """Memory that a run shares with its host. It outlasts a crash, and needs no help from a hung run."""

    _fields_ = (
        ("began", ctypes.c_double),  # time.monotonic(), less the time that the clock stood still
        ("deadline", ctypes.c_double),
        ("baseline", ctypes.c_double),  # resident bytes as the clock started
        ("report", ctypes.c_char * (16 * NOTE)),  # JSON
    )


def serve(descriptor: int) -> None:
    line, clock = Connection(descriptor), Clock()
    clock.install()
    import_strategies()
    machine = this_machine()
    with suppress(EOFError, OSError):
        line.send(machine)
        while line.poll(IDLE):
            line.send(_run(line.recv(), line, clock))
    os._exit(0)


def _run(order: Order, line: Connection, clock: Clock) -> Fields:
    warm_up(order.kin)
    gauges = Gauges.from_buffer(mmap.mmap(-1, ctypes.sizeof(Gauges)))
    gauges.deadline = time.monotonic() + SETUP
    with suppress(AttributeError):  # free memory that glibc has kept would hide a run's own
        ctypes.CDLL(None).malloc_trim(0)
    done, finishing = os.pipe()
    if not (pid := os.fork()):
        line.close()
        _be_the_run(order, gauges, clock, finishing)
    os.close(finishing)
    try:
        stopped, peak = _watch(psutil.Process(pid), order, gauges, done, line)
    finally:
        ended = time.monotonic()
        for kill in (os.kill, os.killpg):
            with suppress(ProcessLookupError, PermissionError):
                kill(pid, signal.SIGKILL)
        _, code, usage = os.wait4(pid, 0)
        os.close(done)
    peak_mb = max(0.0, max(peak, usage.ru_maxrss * MAXRSS_UNIT) - gauges.baseline) / 1e6 * bool(gauges.began)
    measured = {"seconds": ended - (gauges.began or ended), "peak_mb": peak_mb}
    if peak_mb > order.memory_limit:
        stopped = f"the memory limit of {order.memory_limit:g} MB passed"
    if stopped:
        return measured | {"status": "unknown", "note": stopped}
    return measured | (json.loads(gauges.report) if gauges.report else _crash(code))


def _be_the_run(order: Order, gauges: Gauges, clock: Clock, finishing: int) -> NoReturn:
    def set_deadline(remaining: float | None) -> None:
        now = time.monotonic()
        gauges.deadline = now + (SETUP if remaining is None else remaining + GRACE)
        if remaining:
            gauges.began = now - (order.time_limit - remaining)

    def on_ready() -> None:
        gauges.baseline = psutil.Process().memory_info().rss
        clock.on_change = set_deadline
        set_deadline(order.time_limit)

    try:
        os.setpgid(0, 0)
        fields = attempt(order, on_ready)
        gauges.report = json.dumps(fields | {"note": fields["note"][:NOTE]}).encode()
        os.write(finishing, b".")
    finally:
        os._exit(1)


def _watch(run: psutil.Process, order: Order, gauges: Gauges, done: int, line: Connection) -> tuple[str, int]:
    """Wait for the run to end or pass a limit. Return why it was stopped, if so, and the most it held."""
    peak, family, counted = 0, [], time.monotonic()
    while not (ready := select.select([done, line.fileno()], [], [], GLANCE)[0]):
        if (now := time.monotonic()) > gauges.deadline:
            return f"it ran on past the time limit of {order.time_limit:g} s, and was killed", peak
        if now > counted + CENSUS:
            if run.status() == psutil.STATUS_ZOMBIE:  # but a process that it started holds `done` open
                break
            family, counted = run.children(recursive=True), now
        with suppress(psutil.Error):
            peak = max(peak, run.memory_info().rss + sum(map(_own_memory, family)))
        if gauges.began and peak - gauges.baseline > order.memory_limit * 1e6:
            break
    if line.fileno() in ready:
        raise EOFError
    return "", peak


def _own_memory(process: psutil.Process) -> int:
    try:
        return process.memory_full_info().uss
    except psutil.Error:
        return 0


def _crash(wait_status: int) -> Fields:
    code = os.waitstatus_to_exitcode(wait_status)
    cause = f"was ended by signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"exited with {code}"
    return {"status": "error", "note": f"its process {cause}"}
