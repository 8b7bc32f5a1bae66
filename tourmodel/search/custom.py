"""A user's own strategy: a function from a Model to its squares in order, None, or "impossible".

It is also given `seed` and `time_limit` if it has parameters of those names. Whatever goes wrong in it
is the user's to mend, so it raises InputError.
"""

import inspect
import math
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Set, Sized
from contextlib import contextmanager
from functools import partial
from importlib import import_module, invalidate_caches
from itertools import islice
from pathlib import Path
from typing import Any

from tourmodel.answer.answer import Answer, Status
from tourmodel.answer.check_tour import tour_faults
from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.errors import InputError, UndecidedError, UnsupportedError, did_you_mean, located, shown
from tourmodel.model.model import Model
from tourmodel.search.job import Job, Outcome

Function = Callable[..., Any]

CONTRACT = 'a strategy returns its squares in order, None to give up, or "impossible"'


def name_of(function: Function) -> str:
    if isinstance(function, partial) and not hasattr(function, "__name__"):
        return name_of(function.func)
    return getattr(function, "__name__", type(function).__name__).strip("<>")


def import_function(text: str) -> Function:
    """The function that "module:function" or "folder/file.py:function" names."""
    place, _, name = (part.strip() for part in text.rpartition(":"))
    path = Path(place).expanduser()
    folder, module_name = (path.parent, path.stem) if path.suffix == ".py" else (Path(), place)
    if not (module_name and name):
        raise InputError("write it as module:function")
    try:
        with _first_on_path(str(folder.absolute())):
            module = import_module(module_name)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{module_name}.".startswith(f"{error.name}."):
            raise InputError(f"{shown(place)} is neither in the working folder nor installed") from None
        raise InputError(f"importing {place} raised {_described(error)}") from error
    if not callable(function := getattr(module, name, None)):
        own = [key for key, value in vars(module).items() if inspect.isfunction(value)]
        advice = f" {did_you_mean(name, own)}" if own else ""
        raise InputError(f"{getattr(module, '__file__', place)} has no function {shown(name)}.{advice}")
    return function


@contextmanager
def _first_on_path(folder: str) -> Iterator[None]:
    """Afterwards the folder comes last, where it serves the user's later imports and hides none of ours."""
    invalidate_caches()
    sys.path.insert(0, folder)
    try:
        yield
    finally:
        sys.path.remove(folder)
        if folder not in sys.path:
            sys.path.append(folder)


def as_search(name: str, function: Function) -> Callable[[Model, Job], Outcome]:
    wanted = _wanted_settings(name, function)

    def search(model: Model, job: Job) -> Outcome:
        job.say(f"running {name}")
        settings = {"seed": job.seed, "time_limit": None if job.limit == math.inf else job.remaining}
        with _blaming(name):
            result = function(model, **{key: settings[key] for key in wanted})
            if isinstance(result, Iterator):
                result = list(islice(result, model.board.size + 2))
        return _outcome(name, model, result)

    return search


def _wanted_settings(name: str, function: Function) -> list[str]:
    try:
        signature = inspect.signature(function)
        takes_any = any(each.kind is each.VAR_KEYWORD for each in signature.parameters.values())
        wanted = [key for key in ("seed", "time_limit") if takes_any or key in signature.parameters]
        signature.bind("model", **dict.fromkeys(wanted))
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{name} must take a model, and may take seed and time_limit, but it does not: {error}"
        ) from None
    return wanted


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except (UndecidedError, UnsupportedError, MemoryError):
        raise
    except NotImplementedError as error:
        raise UnsupportedError(f"{name} does not take this model: {error}".rstrip(": ")) from error
    except (Exception, SystemExit) as error:
        raise InputError(f"{name} raised {_described(error)}") from error


def _described(error: BaseException) -> str:
    """Such as "KeyError: 3 (mine.py, line 7)", with the last line that ran in the user's own file."""
    text = f"{type(error).__name__}: {error}".rstrip(": ")[:300]
    machinery = (__file__, "<frozen", inspect.getfile(import_module), inspect.getfile(contextmanager))
    frames = [f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(machinery)]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    return f"{text} ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else text


def _outcome(name: str, model: Model, result: Any) -> Outcome:
    if isinstance(result, Answer):
        result = result.tour or result.status
    if result is None or (isinstance(result, str) and result == Status.UNKNOWN):
        raise UndecidedError(f"{name} gave up")
    if isinstance(result, str) and result == Status.IMPOSSIBLE:
        return Reason("search", f"That is only what {name} claims: it gave no proof, so nothing was checked.")
    if isinstance(result, str | Mapping | Set) or not isinstance(result, Iterable):
        raise InputError(f"{name} returned {shown(result)}, but {CONTRACT}")
    with located(f"{name} returned a wrong tour"):
        return _checked_tour(model, result)


def _is_grid(rows: list[Any], shape: tuple[int, ...]) -> bool:
    if len(shape) != 2 or len(rows) != shape[0] or shape[1] == 2:  # rows of two may be squares
        return False
    return all(isinstance(row, Sized) and not isinstance(row, str) and len(row) == shape[1] for row in rows)


def _checked_tour(model: Model, squares: Iterable[Any]) -> Tour:
    given = list(islice(squares, model.board.size + 2))
    if _is_grid(given, model.board.shape):
        raise InputError(f"it is a grid shaped like the board, but {CONTRACT}")
    cells = list(map(model.board.locate, given))
    if not cells:
        raise InputError(f"it is empty; {CONTRACT}")
    if model.closed and len(cells) > 1 and cells[0] == cells[-1]:
        cells.pop()
    tour = Tour(model, cells)
    if faults := tour_faults(tour):
        raise InputError(faults[0])
    return tour
