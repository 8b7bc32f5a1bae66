"""Open a user's file within limits, and decode its text however it was saved."""

import codecs
import io
import json
import math
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from tourmodel.board.board import check_shape
from tourmodel.errors import InputError, located
from tourmodel.runtime.memory import in_words, reserve

MAX_BYTES = 500_000_000  # of any file but a .npy or an answer of our own on disk, whose limit is the board's
STANDARD_INPUT = "-"
SNIFFED = 1 << 16  # characters that are searched for the signs of a format
JSON_TABLE = re.compile(r'\A\s*+(?://.*\s*+)*+\{\s*"[^\n]{0,200}?"\s*:')
NO_TEXT = (b"", codecs.BOM_UTF8, codecs.BOM_LE, codecs.BOM_BE, codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)
FOREIGN = {
    b"PK\x03\x04": "this is a zip file or a spreadsheet; unpack it, or save it as CSV",
    b"\xd0\xcf\x11\xe0": "this is an Office file; save it as .xlsx, CSV or plain text",
    b"\x1f\x8b": "this is a gzip file inside another; unpack it first",
    b"%PDF": "this is a PDF; copy its text, or save it as a PNG",
    b"{\\rtf": "this is rich text; save it as plain text",
}
LOOKALIKES = {
    **dict.fromkeys("\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f", ""),
    **dict.fromkeys("\xa0\u2002\u2003\u2007\u2009\u202f\u3000", " "),
    **dict.fromkeys("\x85\u2028\u2029", "\n"),
    **{chr(0xFEE0 + point): chr(point) for point in range(0x21, 0x7F)},  # full-width forms
    "\u2212": "-",
    "\u2026": "...",  # what a word processor makes of three squares
}
CONTROL = re.compile(r"[\0-\x08\x0e-\x1a\x1c-\x1f\x7f]")  # what no text has
LOOKALIKE = re.compile(f"[{''.join(LOOKALIKES)}]")


@contextmanager
def opened(path: str | Path) -> Iterator[BinaryIO]:
    """A file, or standard input for "-", unpacked and able to seek. Input errors inside get its name."""
    with located("standard input" if path == STANDARD_INPUT else str(path)[:300]):
        try:
            if path == STANDARD_INPUT:
                yield _unpacked(_drained(sys.stdin.buffer) if sys.stdin else io.BytesIO())
            elif "\0" in str(path):
                raise InputError("no file can have this name")
            else:
                with Path(os.fsdecode(path)).open("rb") as file:
                    yield _unpacked(file if Path(path).is_file() else _drained(file))
        except UnicodeEncodeError:
            raise InputError("no file can have this name") from None
        except OSError as error:
            raise InputError((error.strerror or str(error)).lower()) from None


def file_name(path: str | Path) -> str | None:
    return None if path == STANDARD_INPUT else Path(path).name


def suffix(path: str | Path) -> str:
    """In lower case, and from before a .gz."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def starts_with(file: BinaryIO, *magic: bytes) -> bool:
    head = file.read(16)
    file.seek(0)
    return head.startswith(magic)


def is_npy(file: BinaryIO) -> bool:
    return starts_with(file, b"\x93NUMPY")


def size_of(file: BinaryIO) -> int:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    return size


def checked_size(file: BinaryIO) -> int:
    if (size := size_of(file)) > MAX_BYTES:
        raise InputError(f"the file has {in_words(size)}, and the limit is {in_words(MAX_BYTES)}")
    return size


def read_text(file: BinaryIO) -> str:
    reserve(8 * checked_size(file), "reading the file")
    for magic, advice in FOREIGN.items():
        if starts_with(file, magic):
            raise InputError(advice)
    data = file.read()
    if data in NO_TEXT:
        raise InputError("the file is empty")
    text = decoded(data).rstrip("\x1a")
    if CONTROL.search(text):
        raise InputError("this is damaged or is not text, nor any other kind of file that can be read here")
    if not (text := with_plain_ends(text)).strip():
        raise InputError("the file is empty")
    return text


def with_plain_ends(text: str) -> str:
    """Lines end in one way. A terminal's colours and the fences of a Markdown code block are gone."""
    text = re.sub(r"\x1b\[[0-9;]*+[A-Za-z]", "", text)
    text = text.lstrip("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return re.sub(r"(?m)^```\w* *$", "", text) if text.count("```") == 2 else text


def plain(text: str) -> str:
    """Without what web pages and word processors add unseen."""
    text = with_plain_ends(text)
    if text.isascii():
        return text
    return LOOKALIKE.sub(lambda found: LOOKALIKES[found[0]], text)


def line_of(text: str, place: int) -> str:
    return "line " + str(text.count("\n", 0, place) + 1)


def skipped_lines(numbers: Iterable[int]) -> list[str]:
    """The remark that names these lines, if there are any."""
    lines = sorted(set(numbers))
    if not lines:
        return []
    named = ", ".join(map(str, lines if len(lines) <= 5 else [*lines[:5], "..."]))
    return [f"skipped the words on {'line' if len(lines) == 1 else 'lines'} {named}"]


def read_npy(file: BinaryIO) -> np.ndarray:
    """The header is checked first: it may promise far more than the file holds."""
    npy = np.lib.format
    try:
        header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
        shape, _, dtype = header(file)
    except Exception:  # numpy passes on whatever Python's own parser raises
        raise InputError("the .npy header is damaged") from None
    if dtype.kind not in "biuf":
        raise InputError(f"the array holds {dtype}, not numbers")
    check_shape(shape)
    start, size = file.tell(), math.prod(shape) * dtype.itemsize
    if file.seek(0, io.SEEK_END) - start < size:
        raise InputError("the .npy file is cut short")
    reserve(1.25 * size, "reading the array")
    file.seek(0)
    try:
        return npy.read_array(file, allow_pickle=False)
    except (ValueError, TypeError):
        raise InputError("the .npy header is damaged") from None


def _drained(stream: Any) -> io.BytesIO:
    data = io.BytesIO()
    while chunk := stream.read(1 << 20):
        data.write(chunk)
        if data.tell() > MAX_BYTES:
            raise InputError(f"there is more than {in_words(MAX_BYTES)}, which is the limit")
        if not data.tell() % (1 << 26):
            reserve(data.tell(), "reading on")
    data.seek(0)
    return data


def _unpacked(file: BinaryIO) -> BinaryIO:
    if not starts_with(file, b"\x1f\x8b"):
        return file
    import gzip
    import zlib

    try:
        return _drained(gzip.GzipFile(fileobj=file))
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError("the gzip file is damaged or cut short") from None


def decoded(data: bytes) -> str:
    from bs4 import UnicodeDammit

    return UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252"]).unicode_markup or ""
