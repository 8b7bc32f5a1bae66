"""Bend any tour to fit a few clues, which CP-SAT finds hard when they are far apart on a large board.

Where moves a-b and c-d can become a-c and b-d, the stretch between is reversed, and its squares change
their steps. Annealing on the clues' distances from their steps picks among such reversals.
"""

from typing import NamedTuple

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.graph.mates import has, is_move
from tourmodel.jit import helper, kernel
from tourmodel.memory import reserve
from tourmodel.model.model import Model
from tourmodel.model.moves import Moves, partners
from tourmodel.model.steps import clues_clash
from tourmodel.strategies import plain
from tourmodel.strategies.job import Job, Outcome

SMALL = 100  # squares up to which CP-SAT is done before this could load
MOST_CLUES = 32
SQUARES_PER_CLUE = 16  # with denser clues, CP-SAT does better
TRIES = (10**5, 10**5, 10**6, 10**6, 10**7, 10**7)  # in each cooling; they go opposite ways round in turn
SOFT, FIRM = 1.0, 5.0  # a clue that is d steps out weighs (1 + d) to the minus this, at the start and the end


class Ring(NamedTuple):
    """A cycle whose first node never moves: the dummy of an open tour, or a clue's square."""

    nodes: np.ndarray
    place: np.ndarray  # of each node in `nodes`
    required: np.ndarray  # the two nodes that each node must stay joined to, or -1
    dummy: int


def search(model: Model, job: Job) -> Outcome | None:
    """None where CP-SAT is likelier to meet the clues, and if the annealing fails."""
    size = model.board.size
    if (
        size <= SMALL
        or len(model.clue_steps) > min(MOST_CLUES, size // SQUARES_PER_CLUE)
        or clues_clash(model)
    ):
        return None
    outcome = plain.search(model.replace(clues=None), job)
    return steer(model, outcome, job) if isinstance(outcome, Tour) else outcome


def steer(model: Model, tour: Tour, job: Job) -> Tour | None:
    """A tour that keeps the clues, made from one that keeps all else. None proves nothing."""
    job.say("steering a tour to the clues")
    board, clues = model.board, _clues(model)
    reserve(board.size * (8 * len(clues) + 64), f"steering a tour of {board}")
    nodes = np.searchsorted(board.cells, tour.cells)
    if model.closed:
        anchor = min(clues, key=lambda node: len(clues[node]))
        nodes, first_step = np.roll(nodes, -int(np.argmax(nodes == anchor))), min(clues[anchor], default=0)
    else:
        nodes, first_step = np.append(board.size, nodes), 0
    if not all(clues.values()):
        return None
    required = partners(board.size + 1, np.searchsorted(board.cells, sorted(model.fixed_moves)))
    ring = Ring(nodes, np.argsort(nodes), required, board.size)
    misses = np.array(
        [_misses((np.array(list(s)) - first_step) % len(nodes), len(nodes)) for s in clues.values()]
    )
    for cooling, tries in enumerate(TRIES):
        if _cool(model.moves, ring, np.array(list(clues)), misses, tries, job.seed + cooling, job.halt):
            return Tour(model, board.cells[np.roll(nodes, first_step - 1) if model.closed else nodes[1:]])
        job.check()
        _reverse_all(ring)
    return None


def _reverse_all(ring: Ring) -> None:
    """No shorter reversal changes the colour that an open tour starts on."""
    ring.nodes[1:] = ring.nodes[:0:-1].copy()
    ring.place[ring.nodes] = np.arange(len(ring.nodes))


def _clues(model: Model) -> dict[int, set[int]]:
    """The steps allowed at each clued node. The given ends are clues too."""
    clues = {cell: set(steps) for cell, steps in model.clue_steps.items()}
    for cell, step in ((model.start_cell, 1), (model.end_cell, model.board.size)):
        if cell is not None:
            clues[cell] = clues.get(cell, {step}) & {step}
    return {int(np.searchsorted(model.board.cells, cell)): steps for cell, steps in clues.items()}


def _misses(allowed: np.ndarray, size: int) -> np.ndarray:
    """For each place in the ring, log(1 + its distance from the nearest allowed one)."""
    places, marks = np.arange(size), np.sort(np.concatenate([allowed - size, allowed, allowed + size]))
    after = np.searchsorted(marks, places)
    return np.log1p(np.minimum(marks[after] - places, places - marks[after - 1]), dtype=np.float32)


@kernel
def _cool(
    moves: Moves,
    ring: Ring,
    clued: np.ndarray,
    misses: np.ndarray,
    tries: int,
    seed: int,
    halt: np.ndarray,
) -> bool:
    """Whether every clue is met."""
    np.random.seed(seed)
    size, missed = len(ring.nodes), _missed(ring, clued, misses, 0, 0)
    for tried in range(tries):
        if missed == 0 or halt[0]:
            break
        a, way = int(np.random.random() * ring.dummy), 1 if np.random.random() < 0.5 else -1
        c = moves.to[moves.first[a] + int(np.random.random() * (moves.first[a + 1] - moves.first[a]))]
        at_b, at_d = (ring.place[a] + way) % size, (ring.place[c] + way) % size
        b, d = ring.nodes[at_b], ring.nodes[at_d]
        if b == c or d == a or has(ring.required, a, b) or has(ring.required, c, d):
            continue
        if b == ring.dummy or d == ring.dummy or is_move(moves, b, d):
            one, other = (ring.place[a], ring.place[c]) if way == 1 else (at_b, at_d)
            low, high = min(one, other) + 1, max(one, other)
            after = _missed(ring, clued, misses, low, high)
            if (after - missed) * (SOFT + (FIRM - SOFT) * tried / tries) <= -np.log(1 - np.random.random()):
                missed = after
                _reverse(ring, low, high)
    return missed == 0


@helper
def _missed(ring: Ring, clued: np.ndarray, misses: np.ndarray, low: int, high: int) -> float:
    """How far out the clues would be with the places from `low` to `high` reversed."""
    total = 0.0
    for clue in range(len(clued)):
        place = ring.place[clued[clue]]
        total += misses[clue, low + high - place if low <= place <= high else place]
    return total


@helper
def _reverse(ring: Ring, low: int, high: int) -> None:
    while low < high:
        a, b = ring.nodes[low], ring.nodes[high]
        ring.nodes[low], ring.nodes[high], ring.place[a], ring.place[b] = b, a, high, low
        low, high = low + 1, high - 1
