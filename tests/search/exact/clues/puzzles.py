"""Clue puzzles for tests, and their solutions by brute force."""

from itertools import pairwise

import numpy as np

import tourmodel as tm
from tests.random_models import small_model
from tourmodel.answer.check_tour import tour_faults


def cut_from_a_tour(model, every, seed=0):
    """A clue at every so many steps."""
    tour = tm.solve(model, seed=seed, time_limit=None).tour
    return model.replace(clues={square: step for step, square in enumerate(tour, 1) if step % every == 1})


def numbered_tours(model):
    """Every order of the cells that the checker accepts."""
    cells, neighbours = model.board.cells, {node: [] for node in range(model.board.size)}
    for a, b in zip(model.moves.origins().tolist(), model.moves.to.tolist(), strict=True):
        neighbours[a].append(b)
    paths = [[node] for node in neighbours]
    for _ in cells[1:]:
        paths = [[*path, node] for path in paths for node in neighbours[path[-1]] if node not in path]
    paths = [path for path in paths if not model.closed or path[0] in neighbours[path[-1]]]
    tours = (cells[path] for path in paths)
    fitting = (
        tour
        for tour in tours
        if all(cell in tour[np.array(steps) - 1] for cell, steps in model.clue_steps.items())
    )
    return [tour for tour in (tm.Tour(model, cells) for cells in fitting) if not tour_faults(tour)]


def small_puzzle(seed):
    """A model of 3 to 9 squares. Its clues, and its further rules, mostly come from one of its tours."""
    rng = np.random.default_rng(seed)
    while True:
        model = small_model(int(rng.integers(2**31)), most=9)
        if model.board.size >= 3 and len(model.moves.to) <= 30 and (tours := numbered_tours(model)):
            break
    squares, size = tours[rng.integers(len(tours))].squares, model.board.size
    clues = {}
    for place in rng.permutation(size)[: rng.integers(1, 4)].tolist():
        others = rng.integers(1, size + 1, rng.choice([0, 0, 1, 3])).tolist()
        clues[squares[place]] = others if others and rng.random() < 0.4 else [place + 1, *others]
    rules = {"clues": clues}
    if rng.random() < 0.3:
        rules["order"] = [squares[place] for place in rng.permutation(size)[: rng.integers(2, 4)]]
    if rng.random() < 0.3:
        place = rng.integers(size - 1)
        rules["one_way"] = [squares[place : place + 2][:: rng.choice([1, -1])]]
    return model.replace(**rules)


def move_set(tour):
    return frozenset(map(frozenset, pairwise(tour.line.tolist())))
