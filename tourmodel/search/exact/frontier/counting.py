"""Count the tours of a narrow board by dynamic programming, one node at a time."""

import numpy as np

from tourmodel.search.exact.frontier.forecast import Forecast
from tourmodel.search.exact.frontier.layers import Layers, most_states
from tourmodel.search.exact.frontier.patterns import stretches
from tourmodel.search.exact.frontier.sweep import Sweep
from tourmodel.search.job import Job

STATES_A_PATTERN = 32  # on average, in a thinned sweep


def count_cycles(sweep: Sweep, job: Job, keep: int | None = None) -> tuple[int, bool]:
    """The number of cycles, as sets of moves, and whether it is exact.

    With `keep`, the sweep is thinned to so many patterns at each step. The cycles through those are a
    lower bound. Without, it raises UndecidedError as soon as it is clear that it cannot finish.
    """
    layers, exact = Layers(sweep.width()), True
    forecast = Forecast(sweep, layers, job, is_thinned=bool(keep))
    with forecast.advising():
        for stretch in stretches(sweep, forecast.note_patterns, keep):
            layers.select(stretch.entries)
            forecast.begin(stretch.transitions)
            exact &= stretch.is_whole
            for transitions in stretch.transitions:
                room, arrivals = most_states(layers.latest.sizes, transitions)
                if keep and (excess := room.sum() / (STATES_A_PATTERN * keep)) > 1:
                    room, exact = np.ceil(room / excess).astype(np.int64), False
                layers.advance(transitions, room, job)
                forecast.note_states(arrivals)
    return layers.cycles(), exact
