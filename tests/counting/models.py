"""Random small models, and what the backtracker says about them."""

import itertools
import random

import networkx as nx
import numpy as np

from tourmodel import InputError, Model
from tourmodel.search.exact import backtrack
from tourmodel.search.job import Job

MOST_TOURS = 300
FLAT = {
    "king": [(2, 3), (2, 4), (3, 3)],
    "wazir": [(1, 1), (1, 2), (1, 4), (2, 2), (3, 3), (3, 4), (4, 4), (3, 5)],
    "knight": [(3, 3), (3, 4), (4, 4), (3, 7)],
    "0,1 1,2": [(3, 3), (2, 5)],
}


def random_model(seed, rules=False, **fixed):
    """Most have a tour, since given moves, ends and clues are mostly taken from one."""
    dice = random.Random(seed)
    while True:
        try:
            model = Model(**{"closed": dice.random() < 0.5} | _board(dice) | fixed)
            model = model.replace(**_demands(dice, model, rules) | fixed)
        except InputError:
            continue
        if not any(itertools.islice(backtrack.tours(model, Job()), MOST_TOURS, None)):
            return model


def _board(dice):
    kind = dice.choice(["flat", "flat", "flat", "wrapped", "box", "graph"])
    if kind == "graph":
        return {"board": nx.gnp_random_graph(dice.randint(1, 8), 0.6, seed=dice.randrange(10**6))}
    if kind == "box":
        return {"board": dice.choice(["2x2x2", "2x2x3", "1x3x3"]), "piece": "wazir"}
    if kind == "wrapped":
        wrap = dice.choice(["cylinder", "mobius", "torus", "klein"])
        board = dice.choice(["1x5", "2x3", "2x4", "4x2", "3x3"])
        return {"board": board, "wrap": wrap, "piece": dice.choice(["knight", "wazir"])}
    piece = dice.choice(list(FLAT))
    mask = np.ones(dice.choice(FLAT[piece]), bool)
    mask.flat[[dice.randrange(mask.size) for _ in range(dice.choice([0, 0, 0, 1, 2]))]] = False
    return {"board": mask, "piece": piece}


def _demands(dice, model, rules):
    board, demands = model.board, {}
    if rules and (rule := dice.choice(["clues", "clues", "symmetry", "uncrossed"])) != "clues":
        turns = dice.choice(["half-turn", "quarter-turn", "mirror"])
        model = model.replace(**(demands := {rule: turns if rule == "symmetry" else True}))
    tours = list(itertools.islice(backtrack.tours(model, Job()), 20))
    cells = dice.choice(tours).cells if tours else board.cells
    squares = board.points(np.roll(cells, dice.randrange(len(cells)) * model.closed)).tolist()
    moves = board.points(board.cells[model.moves.pairs()]).tolist()
    demands |= {key: squares[at] for key, at in (("start", 0), ("end", -1)) if dice.random() < 0.3}
    for key in ("require", "forbid"):
        demands[key] = dice.sample(moves, min(len(moves), dice.choice([0, 0, 1, 2])))
    if rules and rule == "clues":
        steps = dice.sample(range(len(squares)), min(len(squares), dice.randint(1, 2)))
        demands["clues"] = {
            str(squares[step]): sorted({step + 1, *dice.choices(range(1, len(squares) + 1), k=extra)})
            for step, extra in zip(steps, dice.choices([0, 1, 3], k=2), strict=False)
        }
    return demands


def arcs(tour):
    return frozenset(itertools.pairwise(tour.line.tolist()))


def move_set(tour):
    return frozenset(map(frozenset, arcs(tour)))


def oracle_tours(model):
    return list(backtrack.tours(model, Job()))
