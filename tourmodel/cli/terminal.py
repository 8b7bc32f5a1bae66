"""What every command shares: exit codes, the two output streams, and the progress line."""

import shutil
import sys
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from enum import IntEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tourmodel.model.model import Model

QUIET_SECONDS = 0.4  # seconds of work before the progress line appears

has_emitted = False  # whether standard output has any results yet


class Exit(IntEnum):
    YES = 0
    NO = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    FAULT = 70
    INTERRUPTED = 130  # `main` makes it 143 after a SIGTERM


def is_printable(model: "Model", cells: int = 1000, columns: int = 32) -> bool:
    """Whether the board is small enough to print unasked."""
    return model.board.mask.size <= cells and (model.is_graph or model.board.shape[-1] <= columns)


def emit(parts: Iterable[str]) -> None:
    """Write results to standard output."""
    global has_emitted
    has_emitted = True
    sys.stdout.writelines(parts)
    sys.stdout.flush()


def say(text: str) -> None:
    """Write sentences to standard output, wrapped if it is a terminal."""
    if sys.stdout.isatty():
        width = min(100, shutil.get_terminal_size().columns)
        text = "\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in text.split("\n"))
    emit([_harmless(text), "\n"])


def note(text: str) -> None:
    """Write a remark to standard error."""
    print(_harmless(text), file=sys.stderr, flush=True)


def _harmless(text: str) -> str:
    """A title or a label may hold control codes, which the terminal must not obey."""
    return "".join(mark if mark.isprintable() or mark == "\n" else " " for mark in text)


@contextmanager
def progress_line(quiet: bool = False, patience: float = QUIET_SECONDS) -> Iterator[Callable[[str], None]]:
    """A function that shows its text beside a spinner, once the work has proved long, on a terminal."""
    began = time.monotonic()
    is_wanted = not quiet and sys.stderr.isatty()
    update: Callable[[str], None] | None = None
    with ExitStack() as stack:

        def show(text: str) -> None:
            nonlocal update
            if update:
                update(text)
            elif is_wanted and time.monotonic() - began >= patience:
                update = stack.enter_context(_spinner(text, began))

        yield show


@contextmanager
def _spinner(text: str, began: float) -> Iterator[Callable[[str], None]]:
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
    from rich.table import Column

    rest = Column(no_wrap=True, ratio=1)  # on a narrow terminal only the text is cut
    columns = (
        SpinnerColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False, table_column=rest),
    )
    line = Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, expand=True
    )
    task = line.add_task(_harmless(text))
    line.tasks[0].start_time = began
    with line:
        yield lambda text: line.update(task, description=_harmless(text))
