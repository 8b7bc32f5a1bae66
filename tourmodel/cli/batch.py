"""tourmodel batch"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from tourmodel.cli import compare, options
from tourmodel.cli.parameters import Argument, Option, Stop
from tourmodel.cli.terminal import Exit, emit, note
from tourmodel.errors import Interrupted
from tourmodel.runtime.tabular import first_few

if TYPE_CHECKING:
    from tourmodel.experiments.batch.result import Batch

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
        Argument(metavar="MODEL...", help="Sizes, ranges such as 3..12x3..12, and model or board files."),
    ],
    count: Annotated[bool, Option("--count", help="Count the tours of each, instead.")] = False,
    directed: Annotated[bool, Option("--directed", help="Count a tour and its reverse as two.")] = False,
    distinct: Annotated[
        bool, Option("--distinct", help="Count rotations and reflections of a tour as one.")
    ] = False,
    limit: Annotated[int | None, Option(metavar="N", help="Stop each count at N tours.")] = None,
    strategy: Annotated[str, Option(metavar="NAME", help="As for solve.")] = "auto",
    seed: options.Seed = 0,
    time_limit: compare.TimeLimit = 60,
    memory_limit: compare.MemoryLimit = 4000,
    jobs: compare.Jobs = 1,
    scheduler: compare.Scheduler = None,
    outputs: Annotated[list[Path] | None, options.outputs_option(".jsonl or .csv")] = None,
    resume: Annotated[
        bool, Option("--resume", help="Try again, under these limits, the models that stopped short.")
    ] = False,
    afresh: compare.Afresh = False,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Solve or count many models, and print a table.

    Exit codes: 0 all were decided, 3 some were not, 2 some could not be read.
    """
    from tourmodel.cli.scoreboard import Scoreboard, note_written
    from tourmodel.experiments.batch.run import batch

    try:
        with Scoreboard(quiet, LOG_EVERY) as scoreboard:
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
                afresh=afresh,
                answers=False,
                progress=scoreboard.show,
                **flags,
            )
        code = Exit.YES if result.complete else Exit.UNDECIDED
        if any(row.is_unreadable for row in result.rows):
            code = Exit.BAD_INPUT
    except Interrupted as stop:
        result, code = stop.result, Exit.INTERRUPTED
    _conclude(result, as_json, quiet)
    if outputs and result.rows and not quiet:
        note_written(outputs)
        if code == Exit.INTERRUPTED:
            again = "Repeat the command without --afresh" if afresh else "Repeat the command"
            note(f"The finished models are saved. {again} to go on.")
    raise Stop(code)


def _conclude(result: "Batch", as_json: bool, quiet: bool) -> None:
    from tourmodel.cli.scoreboard import print_results

    if not quiet:
        for line in first_few([f"Read {row.reading}" for row in result.rows if row.reading]):
            note(line)
    if as_json:
        emit([result.to_json(), "\n"])
    elif not quiet:
        print_results(result)
    if as_json or quiet or not sys.stdout.isatty():  # else they are in sight already
        failed = [row for row in result.rows if row.status == "error"]
        lines = [row.note if row.model in row.note else f"{row.model}: {row.note}" for row in failed]
        for line in first_few(lines):
            note(f"error: {line}")
