"""A warm process that forks workers, hands them orders, and ends them at their limits.

It has no threads of its own, so forking is safe, and it leads its own session, so Ctrl+C goes only to the
process that started it. When that one hangs up or dies, the host ends its worker and itself.
"""

import ctypes
import mmap
import os
import signal
import sys
import time
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection, wait

import psutil

from tourmodel.experiments.workers.machine import this_machine
from tourmodel.experiments.workers.order import Fields, Order
from tourmodel.experiments.workers.worker import SETUP, Gauges, work

IDLE = 120  # seconds without an order, after which a host ends
GLANCE = 0.01  # seconds between looks at a run's memory
CENSUS = 0.25  # seconds between searches for the processes that a run has started
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


def serve(descriptor: int) -> None:
    line, worker, machine = Connection(descriptor), None, this_machine()
    with suppress(EOFError, OSError):
        while line.poll(IDLE):
            order = line.recv()
            if order.warm_up:
                order.warm_up()
            if worker is None or worker.has_ended:
                worker = Worker(line)
            line.send(worker.run(order) | {"machine": machine})
    os._exit(0)  # an idle worker ends with its pipe


class Worker:
    """The host's hold on one forked process. `line` leads to whoever started the host."""

    def __init__(self, line: Connection) -> None:
        self.line, self.has_ended = line, False
        self.gauges = Gauges.from_buffer(mmap.mmap(-1, ctypes.sizeof(Gauges)))
        with suppress(AttributeError):  # free memory that glibc has kept would hide a run's own
            ctypes.CDLL(None).malloc_trim(0)
        self.pipe, far_end = Pipe()
        if not (pid := os.fork()):
            line.close()
            self.pipe.close()
            work(far_end, self.gauges)
        far_end.close()
        self.process = psutil.Process(pid)

    def run(self, order: Order) -> Fields:
        """What the order's attempt returns, or why it did not, with `seconds` and `peak_mb`."""
        gauges, fields, is_fit = self.gauges, None, False
        gauges.began, gauges.deadline = 0, time.monotonic() + SETUP
        try:
            with suppress(OSError):  # it has died, as the watch will find
                self.pipe.send(order)
            stopped, peak = self._watch(order)
            with suppress(EOFError, OSError):
                if not stopped and self.pipe.poll():
                    fields, is_fit = self.pipe.recv()
        finally:
            ended = time.monotonic()
            code, most = (0, 0) if is_fit and not order.is_fresh else self._end()
        if order.is_fresh:  # the system's own record of the peak covers a process's whole life
            peak = max(peak, most)
        peak_mb = max(0.0, peak - gauges.baseline) / 1e6 if gauges.began else 0.0
        measured = {"seconds": ended - (gauges.began or ended), "peak_mb": round(peak_mb, 1)}
        if peak_mb > order.memory_limit:
            stopped = f"the memory limit of {order.memory_limit:g} MB passed"
        if stopped:
            return measured | {"status": "unknown", "note": stopped}
        return measured | (fields or _crash(code))

    def _watch(self, order: Order) -> tuple[str, int]:
        """Wait for the run to end or pass a limit. Return why it was stopped, if so, and the most it held."""
        peak, counted, gauges = 0, time.monotonic(), self.gauges
        family: list[psutil.Process] = []
        while not (ready := wait([self.pipe, self.line], GLANCE)):
            if (now := time.monotonic()) > gauges.deadline:
                return f"it ran on past the time limit of {order.time_limit:g} s, and was killed", peak
            if now > counted + CENSUS:
                if self.process.status() == psutil.STATUS_ZOMBIE:  # but its child holds the pipe open
                    break
                family, counted = self.process.children(recursive=True), now
            with suppress(psutil.Error):
                peak = max(peak, self.process.memory_info().rss + sum(map(_own_memory, family)))
            if gauges.began and peak - gauges.baseline > order.memory_limit * 1e6:
                break
        if self.line in ready:
            raise EOFError
        return "", peak

    def _end(self) -> tuple[int, int]:
        """Kill it and what it started. Return its wait status, and the most bytes that it ever held."""
        self.has_ended = True
        for kill in (os.kill, os.killpg):
            with suppress(ProcessLookupError, PermissionError):
                kill(self.process.pid, signal.SIGKILL)
        _, code, usage = os.wait4(self.process.pid, 0)
        self.pipe.close()
        return code, usage.ru_maxrss * MAXRSS_UNIT


def _own_memory(process: psutil.Process) -> int:
    try:
        return process.memory_full_info().uss
    except psutil.Error:
        return 0


def _crash(wait_status: int) -> Fields:
    code = os.waitstatus_to_exitcode(wait_status)
    cause = f"was ended by signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"exited with {code}"
    return {"status": "error", "note": f"its process {cause}"}
