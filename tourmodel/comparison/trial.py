"""One run, as seen from inside its own process."""

import gc
import pickle
import pkgutil
import random
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from typing import Any

import numpy as np

import tourmodel
from tourmodel.answer.answer import Answer
from tourmodel.comparison.results import CLAIMED, COUNTS
from tourmodel.model.model import Model
from tourmodel.runner.order import Fields, Order, Timed
from tourmodel.runtime import jit
from tourmodel.search.table import find_strategy, is_users
from tourmodel.solving import solve

REHEARSALS: list[dict[str, Any]] = [  # between them they reach the kernels that most runs need
    {"board": "120x120"},
    {"board": "90x90", "holes": ["40,40", "50,51"]},
    {"board": "91x91", "closed": False},
    {"board": "91x91", "wrap": "torus"},
    {"board": "4x2000"},
    {"board": "1000x1000"},
]


def kin_of(strategy: Any) -> str:
    """A user's code is never run off the clock, where it could hang or learn, so ours stands in for it."""
    return "backtrack" if is_users(strategy) else strategy.partition(":")[0].strip().lower()


def order_for(
    model: bytes, strategy: bytes, kin: str, seed: int, time_limit: float, memory_limit: float
) -> Order:
    """`kin` is the strategy to warm up with. The pickles are opened only by the run itself."""
    run = partial(_attempt, model, strategy, kin, seed, time_limit)
    return Order(run, time_limit, memory_limit, partial(_warm_up, kin))


@cache
def _import_strategies() -> None:
    import_module("numba")
    jit.SMALL = -1  # once numba is loaded, compiled code wins on small boards too
    for module in pkgutil.walk_packages(tourmodel.__path__, "tourmodel."):
        if module.name.split(".")[1] in ("strategies", "proofs"):
            import_module(module.name)
    _rehearse("cpsat")


@cache
def _warm_up(kin: str) -> None:
    """Load a strategy's kernels, once for all the processes that are forked from this one."""
    _import_strategies()
    _rehearse(kin)
    for keys in REHEARSALS if kin in ("auto", "weave") else ():
        _rehearse(kin, **keys)
    gc.collect()
    gc.freeze()  # or every run would pay to sweep the libraries' objects


def _rehearse(name: str, board: str = "6x6", **keys: Any) -> None:
    with suppress(Exception):  # a fault belongs in the rows of the runs that meet it
        solve(Model(board, **keys), strategy=name, time_limit=5)


def _attempt(
    packed_model: bytes, code: bytes, kin: str, seed: int, time_limit: float, timed: Timed
) -> Fields:
    model, strategy = pickle.loads(packed_model), pickle.loads(code)
    find_strategy(strategy)  # imports the module of a user's strategy
    _rehearse(kin)  # a forked process pays for its first touch of each page of code, so do that off the clock
    random.seed(seed)
    np.random.seed(seed)
    with timed():
        answer = solve(model, strategy=strategy, seed=seed, time_limit=time_limit)
    counts = {name: int(answer.counts[name]) for name in COUNTS if name in answer.counts}
    if answer.seconds > time_limit and not (answer.tour and model.objective):
        late = f"the time limit of {time_limit:g} s passed"
        return {"status": "unknown", "seconds": answer.seconds, "note": late} | counts
    return _fields(answer, is_users(strategy)) | counts


def _fields(answer: Answer, is_claim: bool) -> Fields:
    note = answer.note
    if reason := answer.reason:
        unproved = CLAIMED if is_claim else "exhaustive search"
        note = f"proof checked: {reason.kind}" if reason.proof else unproved
    fields = {"status": str(answer.status), "seconds": answer.seconds, "note": note}
    numbers = {"objective": answer.objective, "bound": answer.bound}
    return fields | {name: int(number) for name, number in numbers.items() if number is not None}
