"""The files of a batch. A line is appended as each result arrives, so a kill tears one line at most."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from tourmodel.batches import rows as lines
from tourmodel.batches.rows import Row
from tourmodel.board.readers.files import read_text
from tourmodel.comparison.spreadsheet import csv_records, spellings
from tourmodel.errors import InputError, located
from tourmodel.runtime.atomic import replacing
from tourmodel.runtime.tabular import printable

EXACT = 10**15  # a spreadsheet rounds a number from here on


class Journal:
    """A file that is left as it was until there is a row to put in it."""

    def __init__(self, path: Path, counting: bool) -> None:
        self.path, self.counting = path, counting

    def read(self, names: list[str]) -> dict[str, Row]:
        """The rows that it holds, by name. `names` are those to expect."""
        raise NotImplementedError

    def rewrite(self, rows: list[Row]) -> None:
        """Leave just these, in this order. Each was read from it or appended, unless it is a CSV."""
        raise NotImplementedError

    def append(self, row: Row, answer: str) -> None:
        raise NotImplementedError

    def _add(self, line: bytes) -> int:
        """Return where the line begins."""
        with self._reporting("write"), self.path.open("ab") as file:
            offset = file.tell()
            file.write(line)
        return offset

    @contextmanager
    def _reporting(self, verb: str) -> Iterator[None]:
        try:
            with located(self.path) if verb == "read" else nullcontext():
                yield
        except OSError as error:
            raise InputError(f"cannot {verb} {self.path}: {error.strerror or error}") from None


class JsonLines(Journal):
    """Tours may be huge, so it remembers where each line is, and not what it says."""

    def __init__(self, path: Path, counting: bool) -> None:
        super().__init__(path, counting)
        self._offsets: dict[str, int] = {}

    def read(self, names: list[str]) -> dict[str, Row]:
        found, offset = {}, 0
        with self._reporting("read"), self.path.open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    if line.strip():
                        with located(f"line {number}"):
                            row = lines.from_json(line, self.counting)
                        found[row.model], self._offsets[row.model] = row, offset
                except InputError:
                    if line.endswith(b"\n") or not b'{"name"'.startswith(line[:7]):
                        raise  # it is not just torn
                offset += len(line)
        return found

    def line_of(self, name: str) -> bytes:
        with self._reporting("read"), self.path.open("rb") as file:
            file.seek(self._offsets[name])
            return file.readline().removeprefix("\ufeff".encode()).rstrip() + b"\n"

    def rewrite(self, rows: list[Row]) -> None:
        offsets = {}
        with replacing(self.path) as file:
            for row in rows:
                offsets[row.model] = file.tell()
                file.write(self.line_of(row.model))
        self._offsets = offsets

    def append(self, row: Row, answer: str) -> None:
        self._offsets[row.model] = self._add(lines.json_line(row, self.counting, answer))


class Spreadsheet(Journal):
    def read(self, names: list[str]) -> dict[str, Row]:
        with self._reporting("read"):
            whole, end, last = self.path.read_bytes().rpartition(b"\n")
            is_torn = end and last.strip(b"\0") and not re.search(rb"q[0-9a-f]{16}-[0-9a-f]{6}", last)
            text = read_text(io.BytesIO(whole + end + last * (not is_torn)))
            real = {printable(name): name for name in names}
            spelt, found = spellings(real), {}
            for place, cells in csv_records(text, lines.columns(self.counting)):
                with located(place):
                    name = real.get(spelt.get(cells["model"], ""), cells["model"])
                    found[name] = lines.from_cells(cells | {"model": name})
        return {name: row for name, row in found.items() if not _may_be_rounded(row.count)}

    def rewrite(self, rows: list[Row]) -> None:
        with replacing(self.path) as file:
            file.write(lines.csv_line(list(lines.columns(self.counting))))
            file.writelines(map(self._line, rows))

    def append(self, row: Row, answer: str) -> None:
        self._add(self._line(row))

    def _line(self, row: Row) -> bytes:
        return lines.csv_line([getattr(row, column) for column in lines.columns(self.counting)])


def _may_be_rounded(count: int | None) -> bool:
    """Whether all but its first 15 digits are zeros. Such a model is counted again."""
    return count is not None and count >= EXACT and len(lines.digits(count).rstrip("0")) <= 15


JOURNALS = {".jsonl": JsonLines, ".csv": Spreadsheet}
