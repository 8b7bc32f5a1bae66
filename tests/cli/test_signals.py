import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

EITHER_SIGNAL = pytest.mark.parametrize(("sent", "code"), [(signal.SIGTERM, 143), (signal.SIGINT, 130)])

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


@EITHER_SIGNAL
def test_a_signal_ends_a_command_that_waits_for_its_input(tmp_path, sent, code):
    os.mkfifo(pipe := tmp_path / "board.txt")
    with subprocess.Popen([sys.executable, "-m", "tourmodel", "count", pipe]) as process, pipe.open("w"):
        while psutil.Process(process.pid).status() != psutil.STATUS_SLEEPING:  # until it waits in the read
            time.sleep(0.01)
        process.send_signal(sent)
        assert process.wait(120) == code


STARTING = """
import signal, sys
class Finder:
    def find_spec(self, name, *_):
        if name == "{module}":
            signal.raise_signal({sent})
sys.meta_path.insert(0, Finder())
from tourmodel.cli.main import main
main()
"""


@EITHER_SIGNAL
@pytest.mark.parametrize("module", ["tourmodel.errors", "numpy._core.umath", "tourmodel.solving"])
def test_a_signal_during_start_up_is_quiet(module, sent, code):
    command = [sys.executable, "-c", STARTING.format(module=module, sent=int(sent)), "solve", "6x6"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (code, "", "")


def test_also_before_the_handler_is_set():
    script = STARTING.format(module="tourmodel.cli.signals", sent=int(signal.SIGINT))
    done = subprocess.run([sys.executable, "-c", script, "solve", "6x6"], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (130, b"")


AWKWARD = """
import os, signal, sys, threading, tourmodel.solving
from tourmodel.cli.main import main
def send(*_):
    signal.raise_signal({sent})
def in_making_a_class():
    type("Owner", (), dict(member=type("Member", (), dict(__set_name__=send))()))
def in_generated_code():
    exec("send()")
def with_output_that_nobody_reads():
    os.dup2(os.pipe()[1], 1)
    os.set_blocking(1, False)
    os.write(1, bytes(1 << 24))
    os.set_blocking(1, True)
    sys.stdout.write("more")
    send()
def solve(*_, **__):
    {moment}()
    threading.Event().wait()
tourmodel.solving.solve = solve
main()
"""


@EITHER_SIGNAL
@pytest.mark.parametrize(
    "moment", ["in_making_a_class", "in_generated_code", "with_output_that_nobody_reads"]
)
def test_a_signal_counts_at_an_awkward_moment(tmp_path, moment, sent, code):
    (tmp_path / "awkward.py").write_text(AWKWARD.format(moment=moment, sent=int(sent)))
    command = [sys.executable, "-m", "awkward", "solve", "6x6"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (code, "")
