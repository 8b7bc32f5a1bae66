"""Pack models and strategies for the process that runs them, which may be on another machine."""

import pickle
import sys
import sysconfig
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from tourmodel.errors import InputError
from tourmodel.search.custom import import_function
from tourmodel.search.table import is_users


def pack(name: str, thing: Any) -> bytes:
    try:
        return cloudpickle.dumps(thing)
    except (pickle.PicklingError, TypeError, AttributeError, RuntimeError) as error:
        raise InputError(f"{name} cannot be sent to another process: {error}") from None


def pack_strategy(name: str, strategy: Any, travels: bool) -> bytes:
    """One that travels takes its code along, as a worker has none of the user's files."""
    if not (travels and is_users(strategy)):
        return pack(name, strategy)
    function = strategy if callable(strategy) else import_function(strategy)
    modules = _modules_beside(getattr(function, "func", function))
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    named: Any = partial(function)
    named.__name__ = name
    try:
        return pack(name, named)
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _modules_beside(function: Any) -> list[ModuleType]:
    """The loaded modules from the folder that `function` was imported from, unless they are installed."""
    home = _import_folder(sys.modules.get(function.__module__)) or Path.cwd()
    if home.name in ("site-packages", "dist-packages") or home == Path(sysconfig.get_path("stdlib")):
        return []
    return [
        module
        for name, module in list(sys.modules.items())
        if name.partition(".")[0] != "tourmodel"
        and _import_folder(module) == home
        and module.__name__ == name
    ]


def _import_folder(module: ModuleType | None) -> Path | None:
    """The entry of `sys.path` that a module of Python source was found in."""
    file = getattr(module, "__dict__", {}).get("__file__")
    if module is None or not (isinstance(file, str) and file.endswith(".py")):
        return None
    parents = Path(file).absolute().parents
    return parents[min(module.__name__.count(".") + file.endswith("__init__.py"), len(parents) - 1)]
