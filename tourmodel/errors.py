"""What can go wrong, and the helpers that word it."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any


class TourModelError(Exception):
    """The root of every error that tourmodel raises."""


class InputError(TourModelError, ValueError):
    """A model, a file or an option is wrong. The message names the place and the cause."""


class UnsupportedError(InputError):
    """The model is sound, but has a rule or a size that this strategy or machine cannot take."""


class MemoryLimitError(UnsupportedError):
    """The work would not fit in memory, and was not begun."""


class InternalError(TourModelError):
    """A fault in tourmodel itself, such as an answer that the checker rejects."""


class UndecidedError(TourModelError):
    """A search stopped without an answer. The message says why."""


class OutOfTimeError(UndecidedError):
    """The time limit passed, or the user pressed Ctrl+C."""


class Interrupted(KeyboardInterrupt):
    """Ctrl+C during the work. `result` holds what was known by then."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


def did_you_mean(word: object, options: Iterable[str]) -> str:
    """A sentence that offers the nearest option, or else lists them all."""
    options = list(options)
    near = difflib.get_close_matches(str(word)[:100].lower(), options, n=1)
    return f"Did you mean {near[0]!r}?" if near else f"Choose from {', '.join(options)}."


def shown(value: object) -> str:
    """A user's value, short enough for a message."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place`, such as a file or a key, in front of any input error raised inside."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None
