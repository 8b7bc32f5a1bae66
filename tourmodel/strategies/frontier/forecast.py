"""Report a count's progress, and stop it early if it cannot finish in the time or the memory that it has."""

import math
from functools import cached_property

import numpy as np

from tourmodel.errors import UndecidedError
from tourmodel.memory import available, in_words
from tourmodel.strategies.frontier.layers import Layers, most_states
from tourmodel.strategies.frontier.patterns import STRETCH, Transitions
from tourmodel.strategies.frontier.sweep import Sweep
from tourmodel.strategies.job import Job

SAMPLE = 10**7  # arcs or states that are made before their growth and their pace are trusted
MARGIN = 1.5  # by which a forecast must miss a limit, since it may be that far out
STATES_AN_ARC = 4  # that the second pass makes in the time that the first takes for an arc
SLACK = 1.25  # rows that a layer has for each state, as room is set aside before repeats are merged
UNITS = {"years": 365 * 86400, "days": 86400, "hours": 3600, "minutes": 60}


class Forecast:
    """Each pass has a bound on the size of every step, which is too high by more the larger it is.

    So the power that takes the latest step's bound to its true size is applied to the bounds of the rest.
    """

    def __init__(self, sweep: Sweep, layers: Layers, job: Job, may_stop: bool) -> None:
        self.sweep, self.layers, self.job, self.may_stop = sweep, layers, job, may_stop
        self.steps = 0  # that the second pass has taken
        self._restart()

    def _restart(self) -> None:
        self.made, self.began = 0, math.nan

    def _pace(self, made: int) -> float | None:
        """Seconds for each arc or state, once that is known. The first step may have compiled a kernel."""
        self.made += made
        if math.isnan(self.began):
            self.made, self.began = 0, self.job.elapsed
        return (self.job.elapsed - self.began) / self.made if self.may_stop and self.made > SAMPLE else None

    @cached_property
    def most_patterns(self) -> np.ndarray:
        return np.array([step.most_patterns for step in self.sweep.steps()])

    def note_patterns(self, number: int, arcs: int) -> None:
        """The first pass has taken the step `number`."""
        self.job.say(f"planning the count: square {number:,} of {self.sweep.size:,}, {arcs:,} patterns")
        if (pace := self._pace(arcs)) and arcs > 1 and (bound := self.most_patterns[number - 1]) > arcs:
            later = self.most_patterns[number:] ** math.log(arcs, bound)
            # The second pass takes longer than the first, but how much longer is too unsure to act on.
            if self._is_past(2 * pace * later.sum(), 8 * later[: STRETCH // 2].sum()):
                states = self.most_patterns  # few of those occur, but each that does has many states
                seconds = pace * max(2 * later.sum(), states.sum() / STATES_AN_ARC)
                raise self._refusal("very roughly", seconds, 32 * states.max(), available())

    def begin(self, stretch: list[Transitions]) -> None:
        """The second pass is about to take these steps."""
        self._restart()
        self.stretch, self.entry_sizes, self.first = stretch, self.layers.latest.sizes, self.steps
        self.most_states: np.ndarray | None = None
        self.outlook = ""
        self.plan_bytes = sum(array.nbytes for transitions in stretch for array in transitions[1:])

    def note_states(self) -> None:
        """The second pass has taken one more step."""
        self.steps += 1
        states, held = self.layers.states, self.layers.memory
        if (pace := self._pace(states)) and len(later := self._later_states(states)):
            beyond = self.sweep.size - self.steps - len(later)
            seconds = pace * (later.sum() + beyond * self.made / (self.steps - self.first))
            memory = 2 * self.layers.latest.rows.strides[0] * SLACK * later.max()
            if self._is_past(seconds, memory - held):
                raise self._refusal("about", seconds, memory, available() + held)
            self.outlook = f", about {_duration(seconds)} to go"
        figures = f"{states:,} states, {in_words(held + self.plan_bytes)}{self.outlook}"
        self.job.say(f"counting: square {self.steps:,} of {self.sweep.size:,}, {figures}")

    def _later_states(self, states: int) -> np.ndarray:
        """The states after each later step of the stretch. Only the states in a pattern are unknown."""
        if self.most_states is None:
            self.patterns = np.array([len(transitions.ends) for transitions in self.stretch], float)
            sizes, self.most_states = self.entry_sizes.astype(float), np.zeros(len(self.stretch))
            for step, transitions in enumerate(self.stretch):
                sizes = most_states(sizes, transitions)
                self.most_states[step] = sizes.sum()
        now = self.steps - self.first - 1
        each = np.maximum(1.001, self.most_states / self.patterns)
        power = min(1, math.log(max(1, states / self.patterns[now]), each[now]))
        return (self.patterns * each**power)[now + 1 :]

    def _is_past(self, seconds: float, more_memory: float) -> bool:
        return seconds > MARGIN * self.job.remaining or more_memory > MARGIN * available()

    def _refusal(self, about: str, seconds: float, memory: float, free: float) -> UndecidedError:
        self.job.check()
        seconds += self.job.elapsed
        needs = f"the exact count needs {about} {_duration(seconds)} and {in_words(memory)} of memory"
        if memory > free:
            return UndecidedError(f"{needs}, and only {in_words(free)} is free")
        return UndecidedError(f"{needs}; try --time-limit {_rounded(3 * seconds):.0f}")


def _duration(seconds: float) -> str:
    unit = next((unit for unit, length in UNITS.items() if seconds >= 2 * length), "s")
    return f"{_rounded(seconds / UNITS.get(unit, 1)):,.0f} {unit}"


def _rounded(number: float) -> float:
    return float(f"{math.ceil(number):.2g}")
