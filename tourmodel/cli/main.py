"""The entry point: the list of commands, and the exit code of every kind of failure."""

import gc
import os
import sys
import traceback
from typing import Annotated

import typer

from tourmodel import __version__
from tourmodel.cli import compare, count, draw, solve, starts, verify
from tourmodel.cli.streams import guard_streams
from tourmodel.cli.terminal import Exit, emit, note
from tourmodel.errors import InputError, InternalError

EXAMPLES = """\
tourmodel solve 6x6
tourmodel solve 5x5 --open --start a1 -o tour.svg
tourmodel verify my-tour.txt
tourmodel count 6x6
tourmodel compare 8x8 30x30"""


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
for _module in (solve, verify, draw, count, starts, compare):
    app.command(_module.__name__.rpartition(".")[2], epilog=_epilog(_module.EXAMPLES))(_module.command)


@app.callback()
def _tourmodel(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the versions and exit.")
    ] = False,
) -> None:
    """Can this piece tour this board under these rules?

    Exit codes: 0 a tour, 1 no tour, 2 bad input, 3 undecided, 70 a fault in tourmodel, 130 Ctrl+C.
    """


def main() -> None:
    guard_streams()
    gc.set_threshold(200_000)  # the libraries make that many objects as they load, and none is garbage
    code = _run()
    budget = sys.modules.get("tourmodel.budget")
    if budget and any(thread.is_alive() for thread in budget.stragglers):
        os._exit(code)  # all output is flushed, and the user should not wait for work that was abandoned
    gc.freeze()  # nothing needs a last collection
    sys.exit(code)


def _run() -> int:
    try:
        app(prog_name="tourmodel")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else Exit.FAULT
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except InputError as error:
        note(f"error: {error}")
        return Exit.BAD_INPUT
    except Exception as error:
        if _is_out_of_memory(error):
            note("error: memory ran out")
            return Exit.UNDECIDED
        if not isinstance(error, InternalError):
            traceback.print_exc()
        note(f"This is a fault in tourmodel, not in your input: {error}")
        return Exit.FAULT
    return Exit.YES


def _is_out_of_memory(error: BaseException | None) -> bool:
    """Under `ulimit -v` it may be a library that cannot be mapped, or a thread that gets no stack."""
    if error is None:
        return False
    signs = ("failed to map segment", "can't start new thread", "Cannot allocate memory", "bad_alloc")
    found = isinstance(error, MemoryError) or any(sign in str(error) for sign in signs)
    return found or _is_out_of_memory(error.__context__)
