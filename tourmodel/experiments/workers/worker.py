"""The forked process that carries out orders, as seen from inside."""

import ctypes
import math
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import Connection
from typing import NoReturn

import psutil

from tourmodel.experiments.workers.order import Order, failure
from tourmodel.runtime import budget, jit

SETUP = 300  # seconds that may pass off the clock: to unpack an order, compile a kernel or pack a result
GRACE = 2.0  # seconds past its limit that a run gets to hand in its best tour
BLOATED = 1e9  # resident bytes, beyond which a worker takes no further order
NOTE = 500  # characters

_pausing = threading.Lock()  # one thread at a time stops the clock


class Gauges(ctypes.Structure):
    """Memory that a worker shares with its host. It outlasts a crash, and needs no help from a hung run."""

    _fields_ = (
        ("began", ctypes.c_double),  # time.monotonic(), plus any pauses; 0 until the clock starts
        ("deadline", ctypes.c_double),
        ("baseline", ctypes.c_double),  # resident bytes as the clock started
    )


def work(pipe: Connection, gauges: Gauges) -> NoReturn:
    """Answer each order with its fields, and whether this process is fit for another."""
    try:
        os.setpgid(0, 0)
        process = psutil.Process()
        jit.loading = partial(_paused, gauges)
        while True:
            order = pipe.recv()
            try:
                fields = order.attempt(partial(_timed, order, gauges, process))
            except Exception as error:
                fields = failure(error)
            is_busy = any(thread.is_alive() for thread in budget.stragglers)
            is_fit = not is_busy and process.memory_info().rss < BLOATED
            pipe.send((fields | {"note": fields["note"][:NOTE]}, is_fit))
    finally:
        os._exit(1)


@contextmanager
def _timed(order: Order, gauges: Gauges, process: psutil.Process) -> Iterator[None]:
    gauges.baseline, gauges.began = process.memory_info().rss, time.monotonic()
    gauges.deadline = gauges.began + order.time_limit + GRACE
    try:
        yield
    finally:
        gauges.deadline = time.monotonic() + SETUP


@contextmanager
def _paused(gauges: Gauges) -> Iterator[None]:
    """Stop the host's clock, and those of this thread's budget and of the budgets that wait for it."""
    with _pausing:
        limits, job = {}, budget.current.get()
        while job:
            limits[job], job.limit = job.limit, math.inf
            job = job.parent
        stopped_at = time.monotonic()
        gauges.deadline += SETUP
        try:
            yield
        finally:
            pause = time.monotonic() - stopped_at
            gauges.deadline += pause - SETUP
            if gauges.began:
                gauges.began += pause
            for job, limit in limits.items():
                job.began += pause
                job.limit = limit
