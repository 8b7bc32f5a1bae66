"""One self-contained web page on which a puzzle is played."""

import hashlib
import html
import string
from importlib.resources import files
from typing import Any

import numpy as np

from tourmodel.answer.summary import noun
from tourmodel.answer.tour import Tour
from tourmodel.model.model import Model
from tourmodel.pictures import marks, typeface
from tourmodel.pictures.figure import LONGEST_CAPTION, LONGEST_TITLE, Figure, lay_out
from tourmodel.pictures.layout import DESK, PHONE, Viewport
from tourmodel.pictures.page import document, inline, key_list, rule_list, script_data
from tourmodel.pictures.question import task
from tourmodel.puzzles.deductions import DEDUCED_RULES, SHORT_GAP, Neighbours, members

SMALLEST_TYPE, SMALLEST_SQUARE, LARGEST_SQUARE = 9, 20, 72  # pixels. A board that cannot fit so scrolls
SMALLEST_MARKED = 32  # pixels of a square that has a map's mark beside its number
LONGEST_NAME = 40


def page_of(solution: Tour, kind: str) -> str:
    """`kind` names the level. The script has the solution, and the moves that its hints argue from."""
    model, board = solution.model, solution.model.board
    title = typeface.legible(model.title or f"Puzzle on {model}", LONGEST_TITLE)
    names = [typeface.legible(board.name(cell), LONGEST_NAME) for cell in board.cells]
    (desk, desk_layout), (phone, phone_layout) = (_laid_out(solution, view) for view in (DESK, PHONE))
    data: dict[str, Any] = {
        "names": names,
        "solution": solution.grid.ravel()[board.cells].tolist(),
        "clues": [model.clue_steps.get(cell, ()) for cell in board.cells.tolist()],
        "neighbours": [sorted(members(nodes)) for nodes in Neighbours(model).around],
        "lined": any(shown.moves for shown in marks.marks_of(model)),
    }
    # Browsers hold players' progress under this key, so what it is made from must never change.
    data["key"] = f"tourmodel {hashlib.sha256(script_data(data).encode()).hexdigest()[:24]}"
    data |= {"desk": desk_layout, "phone": phone_layout, **_for_hints(model)}
    caption = typeface.legible(" ".join([task(model), *desk.notes]), LONGEST_CAPTION)
    scenes = desk.bare(caption), phone.bare(caption)
    body = string.Template(_asset("page.html")).substitute(
        title=html.escape(title),
        kind=html.escape(kind),
        caption=html.escape(caption),
        desk=inline(scenes[0]),
        phone=inline(scenes[1]),
        key=key_list(desk.keys),
        data=script_data(data),
        script="".join(map(_asset, ("puzzle.js", "progress.js", "hints.js", "page.js"))),
        rules=rule_list(model),
    )
    return document(title, body, "".join(names))


def _for_hints(model: Model) -> dict[str, Any]:
    cells = model.board.cells
    one_way = model.rules["one_way"].parts if "one_way" in model.rules else ()
    return {
        "barred": np.searchsorted(cells, [(b, a) for a, b in one_way]).tolist(),
        "required": np.searchsorted(cells, sorted(model.required_moves)).tolist(),
        "optional": np.flatnonzero(model.optional[cells]).tolist(),
        "hasOtherRules": any(rule.key not in DEDUCED_RULES for rule in model.further_rules),
        "shortGap": SHORT_GAP,
        "noun": noun(model),
        "move": "one edge" if model.is_graph else model.a_move,
    }


def _laid_out(solution: Tour, viewport: Viewport) -> tuple[Figure, dict[str, Any]]:
    """The board without its numbers, and the sizes, in squares, by which the script lays those over it."""
    model = solution.model
    layout, cells = lay_out(model, viewport).close_up(), model.board.cells
    figure = marks.board_figure(layout, ruled=True)
    marks.mark_rules(figure, taken=cells)
    scene = figure.bare("")
    type_size = layout.room * min(0.7, 1.12 / typeface.text_width(str(len(solution))))
    smallest = SMALLEST_MARKED if model.maps else SMALLEST_SQUARE
    return figure, {
        "size": np.round(scene.size, 3).tolist(),
        "centres": (layout.centres(cells) - scene.corners[:2]).round(3).tolist(),
        "type": round(type_size, 3),
        "pitches": [max(smallest, round(SMALLEST_TYPE / type_size)), LARGEST_SQUARE],
        "round": model.is_graph or model.tiling == "hex",
    }


def _asset(name: str) -> str:
    return files("tourmodel.puzzles").joinpath(name).read_text("utf-8")
