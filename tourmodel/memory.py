"""Refuse work that will not fit, before it allocates anything."""

import sys
from contextlib import suppress
from pathlib import Path

from tourmodel.errors import MemoryLimitError

TRIFLE = 50e6  # bytes that are not worth asking the system about
LIBRARIES = 600e6  # address space that numba or CP-SAT and their threads map as they start


def available() -> float:
    """The bytes that this process can still take: free memory, or less under `ulimit -v` or a cgroup."""
    import psutil

    limits = [float(psutil.virtual_memory().available)]
    if sys.platform == "linux":
        import resource

        held = psutil.Process().memory_info()
        ceiling = resource.getrlimit(resource.RLIMIT_AS)[0]
        if ceiling != resource.RLIM_INFINITY:
            limits.append(ceiling - held.vms - LIBRARIES)
        with suppress(OSError, ValueError):  # no cgroup, or its limit is "max"
            limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text()) - held.rss)
    return max(0.0, min(limits))


def reserve(size: float, purpose: str) -> None:
    """Raise unless `size` more bytes fit. `purpose` is the subject of the message."""
    if size > TRIFLE and size > (free := available()):
        raise MemoryLimitError(
            f"{purpose} needs about {in_words(size)} of memory, and the limit here is {in_words(free)}"
        )


def in_words(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
