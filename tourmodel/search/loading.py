"""Solvers take long to import, so each is loaded only when its turn comes."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def late(place: str) -> Callable[..., Any]:
    """The function at "module:name" within this package, which is imported when it is first called."""
    module, _, name = place.partition(":")

    def call(*arguments: Any, **options: Any) -> Any:
        return getattr(import_module(f"tourmodel.search.{module}"), name)(*arguments, **options)

    return call
