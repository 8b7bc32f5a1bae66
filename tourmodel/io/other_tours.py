"""Anyone's tour: a grid of steps, chess names, coordinates, or the nodes of a graph."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from tourmodel.answer.check_tour import tour_faults
from tourmodel.board.board import MAX_AXES, GraphBoard
from tourmodel.board.readers.choices import names_hex
from tourmodel.board.readers.files import SNIFFED, plain, skipped_lines
from tourmodel.board.readers.grid.cells import MarkGrid, array_grid, read_grid
from tourmodel.errors import InputError, shown
from tourmodel.io import square_lists
from tourmodel.io.moving import located_cells
from tourmodel.io.node_lists import TOUR_SECTION, find_labels, read_tsplib_tour
from tourmodel.io.placing import (
    Flags,
    ParsedAnswer,
    fit_cells,
    fit_coordinates,
    fit_grid,
    fit_names,
)
from tourmodel.model.model import Model

DIALECTS = {  # what some languages print, and the plain way to write it
    r"\b(?:np|numpy)\.u?(?:int|float)[0-9]*\(([-0-9.]++)\)": r"\1",
    r"\[,([0-9]++)\]|\[([0-9]++),\]": r" \1\2 ",  # R's axes
    r"(?<=[0-9]) \. (?=[0-9]++\))": ", ",  # Lisp's pairs
    r"(?<=[\[, ])([0-9]++)[-/]([0-9]++)(?=, ?[0-9]++[-/]|\])": r"(\1, \2)",  # Prolog's
    r"\\(?:hline|(?:begin|end)\{.*|\\)": "",  # LaTeX's tables
    "&": ",",
    r"(?im)^ *+row ?[0-9]++ ?:(?=(?:[^\w\n]++[0-9]++){3})": "",
}
COORDINATES = re.compile(r"[(\[ ]*[0-9]{1,9}(?: *, *[0-9]{1,9})+[)\] ]*")


def tour_from_text(text: str, model: Model | None, flags: Flags, is_csv: bool = False) -> ParsedAnswer:
    if TOUR_SECTION.search(text, 0, SNIFFED):
        return _only_tour(read_tsplib_tour(text, model))
    if model is not None and isinstance(model.board, GraphBoard):
        return _only_tour(_graph_tour(text, model, model.board, is_csv))
    text = plain(text)
    for printed, plainly in DIALECTS.items():
        if re.search(printed, text[:SNIFFED]):
            text = re.sub(printed, plainly, text)
    if names := square_lists.find_names(text):
        return _only_tour(fit_names(names[0], model, flags).remarking(*skipped_lines(names[1])))
    is_hex = names_hex(model.tiling if model else flags.get("tiling"))
    if found := square_lists.find_number_rows(text):
        rows, skipped = found
        points = _as_points(rows, model, in_parentheses="(" in text and "[[" not in text)
        if points is not None and not _is_grid_with_gaps(text, rows, model):
            return _only_tour(fit_coordinates(points, model, flags).remarking(*skipped_lines(skipped)))
    marked = read_grid(text, numbers=True, is_hex=is_hex)
    _refuse_several_grids(marked.cells)
    return _grid_tour(marked, model, flags)


def tour_from_array(array: np.ndarray, model: Model | None, flags: Flags, is_exact: bool) -> ParsedAnswer:
    """A grid of steps, or a row for each square. `is_exact` as for `fit_coordinates`."""
    is_flat_board = model is not None and len(model.board.shape) == 2
    if is_flat_board and array.ndim == 3 and array.shape[1] > 2 and array.shape[2] == 2:  # lists of squares
        if len(array) > 1:
            raise _several(len(array))
        array = array[0]
    marked = array_grid(array)
    is_narrow = array.ndim == 2 and 2 <= array.shape[1] <= MAX_AXES + 1 and marked.cells.min() >= 0
    if is_narrow and (points := _as_points(marked.cells, model, False)) is not None:
        return fit_coordinates(points, model, flags, is_exact)
    return _grid_tour(marked, model, flags, is_array=True)


def tour_from_list(items: Sequence[Any], model: Model | None, flags: Flags, is_exact: bool) -> ParsedAnswer:
    """Python's own values, which are exact, or a JSON list: squares, or the rows of a grid."""
    if not items:
        raise InputError("the tour is empty")
    if model is not None and model.is_graph:
        are_tours = all(isinstance(item, list) and len(item) >= model.board.size for item in items)
        if are_tours and len(items) > 1 and model.board.size > 3:
            raise _several(len(items))
        return _nodes(items, model)
    if is_exact and all(isinstance(item, str) and COORDINATES.fullmatch(item) for item in items):
        items = [list(map(int, re.findall("[0-9]+", item))) for item in items]
    if all(isinstance(item, str) for item in items):
        return tour_from_text("\n".join(items), model, flags)
    if model is not None and any(isinstance(item, str) for item in items):
        return fit_cells(located_cells(items, model.board, "step"), model, "a list of squares")
    try:
        array = np.array(items)
        array = array.astype(float) if array.dtype == object else array  # None, where the tour does not go
    except (ValueError, TypeError, OverflowError):
        raise InputError(f"{shown(items)} is neither a list of squares nor a grid of steps") from None
    if array.ndim == 2 and array.dtype.kind in "iu" and all(isinstance(item, tuple) for item in items):
        points = array if _are_squares(array, model) else _as_points(array, model, True)
        if points is not None:
            return fit_coordinates(points.astype(np.int64), model, flags, is_exact=True)
    return tour_from_array(array, model, flags, is_exact)


