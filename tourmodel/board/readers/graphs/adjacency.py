"""An adjacency matrix: the entry in row a and column b is the weight of the edge from a to b, or 0."""

import re
from collections.abc import Sequence

import numpy as np

from tourmodel.board.board import Square
from tourmodel.board.readers.files import skipped_lines
from tourmodel.board.readers.graphs.arcs import COMMENT, WEIGHT, fields_of, graph_reading
from tourmodel.board.reading import Reading
from tourmodel.errors import InputError, shown
from tourmodel.runtime.memory import reserve

MARKS = {"true": 1.0, **dict.fromkeys(["", "-", ".", "false", "inf", "∞", "nan", "none", "null"], 0.0)}
RULE = re.compile(r"[-+=_|: \u2500-\u257f]*(?:--|==|[\u2500-\u257f]{2})[-+=_|: \u2500-\u257f]*")
INNERMOST = re.compile(r"\[[^\[\]]*+\](?=\s*[\],\[])")  # a row of a nested list
NumberedFields = list[tuple[int, list[str]]]  # the fields of each line, after its number


def from_matrix(matrix: np.ndarray, labels: Sequence[Square] = (), remarks: Sequence[str] = ()) -> Reading:
    if matrix.dtype.kind not in "biuf" or matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"an adjacency matrix is a square of numbers, not {matrix.shape} of {matrix.dtype}")
    reserve(12 * matrix.size, "the adjacency matrix")
    if matrix.dtype.kind == "f":
        matrix = np.nan_to_num(matrix, posinf=0)
    if (matrix < 0).any():
        raise InputError(f"the matrix holds {matrix.min():g}. Write 0 where there is no edge")
    ends = np.argwhere(matrix)
    weights = matrix[tuple(ends.T)].astype(float)
    remarks = [*remarks, *["nodes are numbered from 0"] * (not labels)]
    if len(np.unique(np.sign(np.diff(ends[ends[:, 0] != ends[:, 1]])))) == 1:
        remarks.append("only one triangle is filled: fill the other too if the edges work both ways")
    return graph_reading(
        labels or range(len(matrix)),
        ends,
        weights=None if (weights == 1).all() else weights,
        is_directed=not np.array_equal(matrix, matrix.T),
        remarks=remarks,
    )


def read_adjacency(text: str) -> Reading:
    rows, skipped = _rows(text)
    size = None
    if len(rows) > 1 and _is_size(rows):
        (size_line, (size, *_)), *rows = rows
    if all(len(fields) == 1 and re.fullmatch("[01]+", fields[0]) for _, fields in rows):
        rows = [(line, list(fields[0])) for line, fields in rows]
    labels, rows = _without_labels(rows)
    if size is not None and int(size) != len(rows):
        raise InputError(f"line {size_line} promises {size} nodes, but the matrix has {len(rows)} rows")
    matrix = np.zeros((len(rows), len(rows)))
    for row, (line, fields) in enumerate(rows):
        if len(fields) < len(rows) or any(fields[len(rows) :]):
            raise InputError(f"line {line} has {len(fields)} entries, but the matrix has {len(rows)} rows")
        if odd := [field for field in dict.fromkeys(fields) if not _is_entry(field)]:
            raise InputError(f"line {line}: {shown(odd[0])} is not a number")
        matrix[row] = [MARKS.get(field.lower(), field) for field in fields[: len(rows)]]
    remarks = [] if size is None else [f"took line {size_line} for the size"]
    return from_matrix(matrix, labels, remarks + skipped_lines(skipped))


def looks_like_adjacency(matrix: np.ndarray) -> bool:
    """A square of numbers whose diagonal is empty, or whose weights are symmetric."""
    if matrix.ndim != 2 or not 2 < len(matrix) == matrix.shape[1] <= 5000 or matrix.min() < 0:
        return False
    return not matrix.diagonal().any() or (matrix.max() > 1 and np.array_equal(matrix, matrix.T))


def _rows(text: str) -> tuple[NumberedFields, list[int]]:
    """Each row's fields, and the lines of words around them."""
    rows, skipped = [], []
    for number, whole in enumerate(INNERMOST.sub(_on_one_line, text).split("\n"), 1):
        line = COMMENT.sub("", whole)
        skipped += [number] * (line != whole)
        line = re.sub(r"^[\w .\[\]]*=|^\s*[\w.]+\(|, *dtype=\w+", "", line)  # a program's name for it
        for part in re.split(r"[\]}] *,? *[\[{]" + "|;" * ("[" in text), line):
            if not RULE.fullmatch(part) and any(fields := fields_of(part, keep_blanks=True)):
                rows.append((number, fields))
    filled = [
        at
        for at, (_, fields) in enumerate(rows)
        if any(field and _is_entry(field) for field in fields[1:] or fields)
    ]
    if not filled:
        raise InputError("there is no matrix of numbers here")
    width = max(len(fields) for _, fields in rows[filled[0] : filled[-1] + 1][-2:])
    while filled[0] < filled[-1] and not _is_row(rows[filled[0]][1], width):
        filled.pop(0)
    while filled[0] < filled[-1] and not _is_row(rows[filled[-1]][1], width):
        filled.pop()
    first, last = filled[0], filled[-1] + 1
    if first and len(_trimmed(rows[first - 1][1])) == last - first:  # the names of the columns
        first -= 1
    return rows[first:last], skipped + [line for line, _ in [*rows[:first], *rows[last:]]]


def _on_one_line(row: re.Match[str]) -> str:
    return row[0].replace("\n", " ") + "\n" * row[0].count("\n")


def _is_row(fields: list[str], width: int) -> bool:
    """Numbers, perhaps after a label, and not a title with a number in it."""
    return all(map(_is_entry, fields)) or (len(fields) == width and 2 * sum(map(_is_entry, fields)) >= width)


def _is_size(rows: NumberedFields) -> bool:
    first, second = (_trimmed(fields) for _, fields in rows[:2])
    is_shorter = len(first) < len(rows[1][1]) > 2 or len("".join(first)) < len("".join(second))
    is_number = len({*first}) == 1 and len(first) <= 2 and re.fullmatch("[1-9][0-9]{0,8}", first[0])
    return bool(is_number and is_shorter and (first[0] != "1" or len(rows) == 2))


def _without_labels(rows: NumberedFields) -> tuple[list[Square], NumberedFields]:
    """The nodes may be named above the columns, before the rows, or both."""
    top, names = _trimmed(rows[0][1]), []
    if len(top) - (len(rows) - 1) in (0, 1) and len({*top}) == len(top) and len(rows) > 2:
        sides = [fields[0] for _, fields in rows[1:]]
        if len(top) == len(rows) - 1 or top[1:] == sides:
            names, rows = top[1 - len(rows) :], rows[1:]
    sides = [fields[0].rstrip(":") for _, fields in rows]
    if len({*sides}) == len(sides) > 1 and all(len(fields) > len(rows) for _, fields in rows):
        if names and names != sides:
            line = next(line for (line, _), a, b in zip(rows, names, sides, strict=True) if a != b)
            raise InputError(f"line {line}: the rows are not named as the columns are")
        names, rows = sides, [(line, fields[1:]) for line, fields in rows]
    is_numbered = all(re.fullmatch("0|[1-9][0-9]{0,17}", name) for name in names)
    return [int(name) if is_numbered else name for name in names], rows


def _trimmed(fields: list[str]) -> list[str]:
    return [field for field in fields if field]


def _is_entry(field: str) -> bool:
    return field.lower() in MARKS or bool(re.fullmatch(WEIGHT, field))
