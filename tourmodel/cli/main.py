"""The entry point, and the exit code of every way in which a command can end."""

import gc
import os
import sys
import traceback

from tourmodel.cli.signals import Signals
from tourmodel.cli.streams import drop_unwritten, guard_streams
from tourmodel.cli.terminal import Exit, note
from tourmodel.errors import InputError, InternalError


def main() -> None:
    guard_streams()
    gc.set_threshold(200_000)  # the libraries make that many objects as they load, and none is garbage
    signals = Signals()
    try:
        code = _run(signals)
    except KeyboardInterrupt:
        code = Exit.INTERRUPTED
    signals.close()
    if code == Exit.INTERRUPTED:
        drop_unwritten()
        exec("")  # after an interrupt inside an exec, `python -m` dies of SIGINT unless another exec follows
        if signals.terminated:
            code = Exit.TERMINATED
    budget = sys.modules.get("tourmodel.runtime.budget")
    if budget and any(thread.is_alive() for thread in budget.stragglers):
        os._exit(code)  # all output is flushed, and the user should not wait for work that was abandoned
    gc.freeze()  # nothing needs a last collection
    sys.exit(code)


def _run(signals: Signals) -> int:
    try:
        signals.install()
        return _command()
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return _failure(error)


def _command() -> int:
    """Python exits with 1 when an import fails, and typer on an EOFError. But 1 means "no tour"."""
    import typer

    from tourmodel.cli.commands import app

    try:
        app(prog_name="tourmodel")
    except SystemExit as stop:
        cause = stop.__context__
        if getattr(cause, "exit_code", None) == stop.code and isinstance(stop.code, int):
            return stop.code  # from typer.Exit, or from an error of usage
        return _failure((cause.__context__ if isinstance(cause, typer.Abort) else cause) or stop)
    return Exit.YES


def _failure(error: BaseException) -> int:
    if _is_wrapped_interrupt(error):
        return Exit.INTERRUPTED
    if isinstance(error, InputError):
        note(f"error: {error}")
        return Exit.BAD_INPUT
    if any(map(_is_out_of_memory, _chain(error))):
        note("error: memory ran out")
        return Exit.UNDECIDED
    if not isinstance(error, InternalError):
        traceback.print_exception(error)
    note(f"This is a fault in tourmodel, not in your input: {error}")
    return Exit.FAULT


def _chain(error: BaseException | None) -> list[BaseException]:
    return [] if error is None else [error, *_chain(error.__context__)]


def _is_wrapped_interrupt(error: BaseException) -> bool:
    """A compiled library wraps one that comes as it loads, and Python 3.11 one while it makes a class."""
    causes = _chain(error) if isinstance(error, ImportError) else []
    return any(isinstance(cause, KeyboardInterrupt) for cause in (error.__cause__, *causes))


def _is_out_of_memory(error: BaseException) -> bool:
    """Under `ulimit -v` it may be a library that cannot be mapped, or a thread that gets no stack."""
    signs = ("failed to map segment", "can't start new thread", "Cannot allocate memory", "bad_alloc")
    return isinstance(error, MemoryError) or any(sign in str(error) for sign in signs)
