"""tourmodel puzzle"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from tourmodel.cli import options
from tourmodel.cli.outputs import Paper
from tourmodel.cli.parameters import Option, Stop
from tourmodel.cli.terminal import Exit, emit, is_printable, note, progress_line, say
from tourmodel.errors import InputError, Interrupted
from tourmodel.runtime.atomic import check_not_input
from tourmodel.runtime.words import listed, plural

if TYPE_CHECKING:
    from tourmodel.puzzles.result import Book, Puzzle

EXAMPLES = """\
tourmodel puzzle 8x8 --level easy
tourmodel puzzle 10x10 --piece king --open --level hard -o puzzle.html
tourmodel puzzle 8x8 --level minimal --seed 7 -o puzzle.toml
tourmodel puzzle 8x8 --piece king --open --level easy,medium,hard --number 24 -o book.pdf"""


@options.with_model_flags
def command(
    flags: options.Flags,
    source: options.Source,
    level: Annotated[
        list[str] | None,
        Option(
            "--level",
            metavar="LEVEL",
            help="easy, medium (the default) or hard, by the deductions needed; or minimal, with no clue to "
            "spare. Several, as in easy,medium,hard, share a book.",
        ),
    ] = None,
    number: Annotated[
        int | None,
        Option(metavar="N", help="Set this many. A .pdf is then a booklet, with the solutions."),
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same puzzle.")] = 0,
    time_limit: Annotated[
        float, Option(metavar="SECONDS", help="For each puzzle, which is then given as it stands.")
    ] = 60,
    outputs: Annotated[
        list[Path] | None, options.outputs_option(".toml, .json, .txt, .svg, .png, .pdf, or .html to play")
    ] = None,
    paper: Paper = None,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Set a puzzle: clues that exactly one numbering fits.

    Exit codes: 0 set, 1 the model has no tour, 2 bad input, 3 short of its level, or undecided.
    """
    from tourmodel.pictures.options import Options
    from tourmodel.puzzles.files import book_paths, check_output
    from tourmodel.puzzles.setter import NoPuzzleError, plan, puzzle

    paths, picture = outputs or [], Options.read(paper=paper)
    model = options.load_model(source, flags, quiet)
    levels = ",".join(level or ["medium"])
    count = len(plan(model, levels, number))
    for path in paths:
        for file in book_paths(path, count):
            check_not_input(file, [source])
            check_output(model, file, picture, is_book=number is not None or count > 1)
    if paper and not any(path.suffix.lower() in (".svg", ".png", ".pdf") for path in paths):
        raise InputError("--paper shapes a picture, and none is asked for: add -o puzzle.pdf")
    try:
        with progress_line(quiet) as show:
            made = puzzle(model, level=levels, number=number, seed=seed, time_limit=time_limit, progress=show)
        code = Exit.YES if made.complete else Exit.UNDECIDED
    except Interrupted as stop:
        made, code = stop.result, Exit.INTERRUPTED
    except NoPuzzleError as stop:
        if as_json:
            emit([stop.answer.to_json(), "\n"])
        elif not quiet:
            say(f"{stop.answer.text}\nNo puzzle was set.")
        raise Stop(Exit.NO if stop.answer.reason else Exit.UNDECIDED) from None
    if as_json:
        emit([made.to_json(), "\n"])
    elif not quiet:
        _describe(made, saved=bool(paths))
    for path in paths:
        with progress_line(quiet, patience=0) as show:
            show(f"writing {path}")
            first, *others = made.write(path, picture)
        if others and not quiet:
            note(f"Wrote {plural(len(others) + 1, 'file')}, {first} to {others[-1]}")
        elif not quiet:
            note(f"Wrote {first}")
    raise Stop(code)


def _describe(made: "Puzzle | Book", saved: bool) -> None:
    from tourmodel.pictures.question import task
    from tourmodel.pictures.rule_words import own_rules
    from tourmodel.puzzles.files import grid_text, map_text
    from tourmodel.puzzles.result import Book

    puzzles = list(made) if isinstance(made, Book) else [made]
    if is_printable(puzzles[0].model) and (len(puzzles) == 1 or not saved):
        for number, one in enumerate(puzzles, 1):
            if len(puzzles) > 1:
                say(f"Puzzle {number}, {one.kind}")
            if one.model.is_graph:
                say(grid_text(one.model).rstrip())
            else:
                emit([grid_text(one.model), "\n" if len(puzzles) > 1 else ""])
        model = puzzles[0].model
        drawn = [rule for key, rule in model.rules.items() if key != "clues" and rule.marks(model.geometry)]
        rules = listed([rule.words(model.board) for rule in drawn])
        say(f"{task(model)} The tour keeps {rules}." if rules else task(model))
        for rule in own_rules(model):
            say(f"- {rule}")
        for name, marks in model.maps.items():
            say(f"The map {name}:")
            emit([map_text(marks)])
    say(made.text)
    advice = "Save it with -o puzzle.toml (or .txt, .pdf, .svg, .png), or play it with -o puzzle.html."
    if len(puzzles) > 1:
        advice = "Print them with -o book.pdf."
    seconds = f"Set in {sum(one.seconds for one in puzzles):.2f} s."
    say(seconds if saved else f"{seconds} {advice}")
