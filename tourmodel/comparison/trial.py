"""One run, as seen from inside its own process."""

import pickle
import pkgutil
import random
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

import tourmodel
from tourmodel import jit
from tourmodel.answer.answer import Answer
from tourmodel.comparison.results import CLAIMED
from tourmodel.errors import TourModelError, UnsupportedError
from tourmodel.model.model import Model
from tourmodel.solving import solve
from tourmodel.strategies.table import STRATEGIES, find_strategy, is_users

Fields = dict[str, Any]  # of a Row

REHEARSALS: list[dict[str, Any]] = [  # between them they reach the kernels that most runs need
    {"board": "120x120"},
    {"board": "90x90", "holes": ["40,40", "50,51"]},
    {"board": "91x91", "closed": False},
    {"board": "91x91", "wrap": "torus"},
    {"board": "4x2000"},
]


class Order(NamedTuple):
    """All that a run needs. The model and the strategy are pickles, which only the run itself opens."""

    model: bytes
    strategy: bytes
    seed: int
    time_limit: float
    memory_limit: float


def warm_up() -> None:
    """Import every strategy and load its kernels, once for all the processes that are forked from here."""
    jit.SMALL = -1  # with numba loaded, compiled code wins on small boards too
    for module in pkgutil.walk_packages(tourmodel.__path__, "tourmodel."):
        if module.name.split(".")[1] in ("strategies", "proofs"):
            import_module(module.name)
    for name in STRATEGIES:
        _rehearse(name)
    for keys in REHEARSALS:
        with suppress(TourModelError):
            solve(Model(**keys), strategy="weave", time_limit=5)


def _rehearse(name: str) -> None:
    """A forked process pays for the first touch of each page of code, so touch them before the clock."""
    with suppress(TourModelError):
        solve(Model("6x6"), strategy=name, time_limit=5)


def attempt(order: Order, on_ready: Callable[[], None]) -> Fields:
    """Solve, and say how it went. `on_ready` is called just before the clock starts."""
    try:
        model, strategy = pickle.loads(order.model), pickle.loads(order.strategy)
        name = find_strategy(strategy).name
        _rehearse("warnsdorff" if is_users(strategy) else name.partition(":")[0].strip())
        random.seed(order.seed)
        np.random.seed(order.seed)
        on_ready()
        answer = solve(model, strategy=strategy, seed=order.seed, time_limit=order.time_limit)
    except MemoryError:
        return {"status": "unknown", "note": "memory ran out"}
    except UnsupportedError as refusal:
        lacks_memory = "of memory" in str(refusal)
        return {"status": "unknown" if lacks_memory else "unsupported", "note": str(refusal)}
    except Exception as error:
        is_ours = isinstance(error, TourModelError)
        return {"status": "error", "note": str(error) if is_ours else f"{type(error).__name__}: {error}"}
    if answer.seconds > order.time_limit and not (answer.tour and model.objective):
        late = f"the time limit of {order.time_limit:g} s passed"
        return {"status": "unknown", "seconds": answer.seconds, "note": late}
    return _fields(answer, is_users(strategy))


def _fields(answer: Answer, is_claim: bool) -> Fields:
    note = answer.note
    if reason := answer.reason:
        unproved = CLAIMED if is_claim else "exhaustive search"
        note = f"proof checked: {reason.kind}" if reason.proof else unproved
    fields = {"status": str(answer.status), "seconds": answer.seconds, "note": note}
    numbers = {"objective": answer.objective, "bound": answer.bound}
    return fields | {name: int(number) for name, number in numbers.items() if number is not None}
