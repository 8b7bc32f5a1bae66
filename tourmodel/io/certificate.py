"""A certificate as part of an answer's JSON, and as the .cnf and .drat files that other checkers take."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tourmodel.answer.proof import Certificate
from tourmodel.errors import InputError, located, shown
from tourmodel.model.model import Model

CNF_HEADER = """\
c Every tour of the model keeps these clauses, the last of which ask it to cross the borders of regions.
c The .drat file refutes them, so there is no tour.
"""


def read_certificate(fields: Any, cells: Callable[[list[Any]], np.ndarray]) -> Certificate | None:
    """From the value of a reason's key `certificate`. `cells` reads a list of squares."""
    if fields is None:
        return None
    with located("certificate"):
        if not isinstance(fields, dict):
            raise InputError(f"{shown(fields)} is not a table of a version, regions and lemmas")
        if type(version := fields.get("version")) is not int:
            raise InputError(f"version: {shown(version)} is not a whole number")
        regions = tuple(
            cells(_list(region, "a region")) for region in _list(fields.get("regions"), "regions")
        )
        lemmas = [_numbers(lemma, "a lemma") for lemma in _list(fields.get("lemmas"), "lemmas")]
        last_uses = fields.get("last_uses")
        return Certificate(
            version, regions, lemmas, None if last_uses is None else _numbers(last_uses, "last_uses")
        )


def _list(value: Any, name: str) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"{name} must be a list, not {shown(value)}")
    return value


def _numbers(value: Any, name: str) -> list[int]:
    if {*map(type, _list(value, name))} - {int}:
        raise InputError(f"{name} must be a list of whole numbers, not {shown(value)}")
    return value


def cnf_parts(model: Model, certificate: Certificate) -> Iterator[str]:
    from tourmodel.answer.check_certificate import refuted_clauses
    from tourmodel.clauses.dimacs import cnf_text

    yield CNF_HEADER
    yield from cnf_text(*refuted_clauses(model, certificate))


def drat_parts(certificate: Certificate) -> Iterator[str]:
    """Each lemma, then the deletion of those that it was the last to need. The empty clause ends the file."""
    from tourmodel.clauses.dimacs import line

    spent: dict[int, list[list[int]]] = {}
    for lemma, last_use in zip(certificate.lemmas, certificate.last_uses or (), strict=False):
        if len(lemma) > 1:  # checkers differ on what the deletion of a unit means
            spent.setdefault(last_use, []).append(lemma)
    for number, lemma in enumerate(certificate.lemmas):
        yield line(lemma) + "".join(f"d {line(old)}" for old in spent.pop(number, ()))
    yield line([])
