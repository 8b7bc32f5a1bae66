"""What the command says, and how it exits, when it ends in an exception."""

import json
import sys
import traceback

from tourmodel.cli import terminal
from tourmodel.cli.terminal import Exit, emit, note
from tourmodel.errors import InputError, InternalError

# Under `ulimit -v`, it may be a library that cannot be mapped, or a thread that gets no stack.
OUT_OF_MEMORY = ("failed to map segment", "can't start new thread", "Cannot allocate memory", "bad_alloc")


def report(error: BaseException, as_json: bool) -> Exit:
    """Tell it on standard error and, if JSON is wanted and none has been printed, on standard output."""
    click = sys.modules.get("click")  # in a broken install, importing it may be what failed
    if click and isinstance(error, click.UsageError):
        code, message = Exit.BAD_INPUT, error.format_message()
        error.show()
    elif isinstance(error, InputError):
        code, message = Exit.BAD_INPUT, str(error)
        note(f"error: {message}")
    elif _is_out_of_memory(error):
        code, message = Exit.UNDECIDED, "memory ran out"
        note(f"error: {message}")
    else:
        if not isinstance(error, InternalError):
            traceback.print_exception(error)
        code, message = Exit.FAULT, f"This is a fault in tourmodel, not in your input: {error}"
        note(message)
    if as_json and not terminal.has_emitted:
        try:
            emit([json.dumps({"status": "error", "error": message}), "\n"])
        except InputError as unwritten:
            note(f"error: {unwritten}")
    return code


def _is_out_of_memory(error: BaseException | None) -> bool:
    while error:
        if isinstance(error, MemoryError) or any(sign in str(error) for sign in OUT_OF_MEMORY):
            return True
        error = error.__context__
    return False
