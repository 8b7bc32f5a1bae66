"""Each case runs a small package of kernels in a new process, as after an upgrade."""

import importlib
import os
import shutil
import subprocess
import sys
import time

import pytest

from tourmodel.runtime import kernel_cache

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
print(value, "loaded" if jit._loaded[total.__wrapped__].stats.cache_hits else "compiled")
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


def call(package):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(package.parent.parent / "cache")}
    command = [sys.executable, "-B", "-c", SCRIPT]
    return subprocess.check_output(command, cwd=package.parent, env=environment, text=True).strip()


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


def test_stale_code_never_runs_and_another_checkout_shares_the_rest(package):
    assert call(package) == "107 compiled"
    assert call(shutil.copytree(package, package.parent.parent / "second" / "upgraded")) == "107 loaded"
    edit(package / "helpers.py", "x * by", "x - by")
    assert call(package) == "104 compiled"
    edit(package / "shapes.py", "low: int\n    high", "high: int\n    low")
    assert call(package) == "106 compiled"


def test_a_damaged_file_is_compiled_again_and_mended(package, tmp_path):
    call(package)
    (path,) = (tmp_path / "cache").rglob("*.nb?")
    sound = path.read_bytes()
    middle = len(sound) // 2
    for damaged in (b"", sound[:middle] + bytes([sound[middle] ^ 1]) + sound[middle + 1 :]):
        path.write_bytes(damaged)
        assert call(package) == "107 compiled"
    assert call(package) == "107 loaded"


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
    before = list(kernel_cache.ingredients(imported()))
    edit(package / file, old, new)
    assert (list(kernel_cache.ingredients(imported())) != before) == matters


def test_stale_files_do_not_pile_up(package, tmp_path):
    (folder := tmp_path / "cache" / "tourmodel").mkdir(parents=True)
    days_unused = {f"upgraded.kernels.total-v{day}-s.nbc": day for day in range(1, 8)}
    days_unused |= {"upgraded.kernels.other-v-s.nbc": 20, "upgraded.kernels.renamed-v-s.nbc": 40}
    for name, days in days_unused.items():
        (folder / name).touch()
        os.utime(folder / name, (time.time() - days * 86_400,) * 2)
    call(package)
    assert sorted(days_unused.get(path.name, 0) for path in folder.iterdir()) == [0, 1, 2, 3, 20]


DIGESTS = """
import hashlib, importlib, pkgutil, tourmodel
from tourmodel.runtime.kernel_cache import ingredients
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
