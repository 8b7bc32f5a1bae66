"""An Excel workbook, as the text that its sheet would be if it were saved with tabs."""

import warnings
from typing import Any, BinaryIO

from tourmodel.board.readers import files
from tourmodel.errors import InputError, shown
from tourmodel.runtime.memory import in_words, reserve
from tourmodel.runtime.words import listed

MAX_SHEET_CELLS = 10_000_000


def is_workbook(file: BinaryIO) -> bool:
    return files.starts_with(file, b"PK\x03\x04")


def read_workbook(file: BinaryIO) -> tuple[str, list[str]]:
    """The text of the open sheet, or else of the first that has any, and remarks on what was left out."""
    _check_archive(file)
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            book, typed = (openpyxl.load_workbook(file, read_only=True, data_only=d) for d in (True, False))
            sheets = sorted(typed.worksheets, key=lambda sheet: sheet is not typed.active)
            names = [sheet.title for sheet in sheets if _has_values(sheet)]
            if not names:
                raise InputError("no cell has a value. Colours are not read, so type a mark in each square")
            text, is_coloured = _sheet_text(book[names[0]], typed[names[0]])
    except (InputError, MemoryError):
        raise
    except Exception:  # openpyxl passes on whatever zipfile and the XML parser raise
        raise InputError("the workbook is damaged or cut short") from None
    remarks = ["skipped the colours of blank cells"] if is_coloured else []
    if others := [shown(name) for name in names[1:]]:
        remarks.append(f"took the sheet {shown(names[0])}, and skipped {listed(others[:5], len(others))}")
    return text, remarks


def _check_archive(file: BinaryIO) -> None:
    import zipfile

    files.checked_size(file)
    try:
        members = zipfile.ZipFile(file).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        members = []
    if not any(member.filename.startswith("xl/") for member in members):
        raise InputError("this is a zip file, but no whole .xlsx workbook; unpack it, or save it as CSV")
    if (size := sum(member.file_size for member in members)) > files.MAX_BYTES:
        raise InputError(
            f"the workbook unpacks to {in_words(size)}, and the limit is {in_words(files.MAX_BYTES)}"
        )
    reserve(2 * size, "reading the workbook")


def _has_values(sheet: Any) -> bool:
    sheet.reset_dimensions()  # some programs state them wrongly
    return any(value is not None for row in sheet.iter_rows(values_only=True) for value in row)


def _sheet_text(sheet: Any, typed: Any) -> tuple[str, bool]:
    """Also whether a blank cell is filled with a colour. `typed` has formulas where `sheet` has results."""
    sheet.reset_dimensions()
    rows: list[list[str]] = []
    width, is_coloured = 0, False
    for values, cells in zip(sheet.iter_rows(values_only=True), typed.iter_rows(), strict=True):
        width = max(width, len(values))
        if (len(rows) + 1) * width > MAX_SHEET_CELLS:
            raise InputError(f"the sheet is past the limit of {MAX_SHEET_CELLS:,} cells")
        for value, cell in zip(values, cells, strict=True):
            if value is None and cell.data_type == "f" and '""' not in str(cell.value):
                raise InputError(
                    f"{cell.coordinate} is a formula with no result. Open the workbook and save it again"
                )
            is_coloured = is_coloured or bool(value is None and cell.fill and cell.fill.fill_type)
        rows.append(["" if value is None else " ".join(str(value).split()) for value in values])
    return "".join("\t".join(row + [""] * (width - len(row))) + "\n" for row in rows), is_coloured
