"""One self-contained web page that plays a tour. An answer without a tour is a page with its picture."""

import base64
import html
import json
import string
from importlib.resources import files
from typing import Any, BinaryIO

import numpy as np
from PIL import Image

from tourmodel.answer.answer import Answer
from tourmodel.answer.tour import Tour
from tourmodel.board.board import CHESS_COLUMNS, GraphBoard
from tourmodel.pictures import ink, svg
from tourmodel.pictures.composing import scene_of
from tourmodel.pictures.framing import LONGEST_CAPTION, LONGEST_TITLE, lay_out
from tourmodel.pictures.layout import Layout
from tourmodel.pictures.sheet import JOINS, Sheet

WHOLE, BROKEN, BETWEEN_LAYERS = range(3)  # how a move is drawn; view.js has the same three


def write(answer: Any, file: BinaryIO, options: Any) -> None:
    if not isinstance(answer, Answer):
        answer = Answer(answer)
    title = ink.legible(answer.model.title or str(answer.model), LONGEST_TITLE)
    if (tour := answer.tour) is None:
        font, body = "", f"<figure>{''.join(svg.markup(scene_of(answer)))}</figure>"
    else:
        layout = lay_out(answer.model, order=lambda: tour.cells)
        caption = ink.legible(f"{answer.text} {JOINS.get(answer.model.wrap, '')}", LONGEST_CAPTION)
        font = svg.font_face(f"{string.printable}{title}{caption}←→−·")
        body = _template("player.html").substitute(
            title=html.escape(title),
            caption=html.escape(caption),
            tour=json.dumps(_tour_data(tour, layout) | _board_data(tour, layout)).replace("<", r"\u003c"),
            script=_template("view.js").template + _template("player.js").template,
        )
    page = _template("page.html").substitute(
        title=html.escape(title), font=font, family=svg.FAMILY, stops=",".join(ink.STOPS), body=body
    )
    file.write(page.encode())


def _template(name: str) -> string.Template:
    return string.Template(files("tourmodel.pictures").joinpath(name).read_text("utf-8"))


def _tour_data(tour: Tour, layout: Layout) -> dict[str, Any]:
    """Where each step is, and how each move is drawn. A move in two parts has both in `stubs`."""
    line = tour.line
    ends, moves = layout.segments(line[:-1], line[1:])
    kinds = np.where(np.bincount(moves, minlength=len(line) - 1) > 1, BROKEN, WHOLE)
    if isinstance(layout, Sheet):
        kinds[layout.changes_layer(line[:-1], line[1:])] = BETWEEN_LAYERS
    broken = np.flatnonzero(kinds[moves] == BROKEN)
    return {
        "cells": _packed(tour.cells, "<i4"),
        "centres": _packed(layout.centres(tour.cells), "<f4"),
        "kinds": _packed(kinds, "u1"),
        "stubs": _packed(ends[broken[np.argsort(moves[broken], kind="stable")]], "<f4"),
        "colours": ink.COLOURS,
        "ink": {"paper": ink.PAPER, "text": ink.TEXT, "faint": ink.FAINT, "edge": ink.EDGE},
    }


def _board_data(tour: Tour, layout: Layout) -> dict[str, Any]:
    """A board of squares is a picture with a pixel for each. A graph is its edges and nodes."""
    model, board = tour.model, tour.model.board
    data = {"size": [layout.width, layout.height], "em": layout.em, "labels": layout.labels()}
    if isinstance(board, GraphBoard):
        edges = layout.segments(*board.cells[model.moves.pairs()].T)[0]
        data["graph"] = {"edges": _packed(edges, "<f4"), "nodes": _packed(layout.centres(board.cells), "<f4")}
        return data | {"names": [ink.legible(board.name(cell), 40) for cell in tour.cells]}
    assert isinstance(layout, Sheet)
    present = layout.places >= 0
    pixels = np.zeros((*present.shape, 4), np.uint8)
    for marked, colour in (
        (present, ink.PLAIN),
        (layout.dark, ink.DARK),
        (present & (tour.grid.flat[layout.places] == 0), ink.SPARE),
        (np.isin(layout.places, list(model.clue_steps)), ink.CLUE),
    ):
        pixels[marked] = ink.rgba(colour)
    chess = len(board.shape) == 2 and board.shape[1] <= CHESS_COLUMNS
    return data | {"board": svg.png_address(Image.fromarray(pixels)), "shape": board.shape, "chess": chess}


def _packed(values: np.ndarray, kind: str) -> str:
    return base64.b64encode(values.astype(kind).tobytes()).decode()
