"""What a batch asks of its models. Each is read when its turn comes, so that only a few are in memory."""

import hashlib
import math
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from tourmodel.errors import MemoryLimitError, OutOfTimeError
from tourmodel.experiments import inputs
from tourmodel.experiments.attempts import count_one, import_solvers, solve_one
from tourmodel.experiments.batch.result import Batch
from tourmodel.experiments.experiment import Key
from tourmodel.experiments.journal import check_not_inputs
from tourmodel.experiments.ranges import SIZE, sizes_in
from tourmodel.experiments.workers.order import Fields, Order, failure
from tourmodel.experiments.workers.packing import pack
from tourmodel.model.model import Model
from tourmodel.runtime.budget import Budget

LEAST_READING = 10.0  # seconds that a file gets at least, as its reader may have to be imported
AMPLE = 30.0  # seconds. Under a shorter limit, importing a solver on the clock might cost an answer


@dataclass
class Questions:
    batch: Batch
    sources: dict[str, Any]
    keys: dict[str, Any]  # they override each model's own
    strategy: str | None  # its name; None to count
    code: bytes  # its pickle
    options: dict[str, Any]  # those of `solve` or `count` that shape the answer
    forms: list[str]  # in which a worker hands back the answer

    def prepare(self, key: Key) -> tuple[Fields, Order | None]:
        """What is known of a model's row before it runs. With no order, that is the whole row."""
        name, batch = key[0], self.batch
        try:
            model, digest = self.read(name)
            packed = pack(name, model)
        except OutOfTimeError as error:
            return {"status": "unknown", "note": f"{error} while it was read"}, None
        except Exception as error:
            is_memory = isinstance(error, MemoryError | MemoryLimitError)
            return failure(error) | {"status": "unknown" if is_memory else "error"}, None
        options = self.options | {"time_limit": None if batch.time_limit == math.inf else batch.time_limit}
        if batch.counting:
            attempt = partial(count_one, packed, options, self.forms)
        else:
            attempt = partial(solve_one, packed, self.code, options, self.forms)
        known = {"squares": model.board.size, "reading": model.reading.note, "digest": digest}
        warm_up = import_solvers if batch.time_limit < AMPLE else None
        return known, Order(attempt, batch.time_limit, batch.memory_limit, warm_up, is_fresh=False)

    def read(self, name: str) -> tuple[Model, str]:
        """The model and its digest."""
        source, limits = self.sources[name], (self.batch.time_limit, self.batch.memory_limit)
        if isinstance(source, Exception):
            raise source

        def read() -> tuple[Model, str]:
            if isinstance(source, str):
                sizes_in(source)  # raises for a bad range, which stands for itself
            model = inputs.read_model(source, self.keys)
            question = inputs.digest(inputs.question_of(model)), self.strategy, self.options
            return model, f"q{_hash(question)[:16]}-{_hash(limits)[:6]}"

        if isinstance(source, Model) or re.fullmatch(SIZE, str(source)):
            return read()
        return Budget(max(limits[0], LEAST_READING)).supervise(read, lambda stage: None)

    def survey(self, outputs: list[Path]) -> dict[str, str]:
        """Each model's digest, or "" if it cannot be read. Raise if one names an output as its own file."""
        digests = {}
        for name, source in self.sources.items():
            try:
                model, digests[name] = self.read(name)
            except Exception as error:  # its row will say why
                self.sources[name], digests[name] = error.with_traceback(None), ""
                continue
            check_not_inputs(outputs, model.sources)
            if source == "-" or not all(path.is_file() for path in model.sources):  # a pipe is read once
                self.sources[name] = model
        return digests


def _hash(value: object) -> str:
    return hashlib.sha256(repr(value).encode(errors="replace")).hexdigest()
