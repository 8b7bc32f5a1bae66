"""Small random models, for tests that compare one way of answering with another."""

import random
from contextlib import suppress

import numpy as np

import tourmodel as tm

PIECES = ["knight", "knight", "knight", "king", "wazir", "camel", [[0, 2], [1, 1], [0, 1]], [[0, 1], [1, 2]]]
WRAPS = ["none", "none", "none", "cylinder", "mobius", "torus", "klein"]
NAMED = ["longest", "cheapest", "fewest-turns", "fewest-crossings"]
OWN = [
    "maximize cost",
    "minimize sum(step(s) for s in squares[:3])",
    "maximize sum(turns(s) for s in squares)",
]
OBJECTIVES = [None, None, None, *NAMED, *OWN, ["longest", "cheapest"], ["fewest-turns", "longest"]]


def small_model(seed, most=24, **keys):
    """A board, box or graph of about `most` squares at most, with holes, ends and given moves."""
    rng = np.random.default_rng(seed)
    kind = rng.choice(["flat", "flat", "flat", "box", "graph"])
    if kind == "graph":
        import networkx as nx

        size = int(rng.integers(1, min(most, 13)))
        model = tm.Model(nx.gnp_random_graph(size, rng.uniform(0.25, 0.6), seed=seed))
    else:
        rows = int(rng.integers(1, 6))
        shape = (
            (2, 2, rng.integers(1, most // 4 + 1))
            if kind == "box"
            else (rows, rng.integers(1, most // rows + 1))
        )
        mask = rng.random(shape) >= rng.choice([0, 0.1, 0.2])
        mask.flat[0] = True
        wrap = rng.choice(["none", "torus"] if kind == "box" else WRAPS)
        model = tm.Model(mask, piece=PIECES[rng.integers(len(PIECES))], wrap=str(wrap))
    board, closed = model.board, bool(rng.random() < 0.5)
    moves = board.points(board.cells[rng.permutation(model.moves.pairs())]).tolist()
    if rng.random() < 0.3:
        keys |= {"require": moves[: rng.integers(4)], "forbid": moves[4 : 4 + rng.integers(3)]}
    ends = (
        moves[-1]
        if closed and len(moves) > 7
        else board.points(rng.permutation(board.cells)[: 2 - closed]).tolist()
    )
    keys |= {key: end for key, end in zip(("start", "end"), ends, strict=False) if rng.random() < 0.35}
    return model.replace(closed=closed, **keys)


def with_rules(seed, most=9):
    """A small model with a few rules of any kinds, and perhaps objectives. Most are read off a tour."""
    dice = random.Random(seed)
    while True:
        model = small_model(dice.randrange(1 << 30), most)
        if model.board.size > most or len(model.moves.to) > 5 * most:  # too many tours for the oracle
            continue
        if dice.random() < 0.3:
            model = model.replace(visit=dice.sample(list(model.graph), min(2, model.board.size)))
        tour = tm.solve(model, strategy="backtrack", time_limit=None).tour
        if tour is None or len(tour) < 4:
            continue
        offers = _rules_of(tour, dice)
        keys = {key: offers[key] for key in dice.sample(sorted(offers), dice.randint(1, 3))}
        with suppress(tm.InputError):  # the board lacks the symmetry, or its moves have no shape
            return model.replace(objective=dice.choice(OBJECTIVES), **keys)


def _rules_of(tour, dice):
    squares, moves = tour.squares, list(tour.model.graph.edges)
    a, b, c = sorted(dice.sample(range(len(squares)), 3))
    slip = dice.choice([0, 0, 0, 1])  # which may leave no tour
    first, second = (f"square({_typed(tour.model, squares[step])})" for step in (a, c))
    constraints = [f"step({first}) + 1 < step({second})", f"turns({first}) != turns({second})", "length > 4"]
    return {
        "clues": {squares[b]: b + 1 + slip, squares[a]: [a + 1, c + 1]},
        "order": [squares[a], squares[b], squares[c]],
        "sums": [{"squares": [squares[a], squares[c]], "total": a + c + 2 + slip}],
        "one_way": [squares[a : a + 2], squares[b : b + 2], dice.choice(moves)][: 2 + slip],
        "symmetry": dice.choice(["half-turn", "mirror"]),
        "uncrossed": True,
        "costs": [{dice.choice(["move", "arc"]): move, "cost": dice.randrange(9)} for move in moves],
        "constraints": [dice.choice(constraints)],
    }


def _typed(model, square):
    return f"'{square}'" if model.is_graph else ", ".join(map(str, square))
