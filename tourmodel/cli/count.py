"""tourmodel count"""

import itertools
from typing import Annotated

from tourmodel.answer.tour import Tour
from tourmodel.cli import options
from tourmodel.cli.parameters import Option, Stop
from tourmodel.cli.terminal import Exit, emit, is_printable, progress_line, say
from tourmodel.counting.counts import count
from tourmodel.errors import Interrupted
from tourmodel.io.step_grid import text_parts

EXAMPLES = """\
tourmodel count 6x6
tourmodel count 5x5 --open --directed
tourmodel count 3x10 --distinct --list
tourmodel count puzzle.toml --limit 2"""


@options.with_model_flags
def command(
    flags: options.Flags,
    source: options.Source,
    directed: Annotated[bool, Option("--directed", help="Count a tour and its reverse as two.")] = False,
    distinct: Annotated[
        bool, Option("--distinct", help="Count rotations and reflections of a tour as one.")
    ] = False,
    limit: Annotated[
        int | None, Option(metavar="N", help="Stop at N tours. 2 asks whether a solution is unique.")
    ] = None,
    listing: Annotated[bool, Option("--list", help="Print every tour that is counted.")] = False,
    time_limit: options.TimeLimit = 60,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Count the tours exactly, or list them."""
    model = options.load_model(source, flags, quiet)
    try:
        with progress_line(quiet) as show:
            result = count(
                model,
                directed=directed,
                distinct=distinct,
                limit=limit,
                listing=listing,
                time_limit=time_limit,
                progress=show,
            )
        code = Exit.UNDECIDED if result.note else Exit.YES
    except Interrupted as stop:
        result, code = stop.result, Exit.INTERRUPTED
    if as_json:
        emit(itertools.chain(result.json_parts(), "\n"))
    elif not quiet:
        if listing or is_printable(model):
            _show_tours(result.tours)
        say(result.text)
    raise Stop(code)


def _show_tours(tours: tuple[Tour, ...]) -> None:
    for number, tour in enumerate(tours, 1):
        if tour.model.is_graph:
            say(f"Tour {number}: {' -> '.join(map(str, tour))}")
        else:  # a copy, so that the grids of a long list are not all kept
            emit([f"Tour {number}\n", *text_parts(Tour(tour.model, tour.cells)), "\n"])
