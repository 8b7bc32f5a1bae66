"""Run every strategy on every model, fairly, and keep every row."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from tourmodel.errors import InputError, Interrupted, shown
from tourmodel.experiments import inputs
from tourmodel.experiments.attempts import timed_order
from tourmodel.experiments.compare.comparison import Comparison, ModelFacts
from tourmodel.experiments.compare.json_file import JsonFile
from tourmodel.experiments.dispatch import Progress, carry_out
from tourmodel.experiments.experiment import MAX_RUNS, Key
from tourmodel.experiments.journal import CsvFile, Journal, ResultFile, check_not_inputs, output_paths
from tourmodel.experiments.row import CLAIMED, Row
from tourmodel.experiments.workers.order import DEFAULT_MEMORY_LIMIT, Fields, Order, check_count, check_limits
from tourmodel.experiments.workers.packing import pack, pack_strategy
from tourmodel.experiments.workers.places import place_for
from tourmodel.model.model import Model
from tourmodel.runtime.atomic import replacing
from tourmodel.search.job import DEFAULT_TIME_LIMIT
from tourmodel.search.table import is_users

ENTRANTS = ("auto", "cpsat", "weave", "backtrack", "warnsdorff")
FILES: Mapping[str, type[ResultFile]] = {".csv": CsvFile, ".json": JsonFile}
PICTURES = {".html": "report", ".svg": "plots", ".png": "plots"}  # by module, as matplotlib is slow to load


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
    afresh: bool = False,
    title: str | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Run each strategy on each model with the seeds 0 to `seeds - 1`, each run in a process of its own.

    `models` holds Models, sizes, ranges such as "10x10..50x50:10" and files; `strategies` holds whatever
    `solve` takes as one. Either may be a dict from the names that the rows should have. A run gets
    `time_limit` seconds and `memory_limit` MB; None is no limit. `jobs` run at once, or as many as the Dask
    cluster at `scheduler` has threads.

    `outputs` are .csv and .json files, kept up to date as runs finish, and .html, .svg and .png files, which
    `title` heads. A file that holds runs is refused, unless `resume` keeps them or `afresh` discards them.
    `progress` is called several times a second, with the comparison so far and a line of text. Ctrl+C raises
    a KeyboardInterrupt whose `result` is the comparison so far.

    >>> comparison = compare(["6x6", "3x3"], ["cpsat", "warnsdorff"])
    >>> [row.status for row in comparison.rows], comparison.conflicts
    (['tour', 'tour', 'impossible', 'unknown'], [])
    """
    sources = inputs.name_models(models)
    paths = output_paths(outputs, [*FILES, *PICTURES], sources.values())
    models = {name: inputs.read_model(source, {}) for name, source in sources.items()}
    check_not_inputs(paths, [file for model in models.values() for file in model.sources])
    strategies, place = inputs.read_strategies(strategies), place_for(jobs, scheduler)
    if not isinstance(title, str | None):
        raise InputError(f"the title must be text, not {shown(title)}")
    facts = {name: facts_of(model) for name, model in models.items()}
    limits, seeds = check_limits(time_limit, memory_limit), check_count("seeds", seeds, MAX_RUNS)
    comparison = Comparison(facts, tuple(strategies), seeds, *limits, title=title)
    journal = Journal(comparison, paths, FILES)
    journal.resume(resume, afresh, partial(_still_holds, comparison, resume))
    for index, row in enumerate(comparison.rows):
        if row.status == "impossible" and is_users(strategies[row.strategy]):  # a CSV has no notes
            comparison.rows[index] = replace(row, note=CLAIMED)
    packed = {name: pack(name, model) for name, model in models.items()}
    code = {name: pack_strategy(name, one, travels=scheduler is not None) for name, one in strategies.items()}

    def prepare(key: Key) -> tuple[Fields, Order]:
        model, name, seed = key
        return {}, timed_order(packed[model], strategies[name], code[name], seed, limits)

    try:
        carry_out(journal, prepare, place, progress)
    except Interrupted:
        if comparison.rows and not journal.files:  # nothing else keeps the rows
            _draw(comparison, paths)
        raise
    _draw(comparison, paths)
    return comparison


def facts_of(model: Model) -> ModelFacts:
    keys = inputs.question_of(model)
    digest = family = inputs.digest(keys)
    if model.board.is_solid and not model.is_graph:
        family = inputs.digest(keys | {"board": len(model.board.shape), "start": "start" in keys})
    words = [str(model), "closed" if model.closed else "open", *(rule.key for rule in model.further_rules)]
    if model.goals:
        words.append(", then ".join(goal.name for goal in model.goals))
    return ModelFacts(", ".join(words), model.board.size, model.objective, digest, family)


def _still_holds(comparison: Comparison, resume: bool, row: Row) -> bool:
    """Only the user knows whether old times still stand, as the code or the machine may have changed."""
    objective = comparison.models[row.model].objective
    shape = (len(objective),) if isinstance(objective, tuple) else ()
    if any(np.shape(value) != shape for value in (row.objective, row.bound) if value is not None):
        raise InputError(f"its row for {row.strategy} on {row.model} has the value of another objective")
    if not resume:
        raise InputError("it holds finished runs, which --resume would keep")
    return True


def _draw(comparison: Comparison, paths: list[Path]) -> None:
    for path in paths:
        if (suffix := path.suffix.lower()) in PICTURES:
            module = import_module(f"tourmodel.experiments.compare.{PICTURES[suffix]}")
            with replacing(path) as file:
                file.write(getattr(module, f"as_{suffix[1:]}")(comparison))
