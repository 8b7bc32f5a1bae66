"""Marks that mean the same in every picture, and their entries in the key."""

import numpy as np

from tourmodel.pictures import ink
from tourmodel.pictures.framing import Figure, Key
from tourmodel.pictures.scene import Discs, Lines, Shape, Text, dashed, squares


def start_mark(centre: np.ndarray, radius: float) -> list[Shape]:
    return [Discs(centre, 1.22 * radius, ink.PAPER), Discs(centre, radius, ink.COLOURS[0])]


def end_mark(centre: np.ndarray, radius: float) -> list[Shape]:
    layers = ((1.1, ink.PAPER), (0.92, ink.TEXT), (0.8, ink.COLOURS[-1]))
    return [squares(centre, share * radius, colour) for share, colour in layers]


START = Key(lambda at, em: start_mark(at, 0.5 * em), "start")
END = Key(lambda at, em: end_mark(at, 0.5 * em), "end")


def swatch(colour: str, meaning: str, sign: str = "", sign_colour: str = ink.TEXT) -> Key:
    def draw(at: np.ndarray, em: float) -> list[Shape]:
        box = [squares(at, 0.55 * em, ink.TEXT), squares(at, 0.5 * em, colour)]
        return [*box, *writing(at, [sign], em, sign_colour)] if sign else [*box]

    return Key(draw, meaning)


def stroke(colour: str, meaning: str, width: float, share: float = 1) -> Key:
    """The key to a line `width` text sizes wide, whose dashes cover `share` of it."""

    def draw(at: np.ndarray, em: float) -> list[Shape]:
        ends = np.tile(at, 2) + np.array([-0.8, 0, 0.8, 0]) * em
        return [Lines(dashed(ends, 0.55 * em, share), width * em, colour)]

    return Key(draw, meaning, 1.8)


def writing(centres: np.ndarray, words: list[str], room: float, colour: str) -> list[Text]:
    """A word at each centre, all of one size, at which the longest fits a square of side `room`."""
    longest = max(words, key=len, default="")
    size = room * min(0.9, 1 / max(1.5 * (len(longest) > 1), ink.text_width(longest), 1))
    return [Text(x, y, word, size, colour) for (x, y), word in zip(centres.tolist(), words, strict=True)]


def mark_rules(figure: Figure) -> None:
    """Show the squares that have clues, and the moves that are required or forbidden."""
    layout, model = figure.layout, figure.layout.model
    if len(clues := layout.shown(np.array(list(model.clue_steps), int))):
        framed = [layout.shade(clues, ink.TEXT, 0.06), layout.shade(clues, ink.CLUE, 0.08)]
        figure.add(framed, swatch(ink.CLUE, "clue"))
    for moves, meaning, colour, width, share in (
        (model.required_moves, "required", ink.TEXT, 0.14, 1),
        (model.forbidden_moves, "forbidden", ink.ALERT, 0.05, 0.5),
    ):
        if moves and not layout.is_dense and len(ends := layout.segments(*np.array(sorted(moves)).T)[0]):
            width *= 1 if layout.is_roomy else 3
            key = stroke(colour, meaning, 2.2 * min(width, 0.17), share)
            figure.add([Lines(dashed(ends, 0.25, share), width, colour)], key)


def mark_givens(figure: Figure, taken: np.ndarray | None = None) -> None:
    """On a board without a tour, show the given ends and the clues' steps. `taken` squares are written on."""
    layout, model = figure.layout, figure.layout.model
    clues = layout.shown(np.array(list(model.clue_steps), int))
    if layout.is_roomy:
        for cell in clues if taken is None else np.setdiff1d(clues, taken):
            steps = model.clue_steps[int(cell)]
            word = ",".join(map(str, steps[:2])) + "…" * (len(steps) > 2)
            centre = layout.centres(np.array([cell]))
            figure.shapes += [Discs(centre, 0.33, ink.CLUE), *writing(centre, [word], 0.55, ink.TEXT)]
    for end, mark, key in ((model.start_cell, start_mark, START), (model.end_cell, end_mark, END)):
        if end is not None and len(cells := layout.shown(np.array([end]))):
            aside = layout.is_roomy and (end in model.clue_steps or (taken is not None and end in taken))
            radius = 0.14 if aside else max(0.24, 0.4 * layout.em)
            figure.add(mark(layout.centres(cells) - 0.33 * aside, radius), key)
