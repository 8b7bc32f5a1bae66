"""What a count knows so far, and how it learns more by listing tours."""

import dataclasses
import threading

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.counting.distinct import canonical_form
from tourmodel.counting.listing import list_tours, reverse_of
from tourmodel.counting.listing_forecast import ListingForecast
from tourmodel.counting.result import Count, sentences
from tourmodel.errors import InternalError
from tourmodel.model.model import Model
from tourmodel.runtime.memory import TRIFLE, available
from tourmodel.search.job import Job


class Tally:
    """It is true at every moment, since the work may be stopped at any."""

    def __init__(
        self, model: Model, directed: bool, distinct: bool, limit: int | None, listing: bool
    ) -> None:
        self.model, self.directed, self.distinct, self.limit = model, directed, distinct, limit
        self.keeps_tours = listing or limit == 2
        self.at_least = 0
        self.total: int | None = None
        self.tours: list[Tour] = []
        self.motions: list[np.ndarray] = []  # those but the identity, up to which tours are counted
        self._lock = threading.Lock()

    @property
    def is_at_limit(self) -> bool:
        return self.limit is not None and self.at_least >= self.limit

    @property
    def is_settled(self) -> bool:
        return self.total is not None or self.is_at_limit

    @property
    def number(self) -> int:
        return min(self.at_least, self.limit or self.at_least)

    def record(self, number: int, exact: bool) -> None:
        with self._lock:
            least = max(number, self.at_least)
            if (exact and number < least) or (self.total is not None and self.total < least):
                raise InternalError(f"two ways to count the tours of {self.model} disagree")
            self.at_least = least
            if exact:
                self.total = number

    def result(self, note: str = "") -> Count:
        with self._lock:
            tours, number, is_settled = tuple(self.tours), self.number, self.is_settled
            complete = is_settled and not self.is_at_limit
        is_short = not is_settled or (self.keeps_tours and len(tours) < number)
        result = Count(number, complete, self.directed, tours, note if is_short else "", self.distinct)
        lines = sentences(result, self.model, self.limit, 1 + len(self.motions))
        return dataclasses.replace(result, text="\n".join(lines))

    def count_by_listing(self, job: Job, wanted: int | None) -> None:
        """Count one by one, up to `wanted`."""
        found, kept, forms = 0, list[Tour](), set[bytes]()
        forecast = ListingForecast(self.model, job)
        room = max(TRIFLE, available() / 2) / (4 * self.model.board.size + 600)

        def is_new(tour: Tour) -> bool:
            known = len(forms)
            forms.add(canonical_form(tour, self.motions, self.directed))
            return len(forms) > known

        def take(tour: Tour) -> bool:
            nonlocal found
            ways = [tour]
            if self.directed and (reverse := reverse_of(tour)):
                ways.append(reverse)
            if self.motions:
                ways = list(filter(is_new, ways))
            if wanted is not None:
                ways = ways[: wanted - found]
            for way in ways:
                found += 1
                if self.keeps_tours:
                    kept.append(Tour(self.model, way.cells))  # without the grid that the checker made
            self.record(found, exact=False)
            if len(kept) > len(self.tours):
                self.tours = kept
            if len(kept) > room:
                raise MemoryError
            job.stage = "listing tours"
            if wanted is None and not self.keeps_tours:
                forecast.note_tour()
            return found != wanted

        if list_tours(self.model, job, take):
            self.record(found, exact=True)
