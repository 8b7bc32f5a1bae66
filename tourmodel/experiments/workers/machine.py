"""The hardware and the versions that a run was timed on."""

import platform
import re
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import psutil

from tourmodel import __version__
from tourmodel.runtime.cores import cores
from tourmodel.runtime.words import plural

LIBRARIES = ("ortools", "numba", "numpy", "networkx")


def this_machine() -> dict[str, Any]:
    versions = {"tourmodel": __version__, "python": platform.python_version()}
    return {
        "processor": _processor(),
        "cores": cores(),
        "memory_gb": round(psutil.virtual_memory().total / 1e9),
        "system": f"{platform.system()} {platform.machine()}",
        "versions": versions | {name: version(name) for name in LIBRARIES},
    }


def in_words(machine: dict[str, Any]) -> str:
    versions = ", ".join(f"{name} {number}" for name, number in machine["versions"].items())
    hardware = f"{machine['processor']}, {plural(machine['cores'], 'core')}, {machine['memory_gb']} GB"
    return f"{hardware}, {machine['system']}, runs {machine['runs']}; {versions}"


def _processor() -> str:
    with suppress(OSError):
        if found := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return found[1].strip()
    return platform.processor() or platform.machine()
