"""Keep a place busy with orders, and hand on each result as it arrives."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import Any, TypeVar

from tourmodel.runner.hosts import Result
from tourmodel.runner.order import Fields, Order
from tourmodel.runner.places import Place
from tourmodel.runtime.words import listed

K = TypeVar("K")

TICK = 0.25  # seconds between reports of what is going on
NAMED = 3  # runs in such a report
WAITING = "waiting for a worker to join the cluster"


def dispatch(
    place: Place,
    orders: Iterator[tuple[K, Order]],
    record: Callable[[K, Fields, dict[str, Any] | None], None],
    name_of: Callable[[K], str],
) -> Iterator[str]:
    """Run them all, taking each only when its turn comes. After each, and every so often, yield a stage.

    `record` gets an order's key, its result, and the machine that it ran on.
    """
    running: dict[Future[Result], K] = {}
    upcoming = next(orders, None)
    while upcoming or running:
        slots = place.slots()
        while upcoming and len(running) < slots:
            running[place.submit(upcoming[1])] = upcoming[0]
            upcoming = next(orders, None)  # made ready while the others run
        names = [name_of(key) for key in islice(running.values(), NAMED)]
        yield f"running {listed(names, len(running))}" if slots else WAITING
        if not running:
            time.sleep(TICK)
        for future in wait(running, TICK, FIRST_COMPLETED).done:
            record(running.pop(future), *place.result(future))
    yield "finishing"
