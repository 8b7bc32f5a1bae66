"""Draw what a model asks for."""

import numpy as np

from tourmodel.pictures import ink
from tourmodel.pictures.framing import Figure
from tourmodel.pictures.scene import Lines, dashed
from tourmodel.pictures.symbols import END, START, end_mark, start_mark, stroke, swatch, writing


def mark_rules(figure: Figure) -> None:
    """Show the squares that have clues, and the moves that are required or forbidden."""
    layout, model = figure.layout, figure.layout.model
    if len(clues := layout.shown(np.array(list(model.clue_steps), int))):
        framed = [layout.shade(clues, ink.TEXT, 0.06), layout.shade(clues, ink.CLUE, 0.08)]
        if figure.is_ruled and layout.pitch >= 12 and not model.is_graph:
            figure.shapes.insert(0, layout.shade(clues, ink.GIVEN))
        else:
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
    if layout.pitch >= 12:
        clues = clues if taken is None else np.setdiff1d(clues, taken)
        steps = [model.clue_steps[int(cell)] for cell in clues]
        words = [",".join(map(str, some[:2])) + "…" * (len(some) > 2) for some in steps]
        figure.overlay += writing(layout.centres(clues), words, layout.room, ink.TEXT)
    for end, mark, key in ((model.start_cell, start_mark, START), (model.end_cell, end_mark, END)):
        if end is not None and len(cells := layout.shown(np.array([end]))):
            aside = layout.is_roomy and (end in model.clue_steps or (taken is not None and end in taken))
            radius = 0.14 if aside else max(0.24, 0.4 * layout.em)
            figure.add(mark(layout.centres(cells) - 0.33 * aside, radius), key)
