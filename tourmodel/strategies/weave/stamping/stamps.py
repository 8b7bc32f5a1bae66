"""A stamp: a closed tour of a block, with a *port* on each face.

A port is a move that lies parallel to the next block's port, one leap away, so that a swap can join the two
tours. Its place along the face is counted from the block's first corner, and so suits blocks of any size.
"""

import itertools
from typing import NamedTuple

import numpy as np

from tourmodel.board.board import Board
from tourmodel.board.piece import Piece
from tourmodel.cores import in_bands
from tourmodel.graph.tour_graph import TourGraph
from tourmodel.jit import kernel
from tourmodel.model.model import Model
from tourmodel.strategies.job import Job
from tourmodel.strategies.weave.stamping.partition import Partition, UnsuitedError
from tourmodel.strategies.weave.weaving import quick_tour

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
        steps.reshape(-1, shape[-1]).astype(np.uint32),
        offsets[..., 0].flatten(),
        exposed,
        offsets.ravel()[tour.cells[exposed]],
        np.flatnonzero(~np.isin(exposed, ends[:, 1])),
    )


def _ports(partition: Partition, shape: tuple[int, ...], piece: Piece, axis: int) -> np.ndarray:
    """The two squares of the port on the near face across `axis`, and those on the far face."""
    room = np.minimum(partition.board.shape, partition.side)
    leaps = sorted(piece.directions(len(shape)), key=lambda leap: abs(leap[axis]))
    for across, along in itertools.product(reversed(leaps), leaps):
        if across[axis] > along[axis] >= 0:
            points = np.array([[across, np.add(across, along)], [np.zeros_like(along), along]])
            points -= points.min(axis=(0, 1))
            if (spans := points.max(axis=(0, 1)) + 1 - room).max() <= 0:
                points += np.where(np.arange(len(shape)) == axis, -across[axis], -spans // 2)
                points[1, :, axis] += shape[axis]
                return points
    raise UnsuitedError("the blocks are too thin for a port")


def write(grid: np.ndarray, stamp: Stamp, corners: np.ndarray, numbers: np.ndarray) -> None:
    """Number the blocks at these first cells of a flat grid, given the `numbers` of their exposed squares."""

    def band(first: int, last: int) -> None:
        table = np.empty(stamp.steps.size, np.int32)
        _write(grid, stamp.steps, stamp.lines, stamp.exposed, corners[first:last], numbers[first:last], table)

    in_bands(band, len(corners), len(corners) * stamp.steps.size)


@kernel
def _write(
    grid: np.ndarray,
    steps: np.ndarray,
    lines: np.ndarray,
    exposed: np.ndarray,
    corners: np.ndarray,
    numbers: np.ndarray,
    table: np.ndarray,
) -> None:
    """`table` gets the number of each step. Unsigned indices spare the loops a test for negative ones."""
    for block in range(len(corners)):
        for at in range(len(exposed) - 1):
            here, there = numbers[block, at], numbers[block, at + 1]
            sign = np.int32(there > here) - np.int32(there < here)
            for step in range(exposed[at + 1] - exposed[at]):
                table[np.uint64(exposed[at] + step)] = here + sign * step
        table[len(table) - 1] = numbers[block, len(exposed) - 1]
        for line in range(len(lines)):
            first = corners[block] + lines[line]
            for column in range(steps.shape[1]):
                grid[np.uint64(first + column)] = table[steps[line, column]]
