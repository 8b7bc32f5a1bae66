"""Each case runs a small package of kernels in a new process, as after an upgrade."""

import importlib
import os
import resource
import subprocess
import sys
import time

import numpy as np
import pytest

from tourmodel.runtime import compiler, jit

SOURCES = {
    "constants.py": "import numpy as np\nSHIFT = 100\nSCALE = 1\nTABLE = np.array([0, 5])\nOTHER = 1\n",
    "shapes.py": "from typing import NamedTuple\nclass Pair(NamedTuple):\n    low: int\n    high: int\n",
    "helpers.py": (
        "from tourmodel.runtime.jit import helper\nfrom upgraded.constants import SHIFT\n"
        "@helper\ndef inner(x, by=2):\n    return x * by + SHIFT\n"
        "@helper\ndef outer(x):\n    return inner(x)\n"
    ),
    "kernels.py": (
        "from tourmodel.runtime.jit import kernel\nfrom upgraded import constants\n"
        "from upgraded.constants import TABLE\nfrom upgraded.helpers import outer\n"
        "@kernel\ndef total(pair):\n    return outer(pair.low) * constants.SCALE + TABLE[1]\n"
    ),
}
SCRIPT = """
from tourmodel.runtime import jit
from upgraded.kernels import total
from upgraded.shapes import Pair
value = total(Pair(1, 3))
(dispatcher,) = jit._loaded.values()
print(value, "loaded" if dispatcher.stats.cache_hits else "compiled")
"""


@pytest.fixture
def package(tmp_path):
    (folder := tmp_path / "first" / "upgraded").mkdir(parents=True)
    for name, source in SOURCES.items():
        (folder / name).write_text(source)
    return folder


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def call(package, **options):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(package.parent.parent / "cache")}
    command = [sys.executable, "-B", "-c", SCRIPT]
    return subprocess.check_output(command, cwd=package.parent, env=environment, text=True, **options).strip()


@pytest.fixture
def imported(package, monkeypatch):
    """The kernel as the files now have it."""
    monkeypatch.syspath_prepend(package.parent)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("tourmodel.runtime.jit._unregistered", [])

    def imported():
        kernel = importlib.import_module("upgraded.kernels").total.__wrapped__
        for name in [name for name in sys.modules if name.startswith("upgraded")]:
            del sys.modules[name]
        return kernel

    return imported


def test_stale_code_never_runs_and_is_deleted_in_time(package, tmp_path):
    assert call(package) == "107 compiled"
    (index,) = (tmp_path / "cache").rglob("*.nbi")
    for path in index.parent.iterdir():
        os.utime(path, (0, 0))
    edit(package / "helpers.py", "x * by", "x - by")
    assert call(package) == "104 compiled"
    assert not index.exists()
    edit(package / "shapes.py", "low: int\n    high", "high: int\n    low")
    assert call(package) == "106 compiled"


def test_a_damaged_file_is_compiled_again_and_mended(package, tmp_path):
    call(package)
    (code,), (index,) = (list((tmp_path / "cache").rglob(pattern)) for pattern in ("*.nbc", "*.nbi"))
    flipped = bytearray(code.read_bytes())
    flipped[len(flipped) // 2] ^= 1
    for path, damaged in ((code, flipped), (index, b"")):
        path.write_bytes(damaged)
        assert call(package) == "107 compiled"
    assert call(package) == "107 loaded"


def test_a_full_disk_only_loses_the_cache(package):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))

    assert call(package, preexec_fn=fill_disk) == "107 compiled"


@jit.helper
def scaled(value, factor=3, shift=0):
    return value * factor + shift


@jit.kernel
def scale_first(values):
    return scaled(values[0]) + scaled(values[0], factor=10) + scaled(1, 1, 1)


def test_helpers_take_defaults_and_keywords_and_kernels_any_array():
    frozen = np.array([2], np.int32)
    frozen.flags.writeable = False
    arrays = [np.array([2], np.int32), np.array([2.5]), frozen, np.arange(2, 9)[::2]]
    assert [scale_first(values) for values in arrays] == [28, 34.5, 28, 28]


def test_with_the_jit_disabled_kernels_are_interpreted(run):
    done = run("solve", "40x40", "--strategy", "weave", env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("file", "old", "new", "matters"),
    [
        ("constants.py", "SHIFT = 100", "SHIFT = 200", True),
        ("constants.py", "SCALE = 1", "SCALE = 1.0", True),
        ("constants.py", "[0, 5]", "[0, 6]", True),
        ("helpers.py", "by=2", "by=3", True),
        ("helpers.py", "inner(x)", "inner(x, 4)", True),
        ("kernels.py", "pair.low", "pair.high", True),
        ("constants.py", "OTHER = 1", "OTHER = 2", False),
        ("helpers.py", "@helper", "# a comment\n@helper", False),
    ],
)
def test_a_kernel_depends_on_just_what_it_uses(package, imported, file, old, new, matters):
    before = list(compiler.ingredients(imported()))
    edit(package / file, old, new)
    assert (list(compiler.ingredients(imported())) != before) == matters


def test_stale_files_do_not_pile_up(imported, tmp_path):
    (folder := tmp_path / "cache").mkdir()
    days_unused = {f"kernels.total_{day}-5.py311.1.nbc": day for day in range(20)}
    days_unused |= {"kernels.total_other_0-5.py311.nbi": 25, "kernels.renamed_0-5.py311.nbi": 40}
    for name, days in days_unused.items():
        (folder / name).touch()
        os.utime(folder / name, (time.time() - days * 86_400,) * 2)
    compiler.CacheFiles(folder, imported(), "0").delete_old_versions()
    assert {days_unused[path.name] for path in folder.iterdir()} == {*range(compiler.KEPT), 25}


DIGESTS = """
import hashlib, importlib, pkgutil, tourmodel
from tourmodel.runtime.compiler import ingredients
for found in pkgutil.walk_packages(tourmodel.__path__, "tourmodel."):
    if ".jit import" in found.module_finder.find_spec(found.name).loader.get_source(found.name):
        for name, value in vars(importlib.import_module(found.name)).items():
            if hasattr(value, "__wrapped__") and hasattr(value, "__code__"):
                print(name, hashlib.sha256(repr(list(ingredients(value))).encode()).hexdigest())
"""


def test_every_kernel_of_ours_has_the_same_digest_in_every_process():
    first, second = (
        subprocess.check_output([sys.executable, "-c", DIGESTS], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second and first.count(b"\n") > 20
