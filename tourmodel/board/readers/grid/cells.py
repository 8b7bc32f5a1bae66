"""Cut the rows of a grid into cells."""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tourmodel.board.board import MAX_CELLS, check_shape
from tourmodel.board.readers.grid.body import find_body
from tourmodel.board.readers.grid.columns import code_points, points_in, spaced_cells
from tourmodel.board.readers.grid.lines import Body, TextLine
from tourmodel.board.readers.grid.sizes import StatedSize, disagreeing, folded_shape, size_refusal
from tourmodel.board.readers.grid.staggered import staggered_cells
from tourmodel.errors import InputError
from tourmodel.runtime.memory import reserve

BLANK = -1  # the code of the mark ""
SAME_AS = {"true": "1", "yes": "1", "false": "0", "no": "0", "nan": "", "none": "", "null": ""}
NUMBER = re.compile(r"[-+]?[0-9]{1,9}(?:[.,][0-9]{0,20})?(?:[eE]\+?[0-9]{1,2})?")
SKIPPED_BLANKS, FILLED = "skipped blank lines", "filled short rows with blanks"
SEPARATORS = "\t;,|"


@dataclass(frozen=True)
class MarkGrid:
    """In `cells` a number stands for itself, and a negative code for the mark `marks[~code]`.

    `lines` has the line of the text that each row came from. `remarks` say what was skipped or filled in.
    """

    cells: np.ndarray
    marks: Sequence[str] = ("",)
    lines: Sequence[int] = ()
    remarks: Sequence[str] = ()
    is_ruled: bool = False  # bars divide the cells, so every blank one was drawn on purpose
    sizes: Sequence[StatedSize] = ()  # to be checked, once it is known whether a blank margin counts
    spare_rows: int = 0  # blank lines above and below, which a stated size may count

    def mark(self, code: int) -> str:
        return str(code) if code >= 0 else self.marks[~code]

    def place(self, code: int) -> str:
        """Where a mark first appears."""
        return self.row_name(int(np.argmax(self.cells == code)) // self.cells.shape[-1])

    def row_name(self, row: int) -> str:
        return f"line {self.lines[row]}" if self.lines else f"row {row}"

    def trimmed(self) -> "MarkGrid":
        """Without a blank margin, nor blank lines in a grid that marks its holes some other way."""
        filled = self.cells != BLANK
        if self.cells.ndim != 2 or filled.all() or not filled.any():
            return self
        rows, columns = np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))
        cells, remarks = self.cells[:, columns[0] : columns[-1] + 1], list(self.remarks)
        has_blank_lines = rows[-1] - rows[0] >= len(rows)
        if has_blank_lines and _marks_its_holes(cells[rows]):
            _refuse_blocks(np.isin(np.arange(rows[0], rows[-1] + 1), rows).tolist())
            remarks.append(SKIPPED_BLANKS)
        else:
            rows = np.arange(rows[0], rows[-1] + 1)
        lines = [self.lines[row] for row in rows.tolist()] if self.lines else ()
        return replace(self, cells=cells[rows], lines=lines, remarks=remarks)


def _marks_its_holes(cells: np.ndarray) -> bool:
    return bool(cells.min() != cells.max()) and BLANK not in cells


class _Codes(dict[str, int]):
    """The code of each cell's text."""

    def __init__(self) -> None:
        super().__init__()
        self.marks = {"": BLANK}

    def __missing__(self, cell: str) -> int:
        if len(cell) < 10 and (text := cell.strip()).isdigit() and text.isascii():
            code = int(text)
            if code > 99:  # steps do not come again, so keeping them would only fill memory
                return code
        else:
            text = cell.strip().strip('"').strip()
            text = SAME_AS.get(text.lower(), text)
            value = float(text.replace(",", ".")) if NUMBER.fullmatch(text) else 0.5
            if value.is_integer() and 0 <= value <= MAX_CELLS:
                code = int(value)
            else:
                code = self.marks.setdefault("-1" if value == -1 else text, ~len(self.marks))
        self[cell] = code
        return code


