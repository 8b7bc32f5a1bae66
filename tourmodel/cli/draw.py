"""tourmodel draw"""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from tourmodel.cli import options
from tourmodel.cli.solve import save_all
from tourmodel.cli.terminal import Exit, note, say
from tourmodel.errors import InputError

EXAMPLES = """\
tourmodel draw answer.json -o tour.svg
tourmodel draw my-tour.txt -o tour.png -o tour.html
tourmodel draw my-tour.csv 5x5 --wrap torus --title "My tour" -o tour.svg"""


@options.with_model_flags
def command(
    flags: options.Flags,
    source: Annotated[
        str, typer.Argument(metavar="ANSWER", help="An answer, anyone's tour, or - for standard input.")
    ],
    outputs: Annotated[list[Path], options.outputs_option(".svg, .png or .html, or any format of solve")],
    model: Annotated[
        str | None, typer.Argument(metavar="[MODEL]", help="The model, if not the answer's own.")
    ] = None,
    quiet: options.Quiet = False,
) -> None:
    """Check a tour or a proof, and draw it.

    Exit codes: 0 drawn, 1 wrong and so not drawn, 2 unreadable.
    """
    from tourmodel.atomic import check_writable
    from tourmodel.formats.fitting import MisfitError
    from tourmodel.formats.verifying import checked_answer
    from tourmodel.pictures.limits import check_drawable
    from tourmodel.saving import WRITERS

    for path in outputs:
        check_writable(path, WRITERS)
    if source == model == "-":
        raise InputError("the answer and the model cannot both come from standard input")
    try:
        if model is None:
            answer, verdict = checked_answer(source, **flags)
        else:
            answer, verdict = checked_answer(source, options.load_model(model, flags, quiet))
    except MisfitError as misfit:
        _refuse("Wrong: the answer does not fit the board.", [str(misfit)])
    if verdict.note and not quiet:
        note(f"Read {verdict.note}")
    if verdict.valid is False:
        _refuse(verdict.text, verdict.faults)
    if not quiet:
        say(verdict.text)
    for path in outputs:
        check_drawable(answer.model, path.suffix)
    save_all(answer, outputs, quiet)


def _refuse(verdict: str, faults: Iterable[str]) -> NoReturn:
    say("\n".join([verdict, *(f"- {fault}" for fault in faults), "Nothing was drawn."]))
    raise typer.Exit(Exit.NO)
