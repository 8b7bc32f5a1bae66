"""Name and read the models and the strategies that an experiment is given."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, TypeVar

from tourmodel.errors import InputError, located, shown
from tourmodel.experiments.ranges import SIZE, sizes_in
from tourmodel.io.model_file import load
from tourmodel.model.model import Model
from tourmodel.search.table import find_strategy

T = TypeVar("T")


def name_models(given: Any, expand: Callable[[str], list[str]] = sizes_in) -> dict[str, Any]:
    """By name, from Models, sizes, ranges and files, or a mapping from names to any but ranges."""
    if not isinstance(given, Mapping):
        given = [size for one in _listed(given) for size in (expand(one) if isinstance(one, str) else [one])]
    if not given:
        raise InputError("there is no model to run")
    return _named(given, lambda one: (one.title or str(one)) if isinstance(one, Model) else str(one))


def read_model(given: Any, keys: dict[str, Any]) -> Model:
    if isinstance(given, Model):
        return given.replace(**keys) if keys else given
    if not isinstance(given, str | Path):
        raise InputError(f"{shown(given)} is not a Model, a size or a file")
    with naming(str(given)):
        return load(given, **keys)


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
    distinct: dict[object, tuple[str, T]] = {}
    for item in given:
        stem = name_of(item)
        distinct.setdefault(stem if isinstance(item, str | Path) else id(item), (stem, item))
    named, copies = dict[str, T](), Counter[str]()
    for stem, item in distinct.values():
        name = stem
        while name in named:
            copies[stem] += 1
            name = f"{stem} #{copies[stem] + 1}"
        named[name] = item
    return named


def question_of(model: Model) -> dict[str, Any]:
    """The keys that bear on its answer."""
    return {key: value for key, value in model.spec().items() if key != "title"}


def digest(keys: dict[str, Any]) -> str:
    """Stored results are matched to their models by this, so it must not change."""
    return hashlib.sha256(json.dumps(keys, sort_keys=True).encode()).hexdigest()[:16]
