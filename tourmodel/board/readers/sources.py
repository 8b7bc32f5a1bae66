"""Turn whatever was given as `board` into a Board."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from tourmodel.board.board import Board
from tourmodel.board.readers import files
from tourmodel.board.readers.choices import Choices
from tourmodel.board.readers.picture import is_picture, read_picture
from tourmodel.board.readers.size import SIZE, read_size
from tourmodel.board.readers.workbook import is_workbook, read_workbook
from tourmodel.board.reading import Reading
from tourmodel.errors import InputError, shown


def read_board(
    source: Any, squares: Any = None, width: Any = None, read: Any = None, tiling: Any = None
) -> Reading:
    """Read a size, a map, a file's path, an array, a networkx graph or a graph's JSON form."""
    choices = Choices.from_keys({"squares": squares, "width": width, "read": read, "tiling": tiling})
    return read_source(source, choices)


def read_source(source: Any, choices: Choices) -> Reading:
    if not names_file(source):
        return read_value(source, choices)
    with files.opened(source) as file:
        return replace(read_file(file, choices, files.suffix(source)), title=files.file_name(source))


def names_file(source: Any) -> bool:
    """Text is a file's name unless it is a size, has several lines, or is JSON or one row of a map."""
    if not isinstance(source, str):
        return isinstance(source, os.PathLike)
    text = files.plain(source)
    is_one_row = re.fullmatch(r"[.#SEse ]*", text)
    if "\n" in text or is_one_row or SIZE.fullmatch(text.strip()) or files.JSON_TABLE.match(text):
        return False
    is_like_size = re.fullmatch(r"[-+0-9 ,x×]*[0-9][-+0-9 ,x×]*|[0-9.]+x[0-9.]+", text[:200])
    if is_like_size and not Path(text[:200]).exists():
        raise InputError(f"{shown(source)} is neither a file nor a size such as 8x8 (rows by columns)")
    return True


def is_binary(file: BinaryIO) -> bool:
    return is_picture(file) or files.is_npy(file) or is_workbook(file)


def read_file(file: BinaryIO, choices: Choices, suffix: str = "") -> Reading:
    """The content says what kind of file it is: suffixes vary, and standard input has none."""
    if is_picture(file):
        choices.refuse_read("a picture")
        return read_picture(file, choices.squares, choices.width)
    if is_workbook(file):
        text, remarks = read_workbook(file)
        try:
            return read_value(text, choices).remarking(*remarks)
        except InputError as error:  # the cause may be in another sheet, or in the colours
            raise type(error)("; ".join([str(error), *remarks])) from None
    return read_value(files.read_npy(file) if files.is_npy(file) else files.read_text(file), choices, suffix)


def read_value(source: Any, choices: Choices, suffix: str = "") -> Reading:
    """Read a board that is given whole. This never opens a file. `suffix` is that of the file it was in."""
    if isinstance(source, Reading):
        return source
    if choices.width is not None:
        raise InputError("width: only a picture can be resampled")
    if isinstance(source, Board):
        choices.refuse_any()
        return Reading(source)
    if isinstance(source, str) and SIZE.fullmatch(source.strip()):
        choices.refuse_any()
        return read_size(source)
    from tourmodel.board.readers.forms import read_form  # late, as a size needs none of the readers

    return read_form(source, choices, suffix)
