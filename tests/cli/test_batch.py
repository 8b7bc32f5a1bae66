import json
import signal
import subprocess
import sys
import time

import pytest

MINE = """
import os, pathlib, time

def sleeper(model):
    with open("calls", "a") as calls:
        print(model, file=calls)
    if str(model) == "4x3" and not os.path.exists("asleep"):
        pathlib.Path("asleep").touch()
        time.sleep(600)
    return "impossible"
"""


@pytest.mark.parametrize(
    ("arguments", "code", "statuses"),
    [
        ("3x3 -", 0, ["impossible", "tour"]),
        ("3x3 - --strategy warnsdorff", 3, ["unknown", "tour"]),
        ("missing.txt 3x3 --strategy warnsdorff", 2, ["error", "unknown"]),
    ],
)
def test_the_exit_codes(run, arguments, code, statuses):
    done = run("batch", *arguments.split(), "--json", stdin="...\n.#.\n...\n")
    assert (done.returncode, [row["status"] for row in json.loads(done.stdout)["rows"]]) == (code, statuses)
    assert ("error: missing.txt: no such file" in done.stderr) == (code == 2)


def test_counting_up_to_symmetry(run):
    done = run("batch", "5x6", "3x10", "--count", "--distinct", "--json", "--time-limit", "600")
    assert [row["count"] for row in json.loads(done.stdout)["rows"]] == [3, 6]


@pytest.mark.parametrize(("ending", "code"), [(signal.SIGTERM, 143), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_killed_batch_goes_on_with_nothing_lost(run, tmp_path, ending, code):
    (tmp_path / "mine.py").write_text(MINE)
    arguments = ["batch", "3..4x3..4", "--strategy=mine:sleeper", "--time-limit=500", "-oa.jsonl", "-oa.csv"]
    files, deadline = [tmp_path / "a.jsonl", tmp_path / "a.csv"], time.monotonic() + 240
    with subprocess.Popen([sys.executable, "-m", "tourmodel", *arguments], cwd=tmp_path) as command:
        try:
            while not (tmp_path / "asleep").exists():
                assert time.monotonic() < deadline
                time.sleep(0.05)
        finally:
            command.send_signal(ending)
        assert command.wait(60) == code
    before = [path.read_text().splitlines() for path in files]
    done = run(*arguments)
    assert (done.returncode, "Resuming after 2 of 4 models." in done.stderr) == (0, True)
    assert [path.read_text().splitlines()[:-2] for path in files] == before
    assert (tmp_path / "calls").read_text().split() == ["3x3", "3x4", "4x3", "4x3", "4x4"]
