"""What the page's scripts need to play a tour."""

import base64
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from tourmodel.answer.tour import Tour
from tourmodel.board.board import CHESS_COLUMNS
from tourmodel.pictures import marks, palette, svg, symbols, typeface
from tourmodel.pictures.figure import Figure, Key, lay_out
from tourmodel.pictures.graph_layout import GraphLayout
from tourmodel.pictures.grid_layout import JOINS, GridLayout
from tourmodel.pictures.layout import DESK, PHONE, Layout, Viewport
from tourmodel.pictures.options import Options
from tourmodel.pictures.paper import UNITS
from tourmodel.pictures.scene import Bitmap, Discs, Lines, Shape, Text
from tourmodel.pictures.tour_figure import (
    covered_cells,
    cross_covered,
    hides_numbers,
    is_plain_loop,
    mark_left_out,
    step_words,
)

WHOLE, BROKEN, BETWEEN_LAYERS = range(3)  # how a move is drawn; tour.js has the same three
MOST_RELAID = 10_000  # squares and holes, up to which a phone has a layout of its own
LONGEST_NAME = 40


class Player(NamedTuple):
    data: dict[str, Any]
    keys: list[Key]
    notes: list[str]
    letters: str  # that the scripts may write


def player_of(tour: Tour, options: Options) -> Player:
    model, board = tour.model, tour.model.board
    is_numbered = options.labels is not None or not hides_numbers(model)
    is_loop = is_plain_loop(model) and not is_numbered
    figure, data = _laid_out(tour, DESK, is_numbered)
    if board.mask.size <= MOST_RELAID:
        _, on_phone = _laid_out(tour, PHONE, is_numbered)
        data["phone"] = {key: value for key, value in on_phone.items() if value != data[key]}
    names = (
        [typeface.legible(board.name(cell), LONGEST_NAME) for cell in board.cells] if model.is_graph else []
    )
    words = step_words(tour, figure.layout, options) if options.labels is not None else []
    data |= {
        "cells": _packed(np.searchsorted(board.cells, tour.cells) if model.is_graph else tour.cells, "<i4"),
        "shape": board.shape,
        "chess": len(board.shape) == 2 and board.shape[1] <= CHESS_COLUMNS,
        "names": names or None,
        "words": words or None,
        "lineWidth": options.line_width and options.line_width / UNITS["px"],
        "colours": palette.line_colours(options.colour),
        "shades": _packed(palette.scale(options.colour), "u1"),
        "palette": {
            "paper": palette.PAPER,
            "text": palette.TEXT,
            "edge": palette.EDGE,
            "start": palette.COLOURS[0],
            "end": palette.COLOURS[-1],
        },
        "clues": _clues(tour),
        "numbered": is_numbered,
        "loop": is_loop,
    }
    keys = [] if is_loop else symbols.tour_keys(len(tour), None if options.colour else palette.SCALE)
    keys += [Key(lambda at, em: [Discs(at, 0.5 * em, palette.TEXT)], "the piece"), *figure.keys]
    written = [shape.text for shape in figure.overlay if isinstance(shape, Text)]
    notes = [JOINS[model.wrap], *figure.notes] if model.wrap in JOINS else figure.notes
    return Player(data, keys, notes, "".join([*names, *words, *written, *dict(data["clues"]).values()]))


def _clues(tour: Tour) -> list[tuple[int, str]]:
    """Each clue's text, after the step at which the tour gets there."""
    every = (shown.squares for shown in marks.marks_of(tour.model) if shown.style == "clue")
    return [(int(tour.grid.flat[cell]) - 1, text) for squares in every for cell, text in squares.items()]


