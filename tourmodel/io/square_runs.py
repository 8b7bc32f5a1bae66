"""The long lists of squares in an answer's JSON, which are read in bulk and never become Python lists."""

import io
import json
import mmap
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np

from tourmodel.answer.square_text import square_text
from tourmodel.errors import InputError
from tourmodel.runtime.memory import reserve

LONG = 1 << 16  # bytes of a list, from which it is lifted out
PIECE = 1 << 18  # bytes that are parsed at a time
OURS = re.compile(rb'\s*\{\s*"format":\s*\d+,\s*"status":')
OPENING = re.compile(rb'"(?:tour|weight":\s*-?\d+,\s*"squares)":\s*(?=\[\s*\[)')
BETWEEN = re.compile(rb"\]\s*,")
SPACES = b" \t\r\n"
UNBRACKETED = bytes.maketrans(b"[]", b"  ")


@dataclass(frozen=True, repr=False)
class SquareRun:
    """`data[start:end]` is what lies between the outer brackets of a list."""

    data: Any
    start: int
    end: int

    def __repr__(self) -> str:
        return "[[...]]"

    def tolist(self) -> list[Any]:
        reserve(14 * (self.end - self.start), "reading the JSON")
        return [
            row for piece in self.pieces() for row in (piece if isinstance(piece, list) else piece.tolist())
        ]

    def pieces(self) -> Iterator[np.ndarray | list[Any]]:
        """Rows of coordinates; or, where the text is anything else, whatever JSON makes of it."""
        at = self.start
        while at <= self.end:
            found = BETWEEN.search(self.data, min(at + PIECE, self.end), self.end)
            text = self.data[at : found.end() - 1 if found else self.end]
            yield _parsed(text, at)
            at += len(text) + 1


def is_ours(file: BinaryIO) -> bool:
    """Whether the file begins as an answer that `save` wrote does."""
    head = file.read(100)
    file.seek(0)
    return bool(OURS.match(head))


def lifted(file: BinaryIO) -> tuple[bytes, dict[str, SquareRun]]:
    """The file with a string in the place of each long list, and the list that each string stands for."""
    data: Any = (
        file.getvalue()
        if isinstance(file, io.BytesIO)
        else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    )
    runs: dict[str, SquareRun] = {}
    parts, done, at = [], 0, 0
    while (key := data.find(b'"', at)) >= 0:
        at = key + 1
        if not (opening := OPENING.match(data, key)):
            continue
        start, following = opening.end(), data.find(b'"', opening.end())
        if following < 0:
            raise InputError("the JSON ends in a list of squares: the file is cut short")
        brace = data.find(b"}", start, following)
        end = data.rfind(b"]", start, following if brace < 0 else brace)
        if end - start > LONG:
            runs[name := f"\0{len(runs)}"] = SquareRun(data, start + 1, end)
            parts += [data[done:start], json.dumps(name).encode()]
            done = at = end + 1
    reserve(4 * (len(data) - sum(run.end - run.start for run in runs.values())), "reading the JSON")
    return b"".join([*parts, data[done:]]), runs


def _parsed(text: bytes, offset: int) -> np.ndarray | list[Any]:
    """numpy is lax about the syntax, so its numbers count only if they give the same text again."""
    width = text.count(b",", 0, text.find(b"]")) + 1
    with suppress(ValueError, DeprecationWarning):
        points = np.fromstring(text.translate(UNBRACKETED), np.int32, sep=",").reshape(-1, width)
        again = square_text(points) if points.min() >= 0 else b""
        if again == text.strip() or again.translate(None, SPACES) == text.translate(None, SPACES):
            return points
    try:
        return json.loads(b"[" + text + b"]") or json.loads(text)
    except (ValueError, RecursionError) as error:
        place = offset + getattr(error, "pos", 0)
        raise InputError(f"byte {place:,}: the list of squares is not JSON") from None
