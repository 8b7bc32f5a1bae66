"""Draw what a model asks for. Rules are known here only by the marks that they give."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.board.board import column_name
from tourmodel.model.model import Model
from tourmodel.pictures import palette, symbols
from tourmodel.pictures.figure import Figure, Key
from tourmodel.pictures.layout import Layout
from tourmodel.pictures.maps import MIDDLE, corner_shift, mark_maps
from tourmodel.pictures.move_marks import mark_moves, segments_of
from tourmodel.pictures.rule_words import own_rules
from tourmodel.pictures.scene import Discs, Lines, Shape, circles
from tourmodel.rules.rule import Marks, Rule
from tourmodel.runtime.words import listed

MOST_BOLD = 300  # rings that are enlarged to be seen on a large board
MOST_PARTS = 50  # of a rule, up to which each is asked for its marks
CORNERS = ((1, -1), (1, 1), (-1, 1))  # that badges take in turn. The top left is for the start and the end


def board_figure(layout: Layout, ruled: bool = False, labelled: bool = True) -> Figure:
    """The empty board. It is white if `ruled`, and under the marks of maps, which a chequer would blur."""
    model = layout.model
    ruled = ruled or bool(model.maps)
    figure = Figure(layout, [], notes=list(layout.notes), is_ruled=ruled)
    if layout.is_legible and not model.clue_steps:
        figure.is_dotted = any(corner_shift(model, each.by_cell) != MIDDLE for each in model.maps.values())
    if figure.is_dotted:  # the marks stand between the squares, where their sides would run
        figure.shapes.append(Discs(layout.centres(layout.shown(model.board.cells)), 0.06, palette.TEXT))
    else:
        figure.shapes += layout.backdrop(ruled)
    figure.shapes += layout.labels() if labelled else []
    return figure


def marks_of(model: Model) -> list[Marks]:
    return [marks for rule in model.rules.values() for marks in rule.marks(model.geometry)]


def unmarked_rules(model: Model) -> str:
    """What the model asks that no mark shows, as the end of "It keeps ...". Empty if there is nothing."""
    words = []
    for rule in model.rules.values():
        is_an_end = rule.is_basic and rule.steps
        if is_an_end or rule.key == "constraints":  # each is shown in a way of its own
            continue
        if not rule.marks(model.geometry):
            words.append(rule.words(model.board))
        elif len(rule.parts) <= MOST_PARTS:
            alone = ((part, rule.only([part])) for part in rule.parts)
            unmarked = [part for part, one in alone if one and not one.marks(model.geometry)]
            if unmarked and (rest := rule.only(unmarked)):
                words.append(rest.words(model.board))
    return listed(words)


def mark_rules(figure: Figure, tour: Tour | None = None, taken: Sequence[int] | np.ndarray = ()) -> None:
    """Add the marks. The middles of the squares are left to the `tour`, or those of the `taken` cells."""
    layout, every = figure.layout, _lettered(marks_of(figure.layout.model))
    busy = set(np.asarray(taken).tolist()) if layout.is_legible else set()
    rings, corners = itertools.count(), itertools.cycle(CORNERS)
    has_lines = any(marks.moves for marks in every)
    has_clues = any(marks.style == "clue" for marks in every)  # beside which any other number would mislead
    figure.rules = own_rules(layout.model)
    if layout.model.maps:
        is_puzzle = has_clues and tour is None and layout.is_legible  # whose squares are all written on
        mark_maps(figure, set(layout.model.board.cells.tolist()) if is_puzzle else busy)
        busy |= figure.covered
    for marks in sorted(every, key=lambda marks: (marks.style != "clue", bool(marks.moves))):
        cells, colour, ground = layout.shown(np.array(list(marks.squares), int)), palette.TEXT, palette.PAPER
        if len(cells) and marks.style == "clue":
            ground = _shade_clues(figure, cells, marks.meaning)
        elif len(cells) and marks.style == "ring":
            colour, ground = _ring(figure, cells, marks.meaning, next(rings))
        words = {cell: text for cell in cells.tolist() if (text := marks.squares[cell])}
        is_central = tour is None and layout.is_legible and (marks.style == "clue" or not has_clues)
        if free := [cell for cell in words if is_central and cell not in busy]:
            centres = layout.centres(np.array(free))
            room = layout.room if marks.style == "clue" else 0.7 * layout.room
            if has_lines:
                figure.overlay.append(Discs(centres, 0.5 * room, ground))
            figure.overlay += symbols.centred_words(centres, [words.pop(cell) for cell in free], room, colour)
            busy.update(free)
        if words and marks.style != "clue":  # a step's own number says what its clue did
            _badges(figure, words, colour, next(corners))
        if marks.moves:
            mark_moves(figure, marks, tour)
        elif not marks.squares and marks.style == "label":
            figure.notes.append(f"{marks.meaning[:1].upper()}{marks.meaning[1:]}.")
    if tour is None:
        _mark_ends(figure, busy)
    elif rules := unmarked_rules(layout.model):
        figure.notes.append(f"It keeps {rules}.")


def _lettered(every: list[Marks]) -> list[Marks]:
    """Where colours are too few to tell the sets of rings apart, each set without words gets a letter."""
    if sum(marks.style == "ring" for marks in every) <= len(palette.RINGS):
        return every
    letters = (column_name(place).upper() for place in itertools.count())
    for place, marks in enumerate(every):
        if marks.style == "ring" and not any(marks.squares.values()):
            letter = next(letters)
            every[place] = Marks(f"{letter}: {marks.meaning}", "ring", dict.fromkeys(marks.squares, letter))
    return every


def mark_clash(figure: Figure, rules: Sequence[Rule]) -> None:
    """Pick out the squares and moves of the rules that no tour can keep together."""
    layout, geometry = figure.layout, figure.layout.model.geometry
    cells, moves = set[int](), set[tuple[int, int]]()
    for rule in rules:
        shown = rule.marks(geometry)
        for marks in shown:
            cells.update(marks.squares)
            moves.update(marks.moves)
        if not shown:
            cells.update(rule.needs)
    if moves:
        figure.shapes.append(
            Lines(segments_of(layout, sorted(moves))[0], 0.3 * layout.boldness, palette.GLOW)
        )
        figure.keys.append(symbols.stroke(palette.GLOW, "in the clash", 0.6))
    if cells:
        around = circles(layout.centres(np.array(sorted(cells))), 0.52 * layout.boldness)
        figure.overlay.append(Lines(around, 0.06 * layout.boldness, palette.ALERT))
        key = Key(lambda at, em: [Lines(circles(at, 0.5 * em), 0.15 * em, palette.ALERT)], "in the clash")
        figure.keys.append(key)


def _shade_clues(figure: Figure, cells: np.ndarray, meaning: str) -> str:
    """Gives the colour that they now have."""
    layout = figure.layout
    if figure.is_ruled and layout.is_legible and not layout.model.is_graph:
        figure.shapes.insert(0, layout.shade(cells, palette.GIVEN))
        return palette.GIVEN
    if layout.is_legible or len(cells) > MOST_BOLD:
        if not figure.is_mapped:
            framed = [layout.shade(cells, palette.TEXT, 0.06), layout.shade(cells, palette.CLUE, 0.08)]
            figure.add(framed, symbols.swatch(palette.CLUE, meaning))
    else:
        figure.overlay += symbols.tiles(layout.centres(cells), 0.4 * layout.em, palette.CLUE)
        figure.keys.append(symbols.swatch(palette.CLUE, meaning))
    return palette.CLUE


def _ring(figure: Figure, cells: np.ndarray, meaning: str, place: int) -> tuple[str, str]:
    """Each set of rings has its own colour and size, so that a square can show several. Gives its colours."""
    layout, (colour, tint) = figure.layout, palette.RINGS[place % len(palette.RINGS)]

    def rings(centres: np.ndarray, radius: float) -> list[Shape]:
        return [Discs(centres, radius, colour), Discs(centres, 0.87 * radius, tint)]

    radius = 0.47 - 0.05 * (place % 3)
    if not layout.is_legible and len(cells) <= MOST_BOLD:
        figure.overlay += rings(layout.centres(cells), radius * layout.em)
    elif figure.is_mapped:
        return colour, tint
    else:
        figure.shapes += rings(layout.centres(cells), radius)
    figure.keys.append(Key(lambda at, em: rings(at, 0.55 * em), meaning))
    return colour, tint


def _badges(figure: Figure, words: Mapping[int, str], colour: str, corner: tuple[int, int]) -> None:
    """Small words at a corner of their squares."""
    layout = figure.layout
    if layout.is_roomy or len(words) <= MOST_BOLD // 5:
        size = max(0.22, 0.62 * layout.em)
        centres = layout.centres(np.array(list(words))) + np.array(corner) * max(0.33, 0.85 * size)
        figure.overlay += symbols.tags(centres, list(words.values()), size, palette.PAPER, colour)


def _mark_ends(figure: Figure, busy: set[int]) -> None:
    layout = figure.layout
    model = layout.model
    for end, mark, key in (
        (model.start_cell, symbols.start_mark, symbols.START),
        (model.end_cell, symbols.end_mark, symbols.END),
    ):
        if end is not None and len(cells := layout.shown(np.array([end]))):
            if layout.is_roomy and end in busy:  # in the corner, clear of what is written
                figure.overlay += mark(layout.centres(cells) - 0.33, 0.12)
            else:
                figure.overlay += mark(layout.centres(cells), max(0.24, 0.4 * layout.em))
            figure.keys.append(key)