def _laid_out(tour: Tour, viewport: Viewport, is_numbered: bool) -> tuple[Figure, dict[str, Any]]:
    """The rules' marks, and all else that depends on where the squares are."""
    layout = lay_out(tour.model, viewport, lambda: tour.cells)
    is_drawn = bool(tour.model.maps) and isinstance(layout, GridLayout) and tour.board.size <= MOST_RELAID
    if is_drawn:  # the board is shapes, as in a picture, and not a pixel for each square
        figure = marks.board_figure(layout.close_up(), labelled=False)
        figure.notes.clear()  # they are of the still picture
        mark_left_out(figure, tour)
    else:
        figure = Figure(layout.close_up(), [])
    if layout.is_dense and tour.model.maps:
        figure.layout = layout
    marks.mark_rules(figure, tour, covered_cells(tour, is_numbered) if tour.model.maps else ())
    if is_drawn:
        cross_covered(figure, tour)
    data = {"size": [layout.width, layout.height], "em": layout.em} | _moves(tour, layout)
    if isinstance(layout, GraphLayout):
        mark_left_out(figure, tour)
        edges, nodes = layout.segments(*layout.edges.T)[0], layout.centres(tour.model.board.cells)
        data |= {"graph": {"edges": _packed(edges, "<f4"), "nodes": _packed(nodes, "<f4")}}
        data |= {"labels": [], "spacing": layout.spacing}
    elif isinstance(layout, GridLayout):
        pixels = layout.chequer()
        if is_drawn:
            pixels[:] = 0
        elif len(tour) < tour.model.board.size:
            colour = palette.SPARE if 2 * len(tour) > tour.model.board.size else palette.IDLE
            pixels[(layout.places >= 0) & (tour.grid.flat[layout.places] == 0)] = palette.rgba(colour)
            figure.keys.append(symbols.swatch(colour, "left out"))
        data |= {"board": svg.png_address(Image.fromarray(pixels)), "places": layout.panels.extent}
        data |= {"labels": layout.labels(), "spacing": 1, "hexagons": layout.has_hexagons}
    return figure, data | {"below": _shapes(figure.shapes), "above": _shapes(figure.overlay)}


def _moves(tour: Tour, layout: Layout) -> dict[str, Any]:
    """Where each step is, and how each move is drawn. A move in two parts has both in `stubs`."""
    line = tour.line
    ends, moves = layout.segments(line[:-1], line[1:])
    kinds = np.where(np.bincount(moves, minlength=len(line) - 1) > 1, BROKEN, WHOLE)
    kinds[layout.changes_layer(line[:-1], line[1:])] = BETWEEN_LAYERS
    broken = np.flatnonzero(kinds[moves] == BROKEN)
    return {
        "centres": _packed(layout.centres(tour.cells), "<f4"),
        "kinds": _packed(kinds, "u1"),
        "stubs": _packed(ends[broken[np.argsort(moves[broken], kind="stable")]], "<f4"),
    }


def _shapes(shapes: list[Shape]) -> dict[str, list[Any]]:
    """Texts, and paths as SVG has them. A path with a width is stroked, and any other is filled."""
    paths, texts = [], []
    for shape in shapes:
        if isinstance(shape, Text):
            texts.append(shape)
        elif isinstance(shape, Discs):
            paths.append([_circles(shape), shape.colour, 0])
        elif not isinstance(shape, Bitmap):
            width = shape.width * svg.UNIT if isinstance(shape, Lines) else 0
            paths.append([svg.path_data(shape), shape.colour, width])
    return {"paths": paths, "texts": texts}


def _circles(discs: Discs) -> str:
    """Two arcs each. A line of no length would be shorter, but Chromium does not draw a lone one."""
    radius = round(discs.radius * svg.UNIT, 1)
    arcs = "".join(f"a{radius} {radius} 0 0 0 {across} 0" for across in (2 * radius, -2 * radius))
    return "".join(f"M{x - radius:.1f} {y:.0f}{arcs}" for x, y in (discs.centres * svg.UNIT).tolist())


def _packed(values: np.ndarray, kind: str) -> str:
    return base64.b64encode(values.astype(kind).tobytes()).decode()
