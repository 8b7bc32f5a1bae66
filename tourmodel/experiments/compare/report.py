"""A comparison as one page, which needs no other file and runs no script."""

from base64 import b64encode
from collections.abc import Iterable
from dataclasses import replace
from html import escape

from tourmodel.experiments.compare import tables
from tourmodel.experiments.compare.comparison import Comparison
from tourmodel.experiments.compare.plots import as_svg
from tourmodel.experiments.workers import machine
from tourmodel.runtime import tabular

STYLE = """
body { font: 16px/1.45 Charter, Georgia, serif; color: #111; background: #fff;
       max-width: 56rem; margin: 2.5rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { font-size: 1.7rem; margin-bottom: .3rem }
h2 { font-size: 1.1rem; margin: 2rem 0 .5rem; break-after: avoid }
.wide { overflow-x: auto }
table { border-collapse: collapse; width: 100%; border-block: 2px solid #111;
        font: 14px/1.3 system-ui, sans-serif; font-variant-numeric: tabular-nums }
thead th { border-bottom: 1px solid #111; font-weight: 600; vertical-align: bottom }
th, td { padding: .3rem .6rem; text-align: right; vertical-align: top }
td { white-space: nowrap }
tr { break-inside: avoid }
.left { text-align: left; white-space: normal }
tbody th { font-weight: 400; min-width: 7rem }
small { display: block; font-size: 11px; font-weight: 400; color: #555 }
figure { margin: 2rem 0; break-inside: avoid }
img { width: 100% }
figcaption, .legend, li { font-size: 14px; color: #333 }
.best { font-weight: 700 }
.faint { color: #666; font-style: italic }
.alarm { color: #b00020; font-weight: 700 }
div.alarm { border: 3px solid; padding: 0 1rem }
@media screen and (max-width: 40rem) {  /* each row becomes a card, whose cells name their columns */
  body { margin: 1rem auto; overflow-wrap: anywhere }
  h1 { font-size: 1.4rem }
  table, tbody { display: block }
  thead { display: none }
  tbody tr { display: grid; grid-template-columns: repeat(auto-fill, minmax(6rem, 1fr)); padding: .4rem 0 }
  tbody tr:has(small) { grid-template-columns: 1fr 1fr }
  tbody tr + tr { border-top: 1px solid #ccc }
  tbody th { grid-column: 1 / -1; font-weight: 600 }
  th, td { padding: .2rem .5rem .2rem 0; text-align: left; white-space: normal }
  td.left { grid-column: 1 / -1 }
  td.left::before { display: none }
  td::before { content: attr(data-column); display: block; font: 12px/1.3 system-ui, sans-serif; color: #555 }
  small { font-size: 12px }
  figure { margin: 1.5rem 0 }
}
"""
TITLE = "Comparison of tour strategies"
CAPTION = (
    "(a) Each strategy's decided runs, quickest first: lower and further right is better. "
    "(b) The median time on each model that a strategy decided, with a bar from its fastest seed to its "
    "slowest. Lines join models that differ only in size and have the same verdict. A mark above the "
    "time limit says that some seed was left undecided."
)
METHOD = (
    "Each run had a process of its own. Its time is on the wall clock, from the loaded model to the checked "
    "answer: it includes building the move graph, and leaves out imports and compiling. A run decided if it "
    "found a tour and, given an objective, proved it the best; or if it said that there is none, and no "
    "other run found one. Every tour and every proof was checked without a solver; an exhaustive search "
    "leaves no proof to check."
)


def as_html(comparison: Comparison) -> bytes:
    plots = (as_svg(replace(comparison, title=None), stacked) for stacked in (False, True))
    wide, narrow = (f"data:image/svg+xml;base64,{b64encode(plot).decode()}" for plot in plots)
    title = escape(comparison.title or TITLE)
    by_model, by_strategy = comparison.tables()
    notes = tables.remarks(comparison.rows, ("error", "unsupported", "unknown"))
    parts = [
        '<!doctype html>\n<html lang="en">\n<head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title><style>{STYLE}</style></head>\n<body>",
        f"<h1>{title}</h1><p>{escape(' '.join(comparison.sentences()))}</p>",
        _conflicts(comparison),
        _table(by_strategy),
        f'<figure><picture><source media="screen and (max-width: 40rem)" srcset="{narrow}">',
        f'<img alt="A cactus plot, and time against size" src="{wide}"></picture>',
        f"<figcaption>{CAPTION}</figcaption></figure>",
        _table(_described(comparison, by_model)),
        _table(tables.effort_table(comparison.groups(), comparison.models)),
        f"<h2>Undecided runs</h2>{_list(notes)}" if notes else "",
        f"<h2>Method</h2><p>{METHOD}</p>{_list(_machines(comparison))}",
        "</body>\n</html>\n",
    ]
    return "\n".join(parts).encode(errors="replace")


def _conflicts(comparison: Comparison) -> str:
    if not (found := _list(map(str, comparison.conflicts))):
        return ""
    return f'<div class="alarm" role="alert"><p>The strategies contradict each other.</p>{found}</div>'


def _described(comparison: Comparison, table: tabular.Table) -> tabular.Table:
    """Say under each model's name what the name leaves out."""
    for line in table.body:
        facts = comparison.models[name := line[0].text]
        description = facts.description.removeprefix(f"{name}, ")
        line[0] = tabular.Cell(name, f"{description}, {facts.squares:,} squares")
    return table


def _machines(comparison: Comparison) -> list[str]:
    lines = list(map(machine.in_words, comparison.machines))
    if unplaced := sum(row.machine is None for row in comparison.rows):
        lines.append(f"The machine was not recorded for {unplaced:,} of the runs.")
    return lines


def _table(table: tabular.Table) -> str:
    return f"<h2>{table.title}</h2>{tabular.as_html(table)}" if table.body else ""


def _list(items: Iterable[str]) -> str:
    inner = "".join(f"<li>{escape(item)}</li>" for item in items)
    return f"<ul>{inner}</ul>" if inner else ""
