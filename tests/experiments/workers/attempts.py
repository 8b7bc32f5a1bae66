"""Attempts that misbehave, each in its own way. A worker imports them from here."""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time

from tourmodel.experiments.workers import worker
from tourmodel.runtime import budget


def without_grace():
    worker.GRACE = 0


def behaves(timed):
    with timed():
        return {"status": "tour", "note": "", "pid": os.getpid(), "environment": dict(os.environ)}


def hangs(log, timed):
    helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    log.write_text(f"{os.getpid()} {helper.pid}")
    with timed():
        ctypes.PyDLL(None).sleep(600)  # holds the interpreter's lock


def kills_its_host(log, timed):
    log.write_text(str(os.getpid()))
    os.kill(os.getppid(), signal.SIGKILL)
    time.sleep(600)


def crashes(timed):
    os.kill(os.getpid(), signal.SIGKILL)


def exits(timed):
    os._exit(0)


def raises(timed):
    raise KeyError("oops")


def leaves_a_thread(timed):
    budget.stragglers.append(thread := threading.Thread(target=time.sleep, args=[600]))
    thread.start()
    return {"status": "unknown", "note": "left behind"}


def hoards(timed):
    with timed():
        hoard = b"x" * 150_000_000
        time.sleep(len(hoard))


def is_modest(timed):
    with timed():
        return {"status": "tour", "note": str(len(b"x" * 60_000_000))}
