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
from tourmodel.pictures.scene import Boxes, Discs, Lines, Shape, Text, rectangle
from tourmodel.rules.maps import Mark
from tourmodel.rules.objectives import names_of

LONGEST_MARK, LONGEST_NAME = 10, 40  # characters
MOST_KINDS = 8  # of a map's words, up to which each has a colour and a place in the key
INITIALS = {"b": "black", "w": "white"}  # as in the notation of board games
MOST_MARKS = 10_000  # of one map, up to which they are written
RADIUS = 0.32  # of a mark's disc

Marks = Mapping[int, Mark]  # by cell
Shift = tuple[float, float]  # to the right, and down
MIDDLE = (0, 0)


def mark_maps(figure: Figure, taken: Collection[int]) -> None:
    """The middles of the `taken` cells are in use, so marks on those stand in a corner."""
    layout, model = figure.layout, figure.layout.model
    by_shift: dict[Shift, dict[str, Marks]] = {}
    for name, board_map in model.maps.items():
        marks = board_map.by_cell
        has_lines = not (layout.is_dense or figure.is_mapped)
        has_words = has_lines and layout.is_legible and len(marks) <= MOST_MARKS
        shift = corner_shift(model, marks) if has_words else MIDDLE
        if has_lines and shift == MIDDLE and isinstance(layout, GridLayout) and has_regions(model, name):
            _draw_regions(figure, layout, name, marks)
        elif not has_words:
            figure.notes.append(f"Not shown, for want of room: the map {_shown(name)}.")
        elif marks:
            by_shift.setdefault(shift, {})[name] = marks
    for shift, maps in by_shift.items():
        if shift == MIDDLE:
            _draw_on_squares(figure, maps, taken)
        else:
            _draw_between_squares(figure, maps, shift)


def has_regions(model: Model, name: str) -> bool:
    """Whether a rule asks for the map's regions, or most squares have the mark of their neighbours."""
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
    """Thick borders. The first such map has a tint for each mark too, if they are few."""
    board, place = layout.model.board, figure.region_maps
    figure.region_maps += 1
    numbers = {mark: number for number, mark in enumerate(dict.fromkeys(marks.values()), 1)}
    regions = np.zeros(board.mask.size, int)
    regions[list(marks)] = [numbers[mark] for mark in marks.values()]
    colour = palette.BORDERS[place % len(palette.BORDERS)]
    borders = Lines(layout.borders(regions), max(0.09, 0.1 * layout.em) / (1 + place), colour)
    cells = layout.shown(board.cells[regions[board.cells] > 0])
    meaning = f"a region of {_shown(name)}"
    if layout.is_legible and len(marks) <= MOST_MARKS:
        _name_regions(figure, {cell: marks[cell] for cell in cells.tolist()}, at_top=place % 2 == 1)
        meaning += ", named in its corner"
    figure.add([borders], symbols.stroke(colour, meaning, 0.25))
    if place == 0 and len(numbers) <= MOST_KINDS:
        cells = np.setdiff1d(cells, list(layout.model.clue_steps))  # a clue has a colour of its own
        for (mark, number), tint in zip(numbers.items(), palette.TINTS, strict=False):
            figure.shapes.insert(0, layout.shade(cells[regions[cells] == number], tint))
            figure.keys.append(symbols.swatch(tint, f"{_shown(name)} is {_shown(mark)}"))


def _name_regions(figure: Figure, marks: Marks, at_top: bool) -> None:
    """Write the mark of each connected piece in small type, in a corner of its last square."""
    layout = figure.layout
    alike = [(a, b) for a, b in _side_by_side(layout.model, marks) if marks[a] == marks[b]]
    pairs = np.array(alike, int).reshape(-1, 2)
    graph = nx.empty_graph(marks)
    graph.add_edges_from(pairs[~layout.changes_layer(*pairs.T)].tolist())
    lasts = np.array([max(piece) for piece in nx.connected_components(graph)], int)
    across, down = (0.34, 0.28) if layout.model.tiling == "hex" else (0.42, 0.3)
    corners = layout.centres(lasts) + np.array([across, -down if at_top else down])
    for cell, (x, y) in zip(lasts.tolist(), corners.tolist(), strict=True):
        word = _shown(marks[cell], LONGEST_MARK)
        size = min(0.24, 0.85 / max(1, typeface.text_width(word)))
        figure.overlay.append(Text(x, y, word, size, palette.FAINT, "end"))


def corner_shift(model: Model, marks: Marks) -> Shift:
    """From a square's middle to where its mark stands.

    A mark that counts the moves around a corner of its square belongs on that corner. So it moves there if
    every rule on just four such moves has a mark to match, and most marks have such a rule.
    """
    shape = model.board.shape
    if len(shape) != 2 or model.is_graph or model.tiling == "hex":
        return MIDDLE
    blocks = set()  # of 2x2 squares, by the first cell
    for term in filter(_is_small, _conjuncts(model.terms.constraints)):
        leaves = [leaf for leaf in in_order([term]) if not leaf.args]
        if all(leaf.op == Op.USES for leaf in leaves):
            cells = {cell for leaf in leaves for cell in leaf.data}
            first = min(cells)
            if cells == {first, first + 1, first + shape[1], first + shape[1] + 1}:
                blocks.add(first)
    for down, across in itertools.product((0, 1), repeat=2):
        marked = {cell - down * shape[1] - across for cell in marks}
        if blocks <= marked and 2 * len(blocks) > len(marks):
            return 0.5 - across, 0.5 - down
    return MIDDLE


