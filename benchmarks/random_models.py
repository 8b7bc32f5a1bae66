"""Random models of every awkward kind, and how many of them `auto` decides.

    python -m benchmarks.random_models [--models 3000] [--first 0] [--time-limit 5]

A board with random holes nearly always has a dead end or unequal colours, which would flatter the figures.
So most boards are repaired first: dead ends are peeled, the largest part is kept, and the colours are
balanced. Model n is the same on every machine: `random_model(n)`.
"""

import argparse
import math
from collections import Counter

import numpy as np

import tourmodel as tm
from tourmodel.board.geometry import WRAPS
from tourmodel.board.piece import PIECES
from tourmodel.problem.components import find_parts

FAMILIES = ("strip", "plain", "sparse", "dense", "rooms", "box")


def random_model(number: int, fewest: int = 10, most: int = 100_000) -> tm.Model:
    """The size is spread evenly on a log scale. Half the models are for the knight, and half do not wrap."""
    rng = np.random.default_rng(number)
    family, cells = rng.choice(FAMILIES), math.exp(rng.uniform(math.log(fewest), math.log(most)))
    piece = "knight" if rng.random() < 0.45 else str(rng.choice(list(PIECES)))
    wrap = "none" if rng.random() < 0.4 else str(rng.choice(("none", "torus") if family == "box" else WRAPS))
    mask = random_mask(rng, family, cells, reach=max(map(max, PIECES[piece])))
    model = tm.Model(mask, title=f"{family} {number}", piece=piece, wrap=wrap, closed=rng.random() < 0.55)
    if not mask.all() and rng.random() < 0.9:
        model = repaired(rng, model)
    return with_ends_and_moves(rng, model)


def random_mask(rng: np.random.Generator, family: str, cells: float, reach: int) -> np.ndarray:
    if family == "box":
        sides = rng.dirichlet([3, 3, 3]) * math.log(cells)
        return rng.random([max(2, round(math.exp(side))) for side in sides]) >= rng.choice([0, 0.1])
    thin = rng.integers(reach + 1, 3 * reach + 3)
    rows = thin if family == "strip" else max(3, round(math.sqrt(cells) * rng.uniform(0.5, 1)))
    shape = (rows, max(3, round(cells / rows)))
    holes = {
        "sparse": rng.uniform(0, 0.06),
        "dense": rng.uniform(0.06, 0.35),
        "strip": rng.choice([0, 0, 0.01]),
    }
    mask = rooms(rng, shape) if family == "rooms" else rng.random(shape) >= holes.get(family, 0)
    mask.flat[0] |= not mask.any()
    return mask.T.copy() if rng.random() < 0.5 else mask


def rooms(rng: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
    """A grid of rooms, with a corridor through most of the walls."""
    side, wall = rng.integers(5, max(6, min(shape) // 2)), rng.integers(1, 5)
    mask = np.logical_and.outer(*(np.arange(length) % (side + wall) < side for length in shape))
    for view in (mask, mask.T):
        for top in range(0, view.shape[0], side + wall):
            for left in range(side, view.shape[1], side + wall):
                width = rng.integers(1, 6) * (rng.random() < 0.9)
                door = top + rng.integers(0, side - width + 1)
                view[door : door + width, left : left + wall] = True
    return mask


def repaired(rng: np.random.Generator, model: tm.Model) -> tm.Model:
    """Remove squares until no count shows that there is no tour, or until few would be left."""
    for _ in range(60):
        moves, parts = model.moves, find_parts(model.moves)
        degrees, cells = moves.degrees(), model.board.cells
        tips = np.bincount(moves.leaving(np.flatnonzero(degrees == 2))[1], minlength=moves.size)
        doomed = cells[(degrees < 2) | (tips > 2) | (parts.part != parts.sizes.argmax())]
        if not len(doomed) and not parts.odd.any():
            excess = moves.size - 2 * int(parts.side.sum())
            commoner = np.flatnonzero(parts.side == (excess < 0))
            doomed = cells[rng.permutation(commoner)[: abs(excess) if model.closed or abs(excess) > 1 else 0]]
        if not len(doomed) or len(cells) - len(doomed) < max(10, model.board.mask.size // 4):
            break
        model = model.replace(board=model.board.without(doomed))
    return model


def with_ends_and_moves(rng: np.random.Generator, model: tm.Model) -> tm.Model:
    board, keys = model.board, {}
    ends = board.squares(rng.permutation(board.cells)[: rng.integers(0, 2 if model.closed else 3)])
    keys.update(zip(("start", "end"), ends, strict=False))
    if rng.random() < 0.15:
        moves = [board.squares(board.cells[pair]) for pair in rng.permutation(model.moves.pairs())[:6]]
        keys.update(require=moves[:3], forbid=moves[3:])
    return model.replace(**keys)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--models", type=int, default=3000)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--time-limit", type=float, default=5)
    options = parser.parse_args()
    for board, keys in (
        ("4x500", {}),
        ("3x999", {"closed": False}),
        ("41x41", {"piece": "king"}),
        ("3x8", {}),
    ):
        tm.solve(tm.Model(board, **keys), time_limit=None)  # load the solvers and the compiled code

    kinds, times = Counter[str](), []
    for number in range(options.first, options.first + options.models):
        model = random_model(number)
        answer = tm.solve(model, time_limit=options.time_limit)  # a wrong tour or proof raises
        kind = answer.reason.kind if answer.reason else str(answer.status)
        kinds[kind] += 1
        times.append(
            (answer.seconds, f"{model.title}: {'closed' if model.closed else 'open'} {model}, {kind}")
        )
        if kind in ("unknown", "search"):
            print(f"{answer.seconds:6.2f} s  {times[-1][1]}", flush=True)

    noes = options.models - kinds["tour"] - kinds["unknown"]
    print(", ".join(f"{kind} {count}" for kind, count in kinds.most_common()))
    print(f"decided within {options.time_limit:g} s: {1 - kinds['unknown'] / options.models:.2%}")
    print(f'"no" with a proof: {1 - kinds["search"] / max(1, noes):.2%} of {noes}')
    print(f"median {np.median([seconds for seconds, _ in times]):.3f} s; the slowest that were decided:")
    for seconds, text in sorted((row for row in times if not row[1].endswith("unknown")), reverse=True)[:8]:
        print(f"{seconds:6.2f} s  {text}")


if __name__ == "__main__":
    main()
