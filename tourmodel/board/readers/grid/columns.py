"""Find the columns of a grid whose cells are set apart by spaces, or by nothing."""

import re
from collections.abc import Iterable

import numpy as np

from tourmodel.board.board import check_shape
from tourmodel.board.readers.grid.captions import CELL_WORDS
from tourmodel.board.readers.grid.lines import TextLine
from tourmodel.errors import InputError
from tourmodel.runtime.memory import reserve
from tourmodel.runtime.words import plural


def code_points(lines: list[str]) -> np.ndarray:
    """The text as an array of code points, padded with spaces."""
    width = max(1, *map(len, lines))
    check_shape((len(lines), width))
    reserve(16 * width * len(lines), "reading the grid")
    text = "".join([line.ljust(width) for line in lines])
    encoding, kind = ("ascii", np.uint8) if text.isascii() else ("utf-32-le", np.uint32)
    return np.frombuffer(text.encode(encoding, "surrogatepass"), kind).reshape(-1, width)


def spaced_cells(
    lines: list[str], letters: np.ndarray, rows: list[TextLine], numbers: bool
) -> Iterable[list[str]] | None:
    """The cells of rows that spaces divide, or None if every character is a cell."""
    ink = letters != ord(" ")
    starts, ends = ink.copy(), ink.copy()
    starts[:, 1:] &= ~ink[:, :-1]
    ends[:, :-1] &= ~ink[:, 1:]
    counts = starts.sum(axis=1)
    even = len(set(counts[counts > 0].tolist())) == 1
    alphabet = {chr(point) for point in points_in(letters)} - set(" sSeE")
    single = bool((starts == ends).all())
    if not numbers and (counts.max() < 2 or not (single or _has_words(lines, alphabet, even))):
        return None
    pitch = _pitch(starts, ends, ink, int(counts.max()) if even else 0)
    if pitch:
        first, step = pitch
        slots = range(first, letters.shape[1], step)
        return ([line[max(0, at) : at + step] for at in slots] for line in lines)
    in_columns = np.count_nonzero(starts.any(axis=0)) == counts.max()
    if even and (numbers or len(alphabet) > 1 or in_columns):
        return (line.split() for line in lines)
    if single and not numbers and len(alphabet) < 2:
        return None
    usual = int(np.bincount(counts[counts > 0]).argmax()) if counts.any() else 0
    odd = int(np.argmax((counts != usual) & (counts > 0)))
    raise InputError(
        f"line {rows[odd].line} has {plural(int(counts[odd]), 'cell')}, but others have {usual}, and the "
        "columns are not in line. Mark each hole with #, or for hexagons add --tiling hex"
    )


def _has_words(lines: list[str], alphabet: set[str], even: bool) -> bool:
    """Whether the runs of marks are cells, such as 12 and __, and not stretches of a drawing."""
    words = {word for line in lines[:200] for word in CELL_WORDS.sub("2", line.replace('"', "")).split()}
    if not all(len(set(word)) == 1 or re.match(r"[-+]?[0-9]+(\.|$)", word) for word in words):
        return False
    if alphabet <= set("01"):
        return False
    numbered = any(word[-1].isdigit() for word in words)
    return numbered or (even and len(alphabet) > 1 and len({*map(len, words)}) == 1)


def _pitch(starts: np.ndarray, ends: np.ndarray, ink: np.ndarray, count: int) -> tuple[int, int] | None:
    """Where slots of one width begin, and that width, if words line up in them and leave some blank."""
    used = np.pad(ink.any(axis=0), 1)
    for edges, outward in ((ends, 1), (starts, -1)):
        columns = np.flatnonzero(edges.any(axis=0))
        if len(columns) == count:
            return None
        step = int(np.gcd.reduce(np.diff(columns))) if len(columns) > 1 else 0
        if step > 1 and not used[columns[0] + outward + 1 : columns[-1] + 3 : step].any():
            return int(columns[0]) - (step - 1) * (outward > 0), step
    return None


def points_in(letters: np.ndarray) -> list[int]:
    seen = np.zeros(int(letters.max()) + 1, bool)
    seen[letters] = True
    return np.flatnonzero(seen).tolist()
