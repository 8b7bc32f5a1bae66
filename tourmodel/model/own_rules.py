"""Tie a model's own constraints and objectives to the names that they use. Other models never load this."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from tourmodel.board.geometry import Geometry
from tourmodel.board.values import Move
from tourmodel.errors import InputError, located, shown
from tourmodel.rules.language.limits import MAX_TOTAL_LENGTH
from tourmodel.rules.language.scope import Scope
from tourmodel.rules.maps import read_maps


def read_scope(
    geometry: Geometry,
    forbidden: Collection[Move],
    maps: Any,
    define: Any,
    texts: Sequence[str],
    old: Scope | None,
) -> Scope:
    """The `old` scope, if nothing in it has changed. `texts` are the expressions that it is for."""
    with located("maps"):
        maps = read_maps({} if maps is None else maps, geometry.board)
    define = {} if define is None else define
    if not isinstance(define, Mapping):
        raise InputError(f"define: {shown(define)} is not a table of names, each with its expression")
    define = {head: _text(head, body) for head, body in define.items()}
    if (total := sum(map(len, [*texts, *define, *define.values()]))) > MAX_TOTAL_LENGTH:
        raise InputError(
            f"the model's expressions have {total:,} characters, and the limit is {MAX_TOTAL_LENGTH:,}. "
            "Put the data in maps, and loop over them"
        )
    return (
        old
        if old and old.rests_on(geometry, forbidden, maps, define)
        else Scope(geometry, forbidden, maps, define)
    )


def _text(head: Any, body: Any) -> str:
    if not isinstance(head, str):
        raise InputError(f"define: {shown(head)} is not a name")
    if isinstance(body, int) and abs(body) < 10**30:
        return str(body)
    if not isinstance(body, str):
        raise InputError(f"define: {head[:60]}: write the expression as text, in quotes")
    return body
