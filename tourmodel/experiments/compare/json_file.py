"""A comparison's .json file: the rows, with the settings, versions and hardware."""

import json
import math
import time
from collections.abc import Iterator
from typing import Any

from tourmodel.board.readers.files import read_text
from tourmodel.errors import InputError, located, shown
from tourmodel.experiments.compare.comparison import Comparison
from tourmodel.experiments.journal import ResultFile
from tourmodel.experiments.row import Row
from tourmodel.experiments.spreadsheet import read_row
from tourmodel.experiments.workers import machine
from tourmodel.runtime.atomic import replacing

FORMAT = 1
FEW = 1000  # rows. With more, each save is followed by a rest ten times as long
LIMITS = {"time_limit": "s", "memory_limit": "MB"}


class JsonFile(ResultFile):
    _rested = 0.0  # when the next save is due

    def read(self) -> Iterator[Row]:
        comparison = self.experiment
        with self.path.open("rb") as file:
            text = read_text(file)
        try:
            saved = json.loads(text)
            _check_settings(saved, comparison)
            machines: dict[int | None, int | None] = {None: None}
            for index, described in enumerate(saved["machines"]):
                machine.in_words(described)  # a damaged one should fail now, and not in the report
                machines[index] = comparison.machine_index(described)
            for number, fields in enumerate(saved["rows"], 1):
                with located(f"row {number}"):
                    yield read_row(fields | {"machine": machines[fields.get("machine")]}, comparison.recorded)
        except InputError:
            raise
        except json.JSONDecodeError as error:
            raise InputError(f"line {error.lineno}: this is not JSON: {error.msg}") from None
        except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
            raise InputError("this is not the JSON that compare writes") from None

    def add(self, row: Row, answer: str) -> None:
        if (began := time.monotonic()) >= self._rested:
            self.rewrite()
            if len(self.experiment.rows) > FEW:
                self._rested = began + 11 * (time.monotonic() - began)

    def rewrite(self) -> None:
        with replacing(self.path) as file:
            file.write(f"{json.dumps(_fields(self.experiment), indent=1)}\n".encode())


def _fields(comparison: Comparison) -> dict[str, Any]:
    limits = {name: getattr(comparison, name) for name in LIMITS}
    return {
        "format": FORMAT,
        "complete": len(comparison.rows) == comparison.planned,
        "models": {name: facts._asdict() for name, facts in comparison.models.items()},
        "strategies": comparison.strategies,
        "seeds": comparison.seeds,
        **{name: None if limit == math.inf else limit for name, limit in limits.items()},
        "rows": [{name: getattr(row, name) for name in comparison.recorded} for row in comparison.rows],
        "machines": comparison.machines,
        "title": comparison.title,
        "conflicts": list(map(str, comparison.conflicts)),
    }


def _check_settings(saved: dict[str, Any], comparison: Comparison) -> None:
    if saved["format"] != FORMAT:
        raise InputError(f"it has format {shown(saved['format'])}, and this version reads {FORMAT}")
    for limit, unit in LIMITS.items():
        if (had := saved[limit] or math.inf) != getattr(comparison, limit):
            raise InputError(f"its runs had a {limit.replace('_', ' ')} of {had:g} {unit}")
    for name, facts in comparison.models.items():
        if name in saved["models"] and saved["models"][name]["digest"] != facts.digest:
            raise InputError(f"its runs were on another model named {name}")
