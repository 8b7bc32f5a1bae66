"""A comparison on the terminal: while it runs, and when it is done."""

import io
import shutil
import sys
import time
from typing import Self

from rich import box
from rich.console import Console, Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from tourmodel.cli.terminal import emit, note, say
from tourmodel.comparison import tables
from tourmodel.comparison.results import Comparison
from tourmodel.runtime import tabular

STYLES = {"": "", "best": "bold", "faint": "dim", "alarm": "bold red"}
UNBOUNDED = 100_000  # columns, for a file or a pipe


class Scoreboard:
    """A live table on a terminal, and elsewhere a line for each run."""

    def __init__(self, quiet: bool) -> None:
        self.comparison: Comparison | None = None
        self._quiet, self._told, self._stage, self._due = quiet, 0, "", 0.0
        console = Console(stderr=True)
        self._live = Live(console=console, transient=True, auto_refresh=False, redirect_stdout=False)
        self._is_live = sys.stderr.isatty() and not (quiet or console.is_dumb_terminal)

    def __enter__(self) -> Self:
        if self._is_live:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def show(self, comparison: Comparison, stage: str) -> None:
        if self.comparison is None:
            self.comparison, self._told = comparison, len(comparison.rows)
            if comparison.rows and not self._quiet:
                caveat = " A CSV records no limits or model flags, so be sure that they are the same."
                resumed = f"Resuming after {len(comparison.rows):,} of {comparison.planned:,} runs."
                note(resumed + caveat * (not comparison.machines))
        if self._is_live:
            self._redraw(comparison, stage)
        elif not self._quiet:
            self._tell(comparison, stage)

    def _redraw(self, comparison: Comparison, stage: str) -> None:
        """Drawing takes a core from the runs, so it gets a twentieth of the time at most."""
        if (began := time.monotonic()) < self._due:
            return
        table = tables.model_table(comparison)
        latest = table._replace(body=table.body[-max(1, self._live.console.height - 6) :])
        status = _text(f"{len(comparison.rows):,} of {comparison.planned:,} runs done; {stage}")
        self._live.update(Group(_laid_out(latest), status), refresh=True)
        self._due = began + 20 * (time.monotonic() - began)

    def _tell(self, comparison: Comparison, stage: str) -> None:
        for row in comparison.rows[self._told :]:
            self._told += 1
            run = f"{row.model}, {row.strategy}, seed {row.seed}"
            note(f"[{self._told}/{comparison.planned}] {run}: {row.status}, {tabular.duration(row.seconds)}")
        if stage != self._stage and stage.startswith("waiting"):
            note(stage.capitalize())
        self._stage = stage


def print_table(table: tabular.Table) -> None:
    is_terminal = sys.stdout.isatty()
    width = shutil.get_terminal_size().columns if is_terminal else UNBOUNDED
    Console(file=(text := io.StringIO()), force_terminal=is_terminal, width=width).print(_laid_out(table))
    emit([text.getvalue()])
    say(f"{table.legend}\n")


def _laid_out(table: tabular.Table) -> Table:
    layout = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, name in enumerate(table.header):
        layout.add_column(_text(name), justify="right" if column else "left", overflow="fold")
    for line in table.body:
        layout.add_row(*(_text(cell.text, STYLES[cell.mark]) for cell in line))
    return layout


def _text(text: str, style: str = "") -> Text:
    """A name is neither markup nor a control code."""
    return Text(tabular.printable(text), style)
