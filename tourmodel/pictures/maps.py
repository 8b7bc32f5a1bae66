"""Draw a model's maps. How one looks follows from its marks and from how the rules read it."""

import itertools
import re
from collections.abc import Collection, Iterator, Mapping

import networkx as nx
import numpy as np
from PIL import ImageColor

from tourmodel.board.geometry import Geometry
from tourmodel.board.piece import Piece
from tourmodel.model.model import Model
from tourmodel.model.terms import Op, Term, in_order
from tourmodel.pictures import palette, symbols, typeface
from tourmodel.pictures.figure import Figure, Key
from tourmodel.pictures.grid_layout import GridLayout
from tourmodel.pictures.scene import Discs, Lines, Shape, Text
from tourmodel.rules.maps import Mark
from tourmodel.rules.objectives import names_of

LONGEST_MARK, LONGEST_NAME = 10, 40  # characters
MOST_KINDS = 8  # of a map's words, up to which each has a colour and a place in the key
INITIALS = {"b": "black", "w": "white"}  # as in the notation of board games
RADIUS = 0.32

Marks = Mapping[int, Mark]  # by cell


def mark_maps(figure: Figure, taken: Collection[int]) -> list[int]:
    """A mark on a `taken` cell goes in its corner. Gives the cells whose middles now hold one."""
    layout, model = figure.layout, figure.layout.model
    spots: dict[str, Marks] = {}
    for name, board_map in model.maps.items():
        if layout.is_dense or figure.is_mapped:
            figure.notes.append(f"Not shown, for want of room: the map {_shown(name)}.")
        elif isinstance(layout, GridLayout) and has_regions(model, name):
            _draw_regions(figure, layout, name, board_map.by_cell)
        elif not layout.is_legible:
            figure.notes.append(f"Not shown, for want of room: the map {_shown(name)}.")
        elif board_map:
            spots[name] = board_map.by_cell
    centred = []
    shifts = {name: corner_shift(model, marks) for name, marks in spots.items()}
    for shift in dict.fromkeys(shifts.values()):
        together = {name: marks for name, marks in spots.items() if shifts[name] == shift}
        centred += _draw_marks(figure, together, shift, taken)
    return centred


def has_regions(model: Model, name: str) -> bool:
    """Whether a rule asks for the map's regions, or most squares have the mark of their neighbours."""
    if model.is_graph:
        return False
    texts = [*model.constraints, *model.define.values(), *names_of(model.objective)]
    if any(re.search(rf"\bregions\s*\(\s*{name}\s*\)", text) for text in texts):
        return True
    marks = model.maps[name].by_cell
    if 2 * len(marks) <= model.board.size:
        return False
    pairs = list(_side_by_side(model, marks))
    return 2 * sum(marks[a] == marks[b] for a, b in pairs) > len(pairs)


def _side_by_side(model: Model, marks: Marks) -> Iterator[tuple[int, int]]:
    """The marked squares that share a side."""
    cells = np.array(list(marks), int)
    sides = Geometry(model.board, Piece.read("wazir"), "none", model.geometry.tiling)
    for batch in sides.moves_from(cells[model.board.holds(cells)]):
        yield from ((a, b) for a, b in np.column_stack(batch).tolist() if b in marks)


def _draw_regions(figure: Figure, layout: GridLayout, name: str, marks: Marks) -> None:
    """Thick borders, and each connected piece's mark in small type in its last square."""
    board = layout.model.board
    colour = palette.BORDERS[figure.region_maps % len(palette.BORDERS)]
    width = max(0.09, 0.1 * layout.em) / (1 + figure.region_maps)
    corner = (0.42, -0.3 if figure.region_maps % 2 else 0.3) if not layout.has_hexagons else (0.34, 0.28)
    figure.region_maps += 1
    numbers = {mark: number for number, mark in enumerate(dict.fromkeys(marks.values()), 1)}
    regions = np.zeros(board.mask.size, int)
    regions[list(marks)] = [numbers[mark] for mark in marks.values()]
    key = symbols.stroke(colour, f"a region of {_shown(name)}, named in its corner", 0.25)
    figure.add([Lines(layout.borders(regions), width, colour)], key)
    if not layout.is_legible:
        return
    cells = layout.shown(np.array(list(marks), int))
    graph = nx.empty_graph(cells[board.holds(cells)].tolist())
    alike = [
        (a, b)
        for a, b in _side_by_side(layout.model, {cell: marks[cell] for cell in graph})
        if marks[a] == marks[b]
    ]
    pairs = np.array(alike, int).reshape(-1, 2)
    graph.add_edges_from(pairs[~layout.changes_layer(*pairs.T)].tolist())
    lasts = np.array([max(piece) for piece in nx.connected_components(graph)], int)
    for cell, (x, y) in zip(lasts.tolist(), (layout.centres(lasts) + corner).tolist(), strict=True):
        word = _shown(marks[cell], LONGEST_MARK)
        size = min(0.24, 0.85 / max(1, typeface.text_width(word)))
        figure.overlay.append(Text(x, y, word, size, palette.FAINT, "end"))


