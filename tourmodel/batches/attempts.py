"""One model of a batch, as seen from inside the worker's process."""

import json
import pickle
import random
from typing import Any, NamedTuple

import numpy as np

from tourmodel.counting.counts import count
from tourmodel.runner.order import Fields, Timed
from tourmodel.search.table import find_strategy
from tourmodel.solving import solve


class Wanted(NamedTuple):
    """What to hand back beside the row: the answer as "json", and as a "pickle"."""

    json: bool
    pickle: bool


def solve_one(packed: bytes, code: bytes, options: dict[str, Any], wanted: Wanted, timed: Timed) -> Fields:
    model, strategy = pickle.loads(packed), pickle.loads(code)
    find_strategy(strategy)  # imports the module of a user's strategy
    random.seed(options["seed"])
    np.random.seed(options["seed"] % 2**32)
    with timed():
        answer = solve(model, strategy=strategy, **options)
    numbers = {"objective": answer.objective, "bound": answer.bound}
    return {
        "status": str(answer.status),
        "seconds": answer.seconds,
        **{name: int(number) for name, number in numbers.items() if number is not None},
        "strategy": answer.strategy,
        "reason": answer.reason.kind if answer.reason else "",
        "note": answer.note,
        "json": answer.to_json() if wanted.json else "",
        "pickle": pickle.dumps(answer) if wanted.pickle else b"",
    }


def count_one(packed: bytes, options: dict[str, Any], wanted: Wanted, timed: Timed) -> Fields:
    model = pickle.loads(packed)
    with timed():
        result = count(model, **options)
    asked = {key: value for key, value in options.items() if value and key != "time_limit"}
    return {
        "status": "unknown" if result.note and not result.complete else "counted",
        "count": result.count,
        "complete": result.complete,
        "note": result.note,
        "json": json.dumps(asked | {"model": model.spec()}) if wanted.json else "",
    }
