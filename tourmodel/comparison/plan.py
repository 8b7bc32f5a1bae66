"""Read and check what is to be compared, before anything runs."""

import hashlib
import json
import math
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, TypeVar

from tourmodel.board.board import is_integer
from tourmodel.comparison.results import ModelFacts
from tourmodel.errors import InputError, located, shown
from tourmodel.formats.model_file import load
from tourmodel.model.model import Model
from tourmodel.strategies.table import find_strategy

T = TypeVar("T")

MAX_RUNS = 100_000
MAX_RANGE = 10_000
SIZE = r"[0-9]{1,10}(?:\s*[xX×]\s*[0-9]{1,10})+"


def sizes_in(source: str) -> list[str]:
    """The sizes of a range such as "10x10..30x30:10". Anything else stands for itself."""
    if not re.match(rf"\s*(?:{SIZE}|[0-9]+)\s*\.\.", source) or Path(source[:200]).is_file():
        return [source]
    with located(shown(source)):
        if not (
            found := re.fullmatch(rf"\s*({SIZE})\s*\.\.\s*({SIZE})\s*(?::\s*([0-9]{{1,10}}))?\s*", source)
        ):
            raise InputError("write a range as FIRST..LAST:STEP, such as 10x10..100x100:10")
        first, last = ([int(side) for side in re.findall("[0-9]+", size)] for size in found.group(1, 2))
        return _range(first, last, int(found[3] or 1))


def _range(first: list[int], last: list[int], step: int) -> list[str]:
    if len(first) != len(last):
        raise InputError("its two sizes must have the same number of sides")
    growth = [b - a for a, b in zip(first, last, strict=True)]
    if min(growth) < 0 or not step:
        raise InputError("a range goes from the smaller size to the larger, by a step of 1 or more")
    if len(set(growth) - {0}) > 1:
        raise InputError("the sides that grow must grow by the same amount, as in 3x10..3x50 or 5x6..9x10")
    if len(steps := range(0, max(growth) + 1, step)) > MAX_RANGE:
        raise InputError(f"it has {len(steps):,} sizes, and the limit is {MAX_RANGE:,}")
    return ["x".join(str(a + by * (a != b)) for a, b in zip(first, last, strict=True)) for by in steps]


def read_models(given: Any) -> dict[str, Model]:
    """Models by name, from Models, sizes, ranges and files, or a mapping from names to any but ranges."""
    if not isinstance(given, Mapping):
        given = [
            size for one in _listed(given) for size in (sizes_in(one) if isinstance(one, str) else [one])
        ]
    named = _named(given, lambda one: (one.title or str(one)) if isinstance(one, Model) else str(one))
    if not named:
        raise InputError("there is no model to compare the strategies on")
    return {name: _model(one) for name, one in named.items()}


def _model(given: Any) -> Model:
    if isinstance(given, Model):
        return given
    if not isinstance(given, str | Path):
        raise InputError(f"{shown(given)} is not a Model, a size or a file")
    with naming(str(given)):
        return load(given)


def naming(source: str) -> AbstractContextManager[None]:
    """Say which of several sizes an error is about. A file's errors name it already."""
    return located(source) if re.fullmatch(SIZE, source) else nullcontext()


def read_strategies(given: Any) -> dict[str, Any]:
    """By name, what `find_strategy` takes. `given` is a list of those, or a mapping from names to them."""
    named = _named(given if isinstance(given, Mapping) else _listed(given), lambda s: find_strategy(s).name)
    if not named:
        raise InputError("there is no strategy to compare")
    for strategy in named.values():
        find_strategy(strategy)
    return named


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _named(given: Mapping[Any, T] | list[T], name_of: Callable[[T], str]) -> dict[str, T]:
    """What is given twice counts once. Different things of one name are numbered."""
    if isinstance(given, Mapping):
        return {str(name): item for name, item in given.items()}
    named: dict[str, T] = {}
    for item in given:
        name = stem = name_of(item)
        copies = 1
        while name in named and not _is_same(named[name], item):
            name = f"{stem} #{(copies := copies + 1)}"
        named.setdefault(name, item)
    return named


def _is_same(one: object, namesake: object) -> bool:
    return one is namesake or (isinstance(one, str | Path) and isinstance(namesake, str | Path))


def facts_of(model: Model) -> ModelFacts:
    keys = {key: value for key, value in model.spec().items() if key != "title"}
    digest = _digest(keys)
    is_box = model.board.is_solid and not model.is_graph
    family = _digest(keys | {"board": len(model.board.shape), "start": "start" in keys}) if is_box else digest
    kind = "closed" if model.closed else "open"
    description = ", ".join([str(model), kind, *sorted(model.demands)])
    return ModelFacts(description, model.board.size, model.objective, digest, family)


def _digest(keys: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(keys, sort_keys=True).encode()).hexdigest()[:16]


def check_count(name: str, value: Any, most: int) -> int:
    if not (is_integer(value) and 1 <= value <= most):
        raise InputError(f"{name} must be a whole number from 1 to {most:,}, not {shown(value)}")
    return int(value)


def check_limit(name: str, value: Any, unit: str) -> float:
    if isinstance(value, bool) or not (isinstance(value, int | float) and 0 < value < math.inf):
        raise InputError(f"the {name} must be a positive number of {unit}, not {shown(value)}")
    return float(value)
