"""Each case lays out /proc and /sys in a folder of its own."""

import math

import pytest

from tourmodel.errors import MemoryLimitError
from tourmodel.runtime import cgroups, memory
from tourmodel.runtime.cores import cores

NO_LIMIT = "9223372036854771712"  # as version 1 writes it


@pytest.fixture
def system(tmp_path, monkeypatch):
    def system(membership, files):
        named = {"proc/self/cgroup": membership} | {f"sys/fs/cgroup/{name}": files[name] for name in files}
        for name, text in named.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    monkeypatch.setattr(cgroups, "ROOT", tmp_path)
    return system


MEMORY = {
    "a container": ("0::/", {"memory.max": 900}, 890),
    "a nested group": ("0::/a/b", {"a/memory.max": "max", "a/b/memory.max": 900}, 890),
    "a tighter parent": ("0::/a/b", {"a/memory.max": 500, "a/b/memory.max": 900}, 490),
    "another's group": ("0::/a", {"a/memory.max": "max", "b/memory.max": 500}, math.inf),
    "neighbours, but not the file cache": (
        "0::/a",
        {"a/memory.max": 900, "a/memory.stat": "anon 300\nfile 550\nshmem 50"},
        550,
    ),
    "version 1 under Slurm": (
        "5:cpu,cpuacct:/\n4:memory:/slurm/job/step\n0::/",
        {
            "memory/slurm/job/memory.limit_in_bytes": 900,
            "memory/slurm/job/memory.stat": "rss 0\ntotal_cache 500\ntotal_rss 200",
            "memory/slurm/job/step/memory.limit_in_bytes": NO_LIMIT,
        },
        700,
    ),
    "version 1 in a container": ("4:memory:/docker/f00", {"memory/memory.limit_in_bytes": 900}, 890),
    "nested in that": ("4:memory:/docker/f00/a", {"memory/a/memory.limit_in_bytes": 500}, 490),
}


@pytest.mark.parametrize("case", MEMORY)
def test_the_memory_that_is_left(system, case):
    membership, files, left = MEMORY[case]
    system(membership, files)
    assert cgroups.memory_left(own=10) == left


@pytest.mark.parametrize(
    ("membership", "files", "quota"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 1.5),
        ("0::/a/b", {"a/cpu.max": "50000 100000", "a/b/cpu.max": "max 100000"}, 0.5),
        ("3:cpu,cpuacct:/a", {"cpu/a/cpu.cfs_quota_us": 300, "cpu/a/cpu.cfs_period_us": 100}, 3),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100}, math.inf),
        ("3:cpuset:/", {"cpu/cpu.cfs_quota_us": 100, "cpu/cpu.cfs_period_us": 100}, math.inf),
    ],
)
def test_the_cpu_quota(system, membership, files, quota):
    system(membership, files)
    assert cgroups.cpu_quota() == quota


def test_a_system_without_them_has_no_limits(system):
    assert cgroups.memory_left() == cgroups.cpu_quota() == math.inf


def test_the_limits_reach_the_guard_and_the_threads(system):
    system("0::/job", {"job/memory.max": 60_000_000, "job/cpu.max": "20000 100000"})
    assert cores() == 1
    with pytest.raises(MemoryLimitError, match="the table needs about 70 MB"):
        memory.reserve(70e6, "the table")
