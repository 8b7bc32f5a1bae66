"""tourmodel compare"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from tourmodel.cli import options
from tourmodel.cli.parameters import Argument, Option, Stop
from tourmodel.cli.terminal import Exit, note
from tourmodel.errors import Interrupted

if TYPE_CHECKING:
    from tourmodel.experiments.compare.comparison import Comparison

EXAMPLES = """\
tourmodel compare 8x8 5x7 models/holy-knight.toml
tourmodel compare 10x10..100x100:10 --seeds 5 --time-limit 10 -o runs.csv -o report.html
tourmodel compare 20x20 --strategy cpsat --strategy cpsat:linearization_level=2
tourmodel compare 8x8 --open --strategy warnsdorff --strategy my_module:my_function"""

TimeLimit = Annotated[float, Option(metavar="SECONDS", help="The time that a run may take.")]
MemoryLimit = Annotated[float, Option(metavar="MB", help="The memory that a run may take.")]
Jobs = Annotated[int, Option(metavar="N", help="How many runs at once on this machine.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
Afresh = Annotated[bool, Option("--afresh", help="Discard the results that the files hold.")]


@options.with_model_flags
def command(
    flags: options.Flags,
    sources: Annotated[
        list[str],
        Argument(metavar="MODEL...", help="Sizes, ranges such as 10x10..50x50:10, and model or board files."),
    ],
    strategies: Annotated[
        list[str] | None,
        Option(
            "--strategy",
            metavar="NAME",
            help="A name, cpsat:PARAMETER=VALUE,... or MODULE:FUNCTION. May be repeated. "
            "Unless told: auto, cpsat, weave, backtrack and warnsdorff.",
        ),
    ] = None,
    seeds: Annotated[int, Option(metavar="N", help="Run each with the seeds 0 to N-1.")] = 1,
    time_limit: TimeLimit = 60,
    memory_limit: MemoryLimit = 4000,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    outputs: Annotated[list[Path] | None, options.outputs_option(".csv, .json, .html, .svg or .png")] = None,
    resume: Annotated[bool, Option("--resume", help="Keep the runs that the files hold.")] = False,
    afresh: Afresh = False,
    quiet: Annotated[bool, Option("--quiet", "-q", help="Print only errors and conflicts.")] = False,
) -> None:
    """Time strategies against each other, each run in a process of its own."""
    from tourmodel.cli.scoreboard import Scoreboard, note_written
    from tourmodel.experiments.compare.run import ENTRANTS, compare
    from tourmodel.experiments.inputs import naming
    from tourmodel.experiments.journal import check_not_inputs
    from tourmodel.experiments.ranges import sizes_in
    from tourmodel.runtime.cores import cores

    outputs = outputs or []
    check_not_inputs(outputs, sources)
    models, title = {}, flags.pop("title", None)
    for name in dict.fromkeys(size for source in sources for size in sizes_in(source)):
        with naming(name):
            models[name] = options.load_model(name, flags, quiet)
    if jobs > cores() and not (quiet or scheduler):
        note(
            f"warning: {jobs} jobs on {cores()} cores will slow each other down, so the times will be unfair"
        )
    try:
        with Scoreboard(quiet, pause=0) as scoreboard:
            comparison = compare(
                models,
                strategies or ENTRANTS,
                seeds=seeds,
                time_limit=time_limit,
                memory_limit=memory_limit,
                jobs=jobs,
                scheduler=scheduler,
                outputs=outputs,
                resume=resume,
                afresh=afresh,
                title=title,
                progress=scoreboard.show,
            )
    except Interrupted as stop:
        if stop.result.rows:
            _conclude(stop.result, quiet)
            if any(path.suffix.lower() in (".csv", ".json") for path in outputs):
                note("The finished runs are saved. Repeat the command with --resume to go on.")
        raise
    _conclude(comparison, quiet)
    if not quiet:
        note_written(outputs)
    raise Stop(_exit_code(comparison))


def _conclude(comparison: "Comparison", quiet: bool) -> None:
    from tourmodel.cli.scoreboard import print_results

    if not quiet:
        print_results(comparison)
    for line in comparison.alarms():
        note(line)


def _exit_code(comparison: "Comparison") -> Exit:
    """A wrong claim is the user's wrong answer, or else our fault."""
    from tourmodel.search.table import is_users

    culprits = {conflict.wrong.strategy for conflict in comparison.conflicts}
    if not culprits:
        return Exit.YES
    return Exit.NO if all(map(is_users, culprits)) else Exit.FAULT
