"""Count the tours of a narrow board by dynamic programming, one node at a time."""

import numpy as np

from tourmodel.strategies.frontier.forecast import Forecast
from tourmodel.strategies.frontier.layers import Layer, Packing, most_states, next_layer
from tourmodel.strategies.frontier.patterns import stretches
from tourmodel.strategies.frontier.sweep import Sweep
from tourmodel.strategies.job import Job

STATES_A_PATTERN = 32  # on average, in a thinned sweep


def count_cycles(sweep: Sweep, job: Job, keep: int | None = None) -> tuple[int, bool]:
    """The number of cycles, as sets of moves, and whether it is exact.

    With `keep`, the sweep is thinned to so many patterns at each step. The cycles through those are a
    lower bound. Without, it raises UndecidedError as soon as it is clear that it cannot finish.
    """
    packing, forecast = Packing.of(sweep.width()), Forecast(sweep, job, may_stop=not keep)
    layer, exact = Layer.first(packing), True
    for stretch in stretches(sweep, forecast.note_patterns, keep):
        layer, exact = layer.of_patterns(stretch.entries), exact and stretch.is_whole
        forecast.begin(layer, stretch.transitions)
        for transitions in stretch.transitions:
            room = most_states(layer.sizes, transitions)
            if keep and room.sum() > STATES_A_PATTERN * keep:
                room, exact = np.ceil(room * (STATES_A_PATTERN * keep / room.sum())).astype(np.int64), False
            earlier = layer
            forecast.note_states(earlier, layer := next_layer(layer, packing, transitions, room, job))
            del earlier
    return layer.tours(packing), exact
