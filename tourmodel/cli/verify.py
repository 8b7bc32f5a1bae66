"""tourmodel verify"""

from typing import Annotated

from tourmodel.answer.answer import Answer
from tourmodel.cli import options
from tourmodel.cli.parameters import Argument, Stop
from tourmodel.cli.terminal import Exit, emit, note, say
from tourmodel.errors import InputError
from tourmodel.io.verifying import Verdict, checked_answer

EXAMPLES = """\
tourmodel verify answer.json
tourmodel verify my-tour.txt
tourmodel verify my-tour.txt 8x8 --open --start a1
my-program | tourmodel verify - --piece king"""

EXITS = {True: Exit.YES, False: Exit.NO, None: Exit.UNDECIDED}


@options.with_model_flags
def command(
    flags: options.Flags,
    answer: Annotated[
        str,
        Argument(
            metavar="ANSWER",
            help="Our JSON, a grid of steps, chess names or coordinates; - for standard input.",
        ),
    ],
    source: Annotated[
        str | None,
        Argument(metavar="[MODEL]", help="Judge against this, and not the answer's own board."),
    ] = None,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Check a tour or a proof, ours or anyone's, without a solver.

    Exit codes: 0 valid, 1 wrong, 2 unreadable, 3 nothing to check.
    """
    _, verdict = judge(answer, source, flags, quiet)
    if as_json:
        emit([verdict.to_json(), "\n"])
    elif not quiet:
        tell(verdict)
    raise Stop(EXITS[verdict.valid])


def judge(
    answer: str, source: str | None, flags: options.Flags, quiet: bool
) -> tuple[Answer | None, Verdict]:
    """Read the answer and its model, say what was read, and check it."""
    if answer == source == "-":
        raise InputError("the answer and the model cannot both come from standard input")
    model = None if source is None else options.load_model(source, flags, quiet)
    found, verdict = checked_answer(answer, model, flags if model is None else {})
    if verdict.note and not quiet:
        note(f"Read {verdict.note}")
    return found, verdict


def tell(verdict: Verdict) -> None:
    say("\n".join([verdict.text, *(f"- {fault}" for fault in verdict.faults)]))
    if any(fault.startswith("the tour is not closed") for fault in verdict.faults):
        say("If it need not return, add --open.")
