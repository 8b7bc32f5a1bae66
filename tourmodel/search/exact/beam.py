"""The longest uncrossed tour by beam search, which CP-SAT is slow both to find and to prove.

All that the rest of a path depends on is its head, the square where it must finish, and the moves still
open to it. Paths of one length that agree in these are merged, and those with the most moves open are kept.
A beam that drops none is exhaustive.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.model.model import Model
from tourmodel.model.orbits import orbits
from tourmodel.model.pairs import crossing_pairs
from tourmodel.runtime.jit import helper, kernel
from tourmodel.runtime.memory import reserve
from tourmodel.search.job import Job

MOST_SQUARES, MOST_ARCS = 2500, 20_000
FIRST_WIDTH = 4
MOST_WORK = 8_000_000  # the widest beam, times the squares
ANYWHERE = -1
HEAD, GOAL, OPEN = range(3)  # a path's row: two nodes, and then a set of moves as words of 64 bits
PRIME = 2**41 - 21  # for hashing


class Graph(NamedTuple):
    """The moves of a model, numbered. Sets of them are rows of words."""

    first: np.ndarray
    to: np.ndarray
    move: np.ndarray  # the number of each entry of `to`
    crossing: np.ndarray  # for each move: itself, and those that it crosses
    touching: np.ndarray  # for each node: its moves


class Layer(NamedTuple):
    """Paths of one length."""

    paths: np.ndarray
    parents: np.ndarray  # the place of each in the layer before
    room: np.ndarray  # twice the number of its open moves


def suits(model: Model) -> bool:
    is_plain = model.demands == {"uncrossed", "longest"} and not model.fixed_moves
    return is_plain and model.board.mask.size <= MOST_SQUARES and len(model.moves.to) <= MOST_ARCS


def offer_longest(model: Model, job: Job) -> None:
    """Offer the tours of ever wider beams. One that is exhaustive makes the best tour the bound."""
    job.say("searching with a beam")
    graph, width = _graph(model), FIRST_WIDTH
    widest = MOST_WORK // model.board.size if _crosses_often(model) else FIRST_WIDTH
    while width <= widest and not job.is_optimal:
        if _search(model, graph, width, job):
            if job.best is not None:
                job.tighten(len(job.best), model.objective)
            return
        width *= 3


def _crosses_often(model: Model) -> bool:
    """As a knight does. CP-SAT soon proves the optimum of a piece that can fill a board, such as the king."""
    leaps = model.piece.leaps
    return (0, 1) not in leaps and any(0 < short < long for short, long in leaps)


def _graph(model: Model) -> Graph:
    moves, node = model.moves, {square: at for at, square in enumerate(model.graph)}
    origins = moves.origins()
    keys, move = np.unique(
        np.minimum(origins, moves.to) * moves.size + np.maximum(origins, moves.to), return_inverse=True
    )
    number = {divmod(key, moves.size): at for at, key in enumerate(keys.tolist())}
    crossing, touching = (np.zeros((rows, len(keys) // 64 + 1), np.int64) for rows in (len(keys), moves.size))
    pairs = [
        [number[min(node[a], node[b]), max(node[a], node[b])] for a, b in pair]
        for pair in crossing_pairs(model)
    ]
    one, other = np.array(pairs, np.int64).reshape(-1, 2).T
    for sets, rows, members in (
        (crossing, one, other),
        (crossing, other, one),
        (crossing, move, move),
        (touching, origins, move),
    ):
        np.bitwise_or.at(sets, (rows, members >> 6), 1 << (members & 63))
    return Graph(*moves, move, crossing, touching)


def _beginnings(model: Model, graph: Graph) -> np.ndarray:
    """From a given end, or else from one square of each orbit. A loop begins in its lowest orbit."""
    cells, paths = model.board.cells, []
    orbit, ends = orbits(model)[cells], np.searchsorted(cells, model.given_ends).tolist()
    moves = np.bitwise_or.reduce(graph.touching)
    for first in ends[:1] or np.flatnonzero(orbit == cells).tolist():
        paths.append([first, first if model.closed else [*ends[1:], ANYWHERE][0], *moves])
        if model.closed:
            moves = moves & ~np.bitwise_or.reduce(graph.touching[orbit == cells[first]])
    return np.array(paths, np.int64)


def _search(model: Model, graph: Graph, width: int, job: Job) -> bool:
    """Offer the tours that a beam of this width meets. Return whether it was exhaustive."""
    paths, is_exhaustive = _beginnings(model, graph), True
    heads, parents = [paths[:, HEAD]], [np.zeros(len(paths), np.int32)]
    while len(paths):
        length, best = len(heads) - model.closed, 0 if job.best is None else len(job.best)
        is_home = (paths[:, HEAD] == paths[:, GOAL]) & (len(heads) > 1)
        if length > best and len(tours := np.flatnonzero(is_home | (paths[:, GOAL] == ANYWHERE))):
            job.offer(_tour(model, heads, parents, tours[0]))
            best = length
        layer = _extended(graph, paths, np.flatnonzero(~is_home), best - length, job)
        is_exhaustive &= len(layer.room) <= width
        kept = np.argsort(-layer.room, kind="stable")[:width]
        paths = layer.paths[kept]
        heads.append(paths[:, HEAD].astype(np.int16))
        parents.append(layer.parents[kept])
    return is_exhaustive


def _tour(model: Model, heads: list[np.ndarray], parents: list[np.ndarray], place: int) -> Tour:
    nodes = []
    for head, parent in zip(heads[::-1], parents[::-1], strict=True):
        nodes.append(head[place])
        place = parent[place]
    cells = model.board.cells[nodes[::-1]]
    if model.closed:
        return Tour.from_cycle(model, cells[1:])
    return Tour(model, cells[::-1] if cells[0] == model.end_cell else cells)


def _extended(graph: Graph, paths: np.ndarray, chosen: np.ndarray, lack: int, job: Job) -> Layer:
    """The different paths that are a move longer than a `chosen` one, and may gain over `lack` squares."""
    most, nodes = int(np.diff(graph.first)[paths[chosen, HEAD]].sum()), len(graph.touching)
    reserve(most * (paths[0].nbytes + 40), "a wider beam")
    layer = Layer(np.empty((most, paths.shape[1]), np.int64), *np.empty((2, most), np.int32))
    table, scratch = np.full(2 * most + 1, -1, np.int32), np.zeros((2, nodes + 1), np.int64)
    count = _extend(graph, paths, chosen, lack, layer, table, scratch, np.empty_like(paths[0]), job.halt)
    job.check()
    return Layer(*(array[:count] for array in layer))


@kernel
def _extend(
    graph: Graph,
    paths: np.ndarray,
    chosen: np.ndarray,
    lack: int,
    layer: Layer,
    table: np.ndarray,
    scratch: np.ndarray,
    rest: np.ndarray,
    halt: np.ndarray,
) -> int:
    count = visit = 0
    for place in range(len(chosen)):
        path = paths[chosen[place]]
        head, goal = path[HEAD], path[GOAL]
        for at in range(graph.first[head], graph.first[head + 1]):
            if halt[0] or not _holds(path, graph.move[at]):
                continue
            longer, visit = layer.paths[count], visit + 1
            longer[HEAD], longer[GOAL] = graph.to[at], goal
            for word in range(len(path) - OPEN):
                spent = graph.crossing[graph.move[at], word] | graph.touching[head, word] * (head != goal)
                rest[OPEN + word], longer[OPEN + word] = path[OPEN + word] & ~spent, 0
            reached, room = _flood(graph, rest, longer, scratch, visit)
            if (
                reached > lack
                and (goal == ANYWHERE or scratch[1, goal] == visit)
                and _is_new(layer.paths, count, table)
            ):
                layer.parents[count], layer.room[count] = chosen[place], room
                count += 1
    return count


@helper
def _holds(path: np.ndarray, move: int) -> int:
    return path[OPEN + (move >> 6)] >> (move & 63) & 1


@helper
def _flood(
    graph: Graph, rest: np.ndarray, path: np.ndarray, scratch: np.ndarray, visit: int
) -> tuple[int, int]:
    """Give `path` the moves of `rest` that its head can reach. Return the nodes reached, and the room."""
    queue, seen = scratch[0], scratch[1]
    queue[0], seen[path[HEAD]] = path[HEAD], visit
    done, reached, room = 0, 1, 0
    while done < reached:
        node, done = queue[done], done + 1
        for at in range(graph.first[node], graph.first[node + 1]):
            other, is_open = graph.to[at], _holds(rest, graph.move[at])
            is_new = is_open & (seen[other] != visit)
            queue[reached], seen[other] = other, max(seen[other], visit * is_open)
            reached, room = reached + is_new, room + is_open
        for word in range(len(path) - OPEN):
            path[OPEN + word] |= rest[OPEN + word] & graph.touching[node, word]
    return reached, room


@helper
def _is_new(paths: np.ndarray, row: int, table: np.ndarray) -> bool:
    """Enter a row of `paths` in a hash table, unless an equal one is there."""
    key = 0
    for word in range(paths.shape[1]):
        key = (key * 1_000_003 + paths[row, word] % PRIME) % PRIME
    slot = key % len(table)
    while table[slot] >= 0:
        differs = False
        for word in range(paths.shape[1]):
            differs |= paths[row, word] != paths[table[slot], word]
        if not differs:
            return False
        slot = (slot + 1) % len(table)
    table[slot] = row
    return True
