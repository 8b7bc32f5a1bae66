"""The picture of the squares from which an open tour can start."""

import numpy as np

from tourmodel.counting.start_map import Starts
from tourmodel.pictures import ink, marks, symbols
from tourmodel.pictures.framing import Figure, Key, lay_out
from tourmodel.pictures.layout import Viewport
from tourmodel.pictures.scene import Discs


def start_figure(starts: Starts, viewport: Viewport) -> Figure:
    layout, found, unknown = lay_out(starts.model, viewport), starts.start_cells, starts.undecided_cells
    figure = Figure.of_board(layout)
    marks.mark_rules(figure, taken=np.concatenate([found, unknown]))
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
    return figure
