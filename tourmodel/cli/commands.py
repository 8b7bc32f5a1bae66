"""The list of commands. Each is a module of this package, with a function `command` and its `EXAMPLES`."""

from importlib import import_module
from typing import Annotated

import typer

from tourmodel import __version__
from tourmodel.cli.terminal import emit

COMMANDS = ("solve", "verify", "draw", "count", "starts", "compare", "batch", "export", "puzzle")

EXAMPLES = """\
tourmodel solve 6x6
tourmodel solve 5x5 --open --start a1 -o tour.svg
tourmodel verify my-tour.txt
tourmodel count 6x6
tourmodel compare 8x8 30x30
tourmodel batch 3..10x3..10"""


def _epilog(examples: str) -> str:
    return "\n\n".join(["Examples:", *examples.splitlines()])


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        emit([f"tourmodel {__version__} (OR-Tools {version('ortools')}, numba {version('numba')})\n"])
        raise typer.Exit


app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=_epilog(EXAMPLES),
)
for _name in COMMANDS:
    _module = import_module(f"tourmodel.cli.{_name}")
    app.command(_name, epilog=_epilog(_module.EXAMPLES))(_module.command)


@app.callback()
def _tourmodel(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the versions and exit.")
    ] = False,
) -> None:
    """Can this piece tour this board under these rules?

    Exit codes: 0 a tour, 1 no tour, 2 bad input, 3 undecided, 70 a fault in tourmodel, 130 Ctrl+C,
    143 SIGTERM.
    """
