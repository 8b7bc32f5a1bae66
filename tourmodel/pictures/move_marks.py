"""Draw the moves that a rule names: as lines, as arrows, or with a label."""

from collections.abc import Sequence

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.pictures import palette, symbols
from tourmodel.pictures.figure import Figure, Key
from tourmodel.pictures.layout import Layout
from tourmodel.pictures.scene import Lines, Polygons, Shape, dashed
from tourmodel.rules.rule import Marks

STROKES = {  # a colour, a width, and the share that is dashes
    "required": (palette.TEXT, 0.14, 1),
    "forbidden": (palette.ALERT, 0.05, 0.5),
    "arrow": (palette.ARROW, 0.03, 1),
}
THIN = (palette.FAINT, 0.02, 1)
MOST_TAGS = 120  # labels on moves, past which they would hide the board


def mark_moves(figure: Figure, marks: Marks, tour: Tour | None) -> None:
    layout, moves = figure.layout, list(marks.moves)
    if figure.is_mapped or layout.is_dense:
        return
    if marks.style == "label" and tour and len(moves) > MOST_TAGS:
        made = tour.makes(*np.array(moves).T)
        moves = [move for move, is_made in zip(moves, made, strict=True) if is_made]
    if marks.style == "label" and (len(moves) > MOST_TAGS or not layout.is_legible):
        figure.notes.append(f"Not shown, for want of room: {marks.meaning}.")
        return
    ends, owners = segments_of(layout, moves)
    if not len(ends):
        return
    colour, width, share = STROKES.get(marks.style, THIN)
    if not (layout.model.is_graph and marks.style in ("arrow", "label")):  # a graph's edges are drawn already
        figure.shapes.append(Lines(dashed(ends, 0.25, share), width * (1 if layout.is_roomy else 3), colour))
    owners, firsts = np.unique(owners, return_index=True)
    ends, words = ends[firsts], [marks.moves[moves[owner]] for owner in owners.tolist()]
    if marks.style == "arrow":
        leaves = np.isin(np.array(moves)[owners, 0], layout.shown(np.array(moves)[owners, 0]))
        figure.overlay.append(_heads(ends[leaves], 0.7, float(np.clip(0.6 * layout.em, 0.2, 0.5))))
        figure.keys.append(Key(_arrow, marks.meaning, 1.8))
    elif marks.style == "label":
        figure.keys.append(Key(lambda at, em: _tags(at, ["n"], 0.8 * em), marks.meaning))
    else:
        figure.keys.append(symbols.stroke(colour, marks.meaning, 2.2 * width, share))
    if layout.is_legible and any(words):
        along = 0.5 if layout.model.is_graph and marks.style == "label" else 0.38
        figure.overlay += _tags(_points(ends, along), words, float(np.clip(0.7 * layout.em, 0.2, 0.4)))


def segments_of(layout: Layout, moves: Sequence[tuple[int, int]]) -> tuple[np.ndarray, np.ndarray]:
    return layout.segments(*np.array(moves, int).reshape(-1, 2).T)


def _points(ends: np.ndarray, along: float) -> np.ndarray:
    """A point of each line. Long lines cross at their middles, and short ones have room nowhere else."""
    spans = ends[:, 2:] - ends[:, :2]
    return ends[:, :2] + spans * np.where(np.hypot(*spans.T) > 1.2, along, 0.5)[:, None]


def _heads(ends: np.ndarray, along: float, size: float) -> Polygons:
    spans = ends[:, 2:] - ends[:, :2]
    ahead = spans / np.hypot(*spans.T).clip(1e-9)[:, None] * size / 2
    at, aside = _points(ends, along), ahead[:, ::-1] * [0.8, -0.8]
    return Polygons(np.stack([at + ahead, at - ahead + aside, at - ahead - aside], axis=1), palette.ARROW)


def _arrow(at: np.ndarray, em: float) -> list[Shape]:
    ends = np.tile(at, 2) + np.array([-0.8, 0, 0.8, 0]) * em
    return [Lines(ends, 0.1 * em, palette.ARROW), _heads(ends, 0.5, 0.7 * em)]


def _tags(centres: np.ndarray, words: list[str], size: float) -> list[Shape]:
    return symbols.tags(centres, words, size, palette.TEXT, palette.TAG)
