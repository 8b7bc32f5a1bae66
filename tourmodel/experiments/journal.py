"""The files that keep an experiment's rows. No row leaves one, unless a later row or `afresh` replaces it."""

import io
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from tourmodel.board.readers.files import read_text
from tourmodel.errors import InputError, located
from tourmodel.experiments import spreadsheet
from tourmodel.experiments.experiment import Experiment, Key
from tourmodel.experiments.row import Row
from tourmodel.runtime.atomic import check_not_input, check_writable, replacing

AFRESH = "Write to another file, or give --afresh to discard what this one holds"


def output_paths(
    outputs: Iterable[str | Path], suffixes: Collection[str], sources: Iterable[Any]
) -> list[Path]:
    """Each file once, all of them fit to be written."""
    paths = [Path(outputs)] if isinstance(outputs, str | Path) else list(map(Path, outputs))
    check_not_inputs(paths, sources)
    for path in paths:
        check_writable(path, suffixes)
    return list({os.path.realpath(path): path for path in paths}.values())


def check_not_inputs(paths: list[Path], sources: Iterable[Any]) -> None:
    """Raise if an output is one of the files among `sources`."""
    files = [source for source in sources if isinstance(source, str | Path)]
    for path in paths:
        check_not_input(path, files)


class ResultFile(ABC):
    """A file that is left as it was until there is a row to put in it. `rows` are those that it holds."""

    def __init__(self, path: Path, experiment: Any) -> None:
        self.path, self.experiment = path, experiment
        self.rows: dict[Key, Row] = {}

    @abstractmethod
    def read(self) -> Iterator[Row]: ...

    @abstractmethod
    def add(self, row: Row, answer: str) -> None:
        """Save the experiment's latest row. `answer` is the JSON that its worker made, if any."""

    @abstractmethod
    def rewrite(self) -> None:
        """Leave the latest row of each run, in order."""

    def can_keep(self, key: Key, row: Row) -> bool:
        """Whether it can have this row without the run being made again."""
        return True

    def has_content(self) -> bool:
        return self.path.exists() and self.path.stat().st_size > 0

    def load(self) -> None:
        planned = set(self.experiment.runs())
        with reporting("read", self.path), located(self.path):
            for row in self.read():
                key = self.experiment.key_of(row)
                if key not in planned and not row.is_unreadable:
                    raise InputError(f"its row for {self.experiment.label(key)} is not asked for")
                if self.rows.get(key, row) != row and row.seed is not None:  # only a batch runs one again
                    raise InputError(f"it has two different rows for {self.experiment.label(key)}")
                self.rows[key] = row

    def append(self, line: bytes) -> int:
        """Return where the line begins. A kill tears this one line at most."""
        with reporting("write", self.path), self.path.open("ab") as file:
            offset = file.tell()
            file.write(line)
        return offset


@contextmanager
def reporting(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot {verb} {path}: {error.strerror or error}") from None


class CsvFile(ResultFile):
    _header: tuple[str, ...] = ()  # as it was last written

    def read(self) -> Iterator[Row]:
        columns, data = self.experiment.columns, self.path.read_bytes()
        whole, line_end, last = data.rpartition(b"\n")
        lacks_digest = last.strip(b"\0") and not re.search(rb"q[0-9a-f]{16}-[0-9a-f]{6}", last)
        if columns[-1] == "digest" and line_end and lacks_digest:  # the last line is torn
            data = whole + line_end
        names = spreadsheet.spellings([*self.experiment.models, *self.experiment.strategies])
        for place, cells in spreadsheet.records(read_text(io.BytesIO(data)), columns):
            spelt = {key: names[cells[key]] for key in ("model", "strategy") if cells.get(key) in names}
            cells = {column: cell.removeprefix("'") for column, cell in cells.items()} | spelt
            with located(place):
                yield spreadsheet.read_row(cells, [*columns, *chain(*self.experiment.optional)])

    def can_keep(self, key: Key, row: Row) -> bool:
        return row is not self.rows.get(key) or not spreadsheet.may_be_rounded(row.count)

    def add(self, row: Row, answer: str) -> None:
        if set(self._columns([row])) <= set(self._header):
            self.append(self._line(row))
        else:
            self.rewrite()

    def rewrite(self) -> None:
        rows = self.experiment.in_order(self.rows | self.experiment.finished())
        self._header = self._columns(rows)
        with replacing(self.path) as file:
            file.write(spreadsheet.line(self._header))
            file.writelines(map(self._line, rows))

    def _columns(self, rows: list[Row]) -> tuple[str, ...]:
        columns = self.experiment.columns
        for group in self.experiment.optional:
            if any(getattr(row, name) is not None for row in rows for name in group):
                columns += group
        return columns

    def _line(self, row: Row) -> bytes:
        return spreadsheet.row_line(row, self._header, self.experiment.decimals)


class Journal:
    """All the result files among an experiment's outputs. `kinds` is by suffix, the fullest last."""

    def __init__(
        self, experiment: Experiment, paths: list[Path], kinds: Mapping[str, type[ResultFile]]
    ) -> None:
        self.experiment, self._suffixes = experiment, list(kinds)
        self.files = [
            kind(path, experiment)
            for suffix, kind in kinds.items()
            for path in paths
            if path.suffix.lower() == suffix
        ]

    def resume(self, is_asked: bool, afresh: bool, still_holds: Callable[[Row], bool]) -> None:
        """Give the experiment the stored rows that need not be run again.

        `still_holds` judges each stored row, and raises InputError for one that has no place here.
        """
        if is_asked and afresh:
            raise InputError("give resume or afresh, not both")
        if is_asked and not self.files:
            kinds = " or ".join(self._suffixes)
            raise InputError(f"there is nothing to resume from: name a {kinds} file as an output")
        if afresh:
            return
        kept: dict[Key, Row] = {}
        try:
            for file in filter(ResultFile.has_content, self.files):
                file.load()
                with located(file.path):
                    kept |= {key: row for key, row in file.rows.items() if still_holds(row)}
        except InputError as error:
            raise InputError(f"{str(error).rstrip('.')}. {AFRESH}") from None
        self.experiment.rows += self.experiment.in_order(
            {key: row for key, row in kept.items() if all(file.can_keep(key, row) for file in self.files)}
        )

    def add(self, row: Row, answer: str) -> None:
        for file in reversed(self.files):
            file.add(row, answer)

    @contextmanager
    def keeping(self) -> Iterator[None]:
        """At the end, however it comes, put the rows in order. Without a single one, leave the files be."""
        try:
            yield
        finally:
            self.experiment.rows[:] = self.experiment.in_order(self.experiment.finished())
            if self.experiment.rows:
                for file in reversed(self.files):
                    file.rewrite()
