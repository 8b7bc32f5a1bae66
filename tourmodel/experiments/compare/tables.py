"""The tables of a comparison, as text that the terminal and the report both lay out."""

from collections import Counter
from statistics import median, median_low
from typing import Any

from tourmodel.experiments.compare.scores import Scores, Tally
from tourmodel.experiments.row import CLAIMED, COUNTS, Row
from tourmodel.rules.objectives import score_text
from tourmodel.runtime.tabular import BLANK, Cell, Table, duration
from tourmodel.runtime.words import plural

UNDECIDED = ("unproved", "unknown", "unsupported", "error", "wrong")
MEANINGS = {
    "Unproved": "a tour, but no proof that it is the best",
    "Median": "of the decided runs",
    "Spread": "slowest seed over fastest, on the median model",
    "PAR-2": "the mean time, with twice the limit for an undecided run",
    "Peak MB": "the most that a run added to its warm process",
}


def strategy_table(scores: Scores) -> Table:
    outcomes = [each for each in UNDECIDED if any(tally.count(each) for tally in scores.by_strategy.values())]
    lines = []
    for name, tally in scores.by_strategy.items():
        line = {
            "Strategy": Cell(name),
            "Decided": Cell(f"{len(tally.decided)}/{len(tally.rows)}", mark="alarm" if tally.wrong else ""),
            **{outcome.title(): Cell(str(tally.count(outcome))) for outcome in outcomes},
            "Median": Cell(duration(tally.median)),
            "Spread": Cell(BLANK if tally.spread is None else f"{tally.spread:.1f}×"),
            "PAR-2": Cell(duration(tally.par2(scores.time_limit))),
            "Peak MB": Cell(f"{max(row.peak_mb for row in tally.rows):,.1f}" if tally.rows else BLANK),
        }
        if scores.seeds == 1:
            del line["Spread"]
        lines.append(line)
    header = list(lines[0])
    legend = " ".join(f"{column}: {MEANINGS[column]}." for column in header if column in MEANINGS)
    return Table("By strategy", header, [list(line.values()) for line in lines], legend)


def model_table(scores: Scores) -> Table:
    body = []
    for model in scores.models:
        line = [scores.by_pair[model, strategy] for strategy in scores.strategies]
        if rows := [row for tally in line for row in tally.rows]:
            sure = [
                tally for tally in line if 0 < len(tally.answered) == len(tally.rows) and not tally.is_claim
            ]
            best = min(sure, key=lambda tally: _rank(scores, tally), default=None)
            body.append([Cell(model), _verdict(rows), *(_cell(scores, one, one is best) for one in line)])
    legend = "The median time of the seeds that answered, and how many did if not all. The best is bold."
    if any(facts.objective for facts in scores.models.values()):
        legend += " With an objective, the best value comes first, and a star says that it is proved optimal."
    return Table("By model", ["Model", "Verdict", *scores.strategies], body, legend)


def effort_table(scores: Scores) -> Table:
    """A line for each model and strategy that has a formulation or a solver that counts."""

    def middle(rows: list[Row], name: str) -> Cell:
        numbers = [number for row in rows if (number := getattr(row, name)) is not None]
        return Cell(f"{median_low(numbers):,}" if numbers else BLANK)

    body = []
    for pair, tally in scores.by_pair.items():
        cells = [middle(tally.rows, name) for name in COUNTS]
        if any(cell.text != BLANK for cell in cells):
            body.append([*map(Cell, pair), *cells])
    legend = (
        "Medians over the seeds. The size is that of the largest model that a run solved, before presolve. "
        "The rest are each solver's own counts, summed over a run, so their units differ between solvers."
    )
    header = ["Model", "Strategy", *map(str.title, COUNTS)]
    return Table("Size and search effort", header, body, legend, (0, 1))


def _rank(scores: Scores, tally: Tally) -> tuple[Any, int, float]:
    """The best value wins; then the most proofs; then the time."""
    time = median(row.seconds for row in tally.answered)
    return min(map(scores.cost, tally.answered)), len(tally.unproved), time


def _verdict(rows: list[Row]) -> Cell:
    noes = [row for row in rows if row.status == "impossible"]
    if any(row.status == "tour" for row in rows):
        return Cell("CONFLICT", mark="alarm") if noes else Cell("tour")
    if not noes:
        return Cell("unknown", mark="faint")
    return Cell("no tour, unproved" if all(row.note == CLAIMED for row in noes) else "no tour")


def _cell(scores: Scores, tally: Tally, is_best: bool) -> Cell:
    if tally.wrong:
        return Cell("WRONG", mark="alarm")
    if not tally.answered:
        statuses = sorted({row.status for row in tally.rows})
        return Cell(", ".join(statuses), mark="alarm" if "error" in statuses else "faint")
    times = sorted(row.seconds for row in tally.answered)
    text = duration(median(times))
    if tally.is_claim:
        text = f"claim, {text}"
    best = min(tally.answered, key=scores.cost)  # of equals, one that is proved comes first
    if best.objective is not None:
        text = f"{score_text(best.objective)}{'' if best.is_unproved else '*'} in {text}"
    if len(times) < len(tally.rows):
        text = f"({len(times)}/{len(tally.rows)}) {text}"
    detail = f"{duration(times[0])} to {duration(times[-1])}" if len(times) > 1 else ""
    return Cell(text, detail, "best" if is_best else "")


def remarks(rows: list[Row], statuses: tuple[str, ...]) -> list[str]:
    """Why runs ended with these statuses: each strategy's each reason once, with where it first arose."""
    rows = [row for row in rows if row.status in statuses and row.note]
    counts = Counter((row.strategy, row.status, row.note) for row in rows)
    first = {(row.strategy, row.status, row.note): row.model for row in reversed(rows)}
    return [
        f"{strategy}, {status} in {plural(count, 'run')} "
        f"({'first on' if count > 1 else 'on'} {first[strategy, status, note]}): {note}"
        for (strategy, status, note), count in counts.items()
    ]
