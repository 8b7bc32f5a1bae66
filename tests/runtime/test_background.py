import os
import subprocess
import sys
import time

import pytest

from tourmodel.runtime import background

NEVER_COMPILING = """
import threading
from numba.core import event
from tourmodel.cli.main import main
from tourmodel.runtime import budget

class Stall(event.Listener):
    def on_start(self, _):
        budget.current.get().limit = 0.001
        threading.Event().wait()

    def on_end(self, _):
        pass

event.register("numba:compile", Stall())
main()
"""


def test_a_kernel_that_the_time_limit_cut_short_is_cached_for_the_next_run(tmp_path):
    def solve():
        command = [sys.executable, "-c", NEVER_COMPILING, "solve", "8x8", "--strategy", "warnsdorff"]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)

    first = solve()
    assert (first.returncode, "the first run compiles it" in first.stdout) == (3, True)
    deadline = time.monotonic() + 300
    while not any(path.stat().st_size for path in tmp_path.rglob("*-checksum.nbs")):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert solve().returncode == 0


@pytest.mark.parametrize(("age", "processes"), [(0, 1), (2 * background.CLAIM_SECONDS, 2)])
def test_commands_in_a_loop_start_one_process_between_them(tmp_path, monkeypatch, age, processes):
    started = []
    monkeypatch.setattr(subprocess, "Popen", lambda command, **_: started.append(command))
    with background.compiling(len, (), claim := tmp_path / "claim"):
        background.hand_over()
        os.utime(claim, (time.time() - age,) * 2)
        background.hand_over()
    claim.unlink()
    background.hand_over()
    assert len(started) == processes
