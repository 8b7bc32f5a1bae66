"""tourmodel solve"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from tourmodel.answer.answer import Answer
from tourmodel.cli import options
from tourmodel.cli.outputs import PictureFlags, check_outputs, save_all, with_picture_flags
from tourmodel.cli.parameters import Option, Stop
from tourmodel.cli.terminal import Exit, emit, is_printable, progress_line, say
from tourmodel.errors import Interrupted
from tourmodel.io.as_read import board_as_read
from tourmodel.io.step_grid import text_parts
from tourmodel.solving import solve

EXAMPLES = """\
tourmodel solve 8x8
tourmodel solve 5x5 --open --start a1
tourmodel solve 1000x1000 -o tour.png -o tour.npy
tourmodel solve cat.png --width 400 --objective longest -o cat.svg"""

EXITS = {"tour": Exit.YES, "impossible": Exit.NO, "unknown": Exit.UNDECIDED}


@options.with_model_flags
@with_picture_flags
def command(
    flags: options.Flags,
    picture: PictureFlags,
    source: options.Source,
    strategy: Annotated[
        str,
        Option(
            metavar="NAME",
            help="auto, cpsat, sat, mtz, mip, weave, backtrack, warnsdorff, frontier, "
            "cpsat:NAME=VALUE or MODULE:FUNCTION.",
        ),
    ] = "auto",
    seed: options.Seed = 0,
    time_limit: options.TimeLimit = 60,
    workers: Annotated[
        int | None, Option(metavar="N", help="The threads of CP-SAT and of local search.")
    ] = None,
    cross_check: Annotated[bool, Option("--cross-check", help="Ask the backtracker too.")] = False,
    certify: Annotated[
        bool,
        Option("--certify", help='Give a "no" from search a certificate, also for -o no.cnf -o no.drat.'),
    ] = False,
    outputs: Annotated[
        list[Path] | None,
        options.outputs_option(".json, .txt, .csv, .npy, .tour, .svg, .png, .pdf, .gif or .html"),
    ] = None,
    as_json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Find a tour, or prove that there is none."""
    outputs = outputs or []
    check_outputs(outputs, picture)
    model = options.load_model(source, flags, quiet)
    check_outputs(outputs, picture, model)
    try:
        with progress_line(quiet) as show:
            answer = solve(
                model,
                strategy=strategy,
                seed=seed,
                time_limit=time_limit,
                workers=workers,
                cross_check=cross_check,
                certify=certify or any(path.suffix.lower() in (".cnf", ".drat") for path in outputs),
                progress=show,
            )
        code = EXITS[answer.status]
    except Interrupted as stop:
        if stop.result.status == "unknown":
            raise
        answer, code = stop.result, Exit.INTERRUPTED
    if as_json:
        emit(answer.json_parts())
        emit("\n")
    elif not quiet:
        _describe(answer, saved=bool(outputs))
    save_all(answer, outputs, picture, quiet)
    raise Stop(code)


def _describe(answer: Answer, saved: bool) -> None:
    model, tour, reason = answer.model, answer.tour, answer.reason
    if tour and is_printable(model) and model.is_graph:
        say(" -> ".join(map(str, tour)))
    elif tour and is_printable(model):
        emit(text_parts(tour))
    elif reason and (shown := board_as_read(model)):
        emit([shown])
    say(answer.text)
    if advice := " ".join(_advice(answer, saved)):
        say(advice)
    if answer.cross_check:
        say(f"Cross-check by backtrack: {answer.cross_check}.")


def _advice(answer: Answer, saved: bool) -> Iterator[str]:
    """What was checked, and what to do next."""
    reason = answer.reason
    if answer.tour:
        yield f"Tour checked. Found by {answer.strategy} in {answer.seconds:.2f} s."
        if not saved and not is_printable(answer.model):
            yield "Save it with -o tour.json (or .npy, .csv, .txt, .png, .svg, .html)."
        return
    if reason is None:
        yield "Try a longer --time-limit, or another --seed or --strategy."
        return
    if reason.certificate:
        yield f"Certificate checked: {reason.certificate}."
        if not saved:
            yield "Save it with -o no.json."
    elif answer.note:
        yield f"The answer stands, but {answer.note}."
    elif reason.proof:
        yield "Proof checked."
        if not saved:
            yield "Draw it with -o proof.svg."
    if reason.hint:
        yield reason.hint
