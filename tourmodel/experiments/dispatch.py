"""Keep the workers busy with an experiment's runs, and record each result as it arrives."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import Any

from tourmodel.errors import Interrupted
from tourmodel.experiments.experiment import Experiment, Key
from tourmodel.experiments.journal import Journal
from tourmodel.experiments.workers.order import Fields, Order
from tourmodel.experiments.workers.places import Place
from tourmodel.runtime.notebook import displaying
from tourmodel.runtime.words import listed

Progress = Callable[[Any, str], None]  # hears the experiment so far, and a line of text
Prepare = Callable[[Key], tuple[Fields, Order | None]]  # what is known of a row, and the order for the rest

TICK = 0.25  # seconds between reports of what is going on
NAMED = 3  # runs in such a report
WAITING = "waiting for a worker to join the cluster"


def carry_out(journal: Journal, prepare: Prepare, place: Place, progress: Progress | None) -> None:
    """Make the runs that have no row yet. However it ends, the rows are then in order, and saved."""
    experiment = journal.experiment
    try:
        with displaying(experiment._repr_html_) as display, journal.keeping(), place:
            for stage in _stages(experiment, prepare, journal, place):
                if progress:
                    progress(experiment, stage)
                else:
                    display.show(stage, experiment._repr_html_)
    except KeyboardInterrupt:
        raise Interrupted(experiment) from None


def _stages(experiment: Experiment, prepare: Prepare, journal: Journal, place: Place) -> Iterator[str]:
    """After each run, and every so often, say what is going on."""

    def record(key: Key, fields: Fields) -> None:
        experiment.add(key, fields)
        journal.add(experiment.rows[-1], fields.get("json", ""))

    def orders() -> Iterator[tuple[Key, Fields, Order]]:
        for key in experiment.runs():
            if key not in resumed:
                known, order = prepare(key)
                if order:
                    yield key, known, order
                else:
                    record(key, known)

    resumed = experiment.finished()
    yield "resuming" if resumed else "starting"
    running: dict[Future[Fields], tuple[Key, Fields]] = {}
    waiting, doing = orders(), "warming up, then running"
    upcoming = next(waiting, None)
    while upcoming or running:
        slots = place.slots()
        while upcoming and len(running) < slots:
            key, known, order = upcoming
            running[place.submit(order)] = key, known
            upcoming = next(waiting, None)  # made ready while the others run
        labels = [experiment.label(key) for key, _ in islice(running.values(), NAMED)]
        yield f"{doing} {listed(labels, len(running))}" if slots else WAITING
        if not running:
            time.sleep(TICK)
        for future in wait(running, TICK, FIRST_COMPLETED).done:
            key, known = running.pop(future)
            fields = known | place.result(future)
            if "machine" in fields:
                fields["machine"] = fields["machine"] | {"runs": place.manner}
            record(key, fields)
            doing = "running"
    yield "finishing"
