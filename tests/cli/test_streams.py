import errno
import os
import subprocess
import sys

import pytest

from tourmodel.cli import streams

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


def test_redirected_output_is_utf_8_in_any_locale(run):
    """As on Windows, where Python would write a pipe in the local code page."""
    legacy = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = run("solve", "-", "--read", "edges", stdin="α β\nβ γ\nγ α\n", env=legacy)
    assert set("αβγ") < set(done.stdout)


@pytest.mark.parametrize(("platform", "is_closed"), [("win32", True), ("linux", False)])
def test_on_windows_a_closed_pipe_is_an_invalid_argument(monkeypatch, platform, is_closed):
    monkeypatch.setattr(sys, "platform", platform)
    assert streams._is_closed_pipe(OSError(errno.EINVAL, "Invalid argument")) == is_closed
