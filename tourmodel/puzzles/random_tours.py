"""Shuffle a tour, so that nothing shows of the way in which a solver made it."""

import math
import random
from collections.abc import Collection

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.model.model import Model
from tourmodel.puzzles.uniqueness import random_tour, with_clues
from tourmodel.rules.symmetry import Symmetry
from tourmodel.search.job import Job

BITES_PER_SQUARE, MOST_BITES = 80, 200_000
LONGEST_WALK = 4  # bites for each square, after which an end that has not come home is put back
WINDOW, SWEEPS = 48, 4  # the squares that are solved anew at a time, and how often each is, on average
CONFLICTS = 500  # for one window
DIRECTIONS = (1, -1)


def shuffled(model: Model, nodes: list[int], rng: random.Random, job: Job) -> list[int]:
    """From the nodes of one tour of `model`, those of a random one."""
    if model.board.size < 3:
        return nodes
    shuffle = _by_windows if model.further_rules else _by_backbiting
    return shuffle(model, nodes, rng, job)


def _by_backbiting(model: Model, nodes: list[int], rng: random.Random, job: Job) -> list[int]:
    """An open tour is a cycle too, through a dummy node, and its given ends are fixed moves of that."""
    cells, dummy = model.board.cells, len(nodes)
    neighbours = [model.moves.neighbours(node).tolist() for node in range(dummy)]
    fixed = np.searchsorted(cells, list(model.fixed_moves)).tolist()
    if not model.closed:
        neighbours = [*([*others, dummy] for others in neighbours), list(range(dummy))]
        fixed += [[end, dummy] for end in np.searchsorted(cells, model.given_ends).tolist()]
        nodes = [*nodes, dummy]
    cycle = backbite(nodes, neighbours, {move for a, b in fixed for move in ((a, b), (b, a))}, rng, job)
    cycle = cycle[:: rng.choice(DIRECTIONS)]
    if model.closed:
        return np.searchsorted(cells, Tour.from_cycle(model, cells[cycle]).cells).tolist()
    path = cycle[cycle.index(dummy) + 1 :] + cycle[: cycle.index(dummy)]
    is_backward = cells[path[-1]] == model.start_cell or cells[path[0]] == model.end_cell
    return path[::-1] if is_backward else path


def backbite(
    nodes: list[int],
    neighbours: list[list[int]],
    fixed: Collection[tuple[int, int]],
    rng: random.Random,
    job: Job,
) -> list[int]:
    """Cut the cycle at random, and let one end wander until it is beside the other again. Many times over.

    The end bites: it joins one of its neighbours, whose next node becomes the end.
    """
    size, cycle, bites = len(nodes), np.array(nodes), 0
    steps, step_of = np.arange(size), np.empty(size, int)
    while bites < min(BITES_PER_SQUARE * size, MOST_BITES):
        cut = rng.randrange(size)
        bites += 1
        path = np.concatenate([cycle[cut:], cycle[:cut]])[:: rng.choice(DIRECTIONS)]
        home, end = int(path[0]), int(path[-1])
        step_of[path] = steps
        if (end, home) in fixed:
            continue
        for _ in range(LONGEST_WALK * size):
            job.check()
            bitten = rng.choice(neighbours[end])
            bites += 1
            if bitten == home:
                cycle = path
                break
            after = step_of[bitten] + 1
            if (bitten, int(path[after])) not in fixed:
                path[after:] = path[: after - 1 : -1]
                step_of[path[after:]] = steps[after:]
                end = int(path[-1])
    return np.roll(cycle, rng.randrange(size)).tolist()


def _by_windows(model: Model, nodes: list[int], rng: random.Random, job: Job) -> list[int]:
    """Bites would break the rules. So forget the steps in one window after another, and solve at random."""
    if model.closed and not model.is_numbered and not model.given_ends:
        nodes = np.roll(nodes, rng.randrange(len(nodes))).tolist()
    if model.is_reversible and not model.given_ends:
        nodes = nodes[:: rng.choice(DIRECTIONS)]
    for turn in range(math.ceil(SWEEPS * model.board.size / WINDOW)):
        if turn % 2:
            first = rng.randrange(-WINDOW // 2, len(nodes))
            window = set(nodes[max(0, first) : first + WINDOW])
        else:
            window = _around(model, rng.choice(nodes))
        if isinstance(symmetry := model.rules.get("symmetry"), Symmetry):
            cells = model.board.cells[sorted(window)]
            for _ in range(3):
                cells = symmetry.image(cells, model.board)
                window.update(np.searchsorted(model.board.cells, cells).tolist())
        window.discard(rng.choice(nodes))  # one clue at least, for the clauses to number the tour by
        kept = {step: node for step, node in enumerate(nodes) if node not in window}
        nodes = random_tour(with_clues(model, kept), rng, job, CONFLICTS) or nodes
    return nodes


def _around(model: Model, centre: int) -> set[int]:
    """The nodes nearest to `centre`: on a board by distance, and on a graph by moves."""
    if not model.is_graph:
        points = model.board.points(model.board.cells)
        return set(np.argsort(((points - points[centre]) ** 2).sum(axis=1), kind="stable")[:WINDOW].tolist())
    found = [centre]
    for node in found:
        if len(found) < WINDOW:
            found += [other for other in model.moves.neighbours(node).tolist() if other not in found]
    return set(found[:WINDOW])
