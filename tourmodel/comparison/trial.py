"""One run, as seen from inside its own process."""

import gc
import pickle
import pkgutil
import random
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

import tourmodel
from tourmodel import jit
from tourmodel.answer.answer import Answer
from tourmodel.comparison.results import CLAIMED
from tourmodel.errors import MemoryLimitError, TourModelError, UnsupportedError
from tourmodel.model.model import Model
from tourmodel.solving import solve
from tourmodel.strategies.table import find_strategy, is_users

Fields = dict[str, Any]  # of a Row

REHEARSALS: list[dict[str, Any]] = [  # between them they reach the kernels that most runs need
    {"board": "120x120"},
    {"board": "90x90", "holes": ["40,40", "50,51"]},
    {"board": "91x91", "closed": False},
    {"board": "91x91", "wrap": "torus"},
    {"board": "4x2000"},
    {"board": "1000x1000"},
]


class Order(NamedTuple):
    """All that a run needs. The model and the strategy are pickles, which only the run itself opens."""

    model: bytes
    strategy: bytes
    kin: str  # the strategy to warm up with
    seed: int
    time_limit: float
    memory_limit: float


def kin_of(strategy: Any) -> str:
    """A user's code is never run off the clock, where it could hang or learn, so ours stands in for it."""
    return "backtrack" if is_users(strategy) else strategy.partition(":")[0].strip().lower()


def import_strategies() -> None:
    jit.SMALL = -1  # once numba is loaded, compiled code wins on small boards too
    for module in pkgutil.walk_packages(tourmodel.__path__, "tourmodel."):
        if module.name.split(".")[1] in ("strategies", "proofs"):
            import_module(module.name)
    _rehearse("cpsat")


@cache
def warm_up(kin: str) -> None:
    """Load a strategy's kernels, once for all the processes that are forked from this one."""
    _rehearse(kin)
    for keys in REHEARSALS if kin in ("auto", "weave") else ():
        _rehearse(kin, **keys)
    gc.collect()
    gc.freeze()  # or every run would pay to sweep the libraries' objects


def _rehearse(name: str, board: str = "6x6", **keys: Any) -> None:
    with suppress(Exception):  # a fault belongs in the rows of the runs that meet it
        solve(Model(board, **keys), strategy=name, time_limit=5)


def attempt(order: Order, on_ready: Callable[[], None]) -> Fields:
    """Solve, and say how it went. `on_ready` is called just before the clock starts."""
    try:
        model, strategy = pickle.loads(order.model), pickle.loads(order.strategy)
        find_strategy(strategy)  # imports the module of a user's strategy
        # A forked process pays for its first touch of each page of code, so touch them before the clock.
        _rehearse(order.kin)
        random.seed(order.seed)
        np.random.seed(order.seed)
        on_ready()
        answer = solve(model, strategy=strategy, seed=order.seed, time_limit=order.time_limit)
    except MemoryError:
        return {"status": "unknown", "note": "memory ran out"}
    except UnsupportedError as refusal:
        lacks_memory = isinstance(refusal, MemoryLimitError)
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
