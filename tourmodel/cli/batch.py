"""tourmodel batch"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from tourmodel.cli import compare, options
from tourmodel.cli import parameters as typer
from tourmodel.cli.terminal import Exit, emit, note, progress_line
from tourmodel.errors import Interrupted
from tourmodel.runtime.tabular import first_few, printable

if TYPE_CHECKING:
    from tourmodel.batches.results import Batch

EXAMPLES = """\
tourmodel batch 1..10x1..10
tourmodel batch 3..6x3..8 --count --open
tourmodel batch models/*.toml --jobs 2 --time-limit 10 -o answers.jsonl -o results.csv"""

LOG_EVERY = 2.0  # seconds between lines of progress, where standard error is no terminal


@options.with_model_flags
def command(
    flags: options.Flags,
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="MODEL...", help="Sizes, ranges such as 3..12x3..12, and model or board files."
        ),
    ],
    count: Annotated[bool, typer.Option("--count", help="Count the tours of each, instead.")] = False,
    directed: Annotated[
        bool, typer.Option("--directed", help="Count a tour and its reverse as two.")
    ] = False,
    distinct: Annotated[
        bool, typer.Option("--distinct", help="Count rotations and reflections of a tour as one.")
    ] = False,
    limit: Annotated[int | None, typer.Option(metavar="N", help="Stop each count at N tours.")] = None,
    strategy: Annotated[str, typer.Option(metavar="NAME", help="As for solve.")] = "auto",
    seed: options.Seed = 0,
    time_limit: compare.TimeLimit = 60,
    memory_limit: compare.MemoryLimit = 4000,
    jobs: compare.Jobs = 1,
    scheduler: compare.Scheduler = None,
    outputs: Annotated[list[Path] | None, options.outputs_option(".jsonl or .csv")] = None,
    resume: Annotated[
        bool | None,
        typer.Option(
            "--resume/--afresh",
            help="Whether to keep the results that the files hold. Unless told, only if they are unfinished.",
            show_default=False,
        ),
    ] = None,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Solve or count many models, and print a table.

    Exit codes: 0 all were decided, 3 some were not, 2 some could not be read.
    """
    from tourmodel.batches.batching import batch

    try:
        with _watching(quiet) as progress:
            result = batch(
                sources,
                count=count,
                directed=directed,
                distinct=distinct,
                limit=limit,
                strategy=strategy,
                seed=seed,
                time_limit=time_limit,
                memory_limit=memory_limit,
                jobs=jobs,
                scheduler=scheduler,
                outputs=outputs or [],
                resume=resume,
                answers=False,
                progress=progress,
                **flags,
            )
        code = Exit.YES if result.complete else Exit.UNDECIDED
        if any(row.is_unreadable for row in result.rows):
            code = Exit.BAD_INPUT
    except Interrupted as stop:
        result, code = stop.result, Exit.INTERRUPTED
    _conclude(result, as_json, quiet)
    if outputs and result.rows and not quiet:
        note("\n".join(f"Wrote {path}" for path in outputs))
        if code == Exit.INTERRUPTED:
            note("The finished models are saved. Repeat the command to go on.")
    raise typer.Exit(code)


@contextmanager
def _watching(quiet: bool) -> Iterator[Callable[["Batch", str], None]]:
    """A progress line on a terminal, and elsewhere a line now and then."""
    due, told = time.monotonic() + LOG_EVERY, ""

    def watch(result: "Batch", stage: str) -> None:
        nonlocal due, told
        line = f"{len(result.rows):,} of {len(result.models):,} done; {stage}"
        if stage.startswith("resuming"):
            note(f"{stage.capitalize()}.")
        elif sys.stderr.isatty():
            show(printable(line))
        elif line != told and time.monotonic() > due:
            due, told = time.monotonic() + LOG_EVERY, line
            note(line)

    with progress_line(quiet) as show:
        yield (lambda *_: None) if quiet else watch


def _conclude(result: "Batch", as_json: bool, quiet: bool) -> None:
    if not quiet:
        for line in first_few([f"Read {row.reading}" for row in result.rows if row.reading]):
            note(line)
    if as_json:
        emit([result.to_json(), "\n"])
    elif not quiet:
        emit(f"{printable(line)}\n" for line in result.text.split("\n"))
    if as_json or quiet or not sys.stdout.isatty():  # else they are in sight already
        failed = [row for row in result.rows if row.status == "error"]
        for line in first_few([f"{row.model}: " * (row.model not in row.note) + row.note for row in failed]):
            note(f"error: {line}")
