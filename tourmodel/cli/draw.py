"""tourmodel draw"""

import io
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from tourmodel.cli import options
from tourmodel.cli.outputs import PictureFlags, check_outputs, save_all, with_picture_flags
from tourmodel.cli.parameters import Argument, Option, Stop
from tourmodel.cli.terminal import Exit, note, say
from tourmodel.cli.verify import judge, tell
from tourmodel.errors import InputError
from tourmodel.runtime.atomic import check_not_input

if TYPE_CHECKING:
    from tourmodel.answer.answer import Answer
    from tourmodel.io.verifying import Verdict
    from tourmodel.model.model import Model

EXAMPLES = """\
tourmodel draw answer.json -o tour.svg
tourmodel draw my-tour.txt -o tour.gif -o tour.html
tourmodel draw answer.json --style line --paper a4 --line-width 0.5mm -o plot.svg
tourmodel draw puzzle.toml --paper a4 -o puzzle.pdf"""

SNIFFED = 1 << 16  # bytes of a file that show whether it is a model
ANSWER_KEY = re.compile(rb'"(?:status|tour|model)"\s*:', re.IGNORECASE)
BOARD_KEY = re.compile(rb'"(?:board|nodes)"\s*:|^board\s*=', re.IGNORECASE | re.MULTILINE)
SIZE = re.compile(r"[0-9]+( ?[x×] ?[0-9]+)+")


@options.with_model_flags
@with_picture_flags
def command(
    flags: options.Flags,
    picture: PictureFlags,
    source: Annotated[
        str,
        Argument(
            metavar="ANSWER", help="An answer or anyone's tour; a model alone; or - for standard input."
        ),
    ],
    outputs: Annotated[
        list[Path], options.outputs_option(".svg, .png, .pdf, .gif or .html, or any format of solve")
    ],
    model: Annotated[
        str | None, Argument(metavar="[MODEL]", help="The model, if not the answer's own.")
    ] = None,
    question: Annotated[
        bool, Option("--question", help="Read the file as a model, even if it could be an answer.")
    ] = False,
    quiet: options.Quiet = False,
) -> None:
    """Check a tour or a proof and draw it, or draw a model's question alone.

    Exit codes: 0 drawn, 1 wrong and so not drawn, 2 unreadable.
    """
    from tourmodel.pictures.subjects import model_of

    check_outputs(outputs, picture)
    for path in outputs:
        check_not_input(path, [source, model] if model else [source])
    subject: Answer | Model
    if question:
        subject = options.load_model(model or source, flags, quiet)
    elif model:
        subject = _if_sound(*judge(source, model, flags, quiet), quiet)
    else:
        subject = _answer_or_model(source, flags, quiet)
    check_outputs(outputs, picture, model_of(subject))
    save_all(subject, outputs, picture, quiet)


def _if_sound(answer: "Answer | None", verdict: "Verdict", quiet: bool, advice: str = "") -> "Answer":
    if answer is None or verdict.valid is False:
        tell(verdict)
        say(f"Nothing was drawn. {advice}".strip())
        raise Stop(Exit.NO)
    if not quiet:
        tell(verdict)
    return answer


def _answer_or_model(source: str, flags: options.Flags, quiet: bool) -> "Answer | Model":
    """What can be read as an answer is one, unless it is a model's JSON, or a puzzle with steps to find."""
    head, again = _peek(source)
    is_answer = bool(ANSWER_KEY.search(head))
    try:
        answer, verdict = judge(again(), None, flags, quiet=True)
    except InputError as as_answer:
        if is_answer:
            raise
        try:
            model = options.load_model(again(), flags, quiet=True)
        except InputError as as_model:
            if source.lower().endswith(".toml") or BOARD_KEY.search(head) or SIZE.fullmatch(source):
                raise
            if str(as_model) == str(as_answer):
                raise as_answer from None
            raise InputError(f"{as_answer}\nNor is it a model: {as_model}") from None
        if len(model.reading.clues) == model.board.size:  # with every step given, it was meant as a tour
            raise
        return _announced(model, quiet)
    if not is_answer and (verdict.valid is False or (verdict.squares or 0) < 3):
        with suppress(InputError):
            model = options.load_model(again(), flags, quiet=True)
            is_declared = "read" in flags or (BOARD_KEY.search(head) and not model.reading.clues)
            if is_declared or _has_steps_to_find(model):
                return _announced(model, quiet)
    if verdict.note and not quiet:
        note(f"Read {verdict.note}")
    return _if_sound(answer, verdict, quiet, "" if is_answer else "If it is a model, add --question.")


def _peek(source: str) -> tuple[bytes, Callable[[], str]]:
    """The first bytes of a file, and a function that makes the source ready to be read once more."""
    from tourmodel.board.readers import files

    data = b""
    if source == "-" or os.path.isfile(source):  # noqa: PTH113  (Path raises on a name that is too long)
        with files.opened(source) as file:
            data = file.read(-1 if source == "-" else SNIFFED)

    def again() -> str:
        if source == "-":
            sys.stdin = io.TextIOWrapper(io.BytesIO(data))
        return source

    return data[:SNIFFED].replace(b"\0", b""), again  # without the zeros of UTF-16


def _has_steps_to_find(model: "Model") -> bool:
    """Whether several steps are missing from its numbers, and there are blank squares to hold them."""
    steps = list(model.reading.clues.values())
    return len(set(steps)) == len(steps) > 0 and len(steps) + 1 < max(steps) <= model.board.size


def _announced(model: "Model", quiet: bool) -> "Model":
    if not quiet:
        if model.reading.note:
            note(f"Read {model.reading.note}")
        say(f"A model, with no answer: drawing the question on {model}.")
    return model
