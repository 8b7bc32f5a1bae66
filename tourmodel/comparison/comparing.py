"""Run every strategy on every model, fairly, and keep every row."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any

from tourmodel.comparison import plan
from tourmodel.comparison.hosts import Result
from tourmodel.comparison.outputs import Outputs
from tourmodel.comparison.packing import pack, pack_strategy
from tourmodel.comparison.places import Place, locally, on_cluster
from tourmodel.comparison.results import Comparison, Key, Row
from tourmodel.comparison.trial import Order, kin_of
from tourmodel.errors import InputError
from tourmodel.strategies.job import DEFAULT_TIME_LIMIT, MAX_WORKERS
from tourmodel.words import listed

Progress = Callable[[Comparison, str], None]

ENTRANTS = ("auto", "cpsat", "weave", "backtrack", "warnsdorff")
DEFAULT_MEMORY_LIMIT = 4000.0
TICK = 0.25  # seconds between calls of `progress`


def compare(
    models: Any,
    strategies: Any = ENTRANTS,
    *,
    seeds: int = 1,
    time_limit: float = DEFAULT_TIME_LIMIT,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
    jobs: int = 1,
    scheduler: str | None = None,
    outputs: Iterable[str | Path] = (),
    resume: bool = False,
    progress: Progress | None = None,
) -> Comparison:
    """Run each strategy on each model with the seeds 0 to `seeds - 1`, each run in a process of its own.

    `models` holds Models, sizes, ranges such as "10x10..50x50:10" and files; `strategies` holds whatever
    `solve` takes as one. Either may be a dict from the names that the rows should have. A run gets
    `time_limit` seconds and `memory_limit` MB. `jobs` run at once, or as many as the Dask cluster at
    `scheduler` has threads. `outputs` are .csv and .json files, kept up to date as runs finish, and .html,
    .svg and .png files. `resume` skips the runs that they hold. `progress` is called several times a
    second, with the comparison so far and a line of text.

    >>> comparison = compare(["6x6", "3x3"], ["cpsat", "warnsdorff"])
    >>> [row.status for row in comparison.rows], comparison.conflicts
    (['tour', 'tour', 'impossible', 'unknown'], [])
    """
    files = Outputs(outputs)
    models, strategies = plan.read_models(models), plan.read_strategies(strategies)
    if plan.check_count("jobs", jobs, MAX_WORKERS) > 1 and scheduler is not None:
        raise InputError("give jobs or a scheduler, not both: a cluster takes one run for each worker thread")
    comparison = Comparison(
        {name: plan.facts_of(model) for name, model in models.items()},
        tuple(strategies),
        plan.check_count("seeds", seeds, plan.MAX_RUNS),
        plan.check_limit("time limit", time_limit, "seconds"),
        plan.check_limit("memory limit", memory_limit, "MB"),
    )
    if comparison.planned > plan.MAX_RUNS:
        raise InputError(f"that makes {comparison.planned:,} runs, and the limit is {plan.MAX_RUNS:,}")
    if resume:
        files.resume(comparison)
    order_of = _orders(comparison, models, strategies, travels=scheduler is not None)
    with files.keeping(comparison), locally(jobs) if scheduler is None else on_cluster(scheduler) as place:
        for stage in _run_all(comparison, place, order_of):
            files.save_rows(comparison)
            if progress:
                progress(comparison, stage)
    return comparison


def _orders(
    comparison: Comparison, models: dict[str, Any], strategies: dict[str, Any], travels: bool
) -> Callable[[Key], Order]:
    boards = {name: pack(name, model) for name, model in models.items()}
    code = {name: pack_strategy(name, one, travels) for name, one in strategies.items()}
    limits = comparison.time_limit, comparison.memory_limit
    kin = {name: kin_of(strategy) for name, strategy in strategies.items()}
    return lambda key: Order(boards[key[0]], code[key[1]], kin[key[1]], key[2], *limits)


def _run_all(comparison: Comparison, place: Place, order_of: Callable[[Key], Order]) -> Iterable[str]:
    """Add the missing rows. After each, and every so often, yield what is going on."""
    finished = {row.key for row in comparison.rows}
    waiting = deque(key for key in comparison.runs() if key not in finished)
    running: dict[Future[Result], Key] = {}
    while waiting or running:
        slots = place.slots()
        while waiting and len(running) < slots:
            key = waiting.popleft()
            running[place.submit(order_of(key))] = key
        names = [f"{strategy} on {model}" for model, strategy, _ in running.values()]
        doing = "warming up, then running" if len(comparison.rows) == len(finished) else "running"
        yield f"{doing} {listed(names[:3])}" if slots else "waiting for a worker to join the cluster"
        if not running:
            time.sleep(TICK)
        for future in wait(running, TICK, FIRST_COMPLETED).done:
            _record(comparison, running.pop(future), place, future)
    yield "finishing"


def _record(comparison: Comparison, key: Key, place: Place, future: Future[Result]) -> None:
    fields, machine = place.result(future)
    rounded = {
        name: round(fields.get(name, 0.0), places) for name, places in (("seconds", 6), ("peak_mb", 1))
    }
    index = comparison.machine_index(machine | {"runs": place.manner}) if machine else None
    comparison.rows.append(Row(*key, **fields | rounded, machine=index))
