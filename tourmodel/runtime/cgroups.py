"""The limits of Linux control groups, which containers, systemd and Slurm set.

A process is bound by its own group and by every group above it, in either version of the hierarchy.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

ROOT = Path("/")
PINNED = ("anon", "shmem"), ("total_rss", "total_shmem")  # in memory.stat, by version: what is not file cache


def memory_left(own: int = 0) -> float:
    """The bytes that the tightest limit leaves. A group holds at least `own`, the size of this process."""
    left = math.inf
    for group in _groups("memory"):
        for name, pinned in zip(("memory.max", "memory.limit_in_bytes"), PINNED, strict=True):
            with suppress(ValueError):  # no such file, or the limit is "max"
                limit = int(_text(group / name))
                sizes = dict(line.split() for line in _text(group / "memory.stat").splitlines())
                held = sum(int(sizes.get(key, 0)) for key in pinned)
                left = min(left, limit - max(own, held))
    return left


def cpu_quota() -> float:
    """How many cores' worth of time the tightest quota allows."""
    cores = math.inf
    for group in _groups("cpu"):
        words = _words(group / "cpu.max") or _words(group / "cpu.cfs_quota_us", group / "cpu.cfs_period_us")
        with suppress(ValueError):  # no such file, or the quota is "max"
            quota, period = map(int, words)
            if quota > 0:
                cores = min(cores, quota / period)
    return cores


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's groups. A container shows its own as the top one, and none above it."""
    top = ROOT / "sys/fs/cgroup"
    for line in _text(ROOT / "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            mount, parts = top / controller if controllers else top, PurePosixPath(path).parts[1:]
            while parts and not mount.joinpath(*parts).is_dir():
                parts = parts[1:]
            yield from (mount.joinpath(*parts[:depth]) for depth in range(len(parts) + 1))


def _words(*paths: Path) -> list[str]:
    return [word for path in paths for word in _text(path).split()]


def _text(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(errors="surrogateescape")
    return ""
