"""The files of a comparison: rows as the runs finish, and pictures at the end."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from tourmodel.comparison.results import Comparison
from tourmodel.comparison.resuming import resume_from
from tourmodel.errors import InputError
from tourmodel.runtime.atomic import check_writable, replacing

WRITERS = {".json": "records", ".csv": "records", ".html": "report", ".svg": "plots", ".png": "plots"}
QUICK = 0.05  # seconds: a save that takes longer is followed by a rest ten times as long


class Outputs:
    def __init__(self, paths: Iterable[str | Path]) -> None:
        given = [Path(paths)] if isinstance(paths, str | Path) else list(map(Path, paths))
        for path in given:
            check_writable(path, WRITERS)
        self._records = [path for path in given if WRITERS[path.suffix.lower()] == "records"]
        self._pictures = [path for path in given if path not in self._records]
        self._saved, self._rested = 0, 0.0

    def resume(self, comparison: Comparison) -> None:
        """Take in the rows of the files that exist. JSON comes first, as it holds more than CSV."""
        if not self._records:
            raise InputError("there is nothing to resume from: name a .csv or .json file as an output")
        for path in sorted(self._records, key=lambda path: path.suffix.lower() != ".json"):
            if path.exists():
                resume_from(path, comparison)

    def save_rows(self, comparison: Comparison) -> None:
        if len(comparison.rows) > self._saved and (began := time.monotonic()) >= self._rested:
            self._saved = len(comparison.rows)
            _write(comparison, self._records)
            if (taken := time.monotonic() - began) > QUICK and self._saved > 1000:
                self._rested = time.monotonic() + 10 * taken

    @contextmanager
    def keeping(self, comparison: Comparison) -> Iterator[None]:
        """Write the rows at the end, however it comes. Without a single one, leave the files alone."""
        paths = self._records or self._pictures  # after Ctrl+C, draw only if nothing else keeps the rows
        try:
            yield
            paths = self._records + self._pictures
        finally:
            if comparison.rows:
                comparison.sort()
                _write(comparison, paths)


def _write(comparison: Comparison, paths: list[Path]) -> None:
    for path in paths:
        suffix = path.suffix.lower()
        module = import_module(f"tourmodel.comparison.{WRITERS[suffix]}")
        with replacing(path) as file:
            file.write(getattr(module, f"as_{suffix[1:]}")(comparison))
