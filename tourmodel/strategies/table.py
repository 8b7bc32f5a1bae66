"""The strategies by name, with what each can honour."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from tourmodel.board.board import MAX_CELLS
from tourmodel.errors import InputError, UnsupportedError, did_you_mean, located, shown
from tourmodel.model.model import OBJECTIVES, Model
from tourmodel.strategies import custom
from tourmodel.strategies.job import Job, Outcome
from tourmodel.words import listed

Search = Callable[[Model, Job], Outcome]

EVERY_RULE = frozenset({"clues", "symmetry", "uncrossed", *OBJECTIVES})


@dataclass(frozen=True)
class Strategy:
    """`search` answers a model, or raises UndecidedError. It sees only rules and sizes that it supports."""

    name: str
    search: Search
    rules: frozenset[str] = frozenset()
    max_squares: int = MAX_CELLS
    takes_constraints: bool = False

    def run(self, model: Model, job: Job) -> Outcome:
        if unsupported := sorted(model.rules - self.rules):
            raise UnsupportedError(f"{self.name} cannot honour {listed(unsupported)}; use auto or cpsat")
        if job.constrain and not self.takes_constraints:
            raise UnsupportedError(f"{self.name} cannot honour constraints of your own; use cpsat")
        if model.board.size > self.max_squares:
            raise UnsupportedError(
                f"the board has {model.board.size:,} squares, "
                f"and the limit of {self.name} is {self.max_squares:,}"
            )
        job.strategy = self.name
        return self.search(model, job)


def _late(module: str) -> Search:
    """The function `search` of a module that is imported when it is first needed."""
    return lambda model, job: import_module(f"tourmodel.strategies.{module}").search(model, job)


STRATEGIES = {
    strategy.name: strategy
    for strategy in (
        Strategy("auto", _late("auto"), EVERY_RULE, takes_constraints=True),
        Strategy("cpsat", _late("cpsat.strategy"), EVERY_RULE, 62_500, takes_constraints=True),
        Strategy("weave", _late("weave.strategy"), frozenset(OBJECTIVES)),
        Strategy("backtrack", _late("backtrack"), EVERY_RULE, 250_000),
        Strategy("warnsdorff", _late("warnsdorff")),
        Strategy("frontier", _late("frontier.strategy"), max_squares=250_000),
    )
}


def find_strategy(given: Any) -> Strategy:
    """From a name, "cpsat:parameter=value,...", "module:function", or a user's function itself."""
    if callable(given):
        return _users(custom.name_of(given), given)
    text = str(given).strip()
    name, colon, rest = (part.strip() for part in text.partition(":"))
    strategy = STRATEGIES.get(name.lower())
    if strategy and not colon:
        return strategy
    if not colon:
        raise InputError(f"unknown strategy {shown(given)}. {did_you_mean(name, STRATEGIES)}")
    with located(f"strategy {shown(text)}"):
        if name.lower() == "cpsat":
            return _variant(text, rest)
        if "=" in rest:
            raise InputError("only cpsat takes parameters, as in cpsat:linearization_level=2")
        return _users(text, custom.import_function(text))


def is_users(given: Any) -> bool:
    """Whether `given`, which `find_strategy` accepts, stands for code that is not tourmodel's."""
    return callable(given) or (":" in given and "=" not in given)


def _users(name: str, function: Callable[..., Any]) -> Strategy:
    return Strategy(name, custom.as_search(name, function), EVERY_RULE)


def _variant(name: str, settings: str) -> Strategy:
    from tourmodel.strategies.cpsat.parameters import read_parameters

    parameters, cpsat = read_parameters(settings), STRATEGIES["cpsat"]

    def search(model: Model, job: Job) -> Outcome:
        job.parameters = parameters
        return cpsat.search(model, job)

    return replace(cpsat, name=name, search=search)
