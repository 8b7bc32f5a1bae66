"""Write an answer to a file, in the format that the file's suffix names."""

import itertools
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from tourmodel.answer.answer import Answer
from tourmodel.answer.tour import Tour
from tourmodel.atomic import check_writable, replacing
from tourmodel.errors import InputError
from tourmodel.formats import step_grid
from tourmodel.formats.summary import headline

Writer = Callable[[Answer, BinaryIO], None]


class NothingToWriteError(InputError):
    """The format holds only tours, and the answer has none."""


def save(answer: Answer, path: str | Path) -> None:
    """Write `answer` as .json, .txt, .csv, .npy, .svg, .png or .html. A failure leaves `path` as it was."""
    path = Path(path)
    check_writable(path, WRITERS)
    with replacing(path) as file:
        WRITERS[path.suffix.lower()](answer, file)


def _tour(answer: Answer) -> Tour:
    if answer.tour is None:
        raise NothingToWriteError("there is no tour to write as a grid; .json holds any answer")
    return answer.tour


def _text(parts: Callable[[Answer], Iterable[str]]) -> Writer:
    return lambda answer, file: file.writelines(part.encode(errors="replace") for part in parts(answer))


def _picture(module: str) -> Writer:
    return lambda answer, file: import_module(f"tourmodel.pictures.{module}").write(answer, file)


WRITERS: dict[str, Writer] = {
    ".json": _text(lambda answer: itertools.chain(answer.json_parts(), "\n")),
    ".txt": _text(
        lambda answer: step_grid.text_parts(answer.tour) if answer.tour else [headline(answer), "\n"]
    ),
    ".csv": _text(lambda answer: step_grid.csv_parts(_tour(answer))),
    ".npy": lambda answer, file: step_grid.write_npy(_tour(answer), file),
    ".svg": _picture("svg"),
    ".png": _picture("png"),
    ".html": _picture("page"),
}
