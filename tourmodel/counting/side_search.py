"""A search for tours beside a sweep, so that a count has a lower bound or a proof early."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress

from tourmodel.counting.tally import Tally
from tourmodel.errors import UndecidedError, UnsupportedError
from tourmodel.runtime.budget import TICK
from tourmodel.search.job import Job


@contextmanager
def side_search(tally: Tally, job: Job, wanted: int, delay: float) -> Iterator[Callable[[float], None]]:
    """List `wanted` tours in another thread, from `delay` seconds on. Give a way to wait for that."""
    side, go = Job(None, job.seed), threading.Event()

    def search() -> None:
        go.wait(delay)
        with suppress(UndecidedError, UnsupportedError):
            side.check()
            side.supervise(lambda: tally.count_by_listing(side, wanted))

    def stop() -> None:
        side.halt[0] = 1
        go.set()

    def await_search(seconds: float) -> None:
        go.set()
        until = job.elapsed + seconds
        while job.elapsed < until and not wait([searching], TICK).done:
            job.say("looking for a tour or a proof")

    with ThreadPoolExecutor(1) as pool, job.stopping(stop):
        searching = pool.submit(search)
        try:
            yield await_search
        finally:
            stop()
            searching.result()
