"""Stop a count that lists its tours, once a sample shows that there are far too many for its time."""

import math
import random
from contextlib import suppress

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.counting.listing import list_tours, moves_not_in
from tourmodel.errors import UndecidedError
from tourmodel.model.model import Model
from tourmodel.search.exact.frontier.forecast import duration
from tourmodel.search.job import Job

FEWEST_TOURS, FIRST_SHARE = 100, 0.03  # listed, and of the time limit, before the pace is trusted
SAMPLING_SHARE = 0.25  # of the time limit
MARGIN, PROBES = 16, 2  # a count that would have finished is stopped at most once in MARGIN ** PROBES


class ListingForecast:
    def __init__(self, model: Model, job: Job) -> None:
        self.model, self.job = model, job
        self.listed, self.began, self.is_made = 0, 0.0, False

    def note_tour(self) -> None:
        """Raise UndecidedError, at most once, if the rest cannot be listed in time."""
        job = self.job
        self.listed += 1
        if self.listed == 2:  # the first took a search of its own
            self.began = job.elapsed
        seconds = job.elapsed - self.began
        if self.is_made or self.listed < FEWEST_TOURS or seconds < FIRST_SHARE * job.limit:
            return
        self.is_made, pace = True, seconds / self.listed
        job.say("sampling the tours, to see whether they can all be listed")
        is_hopeless = False
        with suppress(UndecidedError):
            is_hopeless = job.within(
                SAMPLING_SHARE * job.limit, lambda part: has_more_than(self.model, job.limit / pace, part)
            )
        if is_hopeless:
            raise UndecidedError(
                f"these tours must be listed one by one, and a sample shows far more than can be in "
                f"{duration(job.limit)}; try a much longer --time-limit, or a --limit"
            )


def has_more_than(model: Model, number: float, job: Job) -> bool:
    """True only if that is very likely.

    A probe tosses a coin for a move in which two tours differ, requires or forbids it, and goes on until one
    tour is left. Two to the power of its tosses averages the number of tours (Knuth, 1975). So by Markov's
    inequality it reaches MARGIN times that number in at most one probe of MARGIN.
    """
    coin, tosses = random.Random(job.seed), math.ceil(math.log2(MARGIN * number))
    return all(_lasts(model, tosses, coin, job) for _ in range(PROBES))


def _lasts(model: Model, tosses: int, coin: random.Random, job: Job) -> bool:
    for _ in range(tosses):
        if len(tours := _two_tours(model, job)) < 2:
            return False
        moves = [*moves_not_in(*tours), *moves_not_in(*reversed(tours))]
        if not moves:  # each is a single square
            return False
        model = _deciding(model, coin.choice(moves), is_made=coin.random() < 0.5)
    return True


def _deciding(model: Model, move: np.ndarray, is_made: bool) -> Model:
    """`forbid` would change what `near` and `moves` mean in a model's own rules, so those get one more."""
    if "constraints" not in model.rules:
        key = "require" if is_made else "forbid"
        return model.replace(**{key: [*(getattr(model, key) or ()), model.board.squares(move)]})
    a, b = np.searchsorted(model.board.cells, move)
    return model.replace(constraints=[*model.constraints, f"uses(squares[{a}], squares[{b}]) == {is_made}"])


def _two_tours(model: Model, job: Job) -> list[Tour]:
    tours: list[Tour] = []

    def take(tour: Tour) -> bool:
        tours.append(tour)
        return len(tours) < 2

    list_tours(model, job, take)
    return tours
