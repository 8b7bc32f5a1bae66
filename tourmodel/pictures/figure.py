"""What goes around a board: the title above it, and the key and the sentences below."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tourmodel.model.model import Model
from tourmodel.pictures import palette, typeface
from tourmodel.pictures.graph_layout import GraphLayout
from tourmodel.pictures.grid_layout import GridLayout
from tourmodel.pictures.hex_layout import HexLayout
from tourmodel.pictures.layout import DESK, OVERHANG, Layout, Viewport
from tourmodel.pictures.panels import Window
from tourmodel.pictures.paper import Paper
from tourmodel.pictures.scene import Scene, Shape, Text

NARROWEST, MARGIN, LEADING = 30, 1.6, 1.45  # in text sizes
MOST_KEYS = 60
LONGEST_TITLE, LONGEST_CAPTION, LONGEST_LINE = 200, 1500, 256  # characters


class Key(NamedTuple):
    """A symbol and its meaning. `draw` takes the symbol's centre, as one row, and the size of text."""

    draw: Callable[[np.ndarray, float], list[Shape]]
    meaning: str
    width: float = 1.1  # of the symbol, in text sizes


@dataclass
class Figure:
    """A picture in the making."""

    layout: Layout
    shapes: list[Shape]
    keys: list[Key] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)  # the model's own, a line each
    overlay: list[Shape] = field(default_factory=list)  # what lies above a tour's lines
    is_ruled: bool = False  # whether the squares are white, to be written on
    is_mapped: bool = False  # whether a colour map will cover `shapes`
    is_dotted: bool = False  # whether the squares are drawn as points
    covered: set[int] = field(default_factory=set)  # the cells whose middles hold a map's mark
    region_maps: int = 0  # how many are drawn
    beside: float = 0  # the room that shapes take to the right of the board
    below: float = 0  # and beneath it

    def add(self, shapes: list[Shape], key: Key) -> None:
        self.shapes += shapes
        self.keys.append(key)

    def bare(self, description: str) -> Scene:
        """The board alone, for a page that sets the words itself."""
        layout, (left, top) = self.layout, self._top_left()
        corners = (
            left - 0.3 * layout.em,
            top,
            layout.width + self.beside + layout.em,
            layout.height + self.below + 2 * layout.em,
        )
        return Scene([*self.shapes, *self.overlay], corners, layout.pitch, layout.detail, description)

    def _top_left(self) -> tuple[float, float]:
        """Of the board with its labels."""
        em, labels = self.layout.em, self.layout.labels()
        left = min([0, *(t.x - t.size * typeface.text_width(t.text) for t in labels if t.anchor == "end")])
        overhang = 0 if self.layout.model.wrap == "none" else OVERHANG
        return left, min([-0.6 * em - overhang, *(text.y - em for text in labels)])

    def framed(self, caption: str, paper: Paper | None = None, overlaid: bool = True) -> Scene:
        layout, em, model = self.layout, self.layout.em, self.layout.model
        left, top = self._top_left()
        width = max(layout.width + self.beside, NARROWEST * em)
        x = (layout.width + self.beside - width) / 2
        shapes = [*self.shapes, *self.overlay] if overlaid else list(self.shapes)
        title = typeface.legible(model.title or "", LONGEST_TITLE)
        lines = list(_wrapped(title, width / (1.35 * em)))
        top -= 1.9 * em * len(lines)
        for place, line in enumerate(lines):
            shapes.append(Text(x, top + (0.8 + 1.9 * place) * em, line, 1.35 * em, palette.TEXT, "start"))

        y = layout.height + self.below + 1.5 * em
        for row in _key_rows(self.keys[:MOST_KEYS], width / em):
            y += 1.7 * em
            for at, key in row:
                shapes += key.draw(np.array([[x + (at + key.width / 2) * em, y]]), em)
                if key.meaning:
                    after = x + (at + key.width + 0.4) * em
                    shapes.append(Text(after, y, key.meaning, 0.85 * em, palette.TEXT, "start"))
        y += 0.5 * em
        caption = typeface.legible(caption, LONGEST_CAPTION)
        paragraphs = [
            (caption, em, palette.TEXT),
            *((f"• {rule}", 0.85 * em, palette.TEXT) for rule in self.rules),
            (" ".join(self.notes), 0.85 * em, palette.FAINT),
        ]
        for words, size, colour in paragraphs:
            for line in _wrapped(words, width / size):
                y += LEADING * size
                shapes.append(Text(x, y, line, size, colour, "start"))
            y += 0.3 * em

        side = max(MARGIN * em, x - left + 0.8 * em)
        corners = (x - side, top - 0.8 * em, x + width + side, y + 1.3 * em)
        description = ": ".join(filter(None, [title, caption]))
        scene = Scene(shapes, corners, layout.pitch, layout.detail, description)
        return scene.on(paper) if paper else scene


def lay_out(model: Model, viewport: Viewport = DESK, order: Callable[[], np.ndarray] | None = None) -> Layout:
    """The whole board. `order` gives the cells of its tour, and is called only for a graph."""
    if model.is_graph:
        return GraphLayout(model, viewport, order() if order else None)
    return grid_layout_of(model, viewport)


def grid_layout_of(model: Model, viewport: Viewport, window: Window | None = None) -> GridLayout:
    return (HexLayout if model.tiling == "hex" else GridLayout)(model, window, viewport)


def _wrapped(text: str, width: float) -> Iterator[str]:
    """Lines no wider than `width` text sizes. A word is broken only if it is wider than that."""
    while text:
        lengths = range(1, min(len(text), LONGEST_LINE) + 1)
        fits = max(1, bisect_right(lengths, width, key=lambda length: typeface.text_width(text[:length])))
        if fits < len(text) and (space := text.rfind(" ", 0, fits + 1)) > 0:
            fits = space
        yield text[:fits]
        text = text[fits:].lstrip()


def _key_rows(keys: list[Key], width: float) -> list[list[tuple[float, Key]]]:
    """The keys in rows, each with its distance from the left in text sizes."""
    rows: list[list[tuple[float, Key]]] = []
    at = width
    for key in keys:
        length = key.width + 0.4 + 0.85 * typeface.text_width(key.meaning)
        if at + length > width:
            rows.append([])
            at = 0
        rows[-1].append((at, key))
        at += length + (1.2 if key.meaning else 0)
    return rows
