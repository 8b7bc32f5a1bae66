"""Solve one named model in a fresh process."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

import tourmodel as tm

ROOT = Path(__file__).resolve().parent.parent


class Result(NamedTuple):
    seconds: float
    peak: int  # bytes of the whole process
    squares: int
    objective: int | None
    bound: int | None


def memory_status(field: str) -> int:
    """Bytes, as Linux reports them. `getrusage` would start from the peak of the parent process."""
    return 1024 * int(Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0])


def with_holes(side: int, holes: int) -> tm.Model:
    """Half of each colour, none within four squares of an edge."""
    rng, mask, half = np.random.default_rng(0), np.ones((side, side), bool), side // 2 - 4
    for colour in (0, 1):
        rows, columns = np.divmod(rng.choice(2 * half * half, holes // 2, replace=False), half)
        mask[4 + rows, 4 + 2 * columns + (rows + colour) % 2] = False
    return tm.Model(mask)


def with_given_moves(side: int) -> tm.Model:
    squares = np.random.default_rng(0).integers(4, side - 4, (8, 2)).tolist()
    moves = [((row, column), (row + 1, column + 2)) for row, column in squares]
    return tm.Model(f"{side}x{side}", require=moves[:4], forbid=moves[4:])


def cat(width: int) -> tm.Model:
    return tm.load(ROOT / "models" / "cat.png", width=width, objective="longest")


MAKERS = {"model": tm.Model, "holes": with_holes, "given": with_given_moves, "cat": cat}


def solved(maker: str, keys: dict, warm_up: dict | None, **options: object) -> Result:
    """The model `MAKERS[maker](**keys)`, after that of `warm_up`. With None, the kernels' cache is empty."""
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        environment |= {"NUMBA_CACHE_DIR": empty} if warm_up is None else {}
        command = [sys.executable, __file__, json.dumps([maker, keys, warm_up, options])]
        return Result(*json.loads(subprocess.check_output(command, env=environment)))


def _solve_here(maker: str, keys: dict, warm_up: dict | None, options: dict) -> Result:
    if warm_up:
        tm.solve(MAKERS[maker](**warm_up), time_limit=None)
    model, began = MAKERS[maker](**keys), time.perf_counter()
    answer = tm.solve(model, **{"time_limit": None, **options})
    seconds = time.perf_counter() - began
    if answer.tour is None:
        sys.exit(f"no tour of {model}: {answer.note or answer.reason.text}")
    return Result(seconds, memory_status("VmHWM"), model.board.size, answer.objective, answer.bound)


if __name__ == "__main__":
    print(json.dumps(_solve_here(*json.loads(sys.argv[1]))))
