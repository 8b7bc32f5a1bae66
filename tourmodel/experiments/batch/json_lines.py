"""A batch's .jsonl file: a line for each model, which is its answer with the row's other fields in front."""

import codecs
import json
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from tourmodel.errors import InputError, located
from tourmodel.experiments.batch.result import Batch, json_object
from tourmodel.experiments.experiment import Key
from tourmodel.experiments.journal import ResultFile, reporting
from tourmodel.experiments.row import Row
from tourmodel.experiments.spreadsheet import read_row
from tourmodel.runtime.atomic import replacing

BESIDE_AN_ANSWER = ("squares", "reading", "digest")
WITHOUT_AN_ANSWER = ("status", "seconds", "squares", "note", "reading", "digest")


class JsonLines(ResultFile):
    """Tours may be huge, so it remembers where each line is, and not what it says."""

    def __init__(self, path: Path, experiment: Batch) -> None:
        super().__init__(path, experiment)
        self._offsets: dict[str, int] = {}
        self._is_tidy = False  # whether it has been rid of any torn line

    def read(self) -> Iterator[Row]:
        offset = 0
        with self.path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if row := self._row(line, number):
                    self._offsets[row.model] = offset
                    yield row
                offset += len(line)

    def _row(self, line: bytes, number: int) -> Row | None:
        """None for a blank line, and for a last line that a kill has torn."""
        if not line.strip():
            return None
        try:
            saved = json.loads(line, parse_int=_long_integer if self.experiment.counting else None)
            saved |= {"model": saved["name"], "reason": saved.get("reason", {}).get("kind")}
        except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
            if not line.endswith(b"\n") and b'{"name"'.startswith(line[:7]):
                return None
            raise InputError(f"line {number}: this is not the JSON that batch writes") from None
        with located(f"line {number}"):
            return read_row(saved, self.experiment.columns)

    def can_keep(self, key: Key, row: Row) -> bool:
        return self.rows.get(key) == row

    def line_of(self, name: str) -> bytes:
        with reporting("read", self.path), self.path.open("rb") as file:
            file.seek(self._offsets[name])
            return file.readline().removeprefix(codecs.BOM_UTF8).rstrip() + b"\n"

    def add(self, row: Row, answer: str) -> None:
        if not self._is_tidy:
            self.rewrite()
        names: tuple[str, ...] = BESIDE_AN_ANSWER if answer else WITHOUT_AN_ANSWER
        if self.experiment.counting:
            names = self.experiment.columns[1:]
        members = {"name": row.model}
        members |= {name: value for name in names if (value := getattr(row, name)) not in (None, "")}
        head = json_object(members)
        line = f"{head[:-1]}, {answer[1:]}\n" if answer else f"{head}\n"
        self._offsets[row.model] = self.append(line.encode())

    def rewrite(self) -> None:
        offsets = {}
        with replacing(self.path) as file:
            for name in self.experiment.models:
                if name in self._offsets:
                    offsets[name] = file.tell()
                    file.write(self.line_of(name))
        self._offsets, self._is_tidy = offsets, True


def _long_integer(text: str) -> int:
    """`int` refuses over 4,300 digits."""
    return int(Decimal(text))
