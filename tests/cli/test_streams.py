import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="a full disk is played by /dev/full")


def shell(line, **streams):
    call = ["sh", "-c", f'exec "$0" -m tourmodel {line}', sys.executable]
    return subprocess.run(call, **{"stdout": -1, "stderr": -1} | streams, text=True, timeout=300)


@pytest.mark.parametrize("line", ["solve 6x6", "solve 5x7 --json", "--help"])
def test_results_that_meet_a_full_disk_are_an_error(line):
    done = shell(f"{line} >/dev/full")
    assert done.returncode == 2
    assert done.stderr == "error: cannot write to standard output: No space left on device\n"


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("solve 5x7x 2>/dev/full", 2),
        ("solve 6x6 --unheard-of 2>/dev/full", 2),
        ("solve 6x6 >&-", 0),
        ("solve 6x6 2>&-", 0),
        ("solve 5x7 >&- 2>&-", 1),
    ],
)
def test_a_lost_remark_or_a_closed_stream_keeps_the_exit_code(line, code):
    assert shell(line).returncode == code


@pytest.mark.parametrize(("line", "code"), [("--help", 0), ("solve --unheard-of", 2), ("solve 6x6", 0)])
def test_a_reader_that_has_gone_keeps_the_exit_code(line, code):
    reading, writing = os.pipe()
    os.close(reading)
    done = shell(line, stdout=writing, stderr=writing)
    os.close(writing)
    assert done.returncode == code
