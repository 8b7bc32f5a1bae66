"""What a batch asks of its models, and the reading of each when its turn comes."""

import hashlib
import math
import re
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from tourmodel.batches.attempts import Wanted, count_one, solve_one
from tourmodel.batches.tables import Grid
from tourmodel.comparison import plan
from tourmodel.comparison.ranges import SIZE, sides_in, sizes_in
from tourmodel.errors import InputError, MemoryLimitError, OutOfTimeError
from tourmodel.model.model import Model
from tourmodel.runner.order import Fields, Order, failure
from tourmodel.runner.packing import pack
from tourmodel.runtime.budget import Budget

LEAST_READING = 10.0  # seconds that a file gets at least, as its reader may have to be imported


class Questions(NamedTuple):
    """`keys` override each model's own. `options` are those of `solve` or `count` that shape the answer."""

    sources: dict[str, Any]
    keys: dict[str, Any]
    strategy: tuple[str, bytes] | None  # its name and its pickle; None to count
    options: dict[str, Any]
    time_limit: float
    memory_limit: float

    def prepare(self, name: str, wanted: Wanted) -> tuple[Fields, Order | None]:
        """What is known of a model's row before it runs. With no order, that is the whole row."""
        try:
            model, digest = self._read(name)
            packed = pack(name, model)
        except OutOfTimeError as error:
            return {"status": "unknown", "note": f"{error} while it was read"}, None
        except Exception as error:
            is_memory = isinstance(error, MemoryError | MemoryLimitError)
            return failure(error) | {"status": "unknown" if is_memory else "error"}, None
        options = self.options | {"time_limit": None if self.time_limit == math.inf else self.time_limit}
        if self.strategy:
            attempt = partial(solve_one, packed, self.strategy[1], options, wanted)
        else:
            attempt = partial(count_one, packed, options, wanted)
        known = {"squares": model.board.size, "reading": model.reading.note, "digest": digest}
        return known, Order(attempt, self.time_limit, self.memory_limit)

    def digest_of(self, name: str) -> str:
        """Nothing, if the model cannot be read."""
        with suppress(Exception):
            model, digest = self._read(name)
            if self.sources[name] == "-":  # standard input cannot be read twice
                self.sources[name] = model
            return digest
        return ""

    def _read(self, name: str) -> tuple[Model, str]:
        source = self.sources[name]

        def read() -> tuple[Model, str]:
            if isinstance(source, str):
                sizes_in(source)  # raises for a bad range, which stands for itself
            model = plan.read_model(source, self.keys)
            question = plan.facts_of(model).digest, self.strategy and self.strategy[0], self.options
            return model, f"q{_hash(question)[:16]}-{_hash((self.time_limit, self.memory_limit))[:6]}"

        if isinstance(source, Model) or (isinstance(source, str) and re.fullmatch(SIZE, source)):
            return read()
        return Budget(max(self.time_limit, LEAST_READING)).supervise(read, lambda stage: None)


def _hash(value: object) -> str:
    return hashlib.sha256(repr(value).encode(errors="replace")).hexdigest()


def name_models(given: Any) -> tuple[dict[str, Any], tuple[Grid, ...]]:
    """The sources by name, and the ranges among them that are grids of rectangles."""
    grids: list[Grid] = []

    def expand(source: str) -> list[str]:
        try:
            sizes = sizes_in(source)
        except InputError:
            return [source]
        if len(sides := sides_in(source)) == 2 and min(map(len, sides)) > 1:
            grids.append((sides[0], sides[1]))
        return sizes

    if not (named := plan.name_models(given, expand)):
        raise InputError("there is no model in the batch")
    if len(named) > plan.MAX_RUNS:
        raise InputError(f"that makes {len(named):,} models, and the limit is {plan.MAX_RUNS:,}")
    return named, tuple(dict.fromkeys(grids))
