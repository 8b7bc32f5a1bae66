"""What the readers of graphs share: a board from the edges as they were listed."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from tourmodel.board.board import GraphBoard, Square
from tourmodel.board.readers.files import line_of
from tourmodel.board.reading import Reading, Weights
from tourmodel.errors import InputError, shown
from tourmodel.runtime.memory import reserve
from tourmodel.runtime.words import plural

FLAGS = re.IGNORECASE | re.MULTILINE | re.ASCII
WEIGHT = r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?"
MAX_NODES = 50_000_000  # that a file may declare
# Where the third axis and those after it point on the page. No two points of a small lattice then coincide.
DEPTHS = np.array([[0.43, 0.29], [-0.23, 0.37], [0.17, -0.13]])


def graph_reading(
    labels: Sequence[Square],
    ends: np.ndarray,
    *,
    weights: np.ndarray | None = None,
    lines: np.ndarray | None = None,
    weight_fault: str = "",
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
    if weight_fault:
        least = (least or Weights(ends[:0], np.empty(0)))._replace(fault=weight_fault)
    note = "; ".join([", ".join(parts), *remarks])
    return Reading(
        board, note, title, require=require, one_way=one_way, weights=least, is_directed=is_directed
    )


def listed_reading(
    labels: Sequence[Square],
    ends: np.ndarray,
    weights: np.ndarray,
    ways: Sequence[bool | None],
    *,
    lines: np.ndarray | None = None,
    remarks: Sequence[str] = (),
    **more: Any,
) -> Reading:
    """As `graph_reading`. `ways` says of each edge whether it is one-way, or None if nothing says."""
    ends = ends.reshape(-1, 2)
    is_unsaid = np.array([way is None for way in ways], bool)
    if is_unsaid.any():
        _refuse_two_prices(labels, ends, np.where(is_unsaid, weights, np.nan), lines)
    if is_unsaid.all():
        remarks = [*remarks, "each edge works both ways: for one-way moves, use --read arcs"]
    missing = int(np.count_nonzero(np.isnan(weights) & (ends[:, 0] != ends[:, 1])))
    if missing and not np.isnan(weights).all():
        remarks = [*remarks, f"took 1 for the weight of {plural(missing, 'edge')} without one"]
    if is_directed := any(ways):
        back = np.flatnonzero([not way for way in ways])
        ends, weights = np.vstack([ends, ends[back, ::-1]]), np.append(weights, weights[back])
        lines = None if lines is None else np.append(lines, lines[back])
    return graph_reading(
        labels, ends, weights=weights, lines=lines, is_directed=is_directed, remarks=remarks, **more
    )


def _refuse_two_prices(
    labels: Sequence[Square], ends: np.ndarray, weights: np.ndarray, lines: np.ndarray | None
) -> None:
    if (least := _least_weights(ends, weights, lines, is_directed=True)) is None:
        return
    keys, backward = least.ends @ [len(labels), 1], least.ends @ [1, len(labels)]
    back = np.searchsorted(keys, backward).clip(max=len(keys) - 1)
    differs = (keys[back] == backward) & (least.values[back] != least.values)
    if differs.any():
        at = differs.argmax()
        a, b = (shown(labels[cell]) for cell in least.ends[at].tolist())
        place = "" if least.lines is None else f"line {least.lines[at]} and line {least.lines[back[at]]}: "
        there, home = (f"{value:.15g}" for value in least.values[[at, back[at]]])
        raise InputError(
            f"{place}{a} to {b} weighs {there}, and the way back {home}. If each is one-way, use --read arcs"
        )


def other_number(names: Sequence[str]) -> str:
    """Why edges that have these numbers, and no weight, cannot be priced."""
    names = [
        name for name in names if not re.fullmatch("(?i)(?:edge[ _]?)?(?:id|key|index|label|name)", name)
    ]
    if not names:
        return ""
    return f"the edges have no 'weight', but they have {shown(names[0])}: if that is the cost, rename it"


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
