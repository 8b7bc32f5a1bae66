import json
import os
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
    (tmp_path / "click.py").write_text("raise ImportError('half installed')")
    done = run("solve", "6x6", env=os.environ)
    assert (done.returncode, "half installed" in done.stderr) == (70, True)


@pytest.mark.parametrize("command", ["solve", "verify", "count", "starts", "puzzle"])
def test_bad_input_is_one_json_object_too(run, command):
    done = run(command, "absent.txt", "--json")
    message = "absent.txt: no such file or directory"
    assert (done.returncode, done.stderr) == (2, f"error: {message}\n")
    assert json.loads(done.stdout) == {"status": "error", "error": message}


@pytest.mark.parametrize(
    ("line", "cause"),
    [("solve", "MODEL"), ("count 6x6 --limit few", "--limit"), ("batch 6x6 --strategy cspat", "cpsat")],
)
def test_so_is_a_bad_option(run, line, cause):
    done = run(*line.split(), "--json")
    assert done.returncode == 2
    assert cause in json.loads(done.stdout)["error"]


def test_help_gives_no_flag_a_python_type(run):
    text = run("solve", "--help").stdout
    assert "--closed / --open" in text
    assert "bool" not in text.lower()