def _are_squares(tuples: np.ndarray, model: Model | None) -> bool:
    """Tuples with a number for each axis are, unless they have the board's shape and do not lie on it."""
    if model is None or tuples.shape[1] != len(model.board.shape):
        return False
    return tuples.shape != model.board.shape or bool((tuples < model.board.shape).all())


def _only_tour(parsed: ParsedAnswer) -> ParsedAnswer:
    """A list that visits all its squares, and then all of them again, is several tours."""
    assert parsed.answer.tour is not None
    if parsed.answer.tour.is_listed:
        cells = parsed.answer.tour.cells
        squares = len(np.unique(cells))
        if squares > 2 and len(cells) >= 2 * squares - 1 and len(np.unique(cells[:squares])) == squares:
            raise _several(max(2, (len(cells) + 1) // squares))
    return parsed


def _refuse_several_grids(cells: np.ndarray) -> None:
    ones, last = int(np.count_nonzero(cells == 1)), int(cells.max())
    if 1 < ones < last <= cells.size // ones and (np.bincount(cells[cells > 0])[1:] == ones).all():
        raise _several(ones)


def _several(tours: int) -> InputError:
    return InputError(f"there are {tours:,} tours here. Give one at a time")


def _as_points(rows: np.ndarray, model: Model | None, in_parentheses: bool) -> np.ndarray | None:
    """Short rows of numbers as squares in order, or None if they are a narrow grid of steps."""
    axes = (2, 3) if model is None else (2, 3, len(model.board.shape))
    if (ordered := square_lists.in_step_order(rows)) is not None and ordered.shape[1] in axes:
        return ordered
    width = rows.shape[1]
    if model is not None and rows.shape == model.board.shape:
        return rows if width == 2 and len(rows) > 3 and square_lists.repeats_itself(rows) else None
    fits = width == len(model.board.shape) if model is not None else width == 2 and in_parentheses
    return rows if fits or (width in axes and square_lists.repeats_itself(rows)) else None


def _is_grid_with_gaps(text: str, rows: np.ndarray, model: Model | None) -> bool:
    """A tour that leaves squares out may have just two steps in each row, and so look like coordinates."""
    if model is None or len(rows) > model.board.shape[0] or rows.shape == model.board.shape:
        return False
    try:
        return read_grid(text, numbers=True).cells.shape == model.board.shape
    except InputError:
        return False


def _grid_tour(marked: MarkGrid, model: Model | None, flags: Flags, is_array: bool = False) -> ParsedAnswer:
    cells = marked.cells
    is_line = cells.ndim <= 2 and cells.size == max(cells.shape) and cells.size > 1
    if model is None:
        may_be_line = cells.ndim == 2 and ("piece" in flags or "wrap" in flags)
    else:
        may_be_line = cells.size == max(model.board.shape)
    if is_line and cells.max() > 1 and not may_be_line:
        raise InputError(
            "this is a bare list of numbers, which could be steps or squares. Write a grid's rows on lines "
            "of their own, or each square as row,column; for a graph's nodes, give the graph as the model"
        )
    if (model is None or cells.shape != model.board.shape) and _is_no_grid(cells):
        raise InputError(
            "the same few numbers come again and again, so this is no grid of steps. If they are "
            "squares, write each as (row, column), in the tour's order"
        )
    return fit_grid(marked, model, flags, is_array)


def _is_no_grid(cells: np.ndarray) -> bool:
    sample = cells.ravel()[:2000]
    steps = sample[sample > 0]
    return 1 < len(np.unique(steps)) < len(steps) / 4 and cells.shape[-1] <= square_lists.MOST_NUMBERS


def _graph_tour(text: str, model: Model, graph: GraphBoard, is_csv: bool) -> ParsedAnswer:
    """Nodes in order. Or, as in our CSV, each node's step: when both could be meant, the suffix decides."""
    labels, remarks = find_labels(text, graph)

    def as_nodes() -> ParsedAnswer:
        return _nodes(labels, model).remarking(*remarks)

    def as_steps() -> ParsedAnswer:
        return fit_grid(read_grid(plain(text), numbers=True), model, {})

    if "," not in text and not is_csv:
        return as_nodes()
    for read in (as_steps, as_nodes) if is_csv else (as_nodes, as_steps):
        with suppress(InputError):
            if (found := read()).answer.tour is not None and not tour_faults(found.answer.tour):
                return found
    is_one_full_row = len(labels) == model.board.mask.size and "\n" not in text.strip()
    return as_steps() if is_csv and is_one_full_row else as_nodes()


def _nodes(labels: Sequence[Any], model: Model) -> ParsedAnswer:
    if not labels:
        raise InputError("there are no nodes of the graph here")
    return fit_cells(located_cells(labels, model.board, "step"), model, "a list of nodes")
