"""Refuse work that will not fit, before it allocates anything."""

import sys

from tourmodel.errors import MemoryLimitError
from tourmodel.runtime import cgroups

TRIFLE = 50e6  # bytes that are not worth asking the system about
LOADING, RUNNING = 400e6, 150e6  # address space that numba maps as it loads, and that threads map later


def available() -> float:
    """The bytes that this process can still take: free memory, or less under `ulimit -v` or a cgroup."""
    import psutil

    limits = [float(psutil.virtual_memory().available)]
    if sys.platform == "linux":
        import resource

        held = psutil.Process().memory_info()
        ceiling = resource.getrlimit(resource.RLIMIT_AS)[0]
        if ceiling != resource.RLIM_INFINITY:
            to_load = 0 if "numba" in sys.modules else LOADING
            limits.append(ceiling - held.vms - RUNNING - to_load)
        limits.append(cgroups.memory_left(held.rss))
    return max(0.0, min(limits))


def reserve(size: float, purpose: str) -> None:
    """Raise unless `size` more bytes fit. `purpose` is the subject of the message."""
    if size > TRIFLE and size > (free := available()):
        raise MemoryLimitError(
            f"{purpose} needs about {in_words(size)} of memory, "
            f"and the limit here leaves {in_words(free)} beside the libraries"
        )


def in_words(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
