"""The picture of the squares from which an open tour can start."""

from collections.abc import Sequence
from typing import BinaryIO

import numpy as np

from tourmodel.model.model import Model
from tourmodel.pictures import ink, png, svg, symbols
from tourmodel.pictures.framing import Figure, Key, lay_out
from tourmodel.pictures.limits import check_drawable
from tourmodel.pictures.scene import Discs
from tourmodel.proofs.wording import noun
from tourmodel.words import plural

WRITERS = {".svg": svg.draw, ".png": png.draw}


def write(model: Model, starts: Sequence[int], undecided: Sequence[int], suffix: str, file: BinaryIO) -> None:
    """Draw the cells `starts` and `undecided` on the board, as ".svg" or ".png"."""
    check_drawable(model, suffix)
    layout = lay_out(model)
    figure = Figure.of_board(layout)
    symbols.mark_rules(figure)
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
    symbols.mark_givens(figure, np.concatenate([found, unknown]))
    WRITERS[suffix.lower()](figure.framed(_caption(model, len(found), len(unknown))), file)


def _caption(model: Model, found: int, unknown: int) -> str:
    squares = plural(model.board.size, noun(model))
    if not unknown:
        return f"A tour of {model} can start from {f'{found:,}' if found else 'none'} of its {squares}."
    return (
        f"A tour of {model} can start from at least {found:,} of its {squares}, with {unknown:,} undecided."
    )
