"""A real Dask scheduler and workers, on loopback."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import tourmodel as tm

STRATEGY = """
import os, pathlib, time
from stall_settings import FLAG

def stall(model):
    flag = pathlib.Path(FLAG)
    if not flag.exists():
        flag.write_text(str(os.getpid()))
        time.sleep(600)
"""


def eventually(condition):
    deadline = time.monotonic() + 240
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


def kill_all(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, the scheduler and two workers, none of which can see the user's folder."""
    pytest.importorskip("distributed")
    (home := tmp_path / "cluster").mkdir()
    started = []

    def dask(*arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        call = [Path(sys.executable).with_name("dask"), *arguments, *local]
        started.append(psutil.Popen(call, cwd=home, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))

    try:
        dask("scheduler", "--port", "0", "--scheduler-file", contact := home / "scheduler.json")
        eventually(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        for _ in range(2):
            dask("worker", address, "--nthreads", "1", "--local-directory", home)
        yield address, started[0], started[1:]
    finally:
        for process in started:
            with suppress(psutil.NoSuchProcess):
                kill_all([process, *process.children(recursive=True)])
            process.wait()


def test_a_cluster_gives_every_verdict_though_a_worker_is_killed(cluster, tmp_path, monkeypatch):
    address, scheduler, workers = cluster
    flag, stalled = tmp_path / "flag", []
    (tmp_path / "stall_settings.py").write_text(f"FLAG = {str(flag)!r}")
    (tmp_path / "stalling.py").write_text(STRATEGY)
    (tmp_path / "ring.txt").write_text("...\n.#.\n...\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def kill_the_stalled_worker(comparison, stage):
        if not stalled and flag.exists() and flag.read_text():
            stalled.append(run := psutil.Process(int(flag.read_text())))
            (victim,) = [worker for worker in workers if worker.pid in {p.pid for p in run.parents()}]
            workers.remove(victim)
            kill_all([victim, *victim.children()])

    question = ["6x6", "3x4", "ring.txt"], ["cpsat:linearization_level=2", "stalling:stall"]
    limits = {"time_limit": 500}
    remote = tm.compare(*question, **limits, scheduler=address, progress=kill_the_stalled_worker)
    assert list(remote.finished()) == list(remote.runs())
    assert [row.status for row in remote.rows[::2]] == ["tour", "impossible", "tour"]
    assert {row.note for row in remote.rows[1::2]} == {"stalling:stall gave up"}
    assert remote.machines[0]["runs"] == "on a Dask cluster"
    eventually(lambda: has_ended(stalled[0]))
    assert not [host for child in workers[0].children() for host in child.children()]

    sweep = tm.batch(["3x9..10", "ring.txt", "missing.txt"], strategy="cpsat", scheduler=address, **limits)
    assert [row.status for row in sweep.rows] == ["impossible", "tour", "tour", "error"]
    assert tm.verify(sweep.answers["ring.txt"]).valid

    own = tm.Model(
        "3x3",
        closed=False,
        maps={"wall": "x - -\n- - -\n- - -"},
        constraints=["not any(visited(s) for s in where(wall))"],
        objective=["longest", "maximize -step(c2)"],
    )
    assert tm.batch(own, scheduler=address, **limits).rows[0].objective == [7, -1]

    with pytest.raises(tm.InputError, match="the connection was lost"):
        tm.compare("6x6", "cpsat", seeds=50, scheduler=address, progress=lambda *_: kill_all([scheduler]))


def test_without_dask_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(tm.InputError, match=r"tourmodel\[cluster\]: pip install"):
        tm.compare("6x6", scheduler="")
