"""Show a proof on a large board: the place that matters, and where on the board that is."""

from collections.abc import Iterable, Iterator

import numpy as np
from PIL import Image

from tourmodel.answer.proof import Proof
from tourmodel.model.model import Model
from tourmodel.pictures import palette, symbols
from tourmodel.pictures.figure import Figure
from tourmodel.pictures.layout import DESK
from tourmodel.pictures.panels import Panels, Window
from tourmodel.pictures.scene import Bitmap, Lines, rectangle

WHOLE = 900  # cells, up to which a board is never cropped
LONGEST, PARTIAL, SHORTEST = 40, 16, 10  # sides of a window; PARTIAL where it cannot hold the whole proof
CONTEXT = 3  # squares shown around the proof
OVERVIEW, THINNEST = 16, 1  # the overview's longer side and its least shorter one, in text sizes
PIXELS = 400  # along its longer side
BATCH = 1 << 16


def window_on(model: Model, proof: Proof) -> Window | None:
    """The part of the board to show, or None for all of it."""
    board = model.board
    groups = [group.cells for group in proof.weights + proof.regions if len(group.cells)]
    if model.is_graph or not groups or (board.mask.size <= WHOLE and max(board.shape) <= LONGEST):
        return None
    batches = map(board.points, _batches(groups))
    extremes = np.array([bound for points in batches for bound in (points.min(axis=0), points.max(axis=0))])
    low, high = extremes.min(axis=0), extremes.max(axis=0)
    sides = np.minimum((high - low + 1 + 2 * CONTEXT).clip(SHORTEST), board.shape)
    middle = (low + high + 1) // 2
    if sides.max() > LONGEST or sides.prod() > LONGEST**2:
        sides, middle = sides.clip(max=PARTIAL), board.points([_focus(model, proof)])[0]
        while sides.prod() > WHOLE:
            sides[sides.argmax()] -= 1
    starts = (middle - sides // 2).clip(0, board.shape - sides)
    window = tuple(map(range, starts.tolist(), (starts + sides).tolist()))
    return None if tuple(sides) == board.shape else window


def _focus(model: Model, proof: Proof) -> int:
    """In a proof too wide to show: where a move leaves its smallest region, or else its weighted squares."""
    regions = sorted(([region.cells] for region in proof.regions), key=lambda part: len(part[0]))
    parts = regions[0] if regions else [group.cells for group in proof.weights if len(group.cells)]
    inside = np.zeros(model.board.mask.size, bool)
    for cells in parts:
        inside[cells] = True
    if np.count_nonzero(inside) < model.board.size:
        for batch in _batches(parts):
            beyond = np.unique(_outside(model, batch, inside)[1])
            if len(exits := _outside(model, beyond, inside)[0]):  # a lone square left out is no way out
                return int(exits.min())
    return int(min(parts, key=len).min())


def _outside(model: Model, cells: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """The moves from `cells` to squares that are not `inside`: a row of where from, and a row of where to."""
    moves = np.hstack([np.stack(batch) for batch in model.geometry.moves_from(cells)])
    return moves[:, ~inside[moves[1]]]


def _batches(groups: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    return (cells[at : at + BATCH] for cells in groups for at in range(0, len(cells), BATCH))


def add_overview(figure: Figure, proof: Proof, window: Window, below: bool) -> None:
    """Put the whole board by the window, small, with the proof's squares dark and the window framed."""
    layout, board, em = figure.layout, figure.layout.model.board, figure.layout.em
    plane = Panels(board.shape, window, DESK).plane
    sides = np.array(board.shape)[plane]
    counts = np.ceil(sides * min(1, PIXELS / sides.max())).astype(int)
    sample: list[np.ndarray | int] = [part.start for part in window]
    sample[plane[0]], sample[plane[1]] = np.ix_(
        *(np.arange(n) * s // n for n, s in zip(counts, sides, strict=True))
    )
    pixels = np.where(
        board.mask[tuple(sample)][..., None], palette.rgba(palette.DARK), palette.rgba(palette.PAPER)
    )
    for cells in _batches(group.cells for group in proof.weights + proof.regions):
        pixels[tuple((board.points(cells)[:, plane] * counts // sides).T)] = palette.rgba(palette.PROVED)

    size = (sides / sides.max() * OVERVIEW * em).clip(THINNEST * em)
    size = size * min(1, layout.height / size[0])
    corner = np.array([layout.height + 2.5 * em, 0] if below else [0, layout.width + 1.5 * em])
    middle = corner + [(window[axis].start + window[axis].stop) / 2 for axis in plane] / sides * size
    reach = ([len(window[axis]) for axis in plane] / sides * size / 2).clip(0.3 * em)
    whole = (*corner[::-1].tolist(), *(corner + size)[::-1].tolist())
    figure.shapes += [
        Bitmap(whole, Image.fromarray(pixels)),
        Lines(rectangle(*whole), 0.06 * em, palette.EDGE),
        Lines(rectangle(*(middle - reach)[::-1], *(middle + reach)[::-1]), 0.13 * em, palette.TEXT),
    ]
    figure.below, figure.beside = (size[0] + 1.5 * em, 0) if below else (0, size[1] + 1.5 * em)
    figure.keys.append(symbols.swatch(palette.PROVED, "in the proof, on the small map"))
    first, last = (np.ravel_multi_index([part[at] for part in window], board.shape) for at in (0, -1))
    figure.notes.insert(
        0, f"Shown: {board.name(first)} to {board.name(last)}, framed on the map of the board."
    )