def read_grid(text: str, numbers: bool = False, marks: str = "", is_hex: bool = False) -> MarkGrid:
    """`numbers` says that a run of digits is always one number. `marks` are known to be cells."""
    body, codes = find_body(text, numbers, marks), _Codes()
    if len(body.rows) > 3 and not any(row.text for row in body.rows[1::2]):
        body.rows = body.rows[::2]
        body.remarks.append(SKIPPED_BLANKS)
    separator = None
    if (hexagons := _hexagons(body, numbers, is_hex)) is not None:
        cells = _coded(hexagons, codes, body)
    else:
        body.rows = body.rows if "|" in marks else _unframed(body.rows)
        separator = _separator(body.rows, marks)
        cells = _cut(body, separator, codes, numbers)
    lines = [row.line for row in body.rows]
    if (body.is_flat or len(cells) == 1) and (folded := _folded(cells, body, numbers)) is not None:
        cells, lines = folded, []
    else:
        cells = cells.reshape(*body.layers, -1, cells.shape[1])
    check_shape(cells.shape)
    return MarkGrid(
        cells, list(codes.marks), lines, body.remarks, separator == "|", body.sizes, body.spare_rows
    )


def _cut(body: Body, separator: str | None, codes: _Codes, numbers: bool) -> np.ndarray:
    if separator:
        _refuse_blocks([bool(row.text) for row in body.rows])
        body.rows = [row for row in body.rows if row.text]
        return _coded(_separated(body.rows, separator), codes, body)
    lines = [row.text.expandtabs() for row in body.rows]
    letters = code_points(lines)
    if (words := spaced_cells(lines, letters, body.rows, numbers)) is not None:
        return _coded(words, codes, body)
    cells = _coded_letters(letters, codes)
    if len({len(line) for line in lines if line}) > 1:
        _check_ragged(body.rows, cells)
    return cells


def _hexagons(body: Body, numbers: bool, is_hex: bool) -> list[list[str]] | None:
    """The cells of staggered rows. Where squares are expected, only a drawing in one ink can be staggered."""
    rows = None if body.layers else staggered_cells([row.text for row in body.rows], is_hex, numbers)
    if rows is None:
        return None
    if is_hex:
        shape = len(rows), max(sum(map(bool, row)) for row in rows)
        if size := disagreeing([size for size in body.sizes if len(size.sides) > 1], shape):
            raise size_refusal(size, shape)
        body.sizes = []
        body.remarks.append("took the rows for hexagons, each half a cell from the last")
        return rows
    ink = {cell for row in rows for cell in row if cell} - {*"SsEe"}
    if len(ink) > 1 or ink == {"."} or numbers:
        raise InputError(
            f"line {body.rows[1].line} stands half a cell from line {body.rows[0].line}, as rows of hexagons "
            "do. For hexagons add --tiling hex; for squares put the columns in line, and mark holes with #"
        )
    body.remarks.append("if these are rows of hexagons, add --tiling hex")
    return None


def _folded(cells: np.ndarray, body: Body, numbers: bool) -> np.ndarray | None:
    """A flat list in the shape that the file states. None if it has its shape already."""
    flat = cells[cells != BLANK] if body.is_flat and len(cells) > 1 else cells.ravel()
    if (shape := folded_shape(body.sizes, len(flat))) and shape != cells.shape:
        body.remarks[:] = [remark for remark in body.remarks if remark != FILLED]
        body.remarks.append(f"folded the list into rows of {shape[-1]}")
        return flat.reshape(shape)
    if body.is_flat and (FILLED in body.remarks or (len(cells) == 1 and not numbers)):
        raise InputError(
            f"line {body.rows[0].line}: this flat list of {len(flat):,} cells does not show its rows. "
            "Put each row on a line of its own, or in brackets of its own"
        )
    return None


