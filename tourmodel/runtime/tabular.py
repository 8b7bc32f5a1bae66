"""Tables of results, laid out as plain text or as HTML, in which users' text stays text."""

import re
from html import escape
from typing import NamedTuple

BLANK = "–"
MOST_REMARKS = 10
NOTEBOOK_ROWS = 200
NOTEBOOK_STYLE = (  # with no colour but the alarm's, to suit a dark theme too
    ".tourmodel .wide { overflow-x: auto } .tourmodel small { display: block; opacity: .7 }"
    ".tourmodel .best { font-weight: 700 } .tourmodel .faint, .tourmodel .legend { opacity: .7 }"
    ".tourmodel .alarm { color: #e03131; font-weight: 700 } .tourmodel table .left { text-align: left }"
)


class Cell(NamedTuple):
    text: str
    detail: str = ""  # for a layout that has room
    mark: str = ""  # "best", "faint" or "alarm"


class Table(NamedTuple):
    title: str
    header: list[str]
    body: list[list[Cell]]
    legend: str
    left: tuple[int, ...] = (0,)  # the columns that hold words


def duration(seconds: float | None) -> str:
    """To three figures, such as "0.84 ms" or "12.3 s"."""
    if seconds is None:
        return BLANK
    number, unit = (seconds * 1000, "ms") if seconds < 0.9995 else (seconds, "s")
    if number < 9.995:
        return f"{number:.2f} {unit}"
    if number < 99.95:
        return f"{number:.1f} {unit}"
    return f"{number:,.0f} {unit}"


def first_few(lines: list[str]) -> list[str]:
    if len(lines) <= MOST_REMARKS:
        return lines
    return [*lines[:MOST_REMARKS], f"and {len(lines) - MOST_REMARKS:,} more"]


def printable(text: str) -> str:
    return "".join(mark if mark.isprintable() else " " for mark in text)


def inert(text: str) -> str:
    """An apostrophe in front keeps a spreadsheet from running a name as a formula."""
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@'")) or text[:1] in ("\t", "\r") else text


def as_text(table: Table) -> str:
    """Aligned columns, and the legend below."""
    from rich.cells import cell_len

    lines = [table.header, *([printable(cell.text) for cell in line] for line in table.body)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]

    def padded(column: int, text: str) -> str:
        gap = " " * (widths[column] - cell_len(text))
        return text + gap if column in table.left else gap + text

    aligned = ["  ".join(padded(*cell) for cell in enumerate(line)).rstrip() for line in lines]
    return "\n".join([*aligned, table.legend]).rstrip()


def as_html(table: Table) -> str:
    """Each cell names its column, for a style that stacks them on a narrow screen."""

    def tag(name: str, column: int, cell: Cell, more: str) -> str:
        marks = f"{cell.mark} left".strip() if column in table.left else cell.mark
        text = _breakable(cell.text) if column in table.left or name == "th" else escape(cell.text)
        detail = f"<small>{escape(cell.detail)}</small>" if cell.detail else ""
        return f'<{name} class="{marks}" {more}>{text}{detail}</{name}>'

    def line(cells: list[Cell]) -> str:
        labels = [f'data-column="{escape(name)}"' for name in table.header]
        rest = (tag("td", column, cell, labels[column]) for column, cell in enumerate(cells) if column)
        return "".join(["<tr>", tag("th", 0, cells[0], 'scope="row"'), *rest, "</tr>\n"])

    header = "".join(tag("th", column, Cell(name), 'scope="col"') for column, name in enumerate(table.header))
    return (
        f'<div class="wide"><table><thead><tr>{header}</tr></thead>\n'
        f"<tbody>{''.join(map(line, table.body))}</tbody></table></div>"
        f'<p class="legend">{escape(table.legend)}</p>'
    )


def for_notebook(tables: list[Table], sentences: list[str]) -> str:
    """Long tables show their first rows. The class keeps dollar signs from being read as mathematics."""
    parts = [f'<div class="tourmodel tex2jax_ignore mathjax_ignore"><style>{NOTEBOOK_STYLE}</style>']
    for table in tables:
        if len(table.body) > NOTEBOOK_ROWS:
            legend = f"{table.legend} The first {NOTEBOOK_ROWS} of {len(table.body):,} rows."
            table = table._replace(body=table.body[:NOTEBOOK_ROWS], legend=legend)
        parts.append(as_html(table))
    return "".join([*parts, *(f"<p>{escape(sentence)}</p>" for sentence in sentences), "</div>"])


def _breakable(name: str) -> str:
    """A variant's name or a path may be long, and has no spaces to wrap at."""
    return "<wbr>".join(map(escape, re.split(r"(?<=[:,/_])", name))) if len(name) > 16 else escape(name)
