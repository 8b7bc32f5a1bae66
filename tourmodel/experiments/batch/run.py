"""Solve or count each of many models. None of them can stop the others."""

import json
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from tourmodel.errors import InputError, Interrupted
from tourmodel.experiments.batch.json_lines import JsonLines
from tourmodel.experiments.batch.questions import Questions
from tourmodel.experiments.batch.result import Batch, Grid
from tourmodel.experiments.dispatch import Progress, carry_out
from tourmodel.experiments.inputs import name_models
from tourmodel.experiments.journal import CsvFile, Journal, ResultFile, output_paths
from tourmodel.experiments.ranges import sides_in, sizes_in
from tourmodel.experiments.row import Row
from tourmodel.experiments.workers.order import DEFAULT_MEMORY_LIMIT, check_count, check_limits
from tourmodel.experiments.workers.packing import pack_strategy
from tourmodel.experiments.workers.places import place_for
from tourmodel.io.answer_file import find_answer
from tourmodel.io.model_file import known_keys
from tourmodel.search.job import DEFAULT_SEED, DEFAULT_TIME_LIMIT, Job
from tourmodel.search.table import find_strategy, is_users

FILES: Mapping[str, type[ResultFile]] = {".csv": CsvFile, ".jsonl": JsonLines}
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
    resume: bool = False,
    afresh: bool = False,
    answers: bool = True,
    progress: Progress | None = None,
    **keys: Any,
) -> Batch:
    """Solve each model as `solve` would, or with `count`, count its tours. A bad one just gets a bad row.

    `models` holds Models, sizes, files and ranges such as "3..12x3..12", or is a dict from names to any but
    ranges. `keys` are keys of a model, and apply to all. Each gets `time_limit` seconds and `memory_limit`
    MB; None is no limit. `jobs` run at once, or as many as the Dask cluster at `scheduler` has threads.

    `outputs` are .jsonl and .csv files, which grow as results arrive. The rows that they hold are kept, and
    only `afresh` discards them; with `resume`, other limits retry the models that stopped short. Without
    `answers`, only the rows stay in memory. `progress` is called with the batch so far and a line of text.
    Ctrl+C raises a KeyboardInterrupt whose `result` is that.

    >>> [row.status for row in batch("3x9..10").rows]
    ['impossible', 'tour']
    >>> [row.count for row in batch(["3x4", "5x5"], count=True, closed=False).rows]
    [8, 864]
    """
    grids: list[Grid] = []
    sources = name_models(models, partial(_expanded, grids))
    paths, place = output_paths(outputs, FILES, sources.values()), place_for(jobs, scheduler)
    options: dict[str, Any] = {"directed": bool(directed), "distinct": bool(distinct), "limit": None}
    if limit is not None:
        options["limit"] = check_count("the limit", limit, MAX_LIMIT)
    if count:
        if strategy != "auto" or seed != DEFAULT_SEED:
            raise InputError("a count takes no strategy and no seed")
        name, code = None, b""
    else:
        if given := [option for option, value in options.items() if value]:
            raise InputError(f"{given[0]} is an option of counting, which needs count")
        name, options = find_strategy(strategy).name, {"seed": Job(seed=seed).seed}
        code = pack_strategy(name, strategy, travels=scheduler is not None)
    limits = check_limits(time_limit, memory_limit)
    result = Batch(tuple(sources), ("",), 1, *limits, counting=bool(count), grids=tuple(grids))
    journal = Journal(result, paths, FILES)
    json_lines = [file for file in journal.files if isinstance(file, JsonLines)]
    forms = [form for form, is_wanted in (("json", json_lines), ("pickle", answers)) if is_wanted]
    questions = Questions(result, sources, known_keys(keys), name, code, options, forms)
    try:
        digests = questions.survey(paths) if any(path.exists() for path in paths) else {}
        if afresh and "" in digests.values():
            _check_disposable(Journal(result, paths, FILES))
        journal.resume(resume, afresh, partial(_still_holds, digests, resume))
        if is_users(strategy) and len(result.rows) == result.planned and not resume:
            raise InputError(f"the batch is finished, but {name} may have changed. Give --resume or --afresh")
        if json_lines and answers and not count:
            _recall_answers(result, json_lines[0])
    except KeyboardInterrupt:
        raise Interrupted(result) from None
    carry_out(journal, questions.prepare, place, progress)
    return result


def _expanded(grids: list[Grid], source: str) -> list[str]:
    """The sizes of a range. One that is a grid of rectangles is added to `grids`."""
    try:
        sizes = sizes_in(source)
    except InputError:
        return [source]  # it gets a bad row
    match sides_in(source):
        case [heights, widths] if len(heights) > 1 and len(widths) > 1 and (heights, widths) not in grids:
            grids.append((heights, widths))
    return sizes


def _check_disposable(journal: Journal) -> None:
    """There is no telling which files a broken model names, so then only results may be replaced."""
    for file in filter(ResultFile.has_content, journal.files):
        try:
            list(file.read())
        except (InputError, OSError):
            cause = "it holds no such batch, and may belong to a model that cannot be read"
            raise InputError(f"cannot write {file.path}: {cause}. Choose another name") from None


def _still_holds(digests: dict[str, str], resume: bool, row: Row) -> bool:
    if not row.digest:  # it could not be read, and may have been mended
        return False
    if not digests[row.model]:
        raise InputError(f"it has a row for {row.model}, which can no longer be read")
    question, _, limits = row.digest.partition("-")
    asked, _, allowed = digests[row.model].partition("-")
    if question != asked:
        raise InputError(f"its row for {row.model} answers another question")
    is_final = row.status == "unsupported" or (row.is_answered and not row.note)
    if limits == allowed or is_final:
        return True
    if not resume:
        raise InputError(f"{row.model} stopped short under other limits, and --resume would try it again")
    return False


def _recall_answers(result: Batch, file: JsonLines) -> None:
    for row in result.rows:
        if "model" in (stored := json.loads(file.line_of(row.model))):
            result.answers[row.model] = find_answer(stored, None, {}).answer
