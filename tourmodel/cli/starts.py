"""tourmodel starts"""

from pathlib import Path
from typing import Annotated

from tourmodel.cli import options
from tourmodel.cli.outputs import Paper, check_outputs, save_all
from tourmodel.cli.parameters import Stop
from tourmodel.cli.terminal import Exit, emit, is_printable, note, progress_line, say
from tourmodel.counting.start_map import Starts
from tourmodel.counting.start_squares import starts
from tourmodel.errors import InputError, Interrupted
from tourmodel.io.step_grid import mark_parts
from tourmodel.model.model import Model
from tourmodel.pictures.limits import SUFFIXES
from tourmodel.runtime.atomic import check_writable

EXAMPLES = """\
tourmodel starts 5x5
tourmodel starts 8x8 --end h8
tourmodel starts 4x30 -o starts.svg"""

PRINTED_CELLS, PRINTED_COLUMNS = 2500, 50  # the largest map that is printed


@options.with_model_flags
def command(
    flags: options.Flags,
    source: options.Source,
    time_limit: options.TimeLimit = 60,
    outputs: Annotated[
        list[Path] | None, options.outputs_option("the map as .svg, .png, .pdf or .html")
    ] = None,
    paper: Paper = None,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Map the squares on which an open tour can start."""
    for path in outputs or ():
        check_writable(path, SUFFIXES)
    picture = {} if paper is None else {"paper": paper}
    model = _open_model(source, flags, quiet)
    check_outputs(outputs or [], picture, model)
    try:
        with progress_line(quiet) as show:
            found = starts(model, time_limit=time_limit, progress=show)
        code = _exit_code(found)
    except Interrupted as stop:
        found, code = stop.result, Exit.INTERRUPTED
    if as_json:
        emit([found.to_json(), "\n"])
    elif not quiet:
        _describe(found, saved=bool(outputs))
    save_all(found, outputs or [], picture, quiet)
    raise Stop(code)


def _exit_code(found: Starts) -> Exit:
    if found.note:
        return Exit.UNDECIDED
    return Exit.YES if len(found.start_cells) else Exit.NO


def _open_model(source: str, flags: options.Flags, quiet: bool) -> Model:
    if flags.get("closed"):
        raise InputError("--closed: starts is about open tours; a closed one can start on any square")
    model = options.load_model(source, flags | {"closed": False}, quiet)
    if model.start_cell is None:
        return model
    if not quiet:
        note(f"Ignoring the start {model.board.name(model.start_cell)}: every square is tried.")
    return model.replace(start=None)


def _describe(found: Starts, saved: bool) -> None:
    model = found.model
    is_printed = is_printable(model, PRINTED_CELLS, PRINTED_COLUMNS)
    if is_printed and model.is_graph:
        for heading, cells in (("Starts", found.start_cells), ("Undecided", found.undecided_cells)):
            if len(cells):
                say(f"{heading}: {model.board.names(cells, len(cells))}")
    elif is_printed:
        emit(mark_parts(found.grid, model.tiling == "hex"))
    say("\n".join(found.sentences(beside_map=is_printed and not model.is_graph)))
    if not is_printed and not saved:
        say("Draw the map with -o starts.png, or list the squares with --json.")
