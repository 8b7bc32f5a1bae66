"""Report a count's progress, and stop it early if it cannot finish in the time or the memory that it has."""

import bisect
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tourmodel.errors import OutOfTimeError, UndecidedError
from tourmodel.runtime.memory import available, in_words
from tourmodel.search.exact.frontier.layers import Layers, most_states
from tourmodel.search.exact.frontier.ordering import PACE, Order
from tourmodel.search.exact.frontier.patterns import STRETCH, Transitions
from tourmodel.search.exact.frontier.sweep import Sweep
from tourmodel.search.job import Job

SAMPLE = 10**7  # arcs or states that are made before their growth and their pace are trusted
MARGIN = 1.25  # by which a forecast must miss a limit, since it may be that far out
TIME_DOUBT, MEMORY_DOUBT = 15, 5  # by what one that is made long before the costly steps may be too high
# What the first pass assumes of the second: the bytes for each state of the largest layer, and the states
# that are made in the time that an arc takes.
STATE_BYTES, STATES_AN_ARC = 32, 4
UNITS = {"years": 365 * 86400, "days": 86400, "hours": 3600, "minutes": 60}


class Needs(NamedTuple):
    """What a whole count will take."""

    about: str  # how far to trust that
    seconds: float
    memory: float


class Forecast:
    """Each pass has a bound on the size of every step, which is too high by more the larger it is.

    So the power that takes a past step's bound to its true size is applied to the bounds of the rest.
    """

    def __init__(self, sweep: Sweep, layers: Layers, job: Job, is_thinned: bool) -> None:
        self.sweep, self.layers, self.job, self.is_thinned = sweep, layers, job, is_thinned
        self.steps = 0  # that the second pass has taken
        self.most_arcs = 2  # of any step of the first pass
        self.needs: Needs | None = None
        self.marks: list[tuple[float, int]] = []  # after each step of this pass, the time and the work so far

    @contextmanager
    def advising(self) -> Iterator[None]:
        """Add the latest forecast to the news that time has run out."""
        try:
            yield
        except OutOfTimeError as stop:
            if not self.needs:
                raise
            raise OutOfTimeError(f"{stop}, and {self._advice(self.needs)}") from None

    def note_patterns(self, number: int, arcs: int) -> None:
        """The first pass has taken the step `number`."""
        if number == self.steps + 1:
            self.marks = []
        self.most_arcs = max(self.most_arcs, arcs)
        pace = self._pace(arcs)
        self._say(
            "planning", number, f"{in_words(8 * self.marks[-1][1] + self.layers.memory)}, {arcs:,} patterns"
        )
        if pace:
            bound = max(self.most_arcs, self._most_patterns[:number].max())
            sizes = self._most_patterns ** math.log(self.most_arcs, bound)
            # On boards that are costly, there are about as many states as the bounds allow patterns.
            states, planning = np.minimum(self._most_patterns, sizes**1.5), pace * sizes[number:].sum()
            counting = pace * np.maximum(sizes, states / STATES_AN_ARC)[self.steps :].sum()
            plan_bytes = 8 * sizes[number : number + STRETCH // 2].sum()
            memory = STATE_BYTES * states.max() + plan_bytes
            self.needs = Needs("very roughly", self.job.elapsed + planning + counting, memory)
            least_seconds = max(planning, counting / TIME_DOUBT)
            self._stop_if_past(self.needs, least_seconds, max(plan_bytes, memory / MEMORY_DOUBT))

    def begin(self, stretch: list[Transitions]) -> None:
        """The second pass is about to take these steps."""
        self.stretch, self.entry_sizes, self.first = stretch, self.layers.latest.sizes, self.steps
        self.marks, self.bounds, self.outlook = [], np.zeros((3, 0)), ""
        self.plan_bytes = sum(array.nbytes for transitions in stretch for array in transitions[1:])

    def note_states(self, arrivals: int) -> None:
        """The second pass has taken one more step. Its work was the `arrivals`: states, repeats and all."""
        self.steps += 1
        held, taken = self.layers.memory, self.steps - self.first
        if (pace := self._pace(arrivals)) and taken < len(self.stretch):
            later_states, later_arrivals = self._later(taken)
            work = later_arrivals.sum()
            if len(self.stretch[-1].ends) > 1:  # some paths go on into another stretch
                work += (self.sweep.size - self.first - len(self.stretch)) * self.marks[-1][1] / taken
            memory = max(held, 2 * self.layers.latest.rows.strides[0] * later_states.max())
            self.needs = Needs("about", self.job.elapsed + pace * work, memory + self.plan_bytes)
            # Small steps are slower for their size, so they say little about much larger ones.
            doubt = min(TIME_DOUBT, max(1, later_arrivals.max() / max(1, arrivals)) ** 0.5)
            self._stop_if_past(self.needs, pace * work / doubt, (memory - held) / doubt**0.5)
            self.outlook = f", about {duration(pace * work)} to go"
        figures = f"{in_words(held + self.plan_bytes)}{self.outlook}, {self.layers.states:,} states"
        self._say("counting", self.steps, figures)

    def _say(self, stage: str, step: int, figures: str) -> None:
        doing = f"{stage} a lower bound" if self.is_thinned else stage
        self.job.say(f"{doing}: step {step:,} of {self.sweep.size:,}, {figures}")

    @cached_property
    def _most_patterns(self) -> np.ndarray:
        return np.array([step.most_patterns for step in self.sweep.steps()])

    def _pace(self, work: int) -> float | None:
        """Record a step. Return the seconds that a unit of the latter half of the work took, if known."""
        now, done = self.job.elapsed, work + (self.marks[-1][1] if self.marks else 0)
        self.marks.append((now, done))
        if self.is_thinned or done < SAMPLE or len(self.marks) == 1:  # a first step may compile a kernel
            return None
        began, before = self.marks[max(0, bisect.bisect(self.marks, done / 2, key=lambda mark: mark[1]) - 1)]
        return (now - began) / max(1, done - before)

    def _later(self, taken: int) -> tuple[np.ndarray, np.ndarray]:
        """The states after each later step of the stretch, and those that arrive in it."""
        if not self.bounds.size:
            self.bounds = np.array(list(_bounds(self.entry_sizes, self.stretch))).T
        patterns, states, arrivals = self.bounds
        each = np.maximum(1.001, states / patterns)
        power = min(1, math.log(max(1, self.layers.states / patterns[taken - 1]), each[taken - 1]))
        share = each ** (power - 1)
        return (states * share)[taken:], arrivals[taken:] * share[taken - 1 : -1]

    def _stop_if_past(self, needs: Needs, more_seconds: float, more_memory: float) -> None:
        if self.job.elapsed + more_seconds > MARGIN * self.job.limit or more_memory > MARGIN * available():
            self.job.check()
            raise UndecidedError(self._advice(needs))

    def _advice(self, needs: Needs) -> str:
        seconds, free = max(needs.seconds, self.job.elapsed), available() + self.layers.memory
        text = f"the exact count needs {needs.about} {duration(seconds)}"
        text += f" and {in_words(needs.memory)} of memory"
        flag = f"try --time-limit {_rounded(3 * seconds):.0f}"
        if needs.memory <= free:
            return f"{text}; {flag}"
        text += f", but only {in_words(free)} is free"
        return f"{text}; with more, {flag}" if self.job.limit < seconds < UNITS["days"] else text


def hopeless(order: Order | None) -> UndecidedError:
    """The refusal of a count that is not worth beginning."""
    text = "the board is too wide to count exactly"
    if order and (seconds := order.states / PACE) < 1000 * UNITS["years"]:
        memory = in_words(float(f"{STATE_BYTES * order.states / len(order.nodes):.1g}"))
        text += f", which would take very roughly {duration(seconds)} and {memory} of memory"
    return UndecidedError(text)


def _bounds(sizes: np.ndarray, stretch: list[Transitions]) -> Iterator[tuple[float, float, float]]:
    """For each step: its patterns, the most states that it leaves, and the most that arrive."""
    for transitions in stretch:
        sizes, arrivals = most_states(sizes.astype(float), transitions)
        yield len(sizes), sizes.sum(), arrivals


def duration(seconds: float) -> str:
    """To two figures, in a unit that suits."""
    unit = next((unit for unit, length in UNITS.items() if seconds >= 2 * length), "s")
    return f"{_rounded(seconds / UNITS.get(unit, 1)):,.0f} {unit}"


def _rounded(number: float) -> float:
    return float(f"{math.ceil(number):.2g}")
