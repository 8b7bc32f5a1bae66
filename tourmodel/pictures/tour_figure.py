"""The picture of a tour, built step by step so that it can be played too."""

from dataclasses import replace
from typing import cast

import numpy as np

from tourmodel.answer.tour import BATCH, Tour
from tourmodel.model.model import Model
from tourmodel.pictures import marks, palette, symbols, typeface
from tourmodel.pictures.figure import Figure, lay_out
from tourmodel.pictures.grid_layout import GridLayout
from tourmodel.pictures.labels import MOST_LABELLED, labels_along
from tourmodel.pictures.layout import DESK, Layout, Viewport
from tourmodel.pictures.line import line_animation, moves_reaching
from tourmodel.pictures.options import PLAIN, Options
from tourmodel.pictures.scene import Animation, Discs, Lines, Shape, Text, arched, crosses

MOST_HOPS = 40  # moves between layers, past which they would hide the layers
ARCH = 16  # pieces in the curve of such a move, which if straight could run through a whole row
MOST_CROSSED = 200  # squares left out
LONGEST_LABEL = 16


def animation_of(
    tour: Tour, options: Options = PLAIN, caption: str = "", viewport: Viewport = DESK
) -> Animation:
    if options.style == "line":
        return line_animation(tour, options, caption, viewport)
    layout = lay_out(tour.model, viewport, lambda: tour.cells)
    words, scale = step_words(tour, layout, options), palette.scale(options.colour)
    is_long = len(tour) > viewport.most_places // 10
    mapped = (layout.is_dense and is_long) or (len(tour.model.board.shape) > 2 and not words)
    if mapped:
        notes = ["Each square has the colour of its step.", *layout.notes]
        figure = Figure(layout, [*layout.labels()], notes=notes, is_mapped=True)
    else:
        figure = marks.board_figure(layout, ruled=options.style == "grid")
    mark_left_out(figure, tour)
    marks.mark_rules(figure, tour, covered_cells(tour, bool(words)))
    cross_covered(figure, tour)
    if options.style == "grid":
        written = symbols.centred_words(layout.centres(tour.cells), words, layout.room, palette.TEXT)
        background = figure.framed(caption, options.paper, overlaid=False)
        return Animation(background, len(tour), _nothing, figure.overlay, lambda a, b: [*written[a:b]])
    is_loop = is_plain_loop(tour.model) and not (words or mapped)
    if is_loop:
        options = replace(options, colour=options.colour or palette.LOOP)
    painter = (
        ColourMap(cast(GridLayout, layout), tour, scale) if mapped else Moves(figure, tour, options, words)
    )
    if is_loop:
        figure.keys.insert(0, symbols.stroke(options.colour or palette.LOOP, "the tour", 0.3))
    else:
        figure.keys[:0] = symbols.tour_keys(len(tour), scale if mapped or not options.colour else None)
    background = figure.framed(caption, options.paper, overlaid=False)
    if isinstance(painter, Moves) and options.line_width:
        painter.width = background.in_squares(options.line_width)
    steps = Steps(layout, tour, words, options)
    return Animation(background, len(tour), painter.draw, figure.overlay, _nothing if is_loop else steps.draw)


def _nothing(start: int, stop: int) -> list[Shape]:
    return []


def hides_numbers(model: Model) -> bool:
    """Whether the steps' numbers would only hide a map's marks: no rule reads them, and the line is plain."""
    if not model.maps or model.is_graph or len(model.board.shape) > 2:
        return False
    is_numbered = model.is_numbered or any(goal.is_numbered for goal in model.goals)
    return not is_numbered and max(map(max, model.piece.leaps)) == 1


def is_plain_loop(model: Model) -> bool:
    """Whether, besides, the tour has no start and no direction that matter."""
    return hides_numbers(model) and model.closed and model.is_reversible and not model.given_ends


def covered_cells(tour: Tour, has_words: bool) -> np.ndarray:
    """Those whose middles are kept for the tour. If it has words, a mark in any middle would pass for one."""
    if has_words:
        return tour.model.board.cells if tour.model.maps else tour.cells
    return np.array([] if is_plain_loop(tour.model) else tour.end_cells, int)


def step_words(tour: Tour, layout: Layout, options: Options) -> list[str]:
    """What is written on each square: its label or its number, or nothing at all if there is no room."""
    if options.labels is not None:
        return [typeface.legible(label, LONGEST_LABEL) for label in labels_along(options.labels, len(tour))]
    has_room = layout.is_roomy and len(tour) <= MOST_LABELLED
    if options.style == "grid" or (has_room and not hides_numbers(tour.model)):
        return [str(step + 1) for step in range(len(tour))]
    return []


class ColourMap:
    """Each square in the colour of its step. It never lists the squares, so a board of any size fits."""

    def __init__(self, layout: GridLayout, tour: Tour, scale: np.ndarray) -> None:
        self.layout, self.tour, self.scale = layout, tour, scale

    def draw(self, start: int, stop: int) -> list[Shape]:
        steps, last = self.tour.grid.flat, len(self.tour)

        def colour(cells: np.ndarray) -> np.ndarray:
            step = steps[cells]
            colours = self.scale[palette.shades(step, last)]
            colours[step == 0] = palette.rgba(palette.SPARE)
            colours[step > stop] = palette.rgba(palette.PLAIN)
            return colours

        return [self.layout.colour_map(colour)]


