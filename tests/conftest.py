import signal
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job begins by ignoring it


@pytest.fixture
def run(tmp_path):
    """Run the real command in a scratch folder."""

    def run(*arguments, stdin=None, **options):
        call = [sys.executable, "-m", "tourmodel", *map(str, arguments)]
        options = {"cwd": tmp_path, "timeout": 300} | options
        return subprocess.run(call, input=stdin, capture_output=True, encoding="utf-8", **options)

    return run
