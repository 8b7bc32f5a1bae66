"""Keep kernels' machine code on disk, and compile again whenever it is stale or damaged.

numba's own cache watches only the file that a kernel is in, and trusts what it reads. Here a file is named
by a digest of all that went into it, so one folder can serve many processes and checkouts, and it begins
with a checksum. This builds on numba's `FunctionCache`, whose members are private.
"""

import hashlib
import inspect
import os
import pickle
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import EnumMeta
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

from tourmodel.errors import InputError
from tourmodel.runtime.atomic import replacing

VERSIONS = 4  # of one kernel that are kept, the last used
UNUSED = 30 * 86_400  # seconds after which any file goes, such as that of a kernel that was renamed
DIGITS = 24  # of a digest, in hexadecimal


class KernelCache(FunctionCache):
    """One file for each signature: KERNEL-VERSION-SIGNATURE.nbc. RuntimeError if no folder can be written."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function)
        shared = Path(numba.config.CACHE_DIR or self.cache_path).absolute()
        self.folder = (
            shared / "tourmodel" if Path(self.cache_path).parent == shared else Path(self.cache_path)
        )
        self.kernel = f"{function.__module__}.{function.__name__}"
        tools = sys.version, numba.__version__, np.__version__, numba.config.OPT, numba.config.BOUNDSCHECK
        self.version = _digest(repr([tools, options, *ingredients(function)]).encode())

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        path = self._path(signature, context.codegen())
        with suppress(OSError):
            os.utime(path)
        with suppress(OSError):
            stored = path.read_bytes()
            if stored[:DIGITS] == _digest(path.name.encode() + stored[DIGITS:]).encode():
                return self._impl.rebuild(context, pickle.loads(stored[DIGITS:]))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not self._impl.check_cachable(compiled):
            return
        path, code = self._path(signature, compiled.codegen), dumps(self._impl.reduce(compiled))
        with suppress(OSError, InputError):  # on a full disk, each process compiles
            self.folder.mkdir(exist_ok=True)
            with replacing(path) as file:
                file.write(_digest(path.name.encode() + code).encode() + code)
            self._remove_stale_files()

    def _path(self, signature: Any, codegen: Any) -> Path:
        variant = _digest(repr([codegen.magic_tuple(), *map(_layout, signature)]).encode())
        return self.folder / f"{self.kernel}-{self.version}-{variant}.nbc"

    def _remove_stale_files(self) -> None:
        used = {path: path.stat().st_mtime for path in self.folder.glob("*.nb[ci]")}
        latest_first = sorted(used, key=used.__getitem__, reverse=True)
        own = {p: p.name.split("-")[1] for p in latest_first if p.name.startswith(f"{self.kernel}-")}
        surplus = list(dict.fromkeys([self.version, *own.values()]))[VERSIONS:]
        for path in used:
            if own.get(path) in surplus or used[path] < time.time() - UNUSED:
                path.unlink(missing_ok=True)


def ingredients(kernel: Callable[..., Any]) -> Iterator[Any]:
    """All of its own package that numba builds into `kernel`: bytecode, helpers, constants, named tuples.

    They are taken as loaded, since a source file may have changed after it was imported.
    """
    package, seen = kernel.__module__.partition(".")[0], set[object]()

    def describe(value: Any, names: tuple[str, ...] = ()) -> Iterator[Any]:
        """`names` are those that the code at hand uses, which may be attributes of a module."""
        if isinstance(value, ModuleType):
            yield value.__name__
            if value.__name__.partition(".")[0] == package and (value, names) not in seen:
                seen.add((value, names))
                yield from describe(tuple(vars(value)[name] for name in names if name in vars(value)), names)
        elif isinstance(value, np.ndarray):
            yield value.dtype, value.shape, _digest(value.tobytes())
        elif isinstance(value, tuple):
            yield from describe(type(value))
            yield len(value)
            for item in value:
                yield from describe(item, names)
        elif isinstance(value, CodeType):
            yield value.co_code, value.co_names, value.co_varnames, value.co_argcount
            yield from describe(value.co_consts)
        elif isinstance(value, type):
            yield value.__module__, value.__qualname__, getattr(value, "_fields", None)
            yield list(value) if isinstance(value, EnumMeta) else getattr(value, "_field_defaults", None)
        elif callable(value) and isinstance(function := inspect.unwrap(value), FunctionType):
            yield function.__module__, function.__qualname__
            if function.__module__.partition(".")[0] == package and function not in seen:
                seen.add(function)
                used = tuple(_names(function.__code__))
                scope = tuple(function.__globals__[name] for name in used if name in function.__globals__)
                closure = tuple(cell.cell_contents for cell in function.__closure__ or ())
                yield from describe((function.__code__, function.__defaults__, scope, closure), used)
        elif isinstance(value, frozenset):
            yield sorted(map(repr, value))
        elif not isinstance(
            value, dict | list | set
        ):  # numba cannot use those, so the name is an attribute's
            yield repr(value).partition(" at 0x")[0]

    return describe(kernel)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _layout(kind: Any) -> Any:
    """An argument's type. The name that numba gives a named tuple leaves out its module and its fields."""
    if not isinstance(kind, numba.types.BaseTuple):
        return str(kind)
    return getattr(kind, "instance_class", None), getattr(kind, "fields", None), list(map(_layout, kind))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:DIGITS]
