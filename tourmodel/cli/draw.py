"""tourmodel draw"""

import io
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tourmodel.cli import options
from tourmodel.cli.outputs import PictureFlags, check_outputs, save_all, with_picture_flags
from tourmodel.cli.terminal import Exit, note, say
from tourmodel.cli.verify import judge, tell
from tourmodel.errors import InputError

if TYPE_CHECKING:
    from tourmodel.answer.answer import Answer
    from tourmodel.formats.verifying import Verdict
    from tourmodel.model.model import Model

EXAMPLES = """\
tourmodel draw answer.json -o tour.svg
tourmodel draw my-tour.txt -o tour.gif -o tour.html
tourmodel draw answer.json --style line --paper a4 --line-width 0.5mm -o plot.svg
tourmodel draw puzzle.toml --paper a4 -o puzzle.pdf"""

SNIFFED = 1 << 16  # bytes of a file that show whether it is a model
ANSWER_KEY, BOARD_KEY = re.compile(rb'"(?:status|tour|model)"\s*:'), re.compile(rb'"(?:board|nodes)"\s*:')


@options.with_model_flags
@with_picture_flags
def command(
    flags: options.Flags,
    picture: PictureFlags,
    source: Annotated[
        str,
        typer.Argument(
            metavar="ANSWER", help="An answer or anyone's tour; a model alone; or - for standard input."
        ),
    ],
    outputs: Annotated[
        list[Path], options.outputs_option(".svg, .png, .pdf, .gif or .html, or any format of solve")
    ],
    model: Annotated[
        str | None, typer.Argument(metavar="[MODEL]", help="The model, if not the answer's own.")
    ] = None,
    question: Annotated[
        bool, typer.Option("--question", help="Read the file as a model, even if it could be an answer.")
    ] = False,
    quiet: options.Quiet = False,
) -> None:
    """Check a tour or a proof and draw it, or draw a model's question alone.

    Exit codes: 0 drawn, 1 wrong and so not drawn, 2 unreadable.
    """
    check_outputs(outputs, picture)
    if question:
        found: Model | tuple[Answer | None, Verdict] = options.load_model(model or source, flags, quiet)
    else:
        found = judge(source, model, flags, quiet) if model else _read_either(source, flags, quiet)
    if not isinstance(found, tuple):
        check_outputs(outputs, picture, found)
        save_all(found, outputs, picture, quiet)
        return
    answer, verdict = found
    if answer is None or verdict.valid is False:
        tell(verdict)
        say("Nothing was drawn." + " If this is a model and not a tour, add --question." * (not model))
        raise typer.Exit(Exit.NO)
    if not quiet:
        tell(verdict)
    check_outputs(outputs, picture, answer.model)
    save_all(answer, outputs, picture, quiet)


def _read_either(source: str, flags: options.Flags, quiet: bool) -> "Model | tuple[Answer | None, Verdict]":
    """What can be read as an answer is one, unless it is wrong as a tour and sound as a puzzle."""
    from tourmodel.board.readers import files
    from tourmodel.board.readers.sources import names_file

    head, piped = b"", None
    if source == "-":
        with files.opened(source) as file:
            head = piped = file.read()
    elif names_file(source) and Path(source).is_file():
        with files.opened(source) as file:
            head = file.read(SNIFFED)

    def again() -> str:
        """The source, ready to be read once more."""
        if piped is not None:
            sys.stdin = io.TextIOWrapper(io.BytesIO(piped))
        return source

    if source.lower().endswith(".toml") or (BOARD_KEY.search(head) and not ANSWER_KEY.search(head)):
        with suppress(InputError):  # {"board": [[1, 4], ...]} may be a program's tour
            if not _is_filled(options.load_model(again(), flags, quiet=True)) or not BOARD_KEY.search(head):
                return options.load_model(again(), flags, quiet)
    try:
        answer, verdict = judge(again(), None, flags, quiet=True)
    except InputError as as_answer:
        try:
            model = options.load_model(again(), flags, quiet=True)
        except InputError:
            if "is a model, not an answer" in str(as_answer):
                raise
            raise as_answer from None
        if ANSWER_KEY.search(head) or _is_filled(model):
            raise
        return options.load_model(again(), flags, quiet)
    if verdict.valid is False and not ANSWER_KEY.search(head):
        with suppress(InputError):
            if _is_puzzle(options.load_model(again(), flags, quiet=True)):
                return options.load_model(again(), flags, quiet)
    if verdict.note and not quiet:
        note(f"Read {verdict.note}")
    return answer, verdict


def _is_filled(model: "Model") -> bool:
    """Whether every square has a clue, so that this was meant as a tour."""
    return len(model.reading.clues) == model.board.size


def _is_puzzle(model: "Model") -> bool:
    """Whether several steps are missing from its numbers, and there are blank squares to hold them."""
    steps = list(model.reading.clues.values())
    return len(set(steps)) == len(steps) > 0 and len(steps) + 1 < max(steps) <= model.board.size
