"""Solve or count each of many models. None of them can stop the others."""

import json
import pickle
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from tourmodel.batches.attempts import Wanted
from tourmodel.batches.files import Files
from tourmodel.batches.questions import Questions, name_models
from tourmodel.batches.results import Batch
from tourmodel.batches.rows import Row
from tourmodel.errors import InputError, Interrupted
from tourmodel.io.answer_file import find_answer
from tourmodel.io.model_file import known_keys
from tourmodel.runner.dispatching import dispatch
from tourmodel.runner.order import DEFAULT_MEMORY_LIMIT, Fields, Order, check_count, check_limit
from tourmodel.runner.packing import pack_strategy
from tourmodel.runner.places import Place, place_for
from tourmodel.runtime.notebook import displaying
from tourmodel.search.job import DEFAULT_SEED, DEFAULT_TIME_LIMIT, Job
from tourmodel.search.table import find_strategy

MAX_LIMIT = 10**18


def batch(
    models: Any,
    *,
    count: bool = False,
    directed: bool = False,
    distinct: bool = False,
    limit: int | None = None,
    strategy: Any = "auto",
    seed: int = DEFAULT_SEED,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    memory_limit: float | None = DEFAULT_MEMORY_LIMIT,
    jobs: int = 1,
    scheduler: str | None = None,
    outputs: Iterable[str | Path] = (),
    resume: bool | None = None,
    answers: bool = True,
    progress: Callable[[Batch, str], None] | None = None,
    **keys: Any,
) -> Batch:
    """Solve each model as `solve` would, or with `count`, count its tours. A bad one just gets a bad row.

    `models` holds Models, sizes, files and ranges such as "3..12x3..12", or is a dict from names to any but
    ranges. `keys` are keys of a model, and apply to all. Each gets `time_limit` seconds and `memory_limit`
    MB; None is no limit. `jobs` run at once, or as many as the Dask cluster at `scheduler` has threads.

    `outputs` are .jsonl and .csv files, which grow as results arrive. The rows that they hold are kept if
    they are unfinished, or as `resume` says. Without `answers`, only the rows stay in memory. `progress` is
    called with the batch so far and a line of text. Ctrl+C raises a KeyboardInterrupt whose `result` is that.

    >>> [row.status for row in batch("3x9..10").rows]
    ['impossible', 'tour']
    >>> [row.count for row in batch(["3x4", "5x5"], count=True, closed=False).rows]
    [8, 864]
    """
    sources, grids = name_models(models)
    files, venue = Files(outputs, count, sources.values()), place_for(jobs, scheduler)
    limits = check_limit("time limit", time_limit, "seconds"), check_limit("memory limit", memory_limit, "MB")
    counting = {
        "directed": bool(directed),
        "distinct": bool(distinct),
        "limit": limit if limit is None else check_count("the limit", limit, MAX_LIMIT),
    }
    if count:
        if strategy != "auto" or seed != DEFAULT_SEED:
            raise InputError("a count takes no strategy and no seed")
        questions = Questions(sources, known_keys(keys), None, counting, *limits)
    else:
        if given := [name for name, value in counting.items() if value]:
            raise InputError(f"{given[0]} is an option of counting, which needs count")
        name = find_strategy(strategy).name
        packed = name, pack_strategy(name, strategy, travels=scheduler is not None)
        questions = Questions(sources, known_keys(keys), packed, {"seed": Job(seed=seed).seed}, *limits)
    result, wanted = (
        Batch(tuple(sources), bool(count), grids),
        Wanted(bool(files.json_lines), answers and not count),
    )
    try:
        result.rows.extend(files.finished(list(sources), questions.digest_of, resume))
        if wanted.json and wanted.pickle:
            _recall_answers(result, files)
        with displaying(result._repr_html_) as display, files.keeping(result), venue as place:
            for stage in _run_all(result, questions, wanted, files, place):
                if progress:
                    progress(result, stage)
                else:
                    display.show(stage, result._repr_html_)
    except KeyboardInterrupt:
        raise Interrupted(result) from None
    return result


def _recall_answers(result: Batch, files: Files) -> None:
    for row in result.rows:
        if "model" in (stored := json.loads(files.json_lines[0].line_of(row.model))):
            result.answers[row.model] = find_answer(stored, None, {}).answer


def _run_all(
    result: Batch, questions: Questions, wanted: Wanted, files: Files, place: Place
) -> Iterator[str]:
    def orders() -> Iterator[tuple[Fields, Order]]:
        for name in waiting:
            known, order = questions.prepare(name, wanted)
            if order:
                yield known | {"model": name}, order
            else:
                record({"model": name}, known)

    def record(known: Fields, fields: Fields, machine: object = None) -> None:
        fields.pop("peak_mb", None)
        answer, packed = fields.pop("json", ""), fields.pop("pickle", b"")
        row = Row(**known | fields | {"seconds": round(fields.get("seconds", 0.0), 4)})
        files.add(result, row, answer)
        if packed:
            result.answers[row.model] = pickle.loads(packed)

    finished = {row.model for row in result.rows}
    waiting = [name for name in result.models if name not in finished]
    yield f"resuming after {len(finished):,} of {len(result.models):,} models" if finished else "starting"
    yield from dispatch(place, orders(), record, lambda known: known["model"])
