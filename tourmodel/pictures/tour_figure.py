"""The picture of a tour."""

from typing import cast

import numpy as np
from PIL import Image

from tourmodel.answer.tour import BATCH, Tour
from tourmodel.pictures import ink, symbols
from tourmodel.pictures.framing import Figure, Key, lay_out
from tourmodel.pictures.scene import Bitmap, Discs, Lines, Shape, arched, crosses
from tourmodel.pictures.sheet import Sheet

MOST_NUMBERED = 9999
MOST_HOPS = 40  # moves between layers, past which they would hide the layers
ARCH = 16  # pieces in the curve of such a move, which if straight could run through a whole row
MOST_CROSSED = 200  # squares left out


def tour_figure(tour: Tour) -> Figure:
    layout = lay_out(tour.model, lambda: tour.cells)
    numbered = layout.is_roomy and len(tour) <= MOST_NUMBERED
    mapped = layout.is_dense or (len(tour.model.board.shape) > 2 and not numbered)
    if mapped:
        figure = _colour_map(cast(Sheet, layout), tour)
    else:
        figure = Figure.of_board(layout)
        symbols.mark_rules(figure)
        _draw_moves(figure, tour, numbered)
    _mark_left_out(figure, tour, mapped)
    if numbered:
        _number_steps(figure, tour)
    else:
        first, last = layout.centres(np.array(tour.end_cells))[:, None]
        radius = max(0.36, 0.42 * layout.em)
        peeking = 1.6 if abs(first - last).max() < radius else 1  # the start would hide the end
        figure.shapes += [*symbols.end_mark(last, peeking * radius), *symbols.start_mark(first, radius)]
    figure.keys[:0] = [symbols.START, Key(_scale, "", 6), symbols.END] if len(tour) > 1 else [symbols.START]
    return figure


def _colour_map(sheet: Sheet, tour: Tour) -> Figure:
    """Each square in the colour of its step. It never lists the squares, so a board of any size fits."""
    steps, last = tour.grid.flat, len(tour)

    def colour(cells: np.ndarray) -> np.ndarray:
        step = steps[cells]
        colours = ink.SCALE[ink.shades(step, last)]
        colours[step == 0] = ink.rgba(ink.SPARE)
        return colours

    figure = Figure(sheet, [sheet.colour_map(colour), *sheet.labels()], notes=list(sheet.notes))
    figure.notes.insert(0, "Each square has the colour of its step.")
    return figure


def _draw_moves(figure: Figure, tour: Tour, numbered: bool) -> None:
    layout, line = figure.layout, tour.line
    ends, moves = layout.segments(line[:-1], line[1:])
    width = 0.065 if numbered else float(np.interp(layout.pitch, [1.5, 4, 12, 24], [0.5, 0.3, 0.2, 0.13]))
    if tour.model.is_graph:
        width = max(width, 0.15 * layout.em)
    if isinstance(layout, Sheet) and (hops := layout.changes_layer(line[moves], line[moves + 1])).any():
        if hops.sum() <= MOST_HOPS:
            figure.add(
                _coloured(arched(ends[hops], ARCH), moves[hops].repeat(ARCH), len(tour), width / 4.5),
                symbols.stroke(ink.COLOURS[128], "to another layer", 0.07),
            )
        else:
            figure.notes.append("Moves between layers are not drawn.")
        ends, moves = ends[~hops], moves[~hops]
    figure.shapes += _coloured(ends, moves, len(tour), width)


def _coloured(ends: np.ndarray, moves: np.ndarray, last: int, width: float) -> list[Shape]:
    """Lines in the colours of their moves, the later over the earlier."""
    order = np.argsort(moves, kind="stable")
    shades, firsts = np.unique(ink.shades((moves[order] + 1).clip(max=last), last), return_index=True)
    groups = np.split(ends[order], firsts[1:])
    return [Lines(group, width, ink.COLOURS[shade]) for shade, group in zip(shades, groups, strict=False)]


def _number_steps(figure: Figure, tour: Tour) -> None:
    centres, last = figure.layout.centres(tour.cells), len(tour)
    radius = 0.3 if tour.model.is_graph else float(np.interp(figure.layout.pitch, [24, 60], [0.34, 0.19]))
    numbers = symbols.writing(centres, [str(step + 1) for step in range(last)], 1.66 * radius, ink.TEXT)
    for centre, shade in zip(centres[1:-1, None], ink.shades(np.arange(2, last), last), strict=True):
        figure.shapes.append(Discs(centre, radius + 0.03, ink.COLOURS[shade]))
    figure.shapes.append(Discs(centres[1:-1], radius, ink.PAPER))
    if last > 1:
        figure.shapes += symbols.end_mark(centres[-1:], radius + 0.07)
    figure.shapes += symbols.start_mark(centres[:1], radius + 0.06)
    figure.shapes += [numbers[0]._replace(colour=ink.PAPER), *numbers[1:]]


def _mark_left_out(figure: Figure, tour: Tour, mapped: bool) -> None:
    """Cross out each square that the tour misses, large enough to be found. A multitude is shaded instead."""
    layout, missed = figure.layout, tour.model.board.size - len(tour)
    if not missed:
        return
    if layout.is_roomy or missed <= MOST_CROSSED:
        centres, radius = layout.centres(_left_out(tour)), 0.13 if layout.is_roomy else 0.27 * layout.em
        halo = [Discs(centres, 2.1 * radius, ink.LEFT_OUT), Discs(centres, 1.8 * radius, ink.PAPER)]
        key = Key(lambda at, em: [crosses(at, 0.35 * em, ink.LEFT_OUT)], "left out")
        figure.add([*([] if layout.is_roomy else halo), crosses(centres, radius, ink.LEFT_OUT)], key)
    elif mapped:
        figure.keys.append(symbols.swatch(ink.SPARE, "left out"))
    else:
        figure.add([layout.shade(_left_out(tour), ink.LEFT_OUT)], symbols.swatch(ink.LEFT_OUT, "left out"))


def _left_out(tour: Tour) -> np.ndarray:
    steps, found = tour.grid.ravel(), []
    for at in range(0, len(steps), BATCH):
        cells = at + np.flatnonzero(steps[at : at + BATCH] == 0)
        found.append(cells[tour.model.board.holds(cells)])
    return np.concatenate(found)


def _scale(at: np.ndarray, em: float) -> list[Shape]:
    x, y = at[0].tolist()
    return [
        Bitmap((x - 3.3 * em, y - 0.2 * em, x + 2.7 * em, y + 0.2 * em), Image.fromarray(ink.SCALE[None]))
    ]
