"""Keep all the files of a batch up to date, and take up the rows that they hold."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tourmodel.batches.journal import JOURNALS, JsonLines
from tourmodel.batches.results import Batch
from tourmodel.batches.rows import Row
from tourmodel.errors import InputError
from tourmodel.runtime.atomic import check_writable

AFRESH = "Give the same models and options as before, or write to another file"


class Files:
    def __init__(self, paths: Iterable[str | Path], counting: bool, sources: Iterable[Any]) -> None:
        given = [Path(paths)] if isinstance(paths, str | Path) else list(map(Path, paths))
        for path in given:
            check_writable(path, JOURNALS)
        distinct = {os.path.realpath(path): path for path in given}
        for source in sources:
            is_alike = isinstance(source, str | Path) and Path(source).suffix.lower() in JOURNALS
            if is_alike and os.path.realpath(source) in distinct:
                raise InputError(f"{source} is both a model and an output")
        self._journals = [JOURNALS[path.suffix.lower()](path, counting) for path in distinct.values()]
        self.json_lines = [journal for journal in self._journals if isinstance(journal, JsonLines)]
        self._has_begun = False

    def finished(self, names: list[str], digest_of: Callable[[str], str], resume: bool | None) -> list[Row]:
        """The stored rows that need not be run again.

        With `resume`, one that answers another question is an error, so that it is not lost. With None it
        is dropped, and the files count only if they are unfinished.
        """
        if resume and not self._journals:
            raise InputError("there is nothing to resume from: name a .jsonl or .csv file as an output")
        try:
            stored = {} if resume is False else self._stored(names)
        except InputError:
            if resume:
                raise
            return []
        if resume is None and set(names) <= set(stored):
            return []
        planned, kept = set(names), []
        for name, (row, path) in stored.items():
            if not row.digest:  # it could not be read, and may have been mended
                continue
            question, _, limits = row.digest.partition("-")
            asked, _, allowed = digest_of(name).partition("-") if name in planned else ("", "", "")
            if question != asked and resume:
                cause = "answers another question" if name in planned else "is not asked for"
                raise InputError(f"{path}: its row for {name} {cause}. {AFRESH}")
            if question == asked and (limits == allowed or _is_final(row)):
                kept.append(row)
        return kept

    def _stored(self, names: list[str]) -> dict[str, tuple[Row, Path]]:
        """A CSV can be made from any row, but a .jsonl lacks an answer unless it holds the line itself."""
        found = {
            journal: {name: (row, journal.path) for name, row in journal.read(names).items()}
            for journal in self._journals
            if journal.path.exists() and journal.path.stat().st_size
        }
        if not self.json_lines:
            return {name: held for rows in found.values() for name, held in rows.items()}
        first, *others = (found.get(journal, {}) for journal in self.json_lines)
        return {
            name: held
            for name, held in first.items()
            if all(name in other and other[name][0] == held[0] for other in others)
        }

    def add(self, batch: Batch, row: Row, answer: str) -> None:
        if not self._has_begun:
            self._rewrite(batch)
            self._has_begun = True
        for journal in self._journals:
            journal.append(row, answer)
        batch.rows.append(row)

    @contextmanager
    def keeping(self, batch: Batch) -> Iterator[None]:
        """At the end, however it comes, put the rows in the order that they were asked for."""
        try:
            yield
        finally:
            arrived = list(batch.rows)
            batch.sort()
            if batch.rows and (batch.rows != arrived or not self._has_begun):
                self._rewrite(batch)

    def _rewrite(self, batch: Batch) -> None:
        for journal in self._journals:
            journal.rewrite(batch.rows)


def _is_final(row: Row) -> bool:
    """Whether other limits would change nothing."""
    return row.status == "unsupported" or (row.is_decided and not row.note)
