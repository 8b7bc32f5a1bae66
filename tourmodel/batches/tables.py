"""The rows of a batch as tables: a grid for each range of rectangles, and a list of the rest."""

from tourmodel.batches.rows import Row
from tourmodel.counting.result import digits
from tourmodel.runtime.tabular import BLANK, Cell, Table, duration

Grid = tuple[range, range]  # the numbers of rows and of columns

LONGEST = 30  # digits of a count that are shown
MARKS = {"unknown": "faint", "unsupported": "faint", "error": "alarm"}
SIGNS = {"tour": "T", "impossible": ".", "unknown": "?", "unsupported": "?", "error": "!"}
MEANINGS = {
    "T": "T a tour",
    ".": ". no tour",
    "*": "* proved optimal",
    "+": "+ at least",
    "?": "? undecided",
    "!": "! an error",
}


def names_in(grid: Grid) -> list[list[str]]:
    return [[f"{height}x{width}" for width in grid[1]] for height in grid[0]]


def grid_table(grid: Grid, rows: dict[str, Row]) -> Table:
    """A model that has no row yet is blank."""
    cells = [[_sign(rows[name]) if name in rows else Cell("") for name in line] for line in names_in(grid)]
    used = {cell.text[-1:] for line in cells for cell in line}
    key = ", ".join(meaning for sign, meaning in MEANINGS.items() if sign in used)
    body = [[Cell(str(height)), *line] for height, line in zip(grid[0], cells, strict=True)]
    return Table(
        "Sizes", ["", *map(str, grid[1])], body, "Rows down, columns across" + f": {key}" * bool(key), ()
    )


def _sign(row: Row) -> Cell:
    text = _number(row) if row.count or row.is_decided else ""
    return Cell(text or SIGNS[row.status], mark=MARKS.get(row.status, ""))


def _number(row: Row) -> str:
    if row.count is None:
        return "" if row.objective is None else f"{row.objective:,}" + "*" * (row.objective == row.bound)
    plain = digits(row.count)
    text = digits(row.count, ",") if len(plain) <= LONGEST else f"{plain[0]}.{plain[1:4]}e{len(plain) - 1}"
    return text + "+" * (not row.complete)


def list_table(rows: list[Row], counting: bool) -> Table:
    numbered = counting or any(row.objective is not None for row in rows)
    header = ["Model", "Squares", "Result", *["Tours" if counting else "Value"] * numbered, "Time", "Note"]
    body = [
        [
            Cell(row.model),
            Cell(BLANK if row.squares is None else f"{row.squares:,}"),
            Cell(verdict(row), mark=MARKS.get(row.status, "")),
            *[Cell(_number(row))] * numbered,
            Cell(duration(row.seconds) if row.digest else BLANK),
            Cell(row.note or _source(row)),
        ]
        for row in rows
    ]
    signs = {_number(row)[-1:] for row in rows}
    legend = ", ".join(MEANINGS[sign] for sign in "*+" if sign in signs)
    return Table("Models", header, body, legend, (0, 2, len(header) - 1))


def verdict(row: Row) -> str:
    if row.is_unreadable:
        return "unreadable"
    return {"impossible": "no tour", "unknown": "undecided"}.get(row.status, row.status)


def _source(row: Row) -> str:
    if row.reason and row.reason != "search":
        return f"proof checked: {row.reason}"
    return f"{'says' if row.reason else 'found by'} {row.strategy}" * bool(row.strategy)
