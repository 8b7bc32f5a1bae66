"""An experiment on the terminal: while it runs, and when it is done."""

import io
import shutil
import sys
import time
from pathlib import Path
from typing import Self

from rich.console import Console, Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from tourmodel.cli.terminal import emit, note, say
from tourmodel.experiments.dispatch import WAITING
from tourmodel.experiments.experiment import Experiment
from tourmodel.runtime import tabular

STYLES = {"": "", "best": "bold", "faint": "dim", "alarm": "bold red"}
NARROWEST = 10  # characters that a column may be folded to


class Scoreboard:
    """A live table on a terminal. Elsewhere a line for a finished run, at most one in `pause` seconds."""

    def __init__(self, quiet: bool, pause: float) -> None:
        self._quiet, self._pause = quiet, pause
        self._told, self._stage, self._due = 0, "", time.monotonic() + pause
        console = Console(stderr=True)
        self._live = Live(console=console, transient=True, auto_refresh=False, redirect_stdout=False)
        self._is_live = sys.stderr.isatty() and not (quiet or console.is_dumb_terminal)

    def __enter__(self) -> Self:
        if self._is_live:
            self._live.start()
            self._due = 0.0
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_live:
            self._live.stop()

    def show(self, experiment: Experiment, stage: str) -> None:
        if self._quiet:
            return
        if stage == "resuming":
            self._told = len(experiment.rows)
            if self._told < experiment.planned:
                note(f"Resuming after {self._told:,} of {experiment.planned:,} {experiment.noun}s.")
            else:
                note(f"The files hold every {experiment.noun} already. To run them again, give --afresh.")
        elif self._is_live:
            self._redraw(experiment, stage)
        else:
            self._tell(experiment, stage)

    def _redraw(self, experiment: Experiment, stage: str) -> None:
        """Drawing takes a core from the runs, so it gets a twentieth of the time at most."""
        if (began := time.monotonic()) < self._due:
            return
        room = max(1, self._live.console.height - 6)
        latest = [_laid_out(table._replace(body=table.body[-room:])) for table in experiment.tables()[:1]]
        status = _text(f"{len(experiment.rows):,} of {experiment.planned:,} done; {stage}")
        self._live.update(Group(*latest, status), refresh=True)
        self._due = began + 20 * (time.monotonic() - began)

    def _tell(self, experiment: Experiment, stage: str) -> None:
        for row in experiment.rows[self._told :]:
            self._told += 1
            if time.monotonic() >= self._due:
                self._due = time.monotonic() + self._pause
                run, seconds = experiment.label(experiment.key_of(row)), tabular.duration(row.seconds)
                note(f"[{self._told}/{experiment.planned}] {run}: {row.status}, {seconds}")
        if stage == WAITING != self._stage:
            note(stage.capitalize())
        self._stage = stage


def print_results(experiment: Experiment) -> None:
    if not sys.stdout.isatty():
        emit(f"{tabular.printable(line)}\n" for line in experiment.text.split("\n"))
        return
    for table in experiment.tables():
        width = max(shutil.get_terminal_size().columns, NARROWEST * len(table.header))
        Console(file=(text := io.StringIO()), force_terminal=True, width=width).print(_laid_out(table))
        emit([text.getvalue()])
        say(f"{table.legend}\n" if table.legend else "")
    say("\n".join(experiment.sentences()))


def note_written(paths: list[Path]) -> None:
    for path in paths:
        note(f"Wrote {path}")


def _laid_out(table: tabular.Table) -> Table:
    layout = Table(box=None, pad_edge=False)
    for column, name in enumerate(table.header):
        layout.add_column(_text(name), justify="left" if column in table.left else "right", overflow="fold")
    for line in table.body:
        layout.add_row(*(_text(cell.text, STYLES[cell.mark]) for cell in line))
    return layout


def _text(text: str, style: str = "") -> Text:
    """A name is neither markup nor a control code."""
    return Text(tabular.printable(text), style)
