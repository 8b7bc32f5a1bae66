import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from tests import warm_command

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job begins by ignoring it


@pytest.fixture(scope="session")
def warm_server():
    with tempfile.TemporaryDirectory() as folder:  # the path of a socket must be short
        address = os.environ[warm_command.VARIABLE] = f"{folder}/socket"
        call = [sys.executable, warm_command.__file__, address]
        with subprocess.Popen(call, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            assert server.stdout.readline() == b"listening\n"
            yield


@pytest.fixture
def run(tmp_path, request):
    """Run the real command in a scratch folder. With options for `subprocess`, Python starts afresh."""

    def run(*arguments, stdin="", cwd=tmp_path, timeout=300, **options):
        arguments = list(map(str, arguments))
        if not isinstance(stdin, str):
            options["stdin"], stdin = stdin, None
        if options:
            call = [sys.executable, "-m", "tourmodel", *arguments]
            options |= {"input": stdin, "cwd": cwd, "timeout": timeout}
            return subprocess.run(call, capture_output=True, encoding="utf-8", **options)
        request.getfixturevalue("warm_server")
        with tempfile.TemporaryDirectory() as folder:
            given, results, remarks = (Path(folder, name) for name in ("stdin", "stdout", "stderr"))
            given.write_text(stdin, "utf-8")
            with given.open() as first, results.open("w") as second, remarks.open("w") as third:
                code = warm_command.call(
                    arguments, [file.fileno() for file in (first, second, third)], cwd, timeout
                )
            return subprocess.CompletedProcess(
                arguments, code, results.read_text("utf-8"), remarks.read_text("utf-8")
            )

    return run
