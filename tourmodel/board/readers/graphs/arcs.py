"""What the readers of graphs share: the fields of a line, and a board from the edges as they were listed."""

import csv
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from tourmodel.board.board import GraphBoard, Square
from tourmodel.board.readers.files import line_of
from tourmodel.board.reading import Reading, Weights
from tourmodel.errors import InputError
from tourmodel.runtime.memory import reserve
from tourmodel.runtime.words import plural

FLAGS = re.IGNORECASE | re.MULTILINE | re.ASCII
WEIGHT = r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?"
COMMENT = re.compile(r"(?:^|(?<=\s))(?:[#%]|//).*")
MAX_NODES = 50_000_000  # that a file may declare
# Where the third axis and those after it point on the page. No two points of a small lattice then coincide.
DEPTHS = np.array([[0.43, 0.29], [-0.23, 0.37], [0.17, -0.13]])


def graph_reading(
    labels: Sequence[Square],
    ends: np.ndarray,
    *,
    weights: np.ndarray | None = None,
    lines: np.ndarray | None = None,
    is_directed: bool = False,
    pos: np.ndarray | None = None,
    require: np.ndarray | None = None,
    title: str | None = None,
    remarks: Sequence[str] = (),
) -> Reading:
    """`ends` has two cells for each edge, `weights` its number or else NaN, and `lines` its line."""
    reserve(len(labels) + 40 * ends.size, "the graph")
    ends = ends.reshape(-1, 2)
    board = GraphBoard(labels, ends, pos=pos)
    is_move = ends[:, 0] != ends[:, 1]
    one_way = _one_way(ends[is_move], len(labels)) if is_directed else None
    parts = [f"{board} and {plural(len(board.edges), 'edge')}"]
    if one_way is not None:
        parts.append(f"{len(one_way):,} of them one-way")
    if require is not None:
        parts.append(f"{len(require):,} of them fixed")
    if loops := len(ends) - np.count_nonzero(is_move):
        remarks = [*remarks, f"skipped {plural(int(loops), 'loop')}"]
    least = None if weights is None else _least_weights(ends, weights, lines, is_directed)
    note = "; ".join([", ".join(parts), *remarks])
    return Reading(
        board, note, title, require=require, one_way=one_way, weights=least, is_directed=is_directed
    )


def check_order(nodes: int, limit: int = MAX_NODES) -> None:
    if nodes > limit:
        raise InputError(f"the graph has {nodes:,} nodes, and the limit is {limit:,}")


def node_cells(numbers: np.ndarray, size: int, text: str, start: int) -> np.ndarray:
    """The cells of nodes that count from 1, and are listed in `text` from `start`."""
    if len(wild := numbers[(numbers < 1) | (numbers > size)]):
        found = re.compile(rf"(?<!\S)0*{wild[0]}(?!\S)").search(text, start)
        place = f"{line_of(text, found.start())}: " if found else ""
        raise InputError(f"{place}there is no node {wild[0]}: they run from 1 to {size}")
    return numbers - 1


def fields_of(line: str, keep_blanks: bool = False) -> list[str]:
    """A line cut at tabs, semicolons, commas or bars, or else at spaces, without brackets and quotes."""
    bare = line.strip(" ").removeprefix("|").removesuffix("|")
    if (inner := bare.strip("[](){} ,;")) != bare.strip(" ,;") or not keep_blanks:
        bare = inner.strip()
    separator = next((mark for mark in "\t;,|" if mark in bare.strip(" ;")), " ")
    if separator == "|" and bare.count("|") == 1 and len(bare.split()) > 3:  # it sets off a row's name
        bare, separator = bare.replace("|", " "), " "
    try:
        fields = next(csv.reader([bare.strip(" ")], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        fields = bare.split(separator)
    fields = [field.strip(" '") for field in fields]
    if separator in ";\t" and "," in bare:
        fields = [re.sub(r"^(-?[0-9]+),([0-9]+)$", r"\1.\2", field) for field in fields]
    return fields if keep_blanks else [field for field in fields if field]


def on_the_page(points: Any) -> np.ndarray | None:
    """Each point as x and y, with further axes drawn at a slant. None unless all are finite and as long."""
    try:
        given = np.array(points, float)
    except (ValueError, TypeError, OverflowError):
        return None
    if given.ndim != 2 or not 1 <= given.shape[1] <= 2 + len(DEPTHS) or not np.isfinite(given).all():
        return None
    if given.shape[1] > 2:
        given = given[:, np.ptp(given, axis=0) > 0]  # a flat figure stays flat, in whichever plane it lies
    pos = np.zeros((len(given), 2))
    for along, direction in zip(given.T, np.vstack([np.eye(2), DEPTHS]), strict=False):
        pos += along[:, None] * direction
    return pos if np.isfinite(pos).all() else None


def _one_way(arcs: np.ndarray, size: int) -> np.ndarray | None:
    keys, backward = (np.sort(a * size + b) for a, b in (arcs.T, arcs.T[::-1]))
    is_new = np.diff(keys, prepend=-1) != 0
    keys = keys[is_new & (np.searchsorted(backward, keys) == np.searchsorted(backward, keys, side="right"))]
    return np.stack(np.divmod(keys, size), axis=1) if len(keys) else None


def _least_weights(
    ends: np.ndarray, weights: np.ndarray, lines: np.ndarray | None, is_directed: bool
) -> Weights | None:
    """Of parallel edges a tour would take the lightest. One without a weight counts as 1."""
    if np.isnan(weights).all():
        return None
    ends = ends if is_directed else np.sort(ends, axis=1)
    keys = ends[:, 0].astype(np.int64) << 32 | ends[:, 1]
    least = np.arange(len(keys))
    if (np.diff(keys) <= 0).any():
        order = np.lexsort((np.where(np.isnan(weights), 1, weights), keys))
        least = order[np.diff(keys[order], prepend=-1) != 0]
    least = least[~np.isnan(weights[least]) & (ends[least, 0] != ends[least, 1])]
    return (
        Weights(ends[least], weights[least], None if lines is None else lines[least]) if len(least) else None
    )
