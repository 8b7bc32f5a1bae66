"""List a model's tours, each set of moves once."""

import copy
import hashlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

import numpy as np

from tourmodel.answer.check_tour import tour_faults
from tourmodel.answer.tour import Tour
from tourmodel.errors import InternalError
from tourmodel.model.model import Model
from tourmodel.runtime.budget import checkpoint
from tourmodel.search.exact.clues.strategy import step_search
from tourmodel.search.exact.sat.strategy import TourSearch
from tourmodel.search.job import Job
from tourmodel.solving import settle

ENUMERABLE = 400  # squares up to which CP-SAT lists tours faster than they can be solved for one by one


def list_tours(model: Model, job: Job, take: Callable[[Tour], bool]) -> bool:
    """Hand checked tours to `take` until it returns false. Return whether they were all that there are."""
    seen: set[bytes] = set()
    job.explains = False

    def take_if_new(tour: Tour) -> bool:
        if (digest := hashlib.sha256(np.sort(move_keys(tour)).data).digest()) in seen:
            return True
        seen.add(digest)
        if faults := tour_faults(tour):
            raise InternalError(f"the checker rejected a listed tour: {faults[0]}")
        return take(tour)

    # `settle` goes first because enumeration alone can take for ever to see that there is no tour.
    if not isinstance(first := settle(model, job), Tour):
        return True
    if not take_if_new(first):
        return False
    if (steps := step_search(model, job)) and steps.is_exact:
        steps.exclude(first)
        while tour := steps.find():
            if not take_if_new(tour):
                return False
            steps.exclude(tour)
        return True
    if "constraints" in model.rules and not model.is_numbered:
        search = TourSearch(model, job)
        while search.run():
            if not take_if_new(search.tour()):
                return False
            search.rule_out_last()
        return True
    is_slow_to_solve = model.is_numbered and not model.demands <= {"clues", "order"}
    if model.board.size <= ENUMERABLE or is_slow_to_solve or not model.covers_all:
        from tourmodel.counting.enumeration import enumerate_circuits

        return enumerate_circuits(model, job, take_if_new)
    return all(map(take_if_new, other_tours(first, job)))


def other_tours(first: Tour, job: Job) -> Iterator[Tour]:
    """Every tour but `first`, each by a solve of its own, which works on boards of any size.

    The tours must all have one number of moves.
    """
    waiting = deque([_departures(first)])
    while waiting:
        if (narrowed := next(waiting[0], None)) is None:
            waiting.popleft()
            continue
        waiting.rotate(-1)
        if isinstance(tour := settle(narrowed, job), Tour):
            yield Tour(first.model, tour.cells)
            waiting.append(_departures(Tour(copy.copy(narrowed), tour.cells)))  # a copy holds no move graph


def _departures(tour: Tour) -> Iterator[Model]:
    """Models that share out all the other tours, by the first move of `tour` that they do not make."""
    model = tour.model
    kept, forbidden = sorted(model.fixed_moves), sorted(model.forbidden_moves)

    def points(moves: list[tuple[int, int]]) -> list:
        return model.board.points(np.array(moves, int).reshape(-1, 2)).tolist()

    for move in pairwise(tour.line.tolist()):
        a, b = sorted(move)
        if (a, b) not in model.fixed_moves:
            yield model.replace(require=points(kept), forbid=points([*forbidden, (a, b)]))
            kept.append((a, b))


def move_keys(tour: Tour) -> np.ndarray:
    """One integer for each move of `tour`, the same in both directions."""
    line = tour.line if len(tour) > 1 else tour.cells.repeat(2)  # so that lone squares differ
    return tour.model.geometry.key(line[:-1], line[1:])


def moves_not_in(tour: Tour, other: Tour) -> np.ndarray:
    """The moves that `tour` makes and `other` does not, a row of two cells each, in the order made."""
    (places,) = np.nonzero(~np.isin(move_keys(tour), move_keys(other)))
    return np.stack([tour.line[places], tour.line[places + 1]], axis=1)


def reverse_of(tour: Tour) -> Tour | None:
    """The same moves in the other direction, if some numbering of them keeps the rules."""
    return None if len(tour) == 1 else next(numberings(tour.model, tour.cells[::-1]), None)


def numberings(model: Model, cells: np.ndarray) -> Iterator[Tour]:
    """The checked tours that visit `cells` in this direction. A closed one may begin anywhere.

    Where no rule cares where it begins, one stands for all.
    """
    anchors = [anchor for rule in model.rules.values() for anchor in rule.steps.items()]
    if not model.closed:
        shifts: Iterable[int] = [0]
    elif anchors:
        cell, steps = min(anchors, key=lambda anchor: len(anchor[1]))
        shifts = [step - 1 - int(np.argmax(cells == cell)) for step in steps]
    else:
        shifts = range(1, len(cells) + 1 if model.is_numbered else 2)
    for shift in shifts:
        checkpoint()
        tour = Tour(model, np.roll(cells, shift))
        if all(rule.holds(tour) for rule in model.further_rules) and not tour_faults(tour):
            yield tour
