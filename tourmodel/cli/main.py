"""The entry point. It imports nothing slow until it has taken charge of Ctrl+C and SIGTERM."""

import gc
import os
import sys


def main() -> None:
    try:
        from tourmodel.cli.signals import Signals

        signals = Signals()
    except KeyboardInterrupt:
        sys.exit(130)
    gc.set_threshold(200_000)  # the libraries make that many objects as they load, and none is garbage

    from tourmodel.cli.failures import report
    from tourmodel.cli.streams import guard_streams
    from tourmodel.cli.terminal import Exit

    guard_streams()
    try:
        code = _run(sys.argv[1:], signals.begin_work)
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


def _run(arguments: list[str], begin_work: object) -> int:
    """Not through click's `main`, which exits with 1 on several errors. Here 1 means "no tour"."""
    import click

    from tourmodel.cli.commands import tourmodel

    try:
        with tourmodel.make_context("tourmodel", arguments, obj=begin_work) as context:
            tourmodel.invoke(context)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    return 0
