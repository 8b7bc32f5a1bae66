"""Random tours, and rules that are read off them, so that a model is known to have a tour."""

from typing import Any

import numpy as np

import tourmodel as tm
from tourmodel.model.moves import Moves
from tourmodel.problem.mates import is_move
from tourmodel.problem.rng import new_rng, randint
from tourmodel.runtime.jit import kernel

BITES, MOST_BITES = 10, 40  # for each square


def shuffled(tour: tm.Tour, seed: int) -> tm.Tour:
    """Another tour of a model without rules, with little trace of the way in which `tour` was found."""
    model = tour.model
    nodes = np.searchsorted(model.board.cells, tour.cells)
    _backbite(model.moves, nodes.copy(), np.argsort(nodes), nodes, model.closed, new_rng(seed))
    return tm.Tour(model, model.board.cells[nodes])


@kernel
def _backbite(
    moves: Moves, path: np.ndarray, place: np.ndarray, kept: np.ndarray, closed: bool, rng: np.ndarray
) -> None:
    """Join an end to a random neighbour, and reverse what lies between them. Keep the last tour met."""
    for bites in range(MOST_BITES * len(path)):
        is_last = randint(rng, 2) == 1
        end = path[-1] if is_last else path[0]
        at = place[moves.to[moves.first[end] + randint(rng, moves.first[end + 1] - moves.first[end])]]
        low, high = (at + 1, len(path) - 1) if is_last else (0, at - 1)
        while low < high:
            path[low], path[high] = path[high], path[low]
            place[path[low]], place[path[high]] = low, high
            low, high = low + 1, high - 1
        is_enough = bites >= BITES * len(path)
        if is_move(moves, path[0], path[-1]) if closed else is_enough:
            for at in range(len(path)):
                kept[at] = path[at]
            if is_enough:
                return


def clues(tour: tm.Tour, number: int, rng: np.random.Generator) -> dict[Any, int]:
    steps = rng.permutation(len(tour))[:number]
    return dict(zip(tour.model.board.squares(tour.cells[steps]), (steps + 1).tolist(), strict=True))


def order(tour: tm.Tour, number: int, rng: np.random.Generator) -> list[Any]:
    return tour.model.board.squares(tour.cells[np.sort(rng.permutation(len(tour))[:number])])


def one_way(tour: tm.Tour, number: int, rng: np.random.Generator) -> list[Any]:
    """Moves of the board at random. Those that the tour makes point its way, and the others either way."""
    board = tour.model.board
    moves = board.cells[rng.permuted(rng.permutation(tour.model.moves.pairs())[:number], axis=1)]
    after = np.full(board.mask.size, -1)
    after[tour.line[:-1]] = tour.line[1:]
    return board.points(np.where(after[moves[:, 1:]] == moves[:, :1], moves[:, ::-1], moves)).tolist()
