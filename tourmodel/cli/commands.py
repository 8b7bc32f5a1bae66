"""The table of commands. Each is a module of this package, with a function `command` and its `EXAMPLES`."""

from importlib import import_module

import click

from tourmodel import __version__
from tourmodel.cli.parameters import Command, Stop, epilog
from tourmodel.cli.terminal import emit
from tourmodel.errors import did_you_mean, shown

COMMANDS = ("solve", "verify", "draw", "count", "starts", "compare", "batch", "export", "puzzle")

EXAMPLES = """\
tourmodel solve 6x6
tourmodel solve 5x5 --open --start a1 -o tour.svg
tourmodel verify my-tour.txt
tourmodel count 6x6
tourmodel compare 8x8 30x30
tourmodel batch 3..10x3..10"""

SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 110}


class Commands(click.Group):
    """A command's module is imported only when it is asked for."""

    def list_commands(self, context: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, context: click.Context, name: str) -> Command:
        if name not in COMMANDS:
            context.fail(f"No such command {shown(name)}. {did_you_mean(name, COMMANDS)}")
        module = import_module(f"tourmodel.cli.{name}")
        return Command(name, module.command, module.EXAMPLES)


def _show_versions(context: click.Context, option: click.Parameter, wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        emit([f"tourmodel {__version__} (OR-Tools {version('ortools')}, numba {version('numba')})\n"])
        raise Stop


@click.group(cls=Commands, context_settings=SETTINGS, epilog=epilog(EXAMPLES))
@click.option(
    "--version", is_flag=True, callback=_show_versions, expose_value=False, help="Show the versions and exit."
)
def tourmodel() -> None:
    """Can this piece tour this board under these rules?

    Exit codes: 0 a tour, 1 no tour, 2 bad input, 3 undecided, 70 a fault in tourmodel, 130 Ctrl+C,
    143 SIGTERM.
    """
