"""Keep trouble with the output streams from changing the exit code.

Left alone, Python exits with 1 when a stream fails, and 1 says that there is no tour.
"""

import errno
import io
import os
import sys
from typing import Any, TextIO

from tourmodel.errors import InputError

RESULTS, REMARKS = 1, 2  # file descriptors


class _Outlet(io.FileIO):
    """A reader that has gone away is no error, nor is a lost remark. Results that are lost are one."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            _discard(self.fileno())
            if self.fileno() == RESULTS and not _is_closed_pipe(error):
                raise InputError(f"cannot write to standard output: {error.strerror}") from None
            return len(data)


def _is_closed_pipe(error: OSError) -> bool:
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)


def guard_streams() -> None:
    """What goes to a file or a pipe is UTF-8, like every file that we write, whatever the locale."""
    sys.stdout, sys.stderr = _guarded(sys.stdout, RESULTS), _guarded(sys.stderr, REMARKS)


def _guarded(stream: TextIO | None, descriptor: int) -> TextIO:
    if stream is None:  # closed, as by >&-
        _discard(descriptor)
    elif isinstance(stream, io.TextIOWrapper) and stream.isatty():
        stream.reconfigure(errors="replace")
        return stream
    buffer = io.BufferedWriter(_Outlet(descriptor, "w", closefd=False))
    return io.TextIOWrapper(buffer, "utf-8", errors="replace", line_buffering=True)


def _discard(descriptor: int) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
