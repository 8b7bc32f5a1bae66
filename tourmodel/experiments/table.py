"""The table of an experiment's results by model."""

from tourmodel.counting.result import digits
from tourmodel.experiments.row import CLAIMED, Row
from tourmodel.rules.objectives import score_text
from tourmodel.runtime.tabular import Cell, Table

LONGEST = 30  # digits of a count that are shown
VERDICTS = {"impossible": "no tour", "unknown": "undecided"}
MARKS = {"unknown": "faint", "unsupported": "faint", "error": "alarm", "wrong": "alarm"}
SIGNS = {"tour": "T", "impossible": ".", "unknown": "?", "unsupported": "?", "error": "!"}
MEANINGS = {
    "T": "a tour",
    ".": "no tour",
    "*": "proved optimal",
    "+": "at least",
    "?": "undecided",
    "!": "an error",
}


def model_table(lines: list[tuple[Row, list[Cell]]], further: list[str], legend: str = "") -> Table:
    """Each line is a model's best row, and its cells in the columns `further`."""
    rows = [row for row, _ in lines]
    values = [Cell(value_text(row)) for row in rows]
    columns = {
        "Model": [Cell(row.model) for row in rows],
        "Squares": [Cell(f"{row.squares:,}" if row.squares else "") for row in rows],
        "Verdict": [Cell(verdict(row), mark=MARKS.get(row.status, "")) for row in rows],
        "Tours" if any(row.count is not None for row in rows) else "Value": values,
    }
    columns = {name: cells for name, cells in columns.items() if any(cell.text for cell in cells)}
    header = [*columns, *further]
    body = [[*first, *rest] for *first, (_, rest) in zip(*columns.values(), lines, strict=True)]
    left = tuple(index for index, name in enumerate(header) if name in ("Model", "Note"))
    return Table("By model", header, body, f"{legend} {_meanings(values)}".strip(), left)


def grid_table(heights: range, widths: range, rows: dict[str, Row]) -> Table:
    """The same for a range of rectangles, with a cell for each. One that has no row yet is blank."""
    body = [[Cell(str(high)), *(_sign(rows.get(f"{high}x{wide}")) for wide in widths)] for high in heights]
    legend = "Rows down, columns across"
    if meanings := _meanings([cell for line in body for cell in line]):
        legend += f": {meanings}"
    return Table("Sizes", ["", *map(str, widths)], body, legend, ())


def verdict(row: Row) -> str:
    if row.is_unreadable:
        return "unreadable"
    return "no tour, unproved" if row.note == CLAIMED else VERDICTS.get(row.status, row.status)


def value_text(row: Row) -> str:
    """Its objective or its count, if it has one."""
    if row.objective is not None:
        return score_text(row.objective) + ("" if row.outcome == "unproved" else "*")
    if row.count is None:
        return ""
    plain = digits(row.count)
    text = digits(row.count, ",") if len(plain) <= LONGEST else f"{plain[0]}.{plain[1:4]}e{len(plain) - 1}"
    return text if row.complete else f"{text}+"


def _sign(row: Row | None) -> Cell:
    if row is None:
        return Cell("")
    text = value_text(row) if row.count or row.is_answered else ""
    return Cell(text or SIGNS[row.status], mark=MARKS.get(row.status, ""))


def _meanings(cells: list[Cell]) -> str:
    used = {cell.text[-1:] for cell in cells}
    return ", ".join(f"{sign} {meaning}" for sign, meaning in MEANINGS.items() if sign in used)
