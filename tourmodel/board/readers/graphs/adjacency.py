"""An adjacency matrix of numbers: the entry in row a and column b is the weight of the edge from a to b."""

import re
from collections.abc import Sequence

import numpy as np

from tourmodel.board.board import Square
from tourmodel.board.readers.graphs.arcs import graph_reading
from tourmodel.board.reading import Reading
from tourmodel.errors import InputError
from tourmodel.runtime.memory import reserve


def from_matrix(
    given: np.ndarray, labels: Sequence[Square] = (), remarks: Sequence[str] = (), is_typed: bool = False
) -> Reading:
    """NaN is a blank. `is_typed` says that it comes from a text, whose author may have left a half out."""
    if given.dtype.kind not in "biuf" or given.ndim != 2 or given.shape[0] != given.shape[1]:
        raise InputError(f"an adjacency matrix is a square of numbers, not {given.shape} of {given.dtype}")
    reserve(24 * given.size + 150 * int(np.count_nonzero(given)), "the adjacency matrix")
    matrix = np.where(given == -1, np.inf, given.astype(float))
    if (matrix < 0).any():
        raise InputError(f"the matrix holds {np.nanmin(matrix):g}. Write -1 or inf where there is no edge")
    remarks = list(remarks) if labels else [*remarks, "nodes are numbered from 0"]
    if great := great_number(matrix):
        matrix[matrix == great] = np.inf
        remarks.append(f"{great:.15g} means no edge")
    remarks += _fill_triangle(matrix, is_typed)
    is_edge = np.isfinite(matrix)
    np.fill_diagonal(is_edge, False)
    if (is_edge & (matrix == 0)).any():
        is_price = _is_zero_a_price(matrix, is_edge)
        is_edge &= (matrix != 0) | is_price
        remarks.append("0 is a price" if is_price else "0 means no edge")
    matrix[~is_edge] = np.inf
    is_directed = not np.array_equal(matrix, matrix.T)
    remarks.append("directed, from row to column" if is_directed else "symmetric, and so not directed")
    ends = np.argwhere(is_edge if is_directed else np.triu(is_edge))
    weights = matrix[tuple(ends.T)]
    return graph_reading(
        labels or range(len(matrix)),
        ends,
        weights=None if (weights == 1).all() else weights,
        is_directed=is_directed,
        remarks=remarks,
    )


def great_number(matrix: np.ndarray) -> float | None:
    """The largest number, if it stands for infinity: it fills the diagonal, or is such as 9999."""
    finite = matrix[np.isfinite(matrix)]
    most = finite.max(initial=0)
    second = finite[finite < most].max(initial=0)
    if not second:  # the only weight, unless it is on the diagonal alone
        is_alone = np.count_nonzero(matrix.diagonal()) == np.count_nonzero(matrix)
        return most if is_alone and most >= 999 else None
    is_diagonal = 2 * np.count_nonzero(matrix.diagonal() == most) > len(matrix)
    is_nines = re.fullmatch("9{3,}", f"{most:.0f}") and most > 2 * second
    is_vast = most >= 10_000 and most >= 100 * second and re.fullmatch("10+|32767|65535", f"{most:.0f}")
    is_past_any_cost = most > 10**9 and second <= 10**6
    return most if is_diagonal or is_nines or is_vast or is_past_any_cost else None


def _is_zero_a_price(matrix: np.ndarray, is_edge: np.ndarray) -> bool:
    """It is if something else means no edge. Among 0 and 1 alone, a blank diagonal does not count."""
    if np.isinf(matrix).any():
        return True
    is_blank = np.isnan(matrix)
    if not np.isin(matrix[is_edge], (0, 1)).all():
        return bool(is_blank.any())
    if is_blank.sum() > is_blank.diagonal().sum():
        raise InputError(
            "the matrix has 1, 0 and blanks: is 0 a price, or no edge? Write -1 where there is no edge"
        )
    return False


def _fill_triangle(matrix: np.ndarray, is_typed: bool) -> list[str]:
    """Mirror a triangle, in place, if the other holds only a mark of no edge that this one never has."""
    upper = np.triu(np.ones(matrix.shape, bool), 1)
    for half in (matrix, matrix.T) if len(matrix) > 2 else ():
        marks = np.nan_to_num(half, nan=-1, posinf=np.inf)
        own, other = marks[upper], marks.T[upper]
        is_empty = other[0] in (-1, 0, np.inf) and (other == other[0]).all()
        if not is_empty or not ((own > 0) & (own < np.inf)).any():
            continue
        if other[0] not in own:
            half.T[upper] = half[upper]
            return ["took the one triangle for both directions"]
        doubt = "only one triangle has edges: fill the other too if they work both ways"
        if is_typed:
            raise InputError(f"{doubt}. If they are one-way, list them, and add --read arcs")
        return [doubt]
    return []


def looks_like_adjacency(matrix: np.ndarray) -> bool:
    """A square of numbers whose diagonal is empty, or whose weights are symmetric. Marks are negative."""
    if matrix.ndim != 2 or not 2 < len(matrix) == matrix.shape[1] <= 5000:
        return False
    if matrix.max() > 1:
        is_even = len(set(matrix.diagonal().tolist())) == 1 and 2 * np.count_nonzero(matrix > 0) > matrix.size
        is_plain = matrix.min() >= 0 and (np.array_equal(matrix, matrix.T) or not matrix.trace())
        return bool(is_even or is_plain)
    return matrix.min() >= 0 and not matrix.diagonal().any()
