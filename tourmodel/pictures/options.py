"""The options of a picture, which `save` and the commands share."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from tourmodel.board.values import read_choice
from tourmodel.errors import InputError, located, shown
from tourmodel.pictures.paper import Paper, millimetres

STYLES = ("board", "line", "grid")
THINNEST, THICKEST = 0.01, 100  # lines, in millimetres


@dataclass(frozen=True)
class Options:
    """`colour` is "#rrggbb", and `line_width` is in millimetres. None leaves the choice to the picture."""

    style: str = "board"
    colour: str | None = None
    line_width: float | None = None
    paper: Paper | None = None
    labels: str | tuple[str, ...] | None = None

    @staticmethod
    def read(
        style: str | None = None,
        colour: str | None = None,
        line_width: str | float | None = None,
        paper: str | None = None,
        labels: str | Iterable[object] | None = None,
    ) -> "Options":
        """From the values that users give. A wrong one raises InputError."""
        with located("style"):
            style = "board" if style is None else read_choice(style, STYLES)
        with located("colour"):
            colour = None if colour is None else _read_colour(colour)
        with located("line width"):
            width = None if line_width is None else millimetres(line_width)
            if width is not None and not THINNEST <= width <= THICKEST:
                raise InputError(f"{shown(line_width)} is not from {THINNEST} to {THICKEST} mm")
        with located("paper"):
            sheet = None if paper is None else Paper.read(paper)
        if not isinstance(labels, Iterable | None):
            raise InputError(f"labels: {shown(labels)} is neither text nor a list")
        words = labels if isinstance(labels, str | None) else tuple(map(str, labels))
        return Options(style, colour, width, sheet, words)


PLAIN = Options()


def _read_colour(value: object) -> str:
    from PIL import ImageColor

    text = re.sub(r"^(?=[0-9a-fA-F]{6}$)", "#", "".join(str(value).split()))  # a shell takes # for a comment
    try:
        return f"#{bytes(ImageColor.getrgb(text)[:3]).hex()}"
    except ValueError:
        raise InputError(f"{shown(value)} is not a colour such as navy or '#cc3f6b'") from None
