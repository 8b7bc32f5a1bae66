"""The names that a model's expressions can use."""

import keyword
import re
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from tourmodel.board.geometry import Geometry
from tourmodel.board.values import Move
from tourmodel.errors import InputError, shown
from tourmodel.rules.language import syntax
from tourmodel.rules.language.limits import most_steps
from tourmodel.rules.language.places import Layout, Marked
from tourmodel.rules.language.syntax import FIXED_VALUES, RESERVED, Expression
from tourmodel.rules.maps import BoardMap

CHESS_NAME = re.compile(r"[a-z]{1,2}[0-9]{1,10}")
HEAD = re.compile(r"\s*(\w+)\s*(?:\(([^()]*)\)\s*)?")


class Scope:
    """All that the meaning of an expression rests on, but the tour and its costs.

    Models that differ in nothing of it share one, and with it what has been read and compiled.
    """

    def __init__(
        self,
        geometry: Geometry,
        forbidden: Collection[Move],
        maps: Mapping[str, BoardMap],
        define: Mapping[str, str],
    ) -> None:
        self.geometry, self.maps, self.define = geometry, maps, define
        self.layout = Layout(geometry, forbidden)
        self.most_steps = most_steps(geometry.board.size)
        self.definitions: dict[str, Expression] = {}
        self.compiled: dict[Any, Any] = {}  # whatever a compiler keeps
        self._expressions: dict[str, Expression] = {}
        self._marked: dict[str, Marked] = {}
        self._heads: dict[str, tuple[str, tuple[str, ...] | None]] = {}
        for name in maps:
            self._check_new("maps", name)
        for head in define:
            self._declare(head)
        for name, (head, parameters) in self._heads.items():
            self.definitions[name] = syntax.read(define[head], self, head.strip(), parameters)

    def __reduce__(self) -> tuple[Any, ...]:
        return Scope, (self.geometry, self.layout.forbidden, self.maps, self.define)

    def rests_on(
        self,
        geometry: Geometry,
        forbidden: Collection[Move],
        maps: Mapping[str, BoardMap],
        define: Mapping[str, str],
    ) -> bool:
        has_maps = maps.keys() == self.maps.keys() and all(maps[name] is self.maps[name] for name in maps)
        has_definitions = list(define.items()) == list(self.define.items())
        return (
            has_maps and has_definitions and geometry is self.geometry and forbidden == self.layout.forbidden
        )

    def _check_new(self, key: str, name: str) -> None:
        if not _is_name(name):
            raise InputError(f"{key}: {shown(name)} is not a name: use letters, digits and _, a letter first")
        if name in RESERVED:
            raise InputError(f"{key}: {name} has a meaning in the language already. Choose another name")

    def _declare(self, head: str) -> None:
        if not (found := HEAD.fullmatch(head)):
            raise InputError(f'define: {shown(head)} is neither a name nor a head such as "border(r)"')
        name, listing = found.groups()
        self._check_new("define", name)
        if name in self._heads or name in self.maps:
            raise InputError(f"define: the name {name} is given twice")
        parameters = None if listing is None else tuple(listing.replace(",", " ").split())
        if parameters and (len(set(parameters)) < len(parameters) or not all(map(_is_name, parameters))):
            raise InputError(f"define: the arguments of {shown(head)} must be names, each different")
        self._heads[name] = head, parameters

    def read(self, text: str) -> Expression:
        if text not in self._expressions:
            self._expressions[text] = syntax.read(text, self)
        return self._expressions[text]

    def absent_marks(self, texts: Collection[str]) -> list[str]:
        """Those that `where` asks for and their map lacks, in words. A rule on them holds without effect."""
        expressions = [*self.definitions.values(), *map(self.read, texts)]
        asked = {pair for expression in expressions for pair in expression.marks if pair[0] in self.maps}
        absent = [(name, mark) for name, mark in asked if mark not in self.maps[name].marks]
        return sorted(f"the map {name}, which has no {shown(mark)}" for name, mark in absent)

    def known(self) -> Collection[str]:
        return [*RESERVED, *self.maps, *self.definitions]

    def refusal(self, name: str) -> str | None:
        """Why a name that is no definition cannot be used: "" if it can, and None if it is unknown."""
        geometry, is_graph = self.geometry, self.layout.is_graph
        is_plane = len(geometry.board.shape) == 2
        if name in self._heads:
            return f"a definition may use only those before it, and {name} is not one"
        if name in self.maps:
            return ""
        if name in ("rows", "columns", ".row", ".col") and not is_plane:
            cure = "" if is_graph else ". The coordinates of s are s[0], s[1] and so on"
            return f"{name} has no meaning on {'a graph' if is_graph else 'a box'}{cure}"
        is_meaningless = {"crossings": not geometry.is_flat, "ray": is_graph, "run": is_graph}
        is_meaningless |= dict.fromkeys(["straight", "turns", "angle"], not geometry.has_turns)
        if is_meaningless.get(name):
            return f"{name} has no meaning on {geometry.kind}"
        if name in RESERVED or name in (".row", ".col"):
            return ""
        if is_plane and CHESS_NAME.fullmatch(name.lower()):
            return self._chess_refusal(name)
        if is_graph and geometry.board.find(name) is not None:  # type: ignore[attr-defined]
            return f"a node is written square({name!r})"
        return None

    def _chess_refusal(self, name: str) -> str:
        try:
            self.geometry.board.locate(name)
        except InputError as error:
            return str(error)
        return "" if name.islower() else f"unknown name {name!r}. Did you mean {name.lower()!r}?"

    def value(self, name: str) -> Any:
        """That of a map, a chess name, or a list such as `squares`."""
        if name in FIXED_VALUES:
            return getattr(self.layout, name)
        if name not in self.maps:
            return self.layout.square(name)
        if name not in self._marked:
            marks = self.maps[name].by_cell
            places = self.layout.places(np.array(list(marks), np.int64))
            self._marked[name] = Marked(zip(places, marks.values(), strict=True))
        return self._marked[name]


def _is_name(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)
