"""Even out the colours of a whole board: choose a tour's free ends, and its moves round a wrap."""

import numpy as np

from tourmodel.model.model import Model
from tourmodel.search.heuristic.weave.stamping.partition import Partition, UnsuitedError, colours

SEAM = 200  # cells along each edge of the board among which bridges are looked for


def keeps_colour(model: Model) -> bool:
    """Whether the piece has a leap between squares of one colour."""
    return any(sum(leap) % 2 == 0 for leap in model.piece.leaps)


def surplus(model: Model, partition: Partition, used: list[int]) -> np.ndarray:
    """In each tile: the moves that even squares still need, less those that odd ones do.

    A cell is listed in `used` for each of its moves that is settled: by an end, a bridge or the model.
    """
    used = used + [cell for move in model.fixed_moves for cell in move]
    needs = 2 * partition.excess
    np.subtract.at(needs, partition.tiles(used), colours(model.board, used))
    return needs


def chosen_ends(model: Model, partition: Partition, known: list[int]) -> list[int]:
    """Two ends for an open tour: the `known` ones, and others near them of the colours that are to spare."""
    ends = list(known)
    while len(ends) < 2:
        needs = surplus(model, partition, ends)
        colour = 1 if needs.sum() >= 0 else -1
        tile = np.unravel_index((needs * colour).argmax(), needs.shape)
        for radius in (0, 1, 4, max(needs.shape)):
            near = np.zeros_like(partition.is_full)
            window = tuple(slice(max(0, at - radius), at + radius + 1) for at in tile)
            near[window] = partition.is_full[window]
            if near.any():
                break
        near.flat[near.argmax() + 1 :] = False
        cells = np.setdiff1d(partition.cells(near), [*ends, *model.needed_cells])
        if not len(cells := cells[colours(model.board, cells) == colour]):
            raise UnsuitedError("there is no room for an end")
        ends.append(int(cells[0]))
    return ends


def chosen_bridges(model: Model, excess: int, ends: list[int]) -> np.ndarray:
    """Moves round a wrap between squares of one colour, enough to use up an `excess` of moves."""
    board, bridges, taken = model.board, list[list[int]](), {*ends, *model.needed_cells}
    if excess and model.wrap != "none":
        last, strides = board.mask.size - 1, np.cumprod([1, *board.shape[:0:-1]])[::-1]
        edges = [
            last - np.arange(min(SEAM, n)) * stride for n, stride in zip(board.shape, strides, strict=True)
        ]
        cells = np.unique(np.concatenate(edges))
        a, b = map(np.concatenate, zip(*model.geometry.moves_from(cells[board.holds(cells)]), strict=True))
        fits = (colours(board, a) == np.sign(excess)) & (colours(board, b) == np.sign(excess))
        for move in sorted(np.sort([a[fits], b[fits]], axis=0).T.tolist(), reverse=True):
            is_free = taken.isdisjoint(move) and tuple(move) not in model.forbidden_moves
            if is_free and 2 * len(bridges) < abs(excess):
                bridges.append(move)
                taken.update(move)
    if 2 * len(bridges) != abs(excess):
        raise UnsuitedError("the colours do not balance")
    return np.array(bridges, np.int32).reshape(-1, 2)
