"""What a run does inside its worker's process, and what the host does before it forks one."""

import gc
import json
import pickle
import pkgutil
import random
from collections.abc import Collection
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from typing import Any

import numpy as np

from tourmodel.counting.counts import count
from tourmodel.experiments.row import CLAIMED, COUNTS
from tourmodel.experiments.workers.order import Fields, Order, Timed
from tourmodel.model.model import Model
from tourmodel.runtime import jit
from tourmodel.search.table import find_strategy, is_users
from tourmodel.solving import solve

PACKAGES = ("answer", "clauses", "counting", "problem", "proofs", "search")  # all that a run can reach
LIBRARIES = ("networkx", "pysat.solvers")  # those that they import only inside functions
REHEARSALS: list[dict[str, Any]] = [  # between them they reach the kernels that most runs need
    {"board": "120x120"},
    {"board": "90x90", "holes": ["40,40", "50,51"]},
    {"board": "91x91", "closed": False},
    {"board": "91x91", "wrap": "torus"},
    {"board": "4x2000"},
    {"board": "1000x1000"},
]


@cache
def import_solvers() -> None:
    """Import now what a run would import on the clock."""
    for name in PACKAGES:
        package = import_module(f"tourmodel.{name}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    for name in LIBRARIES:
        import_module(name)
    _rehearse("cpsat")


def _rehearse(strategy: str, board: str = "6x6", **keys: Any) -> None:
    with suppress(Exception):  # a fault belongs in the rows of the runs that meet it
        solve(Model(board, **keys), strategy=strategy, time_limit=5)


def solve_one(
    packed_model: bytes, code: bytes, options: dict[str, Any], forms: Collection[str], timed: Timed
) -> Fields:
    """`forms` are those in which to hand back the answer too: "json", "pickle", both or neither."""
    model, strategy = pickle.loads(packed_model), pickle.loads(code)
    find_strategy(strategy)  # imports the module of a user's strategy
    random.seed(options["seed"])
    np.random.seed(options["seed"] % 2**32)
    with timed():
        answer = solve(model, strategy=strategy, **options)
    return {
        "status": str(answer.status),
        "seconds": answer.seconds,
        "objective": answer.objective,
        "bound": answer.bound,
        "strategy": answer.strategy,
        "reason": answer.reason.kind if answer.reason else "",
        "note": answer.note,
        **{name: int(answer.counts[name]) for name in COUNTS if name in answer.counts},
        "json": answer.to_json() if "json" in forms else "",
        "pickle": pickle.dumps(answer) if "pickle" in forms else b"",
    }


def count_one(packed_model: bytes, options: dict[str, Any], forms: Collection[str], timed: Timed) -> Fields:
    model = pickle.loads(packed_model)
    with timed():
        result = count(model, **options)
    asked = {key: value for key, value in options.items() if value and key != "time_limit"}
    return {
        "status": "unknown" if result.note and not result.complete else "counted",
        "count": result.count,
        "complete": result.complete,
        "note": result.note,
        "json": json.dumps(asked | {"model": model.spec()}) if "json" in forms else "",
    }


def timed_order(model: bytes, strategy: Any, code: bytes, seed: int, limits: tuple[float, float]) -> Order:
    """A run of a comparison. A user's code could hang or learn off the clock, so ours warms up for it."""
    is_claim = is_users(strategy)
    stand_in = "backtrack" if is_claim else strategy.partition(":")[0].strip().lower()
    attempt = partial(_time_one, model, code, stand_in, is_claim, {"seed": seed, "time_limit": limits[0]})
    return Order(attempt, *limits, partial(_warm_up, stand_in), is_fresh=True)


@cache
def _warm_up(strategy: str) -> None:
    """Load a strategy's kernels, once for all the processes that are forked from this one."""
    jit.SMALL = -1  # with loading off the clock, compiled code wins on small boards too
    import_solvers()
    _rehearse(strategy)
    if strategy in ("auto", "weave"):
        for keys in REHEARSALS:
            _rehearse(strategy, **keys)
    gc.collect()
    gc.freeze()  # or every run would pay to sweep the libraries' objects


def _time_one(
    model: bytes, code: bytes, stand_in: str, is_claim: bool, options: dict[str, Any], timed: Timed
) -> Fields:
    _rehearse(stand_in)  # a forked process pays for its first touch of each page of code
    fields = solve_one(model, code, options, (), timed)
    limit = options["time_limit"]
    if fields["seconds"] > limit and fields["objective"] is None:
        measures = {name: fields[name] for name in ("seconds", *COUNTS) if name in fields}
        return measures | {"status": "unknown", "note": f"the time limit of {limit:g} s passed"}
    if fields["reason"] == "search":
        fields["note"] = CLAIMED if is_claim else "exhaustive search"
    elif fields["reason"]:
        fields["note"] = f"proof checked: {fields['reason']}"
    return fields
