"""Check a proof by adding up."""

from collections.abc import Iterator

import numpy as np

from tourmodel.answer.proof import MAX_WEIGHT, Proof
from tourmodel.board.board import is_integer
from tourmodel.board.geometry import overlap
from tourmodel.model.model import Model
from tourmodel.runtime.budget import checkpoint
from tourmodel.runtime.memory import reserve

BATCH = 1 << 15


def proof_faults(model: Model, proof: Proof) -> list[str]:
    """What is wrong with `proof`. If nothing is, the model has no tour."""
    if faults := list(_faults_of_form(model, proof)):
        return faults
    needed, supplied = totals(model, proof)
    if needed <= supplied:
        return [f"the proof fails: a tour needs {needed:,}, and the board's moves can supply {supplied:,}"]
    return []


def totals(model: Model, proof: Proof) -> tuple[int, int]:
    """What any tour's moves are worth at least, and what the board's moves can supply at most."""
    board, geometry = model.board, model.geometry
    heaviest = max((abs(group.weight) for group in proof.weights), default=0)
    kind = np.min_scalar_type(-2 * heaviest - 1)  # wide enough for the sum of two weights
    reserve((kind.itemsize + 1) * board.mask.size, "checking the proof")
    weight = np.zeros(board.mask.size, kind)
    for group in proof.weights:
        weight[group.cells] = group.weight
    needed = 2 * sum(group.weight * len(group.cells) for group in proof.weights)
    needed += 2 * sum(region.weight for region in proof.regions)

    # First count every move as a plain one, which is worth its two squares' weights if that is positive.
    dense = (
        not model.is_graph
        and model.wrap == "none"
        and 10 * sum(len(g.cells) for g in proof.weights) > weight.size
    )
    supplied = _supplied_by_leaps(model, weight) if dense else _supplied_by_squares(model, proof, weight)

    # Then put right the few that are fixed, forbidden or on a border.
    fixed = geometry.key(*np.array(list(model.fixed_moves), np.int64).reshape(-1, 2).T)
    forbidden = geometry.key(*np.array(list(model.forbidden_moves), np.int64).reshape(-1, 2).T)
    borders, border_worth = _borders(model, proof)
    special = np.unique(np.concatenate([fixed, forbidden, borders]))
    worth = weight[special // weight.size].astype(np.int64) + weight[special % weight.size]
    supplied -= _total(np.maximum(worth, 0))
    np.add.at(worth, np.searchsorted(special, borders), border_worth)
    worth = np.where(np.isin(special, fixed), worth, np.maximum(worth, 0))
    supplied += _total(worth[~np.isin(special, forbidden)])

    if not model.closed:
        needed += 2 * proof.ends
        supplied += _supplied_by_ends(model, proof, weight)
    return needed, supplied


def _supplied_by_squares(model: Model, proof: Proof, weight: np.ndarray) -> int:
    """A plain move of positive worth has a heavier end of positive weight. Count it from there."""
    supplied = 0
    for group in proof.weights:
        if group.weight <= 0:
            continue
        for a, b in _moves_from(model, group.cells):
            other = weight[b].astype(np.int64)
            counts = (other < group.weight) | ((other == group.weight) & (a < b))
            supplied += _total(np.maximum(other[counts] + group.weight, 0))
    return supplied


def _supplied_by_leaps(model: Model, weight: np.ndarray) -> int:
    """The same sum, ten times quicker where most squares have a weight: lay the board over itself."""
    spread, supplied = model.geometry.tiling.spread, 0
    mask, weight = spread(model.board.mask), spread(weight.reshape(model.board.shape))
    rows = max(1, 8 * BATCH * len(mask) // mask.size)
    for leap in model.geometry.leaps[len(model.geometry.leaps) // 2 :]:  # one of each two opposites
        here, there = overlap(mask.shape, leap)
        for band in (slice(top, top + rows) for top in range(0, len(mask), rows)):
            checkpoint()
            worth = weight[here][band] + weight[there][band]
            if (positive := worth > 0).any():
                supplied += _total(worth[positive & mask[here][band] & mask[there][band]].astype(np.int64))
    return supplied


def _borders(model: Model, proof: Proof) -> tuple[np.ndarray, np.ndarray]:
    """The key of each move across each region's border, and that region's weight."""
    inside = np.zeros(model.board.mask.size, bool)
    keys, worths = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for region in proof.regions:
        inside[region.cells] = True
        for a, b in _moves_from(model, region.cells):
            keys.append(model.geometry.key(a, b)[~inside[b]])
            worths.append(np.full(len(keys[-1]), region.weight))
        inside[region.cells] = False
    return np.concatenate(keys), np.concatenate(worths)


def _supplied_by_ends(model: Model, proof: Proof, weight: np.ndarray) -> int:
    """The dummy node lies in no region, so its move to a square crosses every border around that square."""
    reserve(11 * len(weight), "checking the proof")
    worth = weight.astype(np.int64)
    worth += proof.ends
    for region in proof.regions:
        worth[region.cells] += region.weight
    supplied = _total(worth[model.given_ends])
    if len(model.given_ends) < 2:
        worth[model.given_ends] = 0
        supplied += _total(worth[model.board.mask.ravel() & (worth > 0)])
    return supplied


def _moves_from(model: Model, cells: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    batch = max(1, len(cells)) if model.is_graph else BATCH
    for at in range(0, len(cells), batch):
        checkpoint()
        yield from model.geometry.moves_from(cells[at : at + batch])


def _total(values: np.ndarray) -> int:
    """An exact sum, however many large values there are."""
    return (int((values >> 31).sum()) << 31) + int((values & MAX_WEIGHT).sum())


def _faults_of_form(model: Model, proof: Proof) -> Iterator[str]:
    board, groups = model.board, proof.weights + proof.regions
    if not model.covers_all:
        yield "no proof of this form applies where a tour may leave squares out, as with `longest` or `visit`"
    if not model.closed and board.size == 1:
        yield "one square alone is an open tour"
    if not all(is_integer(n) and abs(n) <= MAX_WEIGHT for n in [proof.ends, *(g.weight for g in groups)]):
        yield "every weight must be a whole number below 2**31 in size"
        return
    for group in groups:
        if len(group.cells) and not 0 <= group.cells.min() <= group.cells.max() < board.mask.size:
            yield "the proof lists a square that is off the board"
            return
        if len(holes := group.cells[~board.holds(group.cells)]):
            yield f"the proof lists the hole {board.name(holes[0])}"
    if (twice := _repeated([group.cells for group in proof.weights])) is not None:
        yield f"{board.name(twice)} is given a weight twice"
    for number, region in enumerate(proof.regions, 1):
        if region.weight <= 0:
            yield f"region {number} has weight {region.weight}, which is not positive"
        if (twice := _repeated([region.cells])) is not None:
            yield f"region {number} lists {board.name(twice)} twice"
        elif not 0 < len(region.cells) < board.size + (not model.closed):
            yield f"region {number} is {'the whole board' if len(region.cells) else 'empty'}"


def _repeated(lists: list[np.ndarray]) -> int | None:
    cells = np.sort(np.concatenate(lists), kind="stable") if lists else np.empty(0)
    twice = cells[1:][cells[1:] == cells[:-1]]
    return int(twice[0]) if len(twice) else None
