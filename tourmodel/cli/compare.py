"""tourmodel compare"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from tourmodel.cli import options
from tourmodel.cli import parameters as typer
from tourmodel.cli.terminal import Exit, note, say

if TYPE_CHECKING:
    from tourmodel.comparison.results import Comparison

EXAMPLES = """\
tourmodel compare 8x8 5x7 models/holy-knight.toml
tourmodel compare 10x10..100x100:10 --seeds 5 --time-limit 10 -o runs.csv -o report.html
tourmodel compare 20x20 --strategy cpsat --strategy cpsat:linearization_level=2
tourmodel compare 8x8 --open --strategy warnsdorff --strategy my_module:my_function"""

TimeLimit = Annotated[float, typer.Option(metavar="SECONDS", help="The time that a run may take.")]
MemoryLimit = Annotated[float, typer.Option(metavar="MB", help="The memory that a run may take.")]
Jobs = Annotated[int, typer.Option(metavar="N", help="How many runs at once on this machine.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]


@options.with_model_flags
def command(
    flags: options.Flags,
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="MODEL...", help="Sizes, ranges such as 10x10..50x50:10, and model or board files."
        ),
    ],
    strategies: Annotated[
        list[str] | None,
        typer.Option(
            "--strategy",
            metavar="NAME",
            help="A name, cpsat:PARAMETER=VALUE,... or MODULE:FUNCTION. May be repeated. "
            "Unless told: auto, cpsat, weave, backtrack and warnsdorff.",
        ),
    ] = None,
    seeds: Annotated[int, typer.Option(metavar="N", help="Run each with the seeds 0 to N-1.")] = 1,
    time_limit: TimeLimit = 60,
    memory_limit: MemoryLimit = 4000,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    outputs: Annotated[list[Path] | None, options.outputs_option(".csv, .json, .html, .svg or .png")] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Skip the runs that the .csv or .json holds.")
    ] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print only errors and conflicts.")] = False,
) -> None:
    """Time strategies against each other, each run in a process of its own."""
    from tourmodel.comparison.comparing import ENTRANTS, compare
    from tourmodel.comparison.plan import naming
    from tourmodel.comparison.ranges import sizes_in
    from tourmodel.runtime.cores import cores

    models, title = {}, flags.pop("title", None)
    for name in dict.fromkeys(size for source in sources for size in sizes_in(source)):
        with naming(name):
            models[name] = options.load_model(name, flags, quiet)
    if jobs > cores() and not (quiet or scheduler):
        note(
            f"warning: {jobs} jobs on {cores()} cores will slow each other down, so the times will be unfair"
        )
    with _watching(quiet, outputs or []) as progress:
        comparison = compare(
            models,
            strategies or ENTRANTS,
            seeds=seeds,
            time_limit=time_limit,
            memory_limit=memory_limit,
            jobs=jobs,
            scheduler=scheduler,
            outputs=outputs or [],
            resume=resume,
            title=title,
            progress=progress,
        )
    _conclude(comparison, quiet)
    if outputs and not quiet:
        note("\n".join(f"Wrote {path}" for path in outputs))
    raise typer.Exit(_exit_code(comparison))


@contextmanager
def _watching(quiet: bool, outputs: list[Path]) -> Iterator[Callable[["Comparison", str], None]]:
    """Show the runs as they finish. After Ctrl+C, sum up those that did."""
    from tourmodel.cli.scoreboard import Scoreboard

    scoreboard = Scoreboard(quiet)
    try:
        with scoreboard:
            yield scoreboard.show
    except KeyboardInterrupt:
        if (comparison := scoreboard.comparison) and comparison.rows:
            _conclude(comparison, quiet)
            if any(path.suffix.lower() in (".csv", ".json") for path in outputs):
                note("The finished runs are saved. Add --resume to go on.")
        raise


def _conclude(comparison: "Comparison", quiet: bool) -> None:
    from tourmodel.cli.scoreboard import print_table
    from tourmodel.comparison import tables

    if not quiet:
        print_table(tables.model_table(comparison))
        print_table(tables.strategy_table(comparison))
        say(tables.settings(comparison))
    for line in tables.alarms(comparison):
        note(line)


def _exit_code(comparison: "Comparison") -> Exit:
    """A wrong claim is the user's wrong answer, or else our fault."""
    from tourmodel.search.table import is_users

    culprits = {conflict.wrong.strategy for conflict in comparison.conflicts}
    if not culprits:
        return Exit.YES
    return Exit.NO if all(map(is_users, culprits)) else Exit.FAULT
