"""The picture of the squares from which an open tour can start."""

from collections.abc import Sequence
from typing import BinaryIO

import numpy as np

from tourmodel.model.model import Model
from tourmodel.pictures import ink, marks, symbols
from tourmodel.pictures.framing import Figure, Key, lay_out
from tourmodel.pictures.layout import DESK, Viewport
from tourmodel.pictures.limits import check_drawable
from tourmodel.pictures.scene import Discs, Scene
from tourmodel.pictures.writing import draw
from tourmodel.proofs.wording import noun
from tourmodel.words import plural


def write(model: Model, starts: Sequence[int], undecided: Sequence[int], suffix: str, file: BinaryIO) -> None:
    """Draw the cells `starts` and `undecided` on the board, as ".svg", ".png" or ".pdf"."""
    draw(start_map(model, starts, undecided), suffix, file)


def start_map(
    model: Model, starts: Sequence[int], undecided: Sequence[int], viewport: Viewport = DESK
) -> Scene:
    check_drawable(model, ".svg")
    layout = lay_out(model, viewport)
    figure = Figure.of_board(layout)
    marks.mark_rules(figure)
    found, unknown = np.asarray(starts, int), np.asarray(undecided, int)
    if len(found) and layout.is_roomy:
        key = Key(lambda at, em: [Discs(at, 0.5 * em, ink.STRONG)], "a tour starts here")
        figure.add([Discs(layout.centres(found), 0.28, ink.STRONG)], key)
    elif len(found):
        figure.add([layout.shade(found, ink.STRONG)], symbols.swatch(ink.STRONG, "a tour starts here"))
    if len(unknown):
        colour, sign = (ink.MILD, "?") if layout.is_roomy else (ink.PROVED, "")
        figure.add(
            [layout.shade(unknown, colour, 0.2 * layout.is_roomy)], symbols.swatch(colour, "undecided", sign)
        )
        if sign:
            figure.shapes += symbols.writing(layout.centres(unknown), [sign] * len(unknown), 0.5, ink.TEXT)
    marks.mark_givens(figure, np.concatenate([found, unknown]))
    return figure.framed(_caption(model, len(found), len(unknown)))


def _caption(model: Model, found: int, unknown: int) -> str:
    squares = plural(model.board.size, noun(model))
    if not unknown:
        return f"A tour of {model} can start from {f'{found:,}' if found else 'none'} of its {squares}."
    return (
        f"A tour of {model} can start from at least {found:,} of its {squares}, with {unknown:,} undecided."
    )
