"""The statistics of a comparison, as text that the terminal and the report both lay out."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import chain, product
from statistics import median, median_low

from tourmodel.experiments.row import CLAIMED, COUNTS, Row
from tourmodel.experiments.table import MARKS, value_text
from tourmodel.runtime.tabular import BLANK, Cell, Table, duration
from tourmodel.runtime.words import plural

Groups = dict[str, dict[str, list[Row]]]  # by strategy and then by model, the best row first

DECIDED = ("tour", "impossible")
UNDECIDED = ("unproved", "unknown", "unsupported", "error", "wrong")
MEANINGS = {
    "Unproved": "a tour, but no proof that it is the best",
    "Median": "of the decided runs",
    "Spread": "slowest seed over fastest, on the median model",
    "PAR-2": "the mean time, with twice the limit for an undecided run",
    "Peak MB": "the most that a run added to its warm process",
}


def decided_times(*runs: list[Row]) -> list[float]:
    return sorted(row.seconds for rows in runs for row in rows if row.outcome in DECIDED)


def _summary(name: str, runs: list[list[Row]], time_limit: float) -> dict[str, Cell]:
    """One strategy's cells, by column. `runs` has its rows for each model."""
    rows, times = list(chain(*runs)), decided_times(*runs)
    outcomes = Counter(row.outcome for row in rows)
    penalised = sum(times + [2 * time_limit] * (len(rows) - len(times)))
    spreads = [max(each) / min(each) for each in map(decided_times, runs) if len(each) > 1 and min(each)]
    return {
        "Strategy": Cell(name),
        "Decided": Cell(f"{len(times)}/{len(rows)}", mark="alarm" if outcomes["wrong"] else ""),
        **{outcome.title(): Cell(str(outcomes[outcome])) for outcome in UNDECIDED},
        "Median": Cell(duration(median(times)) if times else BLANK),
        "Spread": Cell(f"{median(spreads):.1f}×" if spreads else BLANK),
        "PAR-2": Cell(duration(penalised / len(rows)) if rows and penalised < math.inf else BLANK),
        "Peak MB": Cell(f"{max(row.peak_mb for row in rows):,.1f}" if rows else BLANK),
    }


def strategy_table(groups: Groups, seeds: int, time_limit: float) -> Table:
    lines = [_summary(name, list(by_model.values()), time_limit) for name, by_model in groups.items()]
    unused = [name for name in map(str.title, UNDECIDED) if all(line[name].text == "0" for line in lines)]
    if seeds == 1:
        unused.append("Spread")
    header = [column for column in lines[0] if column not in unused]
    legend = " ".join(f"{column}: {MEANINGS[column]}." for column in header if column in MEANINGS)
    return Table("By strategy", header, [[line[column] for column in header] for line in lines], legend)


def effort_table(groups: Groups, models: Iterable[str]) -> Table:
    """A line for each model and strategy that has a formulation or a solver that counts."""

    def middle(rows: list[Row], name: str) -> Cell:
        numbers = [number for row in rows if (number := getattr(row, name)) is not None]
        return Cell(f"{median_low(numbers):,}" if numbers else BLANK)

    body = []
    for model, strategy in product(models, groups):
        cells = [middle(groups[strategy][model], name) for name in COUNTS]
        if any(cell.text != BLANK for cell in cells):
            body.append([Cell(model), Cell(strategy), *cells])
    legend = (
        "Medians over the seeds. The size is that of the largest model that a run solved, before presolve. "
        "The rest are each solver's own counts, summed over a run, so their units differ between solvers."
    )
    header = ["Model", "Strategy", *map(str.title, COUNTS)]
    return Table("Size and search effort", header, body, legend, (0, 1))


def seeds_cell(rows: list[Row], is_best: bool) -> Cell:
    """How one strategy did on one model, from its rows, the best first."""
    statuses = sorted({row.status for row in rows})
    if "wrong" in statuses:
        return Cell("WRONG", mark=MARKS["wrong"])
    if not (times := sorted(row.seconds for row in rows if row.is_answered)):
        return Cell(", ".join(statuses), mark=MARKS["error" if "error" in statuses else "unknown"])
    text = duration(median(times))
    if rows[0].note == CLAIMED:
        text = f"claim, {text}"
    if value := value_text(rows[0]):
        text = f"{value} in {text}"
    if len(times) < len(rows):
        text = f"({len(times)}/{len(rows)}) {text}"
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
