"""Kernels: plain Python loops over flat arrays, which numba compiles when the work is large.

numba is imported at the first call that needs it, so small boards never pay for it. A kernel allocates
nothing: its caller makes every array. That lets it compile without reference counting, which is
quicker both to compile and to run.
"""

import functools
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from tourmodel.runtime import budget

F = TypeVar("F", bound=Callable[..., Any])

SMALL = 6000  # entries in the largest array, up to which the interpreter beats loading numba

_unregistered: list[Callable[..., Any]] = []
_loaded: dict[Callable[..., Any], Any] = {}
_lock = threading.Lock()


def helper(function: F) -> F:
    """Mark a function that kernels call. It stays an ordinary function."""
    _unregistered.append(function)
    return function


def kernel(function: F) -> F:
    """Compile `function` at its first call. It releases the GIL, so threads can share the cores."""

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        compiled = _loaded.get(function) or _load(function)
        if compiled.overloads or not (waiting := budget.current.get()):
            return compiled(*arguments)
        import numba

        stage, waiting.stage = waiting.stage, budget.COMPILING
        compiled.compile(tuple(map(numba.typeof, arguments)))
        waiting.say(stage)
        return compiled(*arguments)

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


def _load(function: Callable[..., Any]) -> Any:
    from tourmodel.runtime.kernel_compiler import dispatcher, register

    with _lock:
        while _unregistered:
            register(_unregistered.pop())
        if function not in _loaded:
            _loaded[function] = dispatcher(function)
    return _loaded[function]
