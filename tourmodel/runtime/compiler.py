"""Compile a kernel with numba, and keep the machine code in numba's own cache.

That cache watches only the kernel's own file, and trusts what it reads. So a kernel is compiled under a name
that holds a digest of all that goes into it, and its files count only while they have the checksum that
was noted when they were written.
"""

import gc
import hashlib
import inspect
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import EnumMeta
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import lower_builtin, type_callable

from tourmodel.runtime import background

# `_nrt=False`, as numba documents it for `register_jitable`, drops the counting of references to arrays.
# With it, the weave takes six times as long.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

KEPT = 12  # versions of one kernel, the last used, counting each signature as one
UNUSED = 30 * 86_400  # seconds after which any file goes, such as that of a kernel that was renamed

_helper_code: dict[Any, None] = {}  # numba's libraries of LLVM code, each after those that it calls


def register(helper: Callable[..., Any]) -> None:
    """Let kernels call `helper`, which is compiled once for all of them, and inlined only into them.

    `register_jitable` would compile it again for each mix of int32 and int64, and optimise it again inside
    every helper that calls it, however indirectly.
    """
    dispatcher = numba.njit(no_cpython_wrapper=True, forceinline=True, **OPTIONS)(helper)
    parameters = inspect.signature(helper)

    def resolve(context: Any, kinds: Any) -> Any:
        widened = [types.int64 if kind == types.int32 else kind for kind in map(types.unliteral, kinds)]
        signature = context.resolve_function_type(numba.typeof(dispatcher), widened, {})
        _helper_code.setdefault(dispatcher.overloads[signature.args].library)
        return signature

    @type_callable(helper)
    def type_call(context: Any) -> Any:
        def typer(*kinds: Any, **named: Any) -> Any:
            given = parameters.bind(*kinds, **named).args
            signature = resolve(context, given)
            return signature.replace(args=signature.args[: len(given)])

        typer.pysig = parameters  # type: ignore[attr-defined]
        return typer

    @lower_builtin(helper, types.VarArg(types.Any))
    def lower_call(context: Any, builder: Any, given: Any, arguments: Any) -> Any:
        signature = resolve(context.typing_context, given.args)
        omitted = [context.get_dummy_value()] * (len(signature.args) - len(arguments))
        is_in_kernel = "alwaysinline" not in builder.function.attributes
        if is_in_kernel:  # the linker takes only what is called by the code that it has so far
            context.add_linking_libs(reversed(_helper_code))
        callee = dispatcher.overloads[signature.args].fndesc
        return context.call_internal(builder, callee, signature, [*arguments, *omitted])


def machine_code(kernel: Callable[..., Any], arguments: tuple[Any, ...]) -> Callable[..., Any]:
    """`kernel`, loaded or compiled for arguments of these types."""
    if numba.config.DISABLE_JIT:
        return kernel
    return compiled(kernel, tuple(map(numba.typeof, arguments)))


@cache
def compiled(kernel: FunctionType, signature: tuple[Any, ...]) -> Any:
    tools = numba.__version__, np.__version__, numba.config.OPT, numba.config.BOUNDSCHECK, OPTIONS
    parts = [tools, kernel.__code__.co_firstlineno, *map(_layout, signature), *ingredients(kernel)]
    digest = _digest(repr(parts).encode())
    copy = FunctionType(kernel.__code__, kernel.__globals__, None, kernel.__defaults__, kernel.__closure__)
    copy.__qualname__ = f"{kernel.__name__}_{digest}"
    uncached = numba.njit(nogil=True, **OPTIONS)(copy)
    try:
        dispatcher = numba.njit(cache=True, nogil=True, **OPTIONS)(copy)
    except RuntimeError:  # there is no folder to write to
        return _compile(uncached, signature)
    files = CacheFiles(Path(dispatcher.stats.cache_path), kernel, digest)
    try:
        files.delete_if_damaged()
        with background.compiling(kernel, signature, files.claim_file):
            _compile(dispatcher, signature)
        if dispatcher.stats.cache_misses:
            files.note_checksum()
            files.delete_old_versions()
        else:
            files.note_use()
    except ImportError:  # numba's files also name the modules of unrelated helpers, and one has moved
        with suppress(OSError):
            files.checksum_file.unlink()  # so that the next run replaces them
        return _compile(uncached, signature)
    except OSError:  # such as a full disk
        if not dispatcher.signatures:
            return _compile(uncached, signature)
    return dispatcher


def _compile(dispatcher: Any, signature: tuple[Any, ...]) -> Any:
    """Compiling makes a million objects that all live until it ends, so collecting is in vain."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        dispatcher.compile(signature)
    finally:
        if was_collecting:
            gc.enable()
    return dispatcher


class CacheFiles:
    """numba's files for one version of a kernel. It names them MODULE.FUNCTION-*.nbi and .nbc."""

    def __init__(self, folder: Path, kernel: FunctionType, digest: str) -> None:
        self.folder = folder
        self.kernel = f"{Path(kernel.__code__.co_filename).stem}.{kernel.__name__}"
        self.version = f"{self.kernel}_{digest}"
        self.checksum_file = folder / f"{self.version}-checksum.nbs"
        self.claim_file = folder / f"{self.version}-claim.nbs"

    def delete_if_damaged(self) -> None:
        with suppress(FileNotFoundError):
            if self.checksum_file.read_bytes() == self._checksum():
                return
        for path in self._code_files():
            path.unlink(missing_ok=True)

    def note_checksum(self) -> None:
        self.checksum_file.write_bytes(self._checksum())

    def note_use(self) -> None:
        self.checksum_file.touch()

    def delete_old_versions(self) -> None:
        files = sorted((path.stat().st_mtime, path.name) for path in self.folder.glob("*.nb?"))
        last_use = {name.partition("-")[0]: moment for moment, name in files}
        own = [version for version in last_use if version.rpartition("_")[0] == self.kernel]
        surplus = sorted(own, key=last_use.__getitem__)[:-KEPT]
        for version, moment in last_use.items():
            if version in surplus or moment < time.time() - UNUSED:
                self._delete(version)

    def _code_files(self) -> list[Path]:
        return sorted(self.folder.glob(f"{self.version}-*.nb[ic]"))

    def _checksum(self) -> bytes:
        return _digest(b"".join(path.read_bytes() for path in self._code_files())).encode()

    def _delete(self, version: str) -> None:
        for path in self.folder.glob(f"{version}-*.nb?"):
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
        elif not isinstance(value, dict | list | set):  # numba cannot use those: the name is an attribute's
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
    return hashlib.sha256(data).hexdigest()[:16]
