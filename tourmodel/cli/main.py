"""The entry point. It imports nothing slow until it has taken charge of Ctrl+C and SIGTERM."""

import gc
import os
import signal
import sys


class Signals:
    """Ctrl+C and SIGTERM end the process at once while it starts, and raise KeyboardInterrupt as it works."""

    def __init__(self) -> None:
        self.exit_code = 0  # of the last signal, as a shell gives it
        self._is_working = False
        for number in (signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) is not signal.SIG_IGN:
                signal.signal(number, self._receive)

    def begin_work(self) -> None:
        self._is_working = True

    def ignore(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)

    def _receive(self, number: int, frame: object) -> None:
        if number == signal.SIGTERM and self.exit_code == 128 + number:
            return  # `timeout` sends it twice, and the second must not cut short the writing of files
        self.exit_code = 128 + number
        if not self._is_working:
            os._exit(self.exit_code)
        raise KeyboardInterrupt


def main() -> None:
    signals = Signals()
    gc.set_threshold(200_000)  # the libraries make that many objects as they load, and none is garbage

    from tourmodel.cli.failures import report
    from tourmodel.cli.streams import guard_streams
    from tourmodel.cli.terminal import Exit

    guard_streams()
    try:
        code = _run(sys.argv[1:], signals)
        signals.ignore()
    except BaseException as error:
        signals.ignore()
        if signals.exit_code or isinstance(error, KeyboardInterrupt):  # a library may have wrapped it
            code = Exit.INTERRUPTED
        else:
            code = report(error, as_json="--json" in sys.argv)
    if code == Exit.INTERRUPTED:
        os._exit(signals.exit_code or code)  # Python's last flush could wait for ever on a full pipe
    budget = sys.modules.get("tourmodel.runtime.budget")
    if budget and budget.abandon_stragglers():
        os._exit(code)  # all output is flushed, and the user should not wait for work that was abandoned
    gc.freeze()  # nothing needs a last collection
    sys.exit(code)


def _run(arguments: list[str], signals: Signals) -> int:
    """Not through click's `main`, which exits with 1 on several errors. Here 1 means "no tour"."""
    import click

    from tourmodel.cli.commands import tourmodel

    try:
        with tourmodel.make_context("tourmodel", arguments, obj=signals.begin_work) as context:
            tourmodel.invoke(context)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    return 0
