"""The forked process that carries out orders, as seen from inside."""

import ctypes
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import Connection
from typing import NoReturn

import psutil

from tourmodel.runner.clock import Clock
from tourmodel.runner.order import Order, failure
from tourmodel.runtime import budget

SETUP = 300  # seconds that one import or compilation may take, or the packing of a result
GRACE = 2.0  # seconds past its limit that a run gets to hand in its best tour
BLOATED = 1e9  # resident bytes, beyond which a worker takes no further order
NOTE = 500  # characters


class Gauges(ctypes.Structure):
    """Memory that a worker shares with its host. It outlasts a crash, and needs no help from a hung run."""

    _fields_ = (
        (
            "began",
            ctypes.c_double,
        ),  # time.monotonic(), less the time that the clock stood still; 0 until then
        ("deadline", ctypes.c_double),
        ("baseline", ctypes.c_double),  # resident bytes as the clock started
    )


def work(pipe: Connection, gauges: Gauges, clock: Clock) -> NoReturn:
    """Answer each order with its fields, and whether this process is fit for another."""
    try:
        os.setpgid(0, 0)
        process = psutil.Process()
        while True:
            order = pipe.recv()
            try:
                fields = order.attempt(partial(_timed, order, gauges, clock, process))
            except Exception as error:
                fields = failure(error)
            is_busy = any(thread.is_alive() for thread in budget.stragglers)
            is_fit = not is_busy and process.memory_info().rss < BLOATED
            pipe.send((fields | {"note": fields["note"][:NOTE]}, is_fit))
    finally:
        os._exit(1)


@contextmanager
def _timed(order: Order, gauges: Gauges, clock: Clock, process: psutil.Process) -> Iterator[None]:
    def set_deadline(pause: float | None) -> None:
        if pause is None:
            gauges.deadline = time.monotonic() + SETUP
        else:
            gauges.began += pause
            gauges.deadline = gauges.began + order.time_limit + GRACE

    gauges.baseline, gauges.began = process.memory_info().rss, time.monotonic()
    clock.on_change = set_deadline
    set_deadline(0)
    try:
        yield
    finally:
        clock.on_change = lambda pause: None
        set_deadline(None)
