"""Small random models, for tests that compare one way of answering with another."""

import numpy as np

import tourmodel as tm

PIECES = ["knight", "knight", "knight", "king", "wazir", "camel", [[0, 2], [1, 1], [0, 1]], [[0, 1], [1, 2]]]
WRAPS = ["none", "none", "none", "cylinder", "mobius", "torus", "klein"]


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
