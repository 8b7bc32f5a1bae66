"""The names of a sheet's rows, columns and layers."""

import math

import numpy as np

from tourmodel.board.board import CHESS_COLUMNS, column_name
from tourmodel.pictures import palette, typeface
from tourmodel.pictures.layout import OVERHANG, ROOMY, Layout
from tourmodel.pictures.panels import Panels
from tourmodel.pictures.scene import Text


def axis_labels(layout: Layout, panels: Panels) -> list[Text]:
    size = 0.72 * layout.em
    every = np.arange(panels.count if panels.labelled else 0)
    beside, below = (OVERHANG if _is_crossed(layout, panels, side) else 0 for side in (1, 0))
    texts = []
    for panel, (top, left), (rows, columns) in zip(
        every.tolist(), panels.corners(every).tolist(), panels.spans(every).tolist(), strict=True
    ):
        name = _layer_name(panels, panel) if panels.stack else ""
        if name and typeface.text_width(name) * size < columns + panels.gap:
            texts.append(Text(left, top - below - 0.9 * size, name, size, palette.TEXT, "start"))
        if not panels.stack or layout.is_roomy:
            if not panels.stack or left == 0:  # layers side by side share the names of their rows
                for at, name in _ticks(layout, panels, panel, 0, rows):
                    texts.append(Text(left - beside - 0.7 * size, top + at, name, size, palette.FAINT, "end"))
            for at, name in _ticks(layout, panels, panel, 1, columns):
                texts.append(Text(left + at, top + rows + below + 1.15 * size, name, size, palette.FAINT))
    return texts


def _is_crossed(layout: Layout, panels: Panels, side: int) -> bool:
    """Whether moves run out past the ends of the panels' columns (side 0) or of their rows (side 1)."""
    return panels.plane[side] in layout.model.geometry.wrapped or panels.size[side] < panels.sides[side]


def _layer_name(panels: Panels, panel: int) -> str:
    """The coordinates of the layer's squares, such as "(2, row, column)"."""
    depths = np.unravel_index(panel % panels.layers, panels.depths)
    fixed = {axis: panels.window[axis][int(at)] for axis, at in zip(panels.stack, depths, strict=True)}
    if panels.stack == [0]:
        return f"layer {fixed[0]}"
    return f"({','.join(str(fixed.get(axis, '·')) for axis in range(len(panels.shape)))})"


def _ticks(layout: Layout, panels: Panels, panel: int, side: int, count: int) -> list[tuple[float, str]]:
    """Places along a side of a panel, with their names as the board's squares have them."""
    shape = panels.shape
    first = panels.window[panels.plane[side]].start
    if side == panels.along:
        first += panel // panels.layers * panels.size[side]
    elif panels.bands > 1 and not layout.is_roomy:
        return []
    chess = len(shape) == 2 and shape[1] <= CHESS_COLUMNS
    if chess and side == 1:
        return [
            (at + 0.5, column_name(first + at)) for at in range(0, count, math.ceil(ROOMY / layout.pitch))
        ]
    room = layout.em * (0.6 * len(str(first + count)) if layout.is_roomy else 5)
    step = next(n * 10**power for power in range(10) for n in (1, 2, 5) if n * 10**power >= room)
    if chess:
        ranks = range((shape[0] - first) // step * step, shape[0] - first - count, -step)
        return [(shape[0] - first - rank + 0.5, str(rank)) for rank in ranks]
    return [(at + 0.5, str(first + at)) for at in range(-first % step, count, step)]
