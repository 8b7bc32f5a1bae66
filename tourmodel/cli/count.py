"""tourmodel count"""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from tourmodel.cli import options
from tourmodel.cli.terminal import Exit, emit, is_printable, progress_line, say
from tourmodel.errors import Interrupted
from tourmodel.words import listed

if TYPE_CHECKING:
    from tourmodel.answer.tour import Tour
    from tourmodel.counting.counts import Count
    from tourmodel.model.model import Model

EXAMPLES = """\
tourmodel count 6x6
tourmodel count 5x5 --open --directed
tourmodel count 3x10 --list
tourmodel count puzzle.toml --limit 2"""

NAMED_MOVES = 12  # of those in which two tours differ


@options.with_model_flags
def command(
    flags: options.Flags,
    source: options.Source,
    directed: Annotated[
        bool, typer.Option("--directed", help="Count a tour and its reverse as two.")
    ] = False,
    limit: Annotated[
        int | None, typer.Option(metavar="N", help="Stop at N tours. 2 asks whether a solution is unique.")
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="Print every tour that is counted.")] = False,
    time_limit: options.TimeLimit = 60,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Count the tours exactly, or list them."""
    from tourmodel.counting.counts import count

    model = options.load_model(source, flags, quiet)
    try:
        with progress_line(quiet) as show:
            result = count(
                model, directed=directed, limit=limit, listing=listing, time_limit=time_limit, progress=show
            )
        code = Exit.UNDECIDED if result.note else Exit.YES
    except Interrupted as stop:
        result, code = stop.result, Exit.INTERRUPTED
    if as_json:
        emit(_json_parts(result))
    elif not quiet:
        if listing or is_printable(model):
            _show_tours(result.tours)
        say(_headline(model, result, limit))
        if limit == 2 and len(result.tours) == 2:
            say(_difference(*result.tours))
        if result.count:
            say(_convention(model, directed))
    raise typer.Exit(code)


def _json_parts(result: "Count") -> Iterator[str]:
    from tourmodel.counting.counts import digits

    yield f'{{"count": {digits(result.count)}, "complete": {json.dumps(result.complete)}'
    yield ', "directed": true' * result.directed
    for place, tour in enumerate(result.tours):
        yield ", " if place else ', "tours": ['
        yield json.dumps(tour.model.board.points(tour.cells).tolist())
    yield "]" * bool(result.tours)
    yield f', "note": {json.dumps(result.note)}}}\n' if result.note else "}\n"


def _show_tours(tours: tuple["Tour", ...]) -> None:
    from tourmodel.answer.tour import Tour
    from tourmodel.formats.step_grid import text_parts

    for number, tour in enumerate(tours, 1):
        if tour.model.is_graph:
            say(f"Tour {number}: {' -> '.join(map(str, tour))}")
        else:  # a copy, so that the grids of a long list are not all kept
            emit([f"Tour {number}\n", *text_parts(Tour(tour.model, tour.cells)), "\n"])


def _headline(model: "Model", result: "Count", limit: int | None) -> str:
    from tourmodel.counting.counts import digits

    kind = f"{'directed ' * result.directed}{'closed' if model.closed else 'open'} tour"
    tours = f"{digits(result.count, ',')} {kind}{'s' * (result.count != 1)} on {model}"
    if not result.count and result.complete:
        return f"{tours}. `tourmodel solve` says why there is none."
    if not result.count:
        return f"Undecided on {model}: {result.note}. No tour was found, but some may exist."
    if result.complete:
        text = f"{tours}: the solution is unique." if limit and result.count == 1 else f"{tours}."
    elif result.count == limit:
        text = f"At least {tours}: {'the solution is not unique' if limit == 2 else 'that is the limit'}."
    else:
        return f"At least {tours}. The total is undecided: {result.note}."
    return f"{text} Not all are shown: {result.note}." if result.note else text


def _difference(first: "Tour", second: "Tour") -> str:
    from tourmodel.counting.listing import moves_not_in

    def only_in(tour: "Tour", other: "Tour") -> str:
        moves, name = moves_not_in(tour, other), tour.model.board.name
        return listed([f"{name(a)}-{name(b)}" for a, b in moves[:NAMED_MOVES]], len(moves))

    if not (moves := only_in(first, second)):
        return "The second is the first in reverse."
    return f"Only the first has {moves}.\nOnly the second has {only_in(second, first)}."


def _convention(model: "Model", directed: bool) -> str:
    if directed:
        ways = "Each direction that keeps the rules counts"
    else:
        ways = "A tour is a set of moves, so it and its reverse count once (see --directed)"
    numbering = ", wherever its numbering begins" * model.closed
    return f"{ways}{numbering}." + "\nRotations and reflections count separately." * (not model.is_graph)
