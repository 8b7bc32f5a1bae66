"""A stamp: a closed tour of a block, with a *port* on each face.

A port is a move that lies parallel to the next block's port, one leap away, so that a swap can join the two
tours. Its place along the face is counted from the block's first corner, and so suits blocks of any size.
"""

import itertools
from typing import NamedTuple

import numpy as np

from tourmodel.board.board import Board
from tourmodel.board.piece import Piece
from tourmodel.model.model import Model
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.runtime.cores import in_bands
from tourmodel.runtime.jit import kernel
from tourmodel.search.heuristic.weave.stamping.partition import Partition, UnsuitedError
from tourmodel.search.heuristic.weave.weaving import quick_tour
from tourmodel.search.job import Job

PATIENCES = (0, 0, 0, 0, 20_000, 20_000)  # for the kicks of each try; without them there is less to compile


class Stamp(NamedTuple):
    steps: np.ndarray  # the step of each square, from 0; a row for each line along the last axis
    lines: np.ndarray  # how far each of those lines begins from the block's first cell
    exposed: np.ndarray  # the steps of the squares that stay nodes, ascending, with the first and the last
    offsets: np.ndarray  # how far those squares lie from the block's first cell
    segments: np.ndarray  # each i at which the tour goes from exposed[i] to the next by no port


def make_stamp(
    partition: Partition, shape: tuple[int, ...], piece: Piece, job: Job, rng: np.ndarray
) -> Stamp:
    """Raise UnsuitedError if the weave finds no tour of such a block."""
    if max(partition.shape) == 1:
        raise UnsuitedError("the board is a single tile")
    ports = np.concatenate(
        [_ports(partition, shape, piece, axis) for axis, tiles in enumerate(partition.shape) if tiles > 1]
    )
    cells = np.ravel_multi_index(tuple(np.moveaxis(ports, -1, 0)), shape)
    if len(set(cells.flat)) < cells.size:
        raise UnsuitedError("two ports share a square")
    start, end = ports[0]
    graph = TourGraph(
        Model(Board.solid(shape), piece=piece, start=start, end=end, require=ports[1:].tolist())
    )
    if not (tour := next(filter(None, (quick_tour(graph, job, rng, most) for most in PATIENCES)), None)):
        raise UnsuitedError("the weave found no tour of a block")
    steps, offsets = tour.grid - 1, partition.offsets(shape)
    ends = np.sort(steps.ravel()[cells].ravel()).reshape(-1, 2)
    # A segment between squares of one colour is split, so that the contracted graph has two colours too.
    exposed = np.sort(np.append(ends, ends[(ends[:, 1] - ends[:, 0]) % 2 == 0, 0] + 1))
    return Stamp(
        steps.reshape(-1, shape[-1]).astype(np.int32),
        offsets[..., 0].flatten(),
        exposed,
        offsets.ravel()[tour.cells[exposed]],
        np.flatnonzero(~np.isin(exposed, ends[:, 1])),
    )


def _ports(partition: Partition, shape: tuple[int, ...], piece: Piece, axis: int) -> np.ndarray:
    """The two squares of the port on the near face across `axis`, and those on the far face."""
    search = np.minimum(partition.board.shape, partition.side)
    leaps = sorted(piece.directions(len(shape)), key=lambda leap: abs(leap[axis]))
    for across, along in itertools.product(reversed(leaps), leaps):
        if across[axis] > along[axis] >= 0:
            points = np.array([[across, np.add(across, along)], [np.zeros_like(along), along]])
            points -= points.min(axis=(0, 1))
            if (spans := points.max(axis=(0, 1)) + 1 - search).max() <= 0:
                points += np.where(np.arange(len(shape)) == axis, -across[axis], -spans // 2)
                points[1, :, axis] += shape[axis]
                return points
    raise UnsuitedError("the blocks are too thin for a port")


def write(grid: np.ndarray, stamp: Stamp, corners: np.ndarray, numbers: np.ndarray) -> None:
    """Number the hidden squares of the blocks at these first cells, given the exposed squares' `numbers`.

    Along a segment, a square's number is a base plus or minus its step in the stamp.
    """
    long = np.flatnonzero(np.diff(stamp.exposed) > 1)
    starts = stamp.exposed[long].astype(np.int32)
    signs = np.ascontiguousarray(np.sign(numbers[:, long + 1] - numbers[:, long]))
    bases = np.ascontiguousarray(numbers[:, long] - signs * starts)

    def band(first: int, last: int) -> None:
        _write(
            grid, stamp.steps, stamp.lines, starts, corners[first:last], bases[first:last], signs[first:last]
        )

    in_bands(band, len(corners), len(corners) * stamp.steps.size)


@kernel
def _write(
    grid: np.ndarray,
    steps: np.ndarray,
    lines: np.ndarray,
    starts: np.ndarray,
    corners: np.ndarray,
    bases: np.ndarray,
    signs: np.ndarray,
) -> None:
    """Each segment overwrites those before it. Unsigned indices spare the loops a test for negative ones."""
    for block in range(len(corners)):
        for line in range(len(lines)):
            first = corners[block] + lines[line]
            for segment in range(len(starts)):
                start, base, sign = starts[segment], bases[block, segment], signs[block, segment]
                for column in range(steps.shape[1]):
                    step, cell = steps[line, column], np.uint64(first + column)
                    grid[cell] = np.int32(base + sign * step) if step >= start else grid[cell]
