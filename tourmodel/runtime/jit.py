"""Kernels: plain Python loops over flat arrays, which numba compiles when the work is large.

numba is imported at the first call that needs it, so small boards never pay for it. A kernel allocates
nothing: its caller makes every array. That lets it compile without reference counting, which is
quicker both to compile and to run.
"""

import functools
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from types import ModuleType
from typing import Any, TypeVar, cast

import numpy as np

from tourmodel.runtime import budget

F = TypeVar("F", bound=Callable[..., Any])

SMALL = 6000  # entries in the largest array, up to which the interpreter beats loading numba

# Kernels are loaded or compiled inside this context. An experiment's workers set it, to stop their clock.
loading: Callable[[], AbstractContextManager[None]] = nullcontext

_unregistered: list[Callable[..., Any]] = []
_loaded: dict[tuple[Any, ...], Callable[..., Any]] = {}  # by kernel and the types of its arguments
_lock = threading.Lock()


def helper(function: F) -> F:
    """Mark a function that kernels call. It stays an ordinary function."""
    _unregistered.append(function)
    return function


def kernel(function: F) -> F:
    """Compile `function` at its first call. It releases the GIL, so threads can share the cores."""

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        key = function, _types(arguments)
        if key not in _loaded:
            _load(key, function, arguments)
        return _loaded[key](*arguments)

    return cast(F, call)


def light_kernel(function: F) -> F:
    """A kernel of about linear time: on small arrays it is interpreted, unless numba is loaded already."""
    compiled = kernel(function)

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        return (compiled if _loaded or _largest(arguments) > SMALL else function)(*arguments)

    return cast(F, call)


def _largest(value: Any) -> int:
    if isinstance(value, tuple):
        return max(map(_largest, value))
    return value.size if isinstance(value, np.ndarray) else 0


def _types(values: tuple[Any, ...]) -> tuple[Any, ...]:
    """All that numba's types tell apart, found much faster than by `numba.typeof`."""
    types: list[Any] = [type(values)]
    for value in values:
        if isinstance(value, np.ndarray):
            types += value.dtype, value.ndim, value.flags.num
        elif isinstance(value, tuple):
            types.append(_types(value))
        else:
            types.append(type(value))
    return tuple(types)


def _load(key: tuple[Any, ...], function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
    waiting = budget.current.get() or budget.Budget()
    stage, waiting.stage = waiting.stage, budget.COMPILING
    with loading(), _lock:
        _loaded[key] = ready_compiler().machine_code(function, arguments)
    waiting.check()
    waiting.stage = stage


def ready_compiler() -> ModuleType:
    """The module that imports numba, with every helper so far made known to it."""
    from tourmodel.runtime import compiler

    while _unregistered:
        compiler.register(_unregistered.pop())
    return compiler
