import csv
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

MINE = """
import os, pathlib, time

def denier(model):
    print("chatter")
    return "impossible"

def sleeper(model, seed):
    with open("calls", "a") as calls:
        print(seed, file=calls)
    if seed == 2 and not os.path.exists("asleep"):
        pathlib.Path("asleep").write_text(str(os.getpid()))
        time.sleep(600)
"""


@pytest.fixture(autouse=True)
def mine(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_the_default_entrants_and_every_output(run, tmp_path):
    outputs = [f"--output=out.{suffix}" for suffix in ("csv", "json", "html", "svg", "png")]
    environment = os.environ | {"MPLBACKEND": "a backend that is not installed"}
    result = run("compare", "3x3..3x4", "--open", "--title", "Fish & <chips>", *outputs, env=environment)
    assert result.returncode == 0, result.stderr
    strategies = ["auto", "cpsat", "weave", "backtrack", "warnsdorff"]
    assert result.stdout.splitlines()[0].split() == ["Model", "Verdict", *strategies]
    assert [row["status"] for row in rows(tmp_path / "out.csv")] == ["impossible"] * 4 + ["unknown"] + [
        "tour"
    ] * 5
    assert len([path for path in tmp_path.glob("out.*") if path.stat().st_size]) == 5
    assert "<h1>Fish &amp; &lt;chips&gt;</h1>" in (tmp_path / "out.html").read_text("utf-8")


def test_a_no_that_meets_a_tour_fails_loudly(run):
    result = run("compare", "6x6", "--strategy", "mine:denier", "--strategy", "warnsdorff", "--quiet")
    assert (result.returncode, result.stdout) == (1, "")
    assert "CONFLICT: On 6x6, mine:denier (seed 0) says that there is no tour" in result.stderr


@pytest.mark.parametrize(("ending", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_stopped_comparison_keeps_its_rows_and_resumes(run, tmp_path, ending, code):
    arguments = [
        "compare",
        "6x6",
        "--strategy=mine:sleeper",
        "--seeds=4",
        "--time-limit=500",
        "-o",
        "runs.csv",
    ]
    asleep, saved, deadline = tmp_path / "asleep", tmp_path / "runs.csv", time.monotonic() + 240
    with psutil.Popen(
        [sys.executable, "-m", "tourmodel", *arguments], cwd=tmp_path, stderr=subprocess.DEVNULL
    ) as command:
        try:
            while not (asleep.exists() and len(rows(saved)) == 2):
                assert time.monotonic() < deadline
                time.sleep(0.05)
            family = command.children(recursive=True)
        finally:
            command.send_signal(ending)
        assert command.wait(60) == code
    assert len(family) == 2
    while any(process.is_running() and process.status() != psutil.STATUS_ZOMBIE for process in family):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    before = rows(saved)
    refused = run(*arguments)
    assert (refused.returncode, "--resume" in refused.stderr, rows(saved)) == (2, True, before)
    assert run(*arguments, "--resume").returncode == 0
    assert (rows(saved)[:2], len(rows(saved))) == (before, 4)
    assert (tmp_path / "calls").read_text().split() == ["0", "1", "2", "2", "3"]


def test_a_bad_variant_leaves_the_files_alone(run, tmp_path):
    (tmp_path / "runs.csv").write_text("precious")
    result = run("compare", "6x6", "--strategy", "cpsat:linearization=2", "-o", "runs.csv", "--afresh")
    assert result.returncode == 2
    assert "Did you mean 'linearization_level'" in result.stderr
    assert (tmp_path / "runs.csv").read_text() == "precious"


def test_solve_takes_a_users_strategy_and_does_not_vouch_for_its_no(run):
    result = run("solve", "6x6", "--strategy", "mine:denier")
    assert result.returncode == 1
    assert "only what mine:denier claims" in result.stdout
    assert "Proof checked" not in result.stdout
