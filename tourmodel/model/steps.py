"""The steps at which each square could be visited, given the clues. A solver is slow to find this out."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from tourmodel.model.model import Model
from tourmodel.runtime.budget import checkpoint
from tourmodel.runtime.memory import reserve

# Squares up to which the table is worth making, and worth handing to CP-SAT. It grows with their square.
MOST_TO_CHECK, MOST_TO_NARROW = 4096, 1600


def can_narrow(model: Model, most: int = MOST_TO_NARROW) -> bool:
    return bool(model.clue_steps) and model.covers_all and model.board.size <= most


def clues_clash(model: Model) -> bool:
    """Whether distances and colours alone rule out the clues."""
    return can_narrow(model, MOST_TO_CHECK) and not all(_narrowed(model, _given(model)))


def possible_steps(model: Model, within: np.ndarray | None = None) -> np.ndarray:
    """`possible[k, v]` is false where no tour has node v at step k + 1. All is false if the clues clash.

    Only tours that lie `within` another such table count.
    """
    size, sets = model.board.size, _given(model)
    reserve(2 * size**2, f"the table of steps on {model.board}")
    if within is not None:
        rows = np.packbits(within.T, axis=1, bitorder="little")
        sets = [
            steps & int.from_bytes(row.tobytes(), "little") for steps, row in zip(sets, rows, strict=True)
        ]
    packed = b"".join(steps.to_bytes((size + 7) // 8, "little") for steps in _narrowed(model, sets))
    table = np.frombuffer(packed, np.uint8).reshape(size, -1)
    return np.unpackbits(table, axis=1, count=size, bitorder="little").view(bool).T


def arcs_of(model: Model) -> tuple[np.ndarray, np.ndarray]:
    """The tails and the heads of the moves, each in every direction that `one_way` allows."""
    tails, heads = model.moves.origins().astype(np.int64), model.moves.to.astype(np.int64)
    if one_way := model.rules.get("one_way"):
        sources, targets = np.searchsorted(model.board.cells, one_way.parts).T
        is_allowed = ~np.isin(heads * model.board.size + tails, sources * model.board.size + targets)
        return tails[is_allowed], heads[is_allowed]
    return tails, heads


def _given(model: Model) -> list[int]:
    """Each node's steps as a set of bits, by the clues and the ends alone. Bit k stands for step k + 1."""
    size = model.board.size
    sets = [(1 << size) - 1] * size
    for rule in model.rules.values():
        nodes = np.searchsorted(model.board.cells, list(rule.steps)).tolist()
        for node, steps in zip(nodes, rule.steps.values(), strict=True):
            sets[node] &= sum(1 << (step - 1) % size for step in steps)
    return sets


def _narrowed(model: Model, sets: list[int]) -> list[int]:
    """A node's step follows that of one neighbour and precedes that of another. No two nodes share a step."""
    size, moves = model.board.size, model.moves
    to, first = moves.to.tolist(), moves.first.tolist()
    neighbours = behind = ahead = [to[first[node] : first[node + 1]] for node in range(size)]
    if "one_way" in model.rules:
        behind, ahead = [[] for _ in sets], [[] for _ in sets]
        for tail, head in np.column_stack(arcs_of(model)).tolist():
            ahead[tail].append(head)
            behind[head].append(tail)
    last = 1 << size - 1
    waiting: Iterable[int] = range(size)
    while waiting := {*waiting, *(other for node in _keep_distinct(sets) for other in neighbours[node])}:
        checkpoint()
        changed = []
        for node in sorted(waiting):
            earlier = _union(sets, behind[node])
            later = earlier if ahead is behind else _union(sets, ahead[node])
            after = earlier << 1 | (not model.closed or earlier >= last)
            before = later >> 1 | last * (not model.closed or later & 1)
            if (steps := sets[node] & after & before) != sets[node]:
                sets[node] = steps
                changed.append(node)
        if not all(sets):
            break
        waiting = {other for node in changed for other in neighbours[node]}
    return sets if all(sets) else [0] * size


def _union(sets: list[int], nodes: list[int]) -> int:
    union = 0
    for node in nodes:
        union |= sets[node]
    return union


def _keep_distinct(sets: list[int]) -> list[int]:
    """Nodes that share just as many steps keep them from the rest, and a step with one node takes that node.

    Return the nodes that changed. If the steps cannot go round, all are emptied.
    """
    once = twice = taken = 0
    is_short, full = False, set()
    for steps, nodes in Counter(sets).items():
        twice |= steps if nodes > 1 else once & steps
        once |= steps
        if nodes >= steps.bit_count():
            is_short |= nodes > steps.bit_count() or bool(taken & steps)
            taken |= steps
            full.add(steps)
    is_short |= once.bit_count() < len(sets)
    free, lone, changed = once ^ taken, once ^ twice, []
    for node, steps in enumerate(sets):
        kept = steps if steps in full else steps & lone or steps & free
        if is_short or (kept & lone).bit_count() > 1:
            kept = 0
        if kept != steps:
            sets[node] = kept
            changed.append(node)
    return changed
