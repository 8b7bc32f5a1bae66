import json
import os
import signal
import subprocess
import sys

import pytest

FAILING = """
import errno, tourmodel.solving
from tourmodel.cli.main import main
def solve(*_, **__):
    raise {error}
tourmodel.solving.solve = solve
main()
"""


@pytest.mark.parametrize(
    "error",
    ["EOFError('cut')", "OSError(errno.EPIPE, 'pipe')", "SystemExit(1)", "SystemExit", "GeneratorExit"],
)
def test_no_exception_passes_for_a_verdict(error):
    command = [sys.executable, "-c", FAILING.format(error=error), "solve", "6x6"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 70
    assert "This is a fault in tourmodel" in done.stderr


def test_nor_does_a_broken_install(run, tmp_path):
    (tmp_path / "typer.py").write_text("raise ImportError('half installed')")
    done = run("solve", "6x6")
    assert (done.returncode, "half installed" in done.stderr) == (70, True)


WAITING = """
import os, time, tourmodel.solving as solving
from tourmodel.cli.main import main
settle = solving.settle
def linger(model, job, *rest):
    job.offer(settle(model, job, *rest))
    print("found", flush=True)
    while job.remaining:
        time.sleep(0.01)
    os.kill(os.getpid(), {repeat})
    job.check()
solving.settle = linger
main()
"""


@pytest.mark.parametrize(("sent", "repeat", "code"), [(signal.SIGTERM, 15, 143), (signal.SIGINT, 0, 130)])
def test_a_signal_writes_the_best_tour_so_far(tmp_path, sent, repeat, code):
    """`timeout` sends SIGTERM twice."""
    path = tmp_path / "best.json"
    arguments = ["solve", "3x3", "--objective", "longest", "--time-limit", "600", "-q", "-o", path]
    command = [sys.executable, "-c", WAITING.format(repeat=repeat), *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"found\n"
        process.send_signal(sent)
        assert process.wait(120) == code
    assert len(json.loads(path.read_text())["tour"]) == 8


def test_sigterm_ends_a_command_that_waits_for_its_input(tmp_path):
    os.mkfifo(pipe := tmp_path / "board.txt")
    with subprocess.Popen([sys.executable, "-m", "tourmodel", "count", pipe]) as process, pipe.open("w"):
        process.terminate()
        assert process.wait(120) == 143
