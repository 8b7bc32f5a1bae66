"""Where the runs take place: on this machine, or on a Dask cluster."""

import secrets
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from tourmodel.errors import InputError, TourModelError, shown
from tourmodel.experiments.workers.hosts import end_hosts, run_order
from tourmodel.experiments.workers.order import Fields, Order, check_count
from tourmodel.search.job import MAX_WORKERS

CONNECT = 10  # seconds to wait for a scheduler
FAREWELL = 1.5  # seconds to wait for its workers to end their hosts


class Place:
    """This machine. Nothing starts until it is entered."""

    def __init__(self, jobs: int) -> None:
        self._jobs, self._token = jobs, secrets.token_hex(8)
        self.manner = "one at a time" if jobs == 1 else f"{jobs} at a time"

    def __enter__(self) -> None:
        self._executor = ThreadPoolExecutor(self._jobs)

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        end_hosts(self._token)
        self._executor.shutdown()

    def slots(self) -> int:
        """How many runs it can take at once."""
        return self._jobs

    def submit(self, order: Order) -> Future[Fields]:
        return self._executor.submit(run_order, self._token, order)

    def result(self, future: Future[Fields]) -> Fields:
        return future.result()


class Cluster(Place):
    """Dask gives the run of a worker that dies to another, and each future still has one result."""

    def __init__(self, address: str) -> None:
        super().__init__(0)
        self._address, self.manner = address, "on a Dask cluster"

    def __enter__(self) -> None:
        self._client = _connect(self._address)
        self._executor = self._client.get_executor(pure=False)

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        is_lost = self._client.status != "running" or isinstance(error, CancelledError | OSError)
        with self._client, suppress(Exception):  # hosts that cannot be reached end after a while
            self._client.run(end_hosts, self._token, on_error="ignore", callback_timeout=FAREWELL)
        if is_lost and isinstance(error, Exception) and not isinstance(error, TourModelError):
            raise InputError(f"the cluster at {self._address} failed: the connection was lost") from error

    def slots(self) -> int:
        return sum(self._client.nthreads().values())

    def result(self, future: Future[Fields]) -> Fields:
        from distributed import KilledWorker

        try:
            return future.result()
        except KilledWorker:
            return {"status": "error", "note": "every worker that it was given to died"}
        except (TourModelError, CancelledError, OSError):
            raise
        except Exception as error:
            cause = f"is tourmodel installed on all of it? {error!r}"
            raise InputError(f"the cluster at {self._address} failed: {cause}") from error


def place_for(jobs: int, scheduler: str | None) -> Place:
    if check_count("jobs", jobs, MAX_WORKERS) > 1 and scheduler is not None:
        raise InputError("give jobs or a scheduler, not both: a cluster takes one run for each worker thread")
    return Place(int(jobs)) if scheduler is None else Cluster(scheduler)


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
