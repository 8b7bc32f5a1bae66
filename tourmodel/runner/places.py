"""Where the runs take place: on this machine, or on a Dask cluster."""

import secrets
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, NamedTuple

from tourmodel.errors import InputError, TourModelError, shown
from tourmodel.runner.hosts import Hosts, Result
from tourmodel.runner.order import Order, check_count
from tourmodel.search.job import MAX_WORKERS

CONNECT = 10  # seconds to wait for a scheduler
FAREWELL = 1.5  # seconds to wait for its workers to end their hosts

_hosts: dict[str, Hosts] = {}  # on a Dask worker: by client


class Place(NamedTuple):
    submit: Callable[[Order], Future[Result]]
    result: Callable[[Future[Result]], Result]
    slots: Callable[[], int]  # how many runs it can take at once
    manner: str  # how the runs share a machine, in words


def place_for(jobs: int, scheduler: str | None) -> AbstractContextManager[Place]:
    """Nothing starts until it is entered."""
    if check_count("jobs", jobs, MAX_WORKERS) > 1 and scheduler is not None:
        raise InputError("give jobs or a scheduler, not both: a cluster takes one run for each worker thread")
    return _locally(int(jobs)) if scheduler is None else _on_cluster(scheduler)


@contextmanager
def _locally(jobs: int) -> Iterator[Place]:
    hosts, manner = Hosts(), "one at a time" if jobs == 1 else f"{jobs} at a time"
    with ThreadPoolExecutor(jobs) as threads:
        try:
            yield Place(lambda order: threads.submit(hosts.run, order), Future.result, lambda: jobs, manner)
        finally:
            hosts.close()


@contextmanager
def _on_cluster(address: str) -> Iterator[Place]:
    """Dask gives the run of a worker that dies to another, and each future still has one result."""
    token = secrets.token_hex(8)
    with _connect(address) as client:
        from distributed import KilledWorker

        executor = client.get_executor(pure=False)

        @contextmanager
        def reporting() -> Iterator[None]:
            try:
                yield
            except (TourModelError, KilledWorker):
                raise
            except Exception as error:
                lost = client.status != "running" or isinstance(error, CancelledError | OSError)
                cause = (
                    "the connection was lost" if lost else f"is tourmodel installed on all of it? {error!r}"
                )
                raise InputError(f"the cluster at {address} failed: {cause}") from error

        def submit(order: Order) -> Future[Result]:
            with reporting():
                return executor.submit(_run_on_worker, token, order)

        def result(future: Future[Result]) -> Result:
            try:
                with reporting():
                    return future.result()
            except KilledWorker:
                return {"status": "error", "note": "every worker that it was given to died"}, None

        def slots() -> int:
            with reporting():
                return sum(client.nthreads().values())

        try:
            yield Place(submit, result, slots, "on a Dask cluster")
        finally:
            with suppress(Exception):  # hosts that cannot be reached end when they have been idle a while
                client.run(_close_on_worker, token, on_error="ignore", callback_timeout=FAREWELL)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a cluster needs the extra tourmodel[cluster]: pip install distributed") from None
    try:
        if not (isinstance(address, str) and address.strip()):
            raise ValueError("an address looks like tcp://HOST:8786")
        return Client(address.strip(), timeout=CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {shown(address)}: {error}") from None


def _run_on_worker(token: str, order: Order) -> Result:
    return _hosts.setdefault(token, Hosts()).run(order)


def _close_on_worker(token: str) -> None:
    _hosts.setdefault(token, Hosts()).close()
