"""The bare tour as one line, for a plotter."""

from dataclasses import replace

import numpy as np

from tourmodel.answer.tour import BATCH, Tour
from tourmodel.pictures import palette, typeface
from tourmodel.pictures.figure import LONGEST_CAPTION, lay_out
from tourmodel.pictures.layout import Layout, Viewport
from tourmodel.pictures.options import Options
from tourmodel.pictures.scene import Animation, Lines, Scene, Shape

MOST_PIXELS = 4000  # along a side of a PNG


def line_animation(tour: Tour, options: Options, caption: str, viewport: Viewport) -> Animation:
    layout = lay_out(tour.model, viewport._replace(is_bare=True), lambda: tour.cells)
    ends, moves = _in_order(layout, tour.line)
    detail = min(max(5, 2 * layout.pitch), MOST_PIXELS / max(layout.width, layout.height))
    background = Scene([], (0, 0, layout.width, layout.height), layout.pitch, detail, "", is_bare=True)
    if options.paper:
        background = background.on(options.paper)
    width = float(np.interp(layout.pitch, [1.5, 12, 60], [0.25, 0.15, 0.06]))
    if options.line_width:
        width = background.in_squares(options.line_width)
    if not options.paper:
        edge = max(width, 0.5 * layout.em)
        background = replace(background, corners=(-edge, -edge, layout.width + edge, layout.height + edge))
        background = replace(background, detail=min(detail, MOST_PIXELS / max(background.size)))

    def lines(start: int, stop: int) -> list[Shape]:
        made = moves_reaching(moves, start, stop, len(tour))
        return [Lines(ends[made], width, options.colour or palette.BLACK)]

    background = replace(background, description=typeface.legible(caption, LONGEST_CAPTION))
    return Animation(background, len(tour), lines, [], lambda *_: [])


def moves_reaching(moves: np.ndarray, start: int, stop: int, length: int) -> slice:
    """The part of the sorted `moves` that leads to these steps. The last step brings a closed tour home."""
    beyond = stop if stop == length else stop - 1
    return slice(*np.searchsorted(moves, [start - 1, beyond]))


def _in_order(layout: Layout, line: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The segments as the pen draws them, and the move of each. One square alone is a dot."""
    if len(line) == 1:
        return np.tile(layout.centres(line), 2), np.zeros(1, int)
    all_ends, all_moves = [], []
    for at in range(0, len(line) - 1, BATCH):
        part = line[at : at + BATCH + 1]
        ends, moves = layout.segments(part[:-1], part[1:])
        order = np.argsort(moves, kind="stable")
        ends, moves = ends[order], moves[order]
        arrives = np.diff(moves, prepend=-1) == 0  # such a stub is given from its square to the edge
        ends[arrives] = np.roll(ends[arrives], 2, axis=1)
        all_ends.append(ends)
        all_moves.append(moves + at)
    return np.vstack(all_ends), np.concatenate(all_moves)
