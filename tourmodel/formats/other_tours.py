"""Anyone's tour: a grid of steps, chess names, coordinates, or the nodes of a graph."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from tourmodel.answer.check_tour import tour_faults
from tourmodel.board.board import MAX_AXES, GraphBoard
from tourmodel.board.readers.files import plain
from tourmodel.board.readers.grid.table import Table, array_table, read_table
from tourmodel.board.readers.sources import SNIFFED
from tourmodel.errors import InputError, shown
from tourmodel.formats import square_lists
from tourmodel.formats.placing import (
    Flags,
    Found,
    MisfitError,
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


def tour_from_text(text: str, model: Model | None, flags: Flags, is_csv: bool = False) -> Found:
    if model is not None and isinstance(model.board, GraphBoard):
        return _graph_tour(text, model, is_csv)
    text = plain(text)
    for printed, plainly in DIALECTS.items():
        if re.search(printed, text[:SNIFFED]):
            text = re.sub(printed, plainly, text)
    if (names := square_lists.find_names(text)) is not None:
        return fit_names(names, model, flags)
    rows = square_lists.find_number_rows(text)
    if rows is not None and (points := _as_points(rows, model, "(" in text and "[[" not in text)) is not None:
        return fit_coordinates(points, model, flags)
    return _grid_tour(read_table(text, numbers=True), model, flags)


def tour_from_array(array: np.ndarray, model: Model | None, flags: Flags) -> Found:
    table = array_table(array)
    is_narrow = array.ndim == 2 and 2 <= array.shape[1] <= MAX_AXES + 1 and table.cells.min() >= 0
    if is_narrow and (points := _as_points(table.cells, model, False)) is not None:
        return fit_coordinates(points, model, flags)
    return _grid_tour(table, model, flags, is_array=True)


def tour_from_list(items: Sequence[Any], model: Model | None, flags: Flags) -> Found:
    """Python's own values: squares, or the rows of a grid."""
    if not items:
        raise InputError("the tour is empty")
    if model is not None and model.is_graph:
        return _nodes(items, model)
    if all(isinstance(item, str) for item in items):
        return tour_from_text("\n".join(items), model, flags)
    try:
        array = np.array(items)
        array = array.astype(float) if array.dtype == object else array  # None, where the tour does not go
    except (ValueError, TypeError, OverflowError):
        raise InputError(f"{shown(items)} is neither a list of squares nor a grid of steps") from None
    are_squares = array.ndim == 2 and array.dtype.kind == "i" and all(isinstance(i, tuple) for i in items)
    if are_squares and (points := _as_points(array, model, True)) is not None:
        return fit_coordinates(points, model, flags)
    return tour_from_array(array, model, flags)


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


def _grid_tour(table: Table, model: Model | None, flags: Flags, is_array: bool = False) -> Found:
    cells = table.cells
    is_line = cells.ndim <= 2 and cells.size == max(cells.shape) > 1 and cells.max() > 1
    expected = "piece" in flags or "wrap" in flags if model is None else cells.size == max(model.board.shape)
    if is_line and not (expected and (model or cells.ndim == 2)):
        raise InputError(
            "this is a bare list of numbers, which could be steps or squares. Write a grid's rows on lines "
            "of their own, or each square as row,column; for a graph's nodes, give the graph as the model"
        )
    if (model is None or cells.shape != model.board.shape) and _is_no_grid(cells):
        raise InputError(
            "the same few numbers come again and again, so this is no grid of steps. If they are "
            "squares, write each as (row, column), in the tour's order"
        )
    return fit_grid(table, model, flags, is_array)


def _is_no_grid(cells: np.ndarray) -> bool:
    sample = cells.ravel()[:2000]
    steps = sample[sample > 0]
    return 1 < len(np.unique(steps)) < len(steps) / 4 and cells.shape[-1] <= square_lists.MOST_NUMBERS


def _graph_tour(text: str, model: Model, is_csv: bool) -> Found:
    """Nodes in order. Or, as in our CSV, each node's step: when both could be meant, the suffix decides."""
    labels = square_lists.find_labels(text, {str(label) for label in model.board.labels})  # type: ignore[attr-defined]

    def as_nodes() -> Found:
        return _nodes(labels, model)

    def as_steps() -> Found:
        return fit_grid(read_table(plain(text), numbers=True), model, {})

    if "," not in text and not is_csv:
        return as_nodes()
    for read in (as_steps, as_nodes) if is_csv else (as_nodes, as_steps):
        with suppress(InputError):
            if (found := read()).answer.tour is not None and not tour_faults(found.answer.tour):
                return found
    return (
        as_steps()
        if is_csv and len(labels) == model.board.mask.size and "\n" not in text.strip()
        else as_nodes()
    )


def _nodes(labels: Sequence[Any], model: Model) -> Found:
    if not labels:
        raise InputError("there are no nodes of the graph here")
    cells = []
    for step, label in enumerate(labels, 1):
        try:
            cells.append(model.board.locate(label))
        except (InputError, TypeError):
            raise MisfitError(f"step {step}, {shown(label)}, is not a node of the graph") from None
    return fit_cells(np.array(cells), model, "a list of nodes")
