"""Only the run that must be killed has a time limit, so no test here depends on how fast the machine is."""

import math
import os
import resource
import time
from functools import partial

import psutil
import pytest

import tourmodel as tm
from tests.experiments.workers import attempts
from tourmodel.experiments.workers import worker
from tourmodel.experiments.workers.hosts import Host
from tourmodel.experiments.workers.order import Order
from tourmodel.runtime.budget import Budget


def order(attempt, time_limit=math.inf, is_fresh=False):
    return Order(attempt, time_limit, 100, attempts.without_grace, is_fresh)


def await_end(log):
    for pid in map(int, log.read_text().split()):
        deadline = time.monotonic() + 240
        with pytest.raises(psutil.NoSuchProcess):
            while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline
                time.sleep(0.01)
            raise psutil.NoSuchProcess(pid)


@pytest.fixture(scope="module")
def host():
    """One that began with a Dask nanny's environment."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONHASHSEED", "6640")
        patch.setenv("MALLOC_TRIM_THRESHOLD_", "65536")
        host = Host()
    yield host
    host.end()


def test_a_run_does_not_inherit_what_a_dask_nanny_sets(host):
    environment = host.run(order(attempts.behaves))["environment"]
    assert (environment["PYTHONHASHSEED"], environment.get("MALLOC_TRIM_THRESHOLD_")) == ("0", None)


@pytest.mark.parametrize(
    ("attempt", "status", "note", "is_replaced"),
    [
        (attempts.raises, "error", "KeyError: 'oops'", False),
        (attempts.crashes, "error", "signal 9", True),
        (attempts.exits, "error", "exited with 0", True),
        (attempts.leaves_a_thread, "unknown", "left behind", True),
        (attempts.hoards, "unknown", "the memory limit of 100 MB passed", True),
    ],
)
def test_whatever_a_run_does_is_a_row(host, attempt, status, note, is_replaced):
    before, fields, after = (host.run(order(each)) for each in (attempts.behaves, attempt, attempts.behaves))
    assert fields["status"] == status and note in fields["note"]
    assert (before["pid"] != after["pid"]) == is_replaced


def test_a_fresh_run_has_its_own_process_and_its_own_peak(host):
    first, second = (host.run(order(attempts.behaves, is_fresh=True)) for _ in range(2))
    assert first["pid"] != second["pid"]
    assert 50 < host.run(order(attempts.is_modest, is_fresh=True))["peak_mb"] < 80


def test_a_run_that_hangs_is_killed_with_what_it_started(host, tmp_path):
    fields = host.run(order(partial(attempts.hangs, tmp_path / "pids"), time_limit=0.01))
    assert fields["status"] == "unknown" and "was killed" in fields["note"]
    await_end(tmp_path / "pids")


def test_a_run_does_not_outlive_its_host(tmp_path):
    fields = Host().run(order(partial(attempts.kills_its_host, tmp_path / "pids")))
    assert fields == {"status": "error", "note": "the process that hosted it was killed"}
    await_end(tmp_path / "pids")


def test_a_pause_stops_every_clock():
    gauges, outer, inner = worker.Gauges(began=1, deadline=11), Budget(1000), Budget(900)
    starts = outer.began, inner.began

    def load():
        with worker._paused(gauges):
            time.sleep(0.01)
            return outer.limit, inner.limit, gauges.deadline

    assert outer.supervise(lambda: inner.supervise(load)) == (math.inf, math.inf, 11 + worker.SETUP)
    assert (outer.limit, inner.limit) == (1000, 900)
    pauses = [outer.began - starts[0], inner.began - starts[1], gauges.began - 1, gauges.deadline - 11]
    assert pauses[0] > 0 and pauses == pytest.approx([pauses[0]] * 4, abs=1e-6)


def test_with_no_descriptor_left_it_says_so():
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (3, limits[1]))
    try:
        with pytest.raises(tm.InputError, match="cannot start a worker process: Too many open files"):
            Host()
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def test_without_fork_it_names_wsl(monkeypatch):
    monkeypatch.delattr(os, "fork")
    with pytest.raises(tm.InputError, match="WSL"):
        tm.batch("6x6")