class Moves:
    """The lines between the squares, the later over the earlier."""

    def __init__(self, figure: Figure, tour: Tour, options: Options, words: list[str]) -> None:
        layout, line = figure.layout, tour.line
        self.last, self.colours = len(tour), palette.line_colours(options.colour)
        ends, moves = layout.segments(line[:-1], line[1:])
        order = np.argsort(moves, kind="stable")
        ends, moves = ends[order], moves[order]
        self.width = float(np.interp(layout.pitch, [1.5, 4, 12, 24], [0.5, 0.3, 0.2, 0.13]))
        if words:
            self.width = 0.065
        elif 10 * len(tour) < tour.model.board.size:  # a short route has room to be seen
            self.width = max(self.width, 0.15 * layout.em)
        if tour.model.is_graph:
            self.width = max(self.width, min(0.15 * layout.em, 0.6))
        hops = layout.changes_layer(line[moves], line[moves + 1])
        self.parts = [(ends[~hops], moves[~hops], 1.0)]
        if hops.sum() > MOST_HOPS:
            figure.notes.append("Moves between layers are not drawn.")
        elif hops.any():
            self.parts.insert(0, (arched(ends[hops], ARCH), moves[hops].repeat(ARCH), 1 / 4.5))
            figure.keys.append(symbols.stroke(self.colours[128], "to another layer", 0.07))

    def draw(self, start: int, stop: int) -> list[Shape]:
        shapes: list[Shape] = []
        for ends, moves, thickness in self.parts:
            made = moves_reaching(moves, start, stop, self.last)
            shades, firsts = np.unique(palette.shades(moves[made] + 1, self.last), return_index=True)
            for shade, group in zip(shades, np.split(ends[made], firsts[1:]), strict=False):
                shapes.append(Lines(group, self.width * thickness, self.colours[shade]))
        return shapes


class Steps:
    """The marks of the start and the end, and a disc for each word."""

    def __init__(self, layout: Layout, tour: Tour, words: list[str], options: Options) -> None:
        self.last, self.colours = len(tour), palette.line_colours(options.colour)
        self.centres = layout.centres(tour.cells if words else np.array(tour.end_cells))
        self.texts: list[Text] = []
        if words:
            self.radius = layout.disc
            if options.labels is not None:
                self.radius = max(layout.disc, 0.25 if max(map(len, words)) == 1 else 0.36)
            self.texts = symbols.centred_words(self.centres, words, 1.66 * self.radius, palette.TEXT)
            self.texts[0] = self.texts[0]._replace(colour=palette.PAPER)
            self.start_radius, self.end_radius = self.radius + 0.06, self.radius + 0.07
        else:
            self.start_radius = radius = max(0.36, 0.42 * layout.em)
            self.end_radius = radius * (1.6 if np.ptp(self.centres, axis=0).max() < radius else 1)

    def draw(self, start: int, stop: int) -> list[Shape]:
        shapes: list[Shape] = []
        if self.texts:
            inner = np.arange(max(1, start), min(stop, self.last - 1))
            for centre, shade in zip(
                self.centres[inner, None], palette.shades(inner + 1, self.last), strict=True
            ):
                shapes.append(Discs(centre, self.radius + 0.03, self.colours[shade]))
            shapes.append(Discs(self.centres[inner], self.radius, palette.PAPER))
        if stop == self.last and self.last > 1:
            shapes += symbols.end_mark(self.centres[-1:], self.end_radius)
        if start == 0 or not self.texts:  # the end may have covered it
            shapes += symbols.start_mark(self.centres[:1], self.start_radius)
        return [*shapes, *self.texts[start:stop]]


def mark_left_out(figure: Figure, tour: Tour) -> None:
    """Cross out each square that the tour misses, large enough to be found. A multitude is shaded instead."""
    layout, missed = figure.layout, tour.model.board.size - len(tour)
    if not missed or figure.is_dotted:
        return
    is_close = layout.is_roomy or (figure.is_ruled and layout.is_legible)
    if is_close or missed <= MOST_CROSSED:
        centres, radius = layout.centres(_left_out(tour)), 0.13 if is_close else 0.27 * layout.em
        if not is_close:
            figure.overlay += [
                Discs(centres, 2.1 * radius, palette.LEFT_OUT),
                Discs(centres, 1.8 * radius, palette.PAPER),
            ]
        figure.overlay.append(crosses(centres, radius, palette.LEFT_OUT))
        figure.keys.append(symbols.LEFT_OUT)
    elif figure.is_mapped:
        figure.keys.append(symbols.swatch(palette.SPARE, "left out"))
    elif missed > len(tour):  # the route must stand out from them
        if isinstance(layout, GridLayout) and layout.is_dense:
            tinted: Shape = layout.colour_map(lambda cells: palette.rgba(palette.IDLE))
        else:
            tinted = layout.shade(_left_out(tour), palette.IDLE)
        figure.add([tinted], symbols.swatch(palette.IDLE, "left out"))
    else:
        figure.add(
            [layout.shade(_left_out(tour), palette.LEFT_OUT)], symbols.swatch(palette.LEFT_OUT, "left out")
        )


def cross_covered(figure: Figure, tour: Tour) -> None:
    """Where a map's mark hides the cross of a square left out, put a small one in the corner."""
    cells = np.array(sorted(figure.covered), int)
    missed = cells[tour.model.board.holds(cells) & (tour.grid.flat[cells] == 0)]
    if len(missed):
        corners = figure.layout.centres(missed) + np.array([0.35, -0.35])
        figure.overlay.append(crosses(corners, 0.08, palette.LEFT_OUT))


def _left_out(tour: Tour) -> np.ndarray:
    steps, found = tour.grid.ravel(), []
    for at in range(0, len(steps), BATCH):
        cells = at + np.flatnonzero(steps[at : at + BATCH] == 0)
        found.append(cells[tour.model.board.holds(cells)])
    return np.concatenate(found)