def array_grid(array: np.ndarray) -> MarkGrid:
    """An array of numbers. -1 is a mark, as it is in text, and NaN is blank."""
    if array.dtype.kind not in "iuf":
        raise InputError(f"the array holds {array.dtype}, not whole numbers")
    check_shape(array.shape)
    blank = None
    if array.dtype.kind == "f":
        array = np.where(blank := np.isnan(array), 0, array)
        if (array != array.round()).any():
            raise InputError("the array holds fractions, not whole numbers")
    low, high = array.min().item(), array.max().item()
    if low < -1 or high >= 2**31 - 1:
        raise InputError(f"the array holds {low if low < -1 else high}, which is no step")
    cells = np.ascontiguousarray(array, np.int32)
    if low < 0:
        cells = np.where(cells < 0, np.int32(~1), cells)
    return MarkGrid(cells if blank is None else np.where(blank, np.int32(BLANK), cells), ("", "-1"))


def _refuse_blocks(filled: list[bool]) -> None:
    heights = [len(list(run)) for is_filled, run in itertools.groupby(filled) if is_filled]
    if len(heights) > 1 and min(heights) == max(heights) > 1:
        raise InputError(
            f"blank lines cut the grid into {len(heights)} equal blocks. Keep one block, remove "
            "the blank lines, or head the blocks 'layer 0', 'layer 1' and so on for a box"
        )


def _unframed(rows: list[TextLine]) -> list[TextLine]:
    """Bars that frame the grid or group its columns become spaces. Bars between all cells stay."""
    if all(row.text.lstrip(" ").startswith("|") for row in rows if row.text):
        rows = [TextLine(row.line, row.text.replace("|", " ", 1)) for row in rows]
    if all(row.text.endswith("|") for row in rows if row.text):
        rows = [TextLine(row.line, row.text[:-1]) for row in rows]
    if any("|" in row.text and re.search(r"[^\s|] +[^\s|]", row.text) for row in rows):
        rows = [TextLine(row.line, row.text.replace("|", " ")) for row in rows]
    return rows


def _separator(rows: list[TextLine], marks: str) -> str | None:
    """One that most rows have. A tab that only indents is none, nor is a comma that only ends a row."""
    lines = [row.text for row in rows[:200] if row.text]
    for separator in SEPARATORS:
        having = [line for line in lines if separator in line]
        if separator not in marks and having and 2 * len(having) >= len(lines):
            inner = [line.strip(separator + " ") for line in having]
            if any(separator in line for line in inner) or all(len(line) <= 1 for line in inner):
                return separator
            if separator != "\t" and all(re.fullmatch(r"[\w\"]*", line) for line in inner):
                return separator
    return None


def _separated(rows: list[TextLine], separator: str) -> Iterator[list[str]]:
    for number, line in rows:
        try:
            yield next(csv.reader([line], delimiter=separator)) if '"' in line else line.split(separator)
        except csv.Error as error:
            raise InputError(f"line {number}: {error}") from None


def _coded_letters(letters: np.ndarray, codes: _Codes) -> np.ndarray:
    points = points_in(letters)
    lookup = np.zeros(points[-1] + 1, np.int32)
    lookup[points] = [codes[chr(point)] for point in points]
    return lookup[letters]


def _coded(rows: Iterable[list[str]], codes: _Codes, body: Body) -> np.ndarray:
    found = [np.fromiter(map(codes.__getitem__, row), np.int32, len(row)) for row in rows]
    lengths = np.array([len(row) for row in found])
    check_shape(shape := (len(found), int(lengths.max())))
    reserve(10 * shape[0] * shape[1], "reading the grid")
    cells = np.full(shape, BLANK, np.int32)
    cells[np.arange(shape[1]) < lengths[:, None]] = np.concatenate(found)
    if len(set(lengths[lengths > 0].tolist())) > 1:
        body.remarks.append(FILLED)
    return cells


def _check_ragged(rows: list[TextLine], cells: np.ndarray) -> None:
    if cells.max() > 1:
        for number, line in rows:
            if digits := re.search(r"[0-9]{2,9}", line):
                raise InputError(f"line {number}: is {digits[0]} one step or more? Put spaces between cells")