def corner_shift(model: Model, marks: Marks) -> tuple[float, float]:
    """From a square to where its mark stands: its middle, or the corner about which the mark's rule is.

    That is so if there are rules on just the moves around a corner, and the marks match those corners.
    """
    shape = model.board.shape
    if len(shape) != 2 or model.is_graph or model.tiling == "hex":
        return 0, 0
    blocks = set()
    for term in _conjuncts(model.terms.constraints):
        leaves = [leaf for leaf in in_order([term]) if not leaf.args] if _is_small(term) else []
        if leaves and all(leaf.op == Op.USES for leaf in leaves):
            cells = {cell for leaf in leaves for cell in leaf.data}
            first = min(cells)
            if cells == {first, first + 1, first + shape[1], first + shape[1] + 1}:
                blocks.add(first)
    for down, across in itertools.product((0, 1), repeat=2):
        marked = {cell - down * shape[1] - across for cell in marks}
        if blocks <= marked and 2 * len(blocks) > len(marks):
            return 0.5 - across, 0.5 - down
    return 0, 0


def _conjuncts(terms: Collection[Term]) -> Iterator[Term]:
    for term in terms:
        yield from term.args if term.op == Op.ALL else [term]


def _is_small(term: Term) -> bool:
    """Whether it compares a sum of leaves, or joins a few. Walking every large term would be quadratic."""
    return all(len(arg.args) <= 4 and not any(inner.args for inner in arg.args) for arg in term.args[:4])


def _draw_marks(
    figure: Figure, maps: Mapping[str, Marks], shift: tuple[float, float], taken: Collection[int]
) -> list[int]:
    """Marks of several maps on one square share a disc, in the order of the maps."""
    layout, board = figure.layout, figure.layout.model.board
    fills = {name: _fills(marks) for name, marks in maps.items()}
    cells = layout.shown(np.array(sorted(set().union(*maps.values())), int))
    if layout.model.is_graph:
        cells = cells[board.holds(cells)]
    elif shift == (0, 0):
        figure.shapes.append(layout.shade(cells[~board.holds(cells)], palette.HOLE))
    centred = []
    for cell, centre in zip(cells.tolist(), layout.centres(cells)[:, None] + shift, strict=True):
        here = {name: marks[cell] for name, marks in maps.items() if cell in marks}
        word = " ".join(_shown(mark, LONGEST_MARK) for mark in here.values())
        fill = next((fills[name][mark] for name, mark in here.items() if mark in fills[name]), None)
        if shift != (0, 0):
            figure.overlay += symbols.centred_words(centre, [word], 0.6, palette.TEXT)
        elif cell in taken:
            figure.overlay += _badge(centre, word, fill)
        else:
            figure.overlay += _disc(centre, word, RADIUS, fill)
            centred.append(cell)
    for name, marks in maps.items():
        for mark, fill in (fills[name] or {next(iter(marks.values())): None}).items():
            meaning = f"{_shown(name)} is {_shown(mark)}" if fill else _shown(name)
            figure.keys.append(_key(_shown(mark, 3), fill, meaning))
    return centred


def _fills(marks: Marks) -> dict[Mark, str]:
    """A colour for each of a few words: the one that it names, or else the next tint. Numbers have none."""
    words = sorted({mark for mark in marks.values() if isinstance(mark, str)})
    if len(words) > MOST_KINDS or len(words) < len(set(marks.values())):
        return {}
    names = [INITIALS.get(word.lower(), word.lower()) for word in words]
    if all(name in ImageColor.colormap for name in names):
        return {word: palette.named(name) for word, name in zip(words, names, strict=True)}
    return dict(zip(words, palette.TINTS, strict=False))


def _disc(centre: np.ndarray, word: str, radius: float, fill: str | None) -> list[Shape]:
    ground = fill or palette.PAPER
    return [
        Discs(centre, radius, palette.TEXT if fill else palette.EDGE),
        Discs(centre, 0.88 * radius, ground),
        *symbols.centred_words(
            centre, [word], (1.2 if len(word) == 1 else 1.5) * radius, palette.pen_on(ground)
        ),
    ]


def _badge(centre: np.ndarray, word: str, fill: str | None) -> list[Shape]:
    """At the bottom left of the square, and within it."""
    ground, size = fill or palette.TAG, min(0.22, 0.8 / max(1, typeface.text_width(word)))
    at = centre + np.array([max(0.15, size * typeface.text_width(word) / 2 + 0.06) - 0.46, 0.31])
    rim = symbols.tags(at, [word], 1.16 * size, palette.TEXT, palette.TEXT)[0]
    return [rim, *symbols.tags(at, [word], size, palette.pen_on(ground), ground)]


def _key(word: str, fill: str | None, meaning: str) -> Key:
    return Key(lambda at, em: _disc(at, word, 0.62 * em, fill), meaning, 1.3)


def _shown(mark: Mark, most: int = LONGEST_NAME) -> str:
    return typeface.legible(str(mark), most)
