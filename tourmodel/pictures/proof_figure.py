"""The picture of a proof: weighted squares shaded, and regions outlined."""

import numpy as np

from tourmodel.answer.proof import Group, Proof, Reason
from tourmodel.model.model import Model
from tourmodel.pictures import argument, marks, palette, symbols
from tourmodel.pictures.figure import Figure, grid_layout_of, lay_out
from tourmodel.pictures.grid_layout import tones_of
from tourmodel.pictures.layout import DESK, Viewport
from tourmodel.pictures.proof_window import add_overview, window_on
from tourmodel.pictures.scene import Lines, dashed

# Of each region in turn: a colour, and the share of the line that is dashes.
BORDERS = ((palette.ALERT, 1), (palette.TEXT, 0.45), (palette.LEFT_OUT, 0.05))
FILLS = {  # for a square of each shade: with a positive weight, with a negative one, and the writing on it
    "dark": (palette.STRONG, palette.DEEP, palette.PAPER),
    "grey": (*palette.GREYS, palette.TEXT),
    "light": (palette.PALE, palette.MILD, palette.TEXT),
}
RECOLOURS = "dark, its neighbours light"  # in a sentence that colours the board anew
MOST_MOVES = 16  # from the squares of positive weight, up to which they are drawn


def proof_figure(model: Model, reason: Reason, viewport: Viewport = DESK) -> Figure:
    proof = reason.proof or Proof()
    window = window_on(model, proof)
    figure = marks.board_figure(
        grid_layout_of(model, viewport, window) if window else lay_out(model, viewport)
    )
    weighted = [Group(group.weight, figure.layout.shown(group.cells)) for group in proof.weights]
    fills = reason.kind == "colours"  # its shading would cover the marks
    taken = np.concatenate([np.empty(0, int), *(group.cells for group in weighted)])
    if not fills:
        marks.mark_rules(figure, taken=taken)
        _draw_moves(figure, proof)
    for sign in (1, -1):
        groups = [group for group in weighted if sign * group.weight > 0 and len(group.cells)]
        if groups:
            _shade(figure, groups, reason)
    if fills:
        marks.mark_rules(figure, taken=taken)
    _outline(figure, proof.regions)
    if window:
        add_overview(figure, proof, window, below=viewport.is_narrow)
    return figure


def _shade(figure: Figure, groups: list[Group], reason: Reason) -> None:
    """Weights of one sign. The sign sets the hue, and each square is as light or dark as it is called.

    A proof by colours fills its squares. Where the board's own colours do not count, the positive are dark.
    """
    layout, positive = figure.layout, groups[0].weight > 0
    cells = np.concatenate([group.cells for group in groups])
    names = np.array([argument.signed(group.weight) for group in groups])
    chequered = len(layout.model.board.shape) == 2 and RECOLOURS not in reason.text
    shades = layout.model.geometry.tiling.shades
    tones = (
        tones_of(layout.model, cells)
        if chequered
        else np.full(len(cells), shades.index("dark" if positive else "light"))
    )
    meaning = (
        f"weight {names[0]}" if len(set(names)) == 1 else f"{'positive' if positive else 'negative'} weight"
    )
    inset = 0 if reason.kind == "colours" and not layout.model.is_graph else 0.21
    for tone, shade in enumerate(shades):
        if not (these := tones == tone).any():
            continue
        if_positive, if_negative, pen = FILLS[shade]
        fill = if_positive if positive else if_negative
        if inset:
            figure.shapes.append(layout.shade(cells[these], palette.TEXT, inset - 0.02))
        figure.shapes.append(layout.shade(cells[these], fill, inset))
        if layout.is_legible:
            weights = names.repeat([len(group.cells) for group in groups])[these].tolist()
            figure.overlay += symbols.centred_words(layout.centres(cells[these]), weights, 0.5, pen)
        called = f"{shade}, " if shade in reason.text else ""
        figure.keys.append(symbols.swatch(fill, called + meaning, names[0][0], pen))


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
    moves -= model.forbidden_moves
    if 0 < len(moves) <= MOST_MOVES:
        lines = Lines(figure.layout.segments(*np.array(sorted(moves)).T)[0], 0.035, palette.STRONG)
        figure.add([lines], symbols.stroke(palette.STRONG, "move from a + square", 0.1))
