"""The picture of the squares from which an open tour can start."""

import numpy as np

from tourmodel.counting.start_map import Starts
from tourmodel.pictures import marks, palette, symbols
from tourmodel.pictures.figure import Figure, Key, lay_out
from tourmodel.pictures.layout import Viewport
from tourmodel.pictures.scene import Discs


def start_figure(starts: Starts, viewport: Viewport) -> Figure:
    layout, found, unknown = lay_out(starts.model, viewport), starts.start_cells, starts.undecided_cells
    figure = marks.board_figure(layout)
    marks.mark_rules(figure, taken=np.concatenate([found, unknown]))
    if len(found) and layout.is_roomy:
        key = Key(lambda at, em: [Discs(at, 0.5 * em, palette.STRONG)], "a tour starts here")
        figure.add([Discs(layout.centres(found), 0.28, palette.STRONG)], key)
    elif len(found):
        figure.add(
            [layout.shade(found, palette.STRONG)], symbols.swatch(palette.STRONG, "a tour starts here")
        )
    if len(unknown) and layout.is_roomy:
        signs = symbols.centred_words(layout.centres(unknown), ["?"] * len(unknown), 0.5, palette.TEXT)
        key = symbols.swatch(palette.MILD, "undecided", "?")
        figure.add([layout.shade(unknown, palette.MILD, 0.2), *signs], key)
    elif len(unknown):
        figure.add([layout.shade(unknown, palette.PROVED)], symbols.swatch(palette.PROVED, "undecided"))
    return figure
