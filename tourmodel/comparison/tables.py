"""The tables of a comparison, as text that the terminal and the report both lay out."""

import math
from collections import Counter
from statistics import median_low

from tourmodel.comparison.results import CLAIMED, COUNTS, Comparison, Row
from tourmodel.comparison.scores import Score, by_model_and_strategy, by_strategy
from tourmodel.runtime.tabular import BLANK, Cell, Table, duration, first_few
from tourmodel.runtime.words import plural

UNDECIDED = ("unknown", "unsupported", "error", "wrong")


def settings(comparison: Comparison) -> str:
    done, planned = len(comparison.rows), comparison.planned
    runs = plural(planned, "run") if done == planned else f"Unfinished: {done:,} of {planned:,} runs"
    where = " or ".join(dict.fromkeys(str(machine["runs"]) for machine in comparison.machines))
    limits = [(comparison.time_limit, "s"), (comparison.memory_limit, "MB")]
    finite = [f"{limit:g} {unit}" for limit, unit in limits if limit < math.inf]
    bounded = ("no limits", "a limit of {} a run", "limits of {} and {} a run")[len(finite)].format(*finite)
    return (
        f"{runs}{', ' * bool(where)}{where}: "
        f"{plural(len(comparison.models), 'model')}, {plural(comparison.seeds, 'seed')}, "
        f"and {bounded}."
    )


def strategy_table(comparison: Comparison) -> Table:
    scores, seeded = by_strategy(comparison), comparison.seeds > 1
    others = [status for status in UNDECIDED if any(score.count(status) for score in scores.values())]
    body = [
        [
            Cell(name),
            Cell(f"{len(score.decided)}/{len(score.rows)}", mark="alarm" * bool(score.wrong)),
            *(Cell(str(score.count(status))) for status in others),
            Cell(duration(score.median)),
            *[Cell(BLANK if score.spread is None else f"{score.spread:.1f}×")] * seeded,
            Cell(duration(score.par2(comparison.time_limit))),
            Cell(f"{max(row.peak_mb for row in score.rows):,.1f}" if score.rows else BLANK),
        ]
        for name, score in scores.items()
    ]
    legend = (
        "Median: of the decided runs. "
        + "Spread: slowest seed over fastest, on the median model. " * seeded
        + "PAR-2: the mean time, with twice the limit for an undecided run. "
        "Peak MB: the most that a run added to its warm process."
    )
    header = [
        "Strategy",
        "Decided",
        *map(str.title, others),
        "Median",
        *["Spread"] * seeded,
        "PAR-2",
        "Peak MB",
    ]
    return Table("By strategy", header, body, legend)


def model_table(comparison: Comparison) -> Table:
    scores, body = by_model_and_strategy(comparison), []
    for model in comparison.models:
        line = [scores[model, strategy] for strategy in comparison.strategies]
        if rows := [row for score in line for row in score.rows]:
            sure = [score for score in line if score.is_sure]
            best = min(sure, key=lambda score: _rank(comparison, score), default=None)
            cells = [_cell(comparison, score, score is best) for score in line]
            body.append([Cell(model), _verdict(rows), *cells])
    legend = "The median time of the seeds that decided, and how many did if not all. The best is bold."
    if any(facts.objective for facts in comparison.models.values()):
        legend += " With an objective, the best value comes first, and a star says that it is proved optimal."
    return Table("By model", ["Model", "Verdict", *comparison.strategies], body, legend)


def effort_table(comparison: Comparison) -> Table:
    """A line for each model and strategy that has a formulation or a solver that counts."""
    scores, counted = (
        by_model_and_strategy(comparison),
        dict.fromkeys(row.key[:2] for row in comparison.counted),
    )

    def middle(rows: list[Row], name: str) -> Cell:
        numbers = [number for row in rows if (number := getattr(row, name)) is not None]
        return Cell(f"{median_low(numbers):,}" if numbers else BLANK)

    body = [[*map(Cell, pair), *(middle(scores[pair].rows, name) for name in COUNTS)] for pair in counted]
    legend = (
        "Medians over the seeds. The size is that of the largest model that a run solved, before presolve. "
        "The rest are each solver's own counts, summed over a run, so their units differ between solvers."
    )
    return Table(
        "Size and search effort", ["Model", "Strategy", *map(str.title, COUNTS)], body, legend, (0, 1)
    )


def _rank(comparison: Comparison, score: Score) -> tuple[int, float | None]:
    return min(map(comparison.cost, score.decided)), score.median


def _verdict(rows: list[Row]) -> Cell:
    noes = [row for row in rows if row.status == "impossible"]
    if any(row.status == "tour" for row in rows):
        return Cell("CONFLICT", mark="alarm") if noes else Cell("tour")
    if not noes:
        return Cell("unknown", mark="faint")
    return Cell("no tour, unproved" if all(row.note == CLAIMED for row in noes) else "no tour")


def _cell(comparison: Comparison, score: Score, is_best: bool) -> Cell:
    if score.wrong:
        return Cell("WRONG", mark="alarm")
    if not score.decided:
        statuses = sorted({row.status for row in score.rows})
        return Cell(", ".join(statuses), mark="alarm" if "error" in statuses else "faint")
    text, times = "claim, " * score.is_claim + duration(score.median), score.times
    if (value := min(score.decided, key=comparison.cost).objective) is not None:
        proved = any(row.objective == row.bound == value for row in score.decided)
        text = f"{value:,}{'*' * proved} in {text}"
    if len(times) < len(score.rows):
        text = f"({len(times)}/{len(score.rows)}) {text}"
    detail = f"{duration(times[0])} to {duration(times[-1])}" if len(times) > 1 else ""
    return Cell(text, detail, "best" * is_best)


def alarms(comparison: Comparison) -> list[str]:
    """The first few errors and conflicts."""
    conflicts = [f"CONFLICT: {conflict}" for conflict in comparison.conflicts]
    return [*first_few(remarks(comparison, ("error",))), *first_few(conflicts)]


def remarks(comparison: Comparison, statuses: tuple[str, ...]) -> list[str]:
    """Why runs ended with these statuses: each strategy's each reason once, with where it first arose."""
    rows = [row for row in comparison.rows if row.status in statuses and row.note]
    counts = Counter((row.strategy, row.status, row.note) for row in rows)
    first = {(row.strategy, row.status, row.note): row.model for row in reversed(rows)}
    return [
        f"{strategy}, {status} in {plural(count, 'run')} "
        f"({'first ' * (count > 1)}on {first[strategy, status, note]}): {note}"
        for (strategy, status, note), count in counts.items()
    ]
