"""tourmodel draw"""

from pathlib import Path
from typing import Annotated

import typer

from tourmodel.cli import options
from tourmodel.cli.solve import save_all
from tourmodel.cli.terminal import Exit, say
from tourmodel.cli.verify import judge, tell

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
    from tourmodel.pictures.limits import check_drawable
    from tourmodel.saving import WRITERS

    for path in outputs:
        check_writable(path, WRITERS)
    answer, verdict = judge(source, model, flags, quiet)
    if answer is None or verdict.valid is False:
        tell(verdict)
        say("Nothing was drawn.")
        raise typer.Exit(Exit.NO)
    if not quiet:
        tell(verdict)
    for path in outputs:
        check_drawable(answer.model, path.suffix)
    save_all(answer, outputs, quiet)
