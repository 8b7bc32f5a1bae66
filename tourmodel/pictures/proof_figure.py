"""The picture of a proof: weighted squares shaded, and regions outlined."""

import numpy as np

from tourmodel.answer.proof import Group, Proof
from tourmodel.model.model import Model
from tourmodel.pictures import ink, symbols
from tourmodel.pictures.cropping import add_overview, window_on
from tourmodel.pictures.framing import Figure, lay_out
from tourmodel.pictures.scene import Lines, dashed
from tourmodel.pictures.sheet import Sheet

BORDERS = ((ink.ALERT, 1), (ink.TEXT, 0.45), (ink.LEFT_OUT, 0.05))  # a colour, and the share that is dashes
MOST_MOVES = 16  # from the squares of positive weight, up to which they are drawn


def proof_figure(model: Model, proof: Proof) -> Figure:
    window = window_on(model, proof)
    figure = Figure.of_board(Sheet(model, window) if window else lay_out(model))
    symbols.mark_rules(figure)
    _draw_moves(figure, proof)
    weighted = [Group(group.weight, figure.layout.shown(group.cells)) for group in proof.weights]
    for sign in (1, -1):
        _shade(figure, [group for group in weighted if sign * group.weight > 0 and len(group.cells)])
    _outline(figure, proof.regions)
    symbols.mark_givens(figure, np.concatenate([np.empty(0, int), *(group.cells for group in weighted)]))
    if not model.closed and proof.ends:
        figure.notes.append(f"A step off the board at either end has weight {_signed(proof.ends)}.")
    if window:
        add_overview(figure, proof, window)
    return figure


def _shade(figure: Figure, groups: list[Group]) -> None:
    """Weights of one sign. The positive are dark and the negative pale, and each says which it is."""
    if not groups:
        return
    layout, positive = figure.layout, groups[0].weight > 0
    fill, pen = (ink.STRONG, ink.PAPER) if positive else (ink.MILD, ink.TEXT)
    cells = np.concatenate([group.cells for group in groups])
    figure.shapes += [layout.shade(cells, ink.TEXT, 0.19), layout.shade(cells, fill, 0.21)]
    weights = [_signed(group.weight) for group in groups for _ in group.cells]
    if layout.pitch >= 12:
        figure.shapes += symbols.writing(layout.centres(cells), weights, 0.5, pen)
    meaning = (
        f"weight {weights[0]}"
        if len(set(weights)) == 1
        else f"{'positive' if positive else 'negative'} weight"
    )
    figure.keys.append(symbols.swatch(fill, meaning, weights[0][0], pen))


def _outline(figure: Figure, regions: tuple[Group, ...]) -> None:
    """Each region has its own dashes and its own distance from the squares' edges, so all can be followed."""
    layout = figure.layout
    shown = [(region.weight, cells) for region in regions if len(cells := layout.shown(region.cells))]
    for place, (weight, cells) in enumerate(shown):
        colour, share = BORDERS[place % len(BORDERS)]
        ends = layout.outline(cells, 0.04 + 0.06 * (place % len(BORDERS)))
        period = (0.22 if share > 0.1 else 0.12) * layout.boldness
        figure.shapes.append(Lines(dashed(ends, period, share), 0.055 * layout.boldness, colour))
        if place < len(BORDERS):
            meaning = f"region of weight {weight:,}" if len(shown) <= len(BORDERS) else "region"
            figure.keys.append(symbols.stroke(colour, meaning, 0.2, share))
    if len(shown) > len(BORDERS):
        figure.notes.append(f"The {len(shown):,} regions here take the three kinds of line in turn.")


def _draw_moves(figure: Figure, proof: Proof) -> None:
    """The moves open to the squares of positive weight, if they are few: they are what a proof is about."""
    model, heavy = figure.layout.model, [group.cells for group in proof.weights if group.weight > 0]
    if model.is_graph or not 0 < sum(map(len, heavy)) <= MOST_MOVES:
        return
    batches = model.geometry.moves_from(np.concatenate(heavy))
    moves = {(min(move), max(move)) for a, b in batches for move in zip(a.tolist(), b.tolist(), strict=True)}
    if 0 < len(moves := moves - model.forbidden_moves) <= MOST_MOVES:
        lines = Lines(figure.layout.segments(*np.array(sorted(moves)).T)[0], 0.035, ink.STRONG)
        figure.add([lines], symbols.stroke(ink.STRONG, "move from a + square", 0.1))


def _signed(weight: int) -> str:
    return f"{weight:+}".replace("-", "−")
