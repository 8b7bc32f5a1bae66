"""Run every strategy on every model, fairly, and keep every row."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from tourmodel.errors import InputError, Interrupted, shown
from tourmodel.experiments import inputs
from tourmodel.experiments.attempts import timed_order
from tourmodel.experiments.compare.comparison import Comparison
from tourmodel.experiments.compare.json_file import JsonFile
from tourmodel.experiments.compare.scores import ModelFacts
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
    `title` heads. The runs that a .json holds are kept, and with `resume` those of a .csv too; only `afresh`
    discards them. `progress` is called several times a second, with the comparison so far and a line of
    text. Ctrl+C raises a KeyboardInterrupt whose `result` is the comparison so far.

    >>> comparison = compare(["6x6", "3x3"], ["cpsat", "warnsdorff"])
    >>> [row.status for row in comparison.rows], comparison.conflicts
    (['tour', 'tour', 'impossible', 'unknown'], [])
    """
    paths, sources = output_paths(outputs, [*FILES, *PICTURES]), inputs.name_models(models)
    check_not_inputs(paths, sources.values())
    models = {name: inputs.read_model(source, {}) for name, source in sources.items()}
    check_not_inputs(paths, [file for model in models.values() for file in model.sources])
    strategies, place = inputs.read_strategies(strategies), place_for(jobs, scheduler)
    if not isinstance(title, str | None):
        raise InputError(f"the title must be text, not {shown(title)}")
    facts = {name: facts_of(model) for name, model in models.items()}
    limits, numbers = check_limits(time_limit, memory_limit), range(check_count("seeds", seeds, MAX_RUNS))
    comparison = Comparison(facts, tuple(strategies), numbers, *limits, title=title)
    journal = Journal(comparison, paths, FILES)
    _resume(comparison, journal, strategies, resume, afresh)
    packed = {name: pack(name, model) for name, model in models.items()}
    code = {name: pack_strategy(name, one, travels=scheduler is not None) for name, one in strategies.items()}

    def prepare(key: Key) -> tuple[Fields, Order]:
        model, name, seed = key
        return {}, timed_order(packed[model], strategies[name], code[name], seed or 0, limits)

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


def _resume(
    comparison: Comparison, journal: Journal, strategies: dict[str, Any], resume: bool, afresh: bool
) -> None:
    """A CSV does not say what was asked, so its rows are kept only on the word of a JSON or of the user."""
    planned, json_files = set(comparison.runs()), [file for file in journal.files if type(file) is JsonFile]

    def still_holds(key: Key, row: Row) -> bool:
        if key not in planned:
            raise InputError(f"this comparison has no run of {comparison.label(key)}")
        objective = comparison.models[row.model].objective
        shape = (len(objective),) if isinstance(objective, tuple) else ()
        if any(value is not None and np.shape(value) != shape for value in (row.objective, row.bound)):
            raise InputError(f"its row for {comparison.label(key)} has the value of another objective")
        twins = [file.rows[key] for file in json_files if key in file.rows]
        if not (resume or (twins and all(twin.seconds == row.seconds for twin in twins))):
            raise InputError(
                "it holds finished runs that may have had other limits or model flags. "
                "If they had the same, --resume keeps them"
            )
        return True

    journal.resume(resume, afresh, still_holds)
    for index, row in enumerate(comparison.rows):
        if row.status == "impossible" and is_users(strategies[row.strategy]):  # a CSV has no notes
            comparison.rows[index] = replace(row, note=CLAIMED)


def _draw(comparison: Comparison, paths: list[Path]) -> None:
    for path in paths:
        if (suffix := path.suffix.lower()) in PICTURES:
            module = import_module(f"tourmodel.experiments.compare.{PICTURES[suffix]}")
            with replacing(path) as file:
                file.write(getattr(module, f"as_{suffix[1:]}")(comparison))
