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
