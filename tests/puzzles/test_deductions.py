import itertools
import random

import networkx as nx
import numpy as np
import pytest

import tourmodel as tm
from tourmodel.puzzles.deductions import DEDUCTIONS, Grid, Neighbours, grade
from tourmodel.puzzles.uniqueness import with_clues
from tourmodel.search.exact.backtrack import tours
from tourmodel.search.job import Job

HIDATO = {"piece": "king", "closed": False}


def nodes_of(tour):
    return np.searchsorted(tour.model.board.cells, tour.cells).tolist()


@pytest.mark.parametrize(
    "model",
    [
        tm.Model("3x4", **HIDATO, require=["b2-c2", "a1-b1"], one_way=["c3-d3", "b3-b2"]),
        tm.Model("3x4", piece="king", require=["b2-c2"]),
        tm.Model("4x5", closed=False),
        tm.Model("3x4", **HIDATO, visit=["a1", "b2", "d3", "c1", "d1"], end="a3"),
        tm.Model(nx.petersen_graph(), closed=False),
    ],
    ids=str,
)
def test_a_deduction_holds_in_every_solution(model):
    rng, neighbours, made = random.Random(0), Neighbours(model), 0
    for seed in range(30):
        hidden = nodes_of(next(tours(model, Job(seed=seed))))
        steps = [0, len(hidden) - 1, *rng.sample(range(len(hidden)), len(hidden) // 4)]
        clues = {step: hidden[step] for step in steps}
        solutions = list(map(nodes_of, tours(with_clues(model, clues), Job())))
        grid = Grid(neighbours, clues)
        while found := list(itertools.chain(*(find(grid) for find in DEDUCTIONS["hard"]))):
            assert all(solution[step] == node for step, node in found for solution in solutions)
            grid.write(*rng.choice(found))
            made += 1
        assert grid.nodes == Grid(neighbours, clues).deduce("hard").nodes, "the order does not matter"
    assert made > 10


def test_grades_of_one_board():
    neighbours = Neighbours(tm.Model("2x3", **HIDATO))
    assert grade(neighbours, {0: 0, 1: 3, 2: 1, 3: 4, 5: 5}) == "easy"
    assert grade(neighbours, {0: 0, 2: 1, 3: 2, 5: 4}) == "easy"
    assert grade(neighbours, {0: 0, 5: 5}) is None


def test_a_corner_is_a_dead_end():
    grid = Grid(Neighbours(tm.Model("8x8")), {0: 10, 63: 27})  # c7 is one of the two ways into a8
    assert not grid.simplest("easy")
    assert grid.simplest("medium") == [(1, 0)]
