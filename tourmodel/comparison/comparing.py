"""Run every strategy on every model, fairly, and keep every row."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from tourmodel.comparison import plan, tables
from tourmodel.comparison.outputs import Outputs
from tourmodel.comparison.results import Comparison, Key, Row
from tourmodel.comparison.trial import kin_of, order_for
from tourmodel.errors import InputError, Interrupted, shown
from tourmodel.runner.dispatching import dispatch
from tourmodel.runner.order import DEFAULT_MEMORY_LIMIT, Fields, Order, check_count, check_limit
from tourmodel.runner.packing import pack, pack_strategy
from tourmodel.runner.places import Place, place_for
from tourmodel.runtime.notebook import displaying
from tourmodel.runtime.tabular import for_notebook
from tourmodel.search.job import DEFAULT_TIME_LIMIT

Progress = Callable[[Comparison, str], None]

ENTRANTS = ("auto", "cpsat", "weave", "backtrack", "warnsdorff")


class ShownComparison(Comparison):
    """One that a notebook shows as tables."""

    def _repr_html_(self) -> str:
        made = [tables.model_table(self), tables.strategy_table(self), tables.effort_table(self)]
        heading = f"{self.title}. " if self.title else ""
        sentences = [heading + tables.settings(self), *tables.alarms(self)]
        return for_notebook([table for table in made if table.body], sentences)


def compare(
    models: Any,
    strategies: Any = ENTRANTS,
    *,
    seeds: int = 1,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    memory_limit: float | None = DEFAULT_MEMORY_LIMIT,
    jobs: int = 1,
    scheduler: str | None = None,
    outputs: Iterable[str | Path] = (),
    resume: bool = False,
    title: str | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Run each strategy on each model with the seeds 0 to `seeds - 1`, each run in a process of its own.

    `models` holds Models, sizes, ranges such as "10x10..50x50:10" and files; `strategies` holds whatever
    `solve` takes as one. Either may be a dict from the names that the rows should have. A run gets
    `time_limit` seconds and `memory_limit` MB; None is no limit. `jobs` run at once, or as many as the Dask
    cluster at `scheduler` has threads. `outputs` are .csv and .json files, kept up to date as runs finish,
    and .html, .svg and .png files, which `title` heads. `resume` skips the runs that they hold. `progress` is
    called several times a second, with the comparison so far and a line of text. Ctrl+C raises a
    KeyboardInterrupt whose `result` is the comparison so far.

    >>> comparison = compare(["6x6", "3x3"], ["cpsat", "warnsdorff"])
    >>> [row.status for row in comparison.rows], comparison.conflicts
    (['tour', 'tour', 'impossible', 'unknown'], [])
    """
    files = Outputs(outputs)
    models, strategies = plan.read_models(models), plan.read_strategies(strategies)
    venue = place_for(jobs, scheduler)
    if not isinstance(title, str | None):
        raise InputError(f"the title must be text, not {shown(title)}")
    comparison = ShownComparison(
        {name: plan.facts_of(model) for name, model in models.items()},
        tuple(strategies),
        check_count("seeds", seeds, plan.MAX_RUNS),
        check_limit("time limit", time_limit, "seconds"),
        check_limit("memory limit", memory_limit, "MB"),
        title=title,
    )
    if comparison.planned > plan.MAX_RUNS:
        raise InputError(f"that makes {comparison.planned:,} runs, and the limit is {plan.MAX_RUNS:,}")
    if resume:
        files.resume(comparison)
    orders = _orders(comparison, models, strategies, travels=scheduler is not None)
    try:
        with displaying(comparison._repr_html_) as display, files.keeping(comparison), venue as place:
            for stage in _run_all(comparison, place, orders):
                files.save_rows(comparison)
                if progress:
                    progress(comparison, stage)
                else:
                    display.show(stage, comparison._repr_html_)
    except KeyboardInterrupt:
        raise Interrupted(comparison) from None
    return comparison


def _orders(
    comparison: Comparison, models: dict[str, Any], strategies: dict[str, Any], travels: bool
) -> Iterator[tuple[Key, Order]]:
    """Those of the runs that have no row yet."""
    boards = {name: pack(name, model) for name, model in models.items()}
    code = {name: (pack_strategy(name, one, travels), kin_of(one)) for name, one in strategies.items()}
    limits = comparison.time_limit, comparison.memory_limit
    finished = {row.key for row in comparison.rows}
    waiting = (key for key in comparison.runs() if key not in finished)
    return ((key, order_for(boards[key[0]], *code[key[1]], key[2], *limits)) for key in waiting)


def _run_all(comparison: Comparison, place: Place, orders: Iterator[tuple[Key, Order]]) -> Iterator[str]:
    def record(key: Key, fields: Fields, machine: dict[str, Any] | None) -> None:
        digits = {"seconds": 6, "peak_mb": 1}
        rounded = {name: round(fields.get(name, 0.0), places) for name, places in digits.items()}
        index = comparison.machine_index(machine | {"runs": place.manner}) if machine else None
        comparison.rows.append(Row(*key, **fields | rounded, machine=index))

    resumed = len(comparison.rows)
    for stage in dispatch(place, orders, record, lambda key: f"{key[1]} on {key[0]}"):
        is_first = len(comparison.rows) == resumed and stage.startswith("running")
        yield "warming up, then " * is_first + stage
