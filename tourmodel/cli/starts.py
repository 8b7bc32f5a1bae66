"""tourmodel starts"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tourmodel.cli import options
from tourmodel.cli.terminal import Exit, emit, is_printable, note, progress_line, say
from tourmodel.errors import InputError, Interrupted
from tourmodel.words import plural

if TYPE_CHECKING:
    from tourmodel.counting.start_squares import StartCells
    from tourmodel.model.model import Model

EXAMPLES = """\
tourmodel starts 5x5
tourmodel starts 8x8 --end h8
tourmodel starts 4x30 -o starts.svg"""

PICTURES = (".svg", ".png")
PRINTED_CELLS, PRINTED_COLUMNS = 2500, 50  # the largest map that is printed
START, NO_START, UNDECIDED, HOLE = "S.?#"


@options.with_model_flags
def command(
    flags: options.Flags,
    source: options.Source,
    time_limit: options.TimeLimit = 60,
    outputs: Annotated[list[Path] | None, options.outputs_option("the map as .svg or .png")] = None,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Map the squares on which an open tour can start."""
    from tourmodel.atomic import check_writable
    from tourmodel.counting.start_squares import start_cells
    from tourmodel.pictures.limits import check_drawable

    for path in outputs or ():
        check_writable(path, PICTURES)
    model = _open_model(source, flags, quiet)
    for path in outputs or ():
        check_drawable(model, path.suffix)
    try:
        with progress_line(quiet) as show:
            found = start_cells(model, time_limit, show)
        code = Exit.UNDECIDED if found.note else Exit.YES if len(found.starts) else Exit.NO
    except Interrupted as stop:
        found, code = stop.result, Exit.INTERRUPTED
    if as_json:
        emit(_json_parts(model, found))
    elif not quiet:
        _describe(model, found, saved=bool(outputs))
    for path in outputs or ():
        _draw(model, found, path)
        if not quiet:
            note(f"Wrote {path}")
    raise typer.Exit(code)


def _open_model(source: str, flags: options.Flags, quiet: bool) -> "Model":
    if flags.get("closed"):
        raise InputError("--closed: starts is about open tours; a closed one can start on any square")
    model = options.load_model(source, flags | {"closed": False}, quiet)
    if model.start_cell is None:
        return model
    if not quiet:
        note(f"Ignoring the start {model.board.name(model.start_cell)}: every square is tried.")
    return model.replace(start=None)


def _json_parts(model: "Model", found: "StartCells") -> Iterator[str]:
    fields = {"starts": model.board.points(found.starts).tolist(), "complete": not len(found.undecided)}
    if len(found.undecided):
        fields |= {"undecided": model.board.points(found.undecided).tolist(), "note": found.note}
    yield json.dumps(fields) + "\n"


def _describe(model: "Model", found: "StartCells", saved: bool) -> None:
    from tourmodel.proofs.wording import noun

    board, total = model.board, plural(model.board.size, noun(model))
    is_printed = is_printable(model, PRINTED_CELLS, PRINTED_COLUMNS)
    if is_printed and model.is_graph:
        for heading, cells in (("Starts", found.starts), ("Undecided", found.undecided)):
            if len(cells):
                say(f"{heading}: {board.names(cells, len(cells))}")
    elif is_printed:
        emit(_map_lines(model, found))
    mark, doubt = (f" ({mark})" * (is_printed and not model.is_graph) for mark in (START, UNDECIDED))
    tour = f"open tour of {model}" + "".join(f" that ends on {board.name(end)}" for end in model.given_ends)
    if len(found.undecided):
        say(f"An {tour} can start on at least {len(found.starts):,} of its {total}{mark}.")
        say(f"Undecided{doubt}: {len(found.undecided):,} more, as {found.note}.")
    elif len(found.starts):
        say(f"An {tour} can start on {len(found.starts):,} of its {total}{mark}.")
    else:
        say(f"There is no {tour}, from any start.")
    if not is_printed and not saved:
        say("Draw the map with -o starts.png, or list the squares with --json.")


def _map_lines(model: "Model", found: "StartCells") -> Iterator[str]:
    import numpy as np

    from tourmodel.formats.step_grid import mark_parts

    marks = np.where(model.board.mask, NO_START, HOLE)
    marks.flat[found.starts], marks.flat[found.undecided] = START, UNDECIDED
    return mark_parts(marks)


def _draw(model: "Model", found: "StartCells", path: Path) -> None:
    from tourmodel.atomic import replacing
    from tourmodel.pictures.start_map import write

    with replacing(path) as file:
        write(model, found.starts.tolist(), found.undecided.tolist(), path.suffix.lower(), file)
