"""Write an answer to a file, in the format that the file's suffix names."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

from tourmodel.answer.answer import Answer
from tourmodel.answer.proof import Certificate
from tourmodel.answer.tour import Tour
from tourmodel.counting.start_map import Starts
from tourmodel.errors import InputError, shown
from tourmodel.io import certificate, step_grid, tsplib_tour
from tourmodel.model.model import Model
from tourmodel.pictures.limits import SUFFIXES
from tourmodel.pictures.options import Options
from tourmodel.runtime.atomic import check_not_input, check_writable, replacing

Writer = Callable[[Answer, BinaryIO], None]


class NothingToWriteError(InputError):
    """The format holds only tours, and the answer has none."""


class SavesItself(ABC):
    """A result from a layer above this one, such as a puzzle."""

    @abstractmethod
    def write(self, path: Path, options: Options) -> list[Path]:
        """Write the format that the suffix of `path` names. Gives the files that were written."""


def save(
    answer: Answer | Tour | Model | Starts | SavesItself,
    path: str | Path,
    *,
    style: str | None = None,
    colour: str | None = None,
    line_width: str | float | None = None,
    paper: str | None = None,
    labels: str | Iterable[object] | None = None,
) -> None:
    """Write an answer or a tour as .json, .txt, .csv, .npy or .tour, or draw it.

    A picture is .svg, .png, .pdf, .gif or .html. A model is drawn as the question alone, and the result of
    `starts` as its map. The other arguments shape a picture, as the flags of `draw` do. A certificate is
    written as .cnf and .drat, and the result of `puzzle` as that command writes it. A failure leaves `path`
    as it was.
    """
    if isinstance(answer, SavesItself):
        answer.write(Path(path), Options.read(style, colour, line_width, paper, labels))
        return
    subject = Answer(answer.model, answer) if isinstance(answer, Tour) else answer
    if not isinstance(subject, Answer | Model | Starts):
        raise InputError(
            f"cannot save {shown(answer)}: it is not an answer, a tour, a model or a map of starts"
        )
    path, options = Path(path), Options.read(style, colour, line_width, paper, labels)
    check_writable(path, [*WRITERS, *SUFFIXES])
    check_not_input(path, (subject if isinstance(subject, Model) else subject.model).sources)
    suffix = path.suffix.lower()
    if not isinstance(subject, Answer):
        what = "a model alone" if isinstance(subject, Model) else "a map of starts"
        if suffix in WRITERS:
            raise InputError(f"cannot write {path}: {what} is saved as a picture: {', '.join(SUFFIXES)}")
        if options.style == "line" or options.labels is not None:
            raise InputError(f"{what} has no tour to draw as a line, or to label")
    with replacing(path) as file:
        if isinstance(subject, Answer) and suffix in WRITERS:
            WRITERS[suffix](subject, file)
        elif isinstance(subject, Answer) and options.style == "line" and subject.tour is None:
            raise NothingToWriteError("there is no tour to draw as a line")
        else:
            from tourmodel.pictures.formats import write

            write(subject, suffix, file, options)


def _tour(answer: Answer) -> Tour:
    if answer.tour is None:
        raise NothingToWriteError("there is no tour to write; .json holds any answer")
    return answer.tour


def _certificate(answer: Answer) -> Certificate:
    if answer.reason is None or answer.reason.certificate is None:
        has_proof = answer.reason and answer.reason.proof
        advice = "; --strategy sat --certify makes one in place of the proof" if has_proof else ""
        raise NothingToWriteError(f"the answer has no certificate{advice}")
    return answer.reason.certificate


def _text(parts: Callable[[Answer], Iterable[str]]) -> Writer:
    return lambda answer, file: file.writelines(part.encode(errors="replace") for part in parts(answer))


WRITERS: dict[str, Writer] = {
    ".json": _text(lambda answer: itertools.chain(answer.json_parts(), "\n")),
    ".txt": _text(lambda answer: step_grid.text_parts(answer.tour) if answer.tour else [answer.text, "\n"]),
    ".csv": _text(lambda answer: step_grid.csv_parts(_tour(answer))),
    ".npy": lambda answer, file: step_grid.write_npy(_tour(answer), file),
    ".tour": _text(lambda answer: tsplib_tour.tour_parts(_tour(answer))),
    ".cnf": _text(lambda answer: certificate.cnf_parts(answer.model, _certificate(answer))),
    ".drat": _text(lambda answer: certificate.drat_parts(_certificate(answer))),
}
