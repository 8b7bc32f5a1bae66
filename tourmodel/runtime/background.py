"""Finish compiling a kernel in a process of its own, when this one must end first.

Otherwise a kernel that takes longer to compile than the user's time limit would never reach the cache.
"""

import inspect
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

CLAIM_SECONDS = 120  # for which a process that was started keeps others from starting a second

_unfinished: list[tuple[Callable[..., Any], tuple[Any, ...], Path]] = []


@contextmanager
def compiling(kernel: Callable[..., Any], signature: tuple[Any, ...], claim_file: Path) -> Iterator[None]:
    """Note what `hand_over` would have to finish."""
    _unfinished.append((kernel, signature, claim_file))
    try:
        yield
    finally:
        _unfinished.pop()


def hand_over() -> None:
    """Start a process for the kernel that is being compiled, if any. It holds none of our streams."""
    for kernel, signature, claim_file in list(_unfinished):
        with suppress(OSError, pickle.PicklingError), tempfile.TemporaryFile() as request:
            _claim(claim_file)
            pickle.dump((kernel.__module__, kernel.__name__, signature), request)
            request.seek(0)
            subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=request,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                start_new_session=True,
            )


def _claim(file: Path) -> None:
    """Raise FileExistsError if another process is at work on the same kernel."""
    if file.exists() and file.stat().st_mtime < time.time() - CLAIM_SECONDS:
        file.unlink()
    file.touch(exist_ok=False)


def _compile_request() -> None:
    from tourmodel.runtime import jit

    module, name, signature = pickle.load(sys.stdin.buffer)
    kernel = inspect.unwrap(getattr(import_module(module), name))
    jit.ready_compiler().compiled(kernel, signature)


if __name__ == "__main__":
    _compile_request()
