"""Find a strategy from what a user gives as one."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tourmodel.errors import InputError, did_you_mean, located, shown
from tourmodel.runtime.words import listed
from tourmodel.search import custom
from tourmodel.search.loading import late
from tourmodel.search.named import NAMED
from tourmodel.search.strategy import EVERY_RULE, Strategy

AUTO = Strategy("auto", late("auto:search"), EVERY_RULE, takes_constraints=True, takes_lists=True)
STRATEGIES = {strategy.name: strategy for strategy in (AUTO, *NAMED)}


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
        if strategy and strategy.variant:
            return replace(strategy, name=text, search=strategy.variant(rest))
        if "=" in rest:
            takers = listed([name for name, other in STRATEGIES.items() if other.variant])
            raise InputError(f"only {takers} takes parameters, as in cpsat:linearization_level=2")
        return _users(text, custom.import_function(text))


def is_users(given: Any) -> bool:
    """Whether `given`, which `find_strategy` accepts, stands for code that is not tourmodel's."""
    if callable(given):
        return True
    name, colon, _ = given.partition(":")
    strategy = STRATEGIES.get(name.strip().lower())
    return bool(colon) and not (strategy and strategy.variant)


def _users(name: str, function: Callable[..., Any]) -> Strategy:
    """It is handed any model, as the checker judges what it returns."""
    return Strategy(name, custom.as_search(name, function), EVERY_RULE, takes_lists=True)