def _conjuncts(terms: Collection[Term]) -> Iterator[Term]:
    for term in terms:
        yield from term.args if term.op == Op.ALL else [term]


def _is_small(term: Term) -> bool:
    """Whether it compares a sum of leaves, or joins a few. Walking every large term would be quadratic."""
    return all(len(arg.args) <= 4 and not any(inner.args for inner in arg.args) for arg in term.args[:4])


def _draw_on_squares(figure: Figure, maps: Mapping[str, Marks], taken: Collection[int]) -> None:
    layout, board = figure.layout, figure.layout.model.board
    cells = _marked_cells(figure, maps)
    if layout.model.is_graph:
        cells = cells[board.holds(cells)]
    else:
        figure.shapes.append(layout.shade(cells[~board.holds(cells)], palette.HOLE))
    fills = {name: _fills(marks) for name, marks in maps.items()}
    for cell, centre in zip(cells.tolist(), layout.centres(cells)[:, None], strict=True):
        colours = (fills[name].get(marks.get(cell, "")) for name, marks in maps.items())
        word, fill = _word_at(cell, maps), next(filter(None, colours), None)
        if cell in taken:
            figure.overlay += _badge_in_corner(centre, word, fill, layout.disc)
        else:
            figure.overlay += _disc(centre, word, RADIUS, fill)
            figure.covered.add(cell)
    are_badges = 2 * len(figure.covered) < len(cells)
    for name, marks in maps.items():
        for mark, fill in fills[name].items():
            figure.keys.append(_key(mark, fill, f"{_shown(name)} is {_shown(mark)}", are_badges))
        if not fills[name]:
            figure.keys.append(_key(next(iter(marks.values())), None, _shown(name), are_badges))


def _draw_between_squares(figure: Figure, maps: Mapping[str, Marks], shift: Shift) -> None:
    cells = _marked_cells(figure, maps)
    centres, words = figure.layout.centres(cells) + shift, [_word_at(cell, maps) for cell in cells.tolist()]
    if figure.is_dotted:
        figure.overlay += symbols.centred_words(centres, words, 0.6, palette.TEXT)
    else:
        for centre, word in zip(centres[:, None], words, strict=True):
            figure.overlay += _disc(centre, word, 0.7 * RADIUS, palette.TAG)
    corner = f"{'below' if shift[1] > 0 else 'above'} and to the {'right' if shift[0] > 0 else 'left'}"
    for name in map(_shown, maps):
        figure.notes.append(
            f"{name}[s] is written {corner} of s, amid the four moves that its rule is about."
        )


def _marked_cells(figure: Figure, maps: Mapping[str, Marks]) -> np.ndarray:
    return figure.layout.shown(np.array(sorted(set().union(*maps.values())), int))


def _word_at(cell: int, maps: Mapping[str, Marks]) -> str:
    """The marks of several maps on one square are written together, in the order of the maps."""
    return " ".join(_shown(marks[cell], LONGEST_MARK) for marks in maps.values() if cell in marks)


def _fills(marks: Marks) -> dict[Mark, str]:
    """A colour for each of a few words: the one that it names, or else the next tint. Numbers have none."""
    words = sorted({mark for mark in marks.values() if isinstance(mark, str)})
    if len(words) > MOST_KINDS or len(words) < len(set(marks.values())):
        return {}
    names = [INITIALS.get(word.lower(), word.lower()) for word in words]
    if all(name in ImageColor.colormap for name in names):
        return {word: palette.named(name) for word, name in zip(words, names, strict=True)}
    return dict(zip(words, reversed(palette.TINTS), strict=False))  # regions take them from the front


def _disc(centre: np.ndarray, word: str, radius: float, fill: str | None) -> list[Shape]:
    ground, room = fill or palette.PAPER, (1.2 if len(word) == 1 else 1.5) * radius
    return [
        Discs(centre, radius, palette.TEXT if fill else palette.EDGE),
        Discs(centre, 0.88 * radius, ground),
        *symbols.centred_words(centre, [word], room, palette.pen_on(ground)),
    ]


def _badge(centre: np.ndarray, word: str, size: float, fill: str | None) -> list[Shape]:
    """It has corners, where a step's number has a disc."""
    ground, (x, y) = fill or palette.TAG, centre[0].tolist()
    reach = size * np.array([max(0.55, typeface.text_width(word) / 2 + 0.15), 0.55])
    corners = np.hstack([centre - reach, centre + reach])
    return [
        Boxes(corners, ground),
        Lines(rectangle(*corners[0]), 0.07 * size, palette.TEXT),
        Text(x, y, word, size, palette.pen_on(ground)),
    ]


def _badge_in_corner(centre: np.ndarray, word: str, fill: str | None, disc: float) -> list[Shape]:
    """At the bottom left of the square, as large as a step's `disc` leaves room for."""
    width = max(1, typeface.text_width(word))
    size = min(float(np.clip(0.54 - disc, 0.22, 0.25)), 0.8 / width)
    return _badge(centre + np.array([size * width / 2 - 0.43, 0.44 - size / 2]), word, size, fill)


def _key(mark: Mark, fill: str | None, meaning: str, is_badge: bool) -> Key:
    word = _shown(mark, 3)
    if is_badge:
        size = 0.8 / max(1, typeface.text_width(word))
        return Key(lambda at, em: _badge(at, word, size * em, fill), meaning, 1.3)
    return Key(lambda at, em: _disc(at, word, 0.62 * em, fill), meaning, 1.3)


def _shown(mark: Mark, most: int = LONGEST_NAME) -> str:
    return typeface.legible(str(mark), most)
