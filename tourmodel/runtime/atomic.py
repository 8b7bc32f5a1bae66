"""Write a file whole or not at all, and never over an input."""

import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tourmodel.errors import InputError, did_you_mean


def check_writable(path: Path, suffixes: Collection[str]) -> None:
    """Raise now, before the long work, if `path` has an unknown suffix or cannot be written."""
    suffix = path.suffix.lower()
    if suffix not in suffixes:
        cause = f"unknown format {suffix!r}" if suffix else "no suffix to pick the format by"
        raise InputError(f"cannot write {path}: {cause}. {did_you_mean(suffix, suffixes)}")
    with _draft(path):
        pass


def check_not_input(path: Path, inputs: Iterable[str | Path]) -> None:
    """Raise if `path` is one of the files `inputs`, under any name or link.

    "-" is the file behind standard input. What names no file, such as the size "8x8", is passed over.
    """
    for source in inputs:
        if _is_same_file(path, source):
            name = "standard input" if source == "-" else f"the input {source}"
            raise InputError(f"cannot write {path}: it would replace {name}. Choose another name")


def _is_same_file(path: Path, source: str | Path) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(0) if source == "-" else Path(source).stat())
    except (OSError, ValueError):
        return False


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete. After any failure `path` is as it was."""
    with _draft(path) as (draft, target):
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def _draft(path: Path) -> Iterator[tuple[Path, Path]]:
    """An empty file beside the target, and the target, which is `path` with links followed."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".tourmodel-{os.urandom(6).hex()}.part")
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is not a plain file")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"cannot write {path}: it is read-only")
        if not target.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")
        draft.touch(exist_ok=False)
        try:
            yield draft, target
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None
