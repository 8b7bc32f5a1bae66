"""The model: one question about one board."""

import copy
import dataclasses
import inspect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import numpy as np

from tourmodel.board.board import Board, GraphBoard, Square
from tourmodel.board.geometry import Geometry
from tourmodel.board.piece import Piece
from tourmodel.board.readers.sources import names_file
from tourmodel.board.reading import Reading
from tourmodel.board.values import Move, read_flag
from tourmodel.errors import InputError, did_you_mean, located, shown
from tourmodel.model.moves import MoveGraphs, Moves
from tourmodel.model.spec import board_keys, in_file_form, named_value, noted, on_other_board, read_geometry
from tourmodel.rules.constraints import Constraints
from tourmodel.rules.costs import Costs
from tourmodel.rules.given_moves import fixed_moves
from tourmodel.rules.objectives import (
    OBJECTIVES,
    Formula,
    Names,
    Objective,
    costs_in,
    names_of,
    read_objective,
)
from tourmodel.rules.rule import Rule, Setting
from tourmodel.rules.table import RULES
from tourmodel.runtime.display import Displayed

if TYPE_CHECKING:
    import networkx as nx

    from tourmodel.model.terms import Terms
    from tourmodel.rules.language.scope import Scope
    from tourmodel.rules.maps import BoardMap

READING_KEYS = ("squares", "width", "read")  # they say how to read a board, and are spent once it is read
BOARD_KEYS = frozenset({"board", *READING_KEYS, "holes", "wrap", "tiling", "piece"})
ADVICE = {
    "open": "Write closed = false.",
    "size": "Did you mean 'board'?",
    "map": "Did you mean 'board' or 'maps'?",
}
MOST_NOTES = 3
GROUND_AT_ONCE = 10_000  # squares up to which expressions are worked out, and so judged, as a model is made


class Model(Displayed):
    """A board, a piece and the rules of the tour. The arguments are the keys of a model file.

    `board` is a size ("8x8"), a map, the path of a board file, a boolean array or a networkx graph.
    A square is `(row, column)` from the top left, "row,column", a chess name, or a graph's node.
    A model that contradicts its own board, such as one with its start in a hole, raises InputError.
    Keys are attributes too, and assigning to one is the same as `replace`, in place.

    >>> model = Model("3x4", closed=False, start="a1")
    >>> model
    Model('3x4', closed=False, start=[2, 0])
    >>> sorted(model.graph[2, 0])
    [(0, 1), (1, 2)]
    """

    title: str | None
    closed: bool
    objective: Names
    goals: tuple[Objective, ...]  # the weightiest first
    sources: tuple[Path, ...]  # the files that it was read from
    reading: Reading
    geometry: Geometry
    rules: Mapping[str, Rule]  # those that the model has, by key
    covers_all: bool  # whether a tour must visit every square
    _named: dict[str, Any]  # each key's value as it was given, if that had chess names

    def __init__(
        self,
        board: Any,
        *,
        title: str | None = None,
        squares: str | None = None,
        width: int | None = None,
        read: str | None = None,
        holes: Iterable[Any] = (),
        wrap: str = "none",
        tiling: str = "square",
        piece: Any = "knight",
        closed: bool = True,
        objective: str | Sequence[str] | None = None,
        maps: Mapping[str, Any] | None = None,
        define: Mapping[str, str] | None = None,
        **rules: Any,
    ) -> None:
        holes = holes if isinstance(holes, str | Mapping) or not isinstance(holes, Iterable) else list(holes)
        reading, geometry = read_geometry(board, squares, width, read, holes, wrap, tiling, piece)
        sources = (Path(board).absolute(),) if names_file(board) and board != "-" else ()
        vars(self).update(geometry=geometry, sources=sources, _named={"holes": named_value(holes)})
        vars(self).update(_graphs=None, _scope=None, _grounder=None)
        title = reading.title if title is None else title
        self._ask(reading, title, closed, objective, maps, define, **rules)

    def _ask(
        self,
        reading: Reading,
        /,
        title: Any,
        closed: Any,
        objective: Any,
        maps: Any,
        define: Any,
        **values: Any,
    ) -> None:
        """Set all but the board and the piece. A rule's value may be the Rule itself."""
        if unknown := sorted(values.keys() - RULES.keys()):
            raise TypeError(f"Model has no key {unknown[0]!r}. {advice_on(unknown[0])}")
        if not isinstance(title, str | None):
            raise InputError(f"title: {shown(title)} is not text")
        with located("closed"):
            closed = read_flag(closed)
        with located("objective"):
            objective = read_objective(objective)
        vars(self).update(title=title, closed=closed, objective=objective, _holders=WeakValueDictionary())
        vars(self).update(rules=self._read_rules(values, reading))
        notes = [*self._read_expressions(maps, define), *self._price(reading)]
        vars(self).update(reading=noted(reading, *notes))
        asked: list[tuple[str, Rule | Objective]] = [*self.rules.items()]
        asked += [("objective", goal) for goal in self.goals]
        vars(self).update(covers_all=not any(part.leaves_out for _, part in asked))
        for key, part in asked:
            with located(key):
                part.check(self.setting)
        if self._graphs is None or self._graphs.forbidden != self.forbidden_moves:
            self._graphs: MoveGraphs = MoveGraphs(self.geometry, self.forbidden_moves)
        if self._scope and self.board.size <= GROUND_AT_ONCE:
            _ = self.terms

    def _read_rules(self, values: dict[str, Any], reading: Reading) -> dict[str, Rule]:
        rules, self._named = {}, dict(self._named)
        for key, entry in RULES.items():
            rule = values.get(key)
            if not isinstance(rule, Rule):
                value = list(rule) if isinstance(rule, Iterator) else rule
                with located(key):
                    rule = entry.rule.read(value, self.geometry, reading)
                self._named[key] = named_value(value)
            if rule:
                rules[key] = rule
        return rules

    def _read_expressions(self, maps: Any, define: Any) -> list[str]:
        """Set the goals, and give the constraints their names. Return notes for the user."""
        names, own = names_of(self.objective), self.rules.get("constraints")
        formulas = [name for name in names if name not in OBJECTIVES]
        if own or formulas or maps is not None or define is not None:
            from tourmodel.model.own_rules import read_scope

            texts = [*formulas, *(own.parts if own else ())]
            scope = read_scope(self.geometry, self.forbidden_moves, maps, define, texts, self._scope)
            self._scope: Scope | None = scope
            read = [each.source for each in scope.maps.values() if each.source]
            vars(self).update(sources=tuple(dict.fromkeys([*self.sources, *read])))
        else:
            self._scope = None
        with located("objective"):
            goals = tuple(OBJECTIVES[name] if name in OBJECTIVES else Formula(name, scope) for name in names)
        vars(self).update(goals=goals)
        if own:
            with located("constraints"):
                for text in own.parts:
                    scope.read(text)
            vars(self)["rules"]["constraints"] = Constraints(tuple(own.parts), scope)
        texts = [*self.constraints, *(goal.expression for goal in goals if isinstance(goal, Formula))]
        return scope.absent_marks(texts)[:MOST_NOTES] if self._scope else []

    def _price(self, reading: Reading) -> list[str]:
        """Take in a graph's weights if anything counts the cost. Return notes for the user."""
        rules, own = vars(self)["rules"], self.rules.get("constraints")
        is_ruled = isinstance(own, Constraints) and own.mentions("cost")
        if is_ruled or any(goal.mentions("cost") for goal in self.goals):
            with located("constraints" if is_ruled else "objective"):
                costs = costs_in(rules).over(reading, self.board)
            if costs != Costs():
                rules["costs"] = costs
            if isinstance(own, Constraints):
                rules["constraints"] = dataclasses.replace(rules.pop("constraints"), costs=costs)
        elif reading.weights is not None or "costs" in rules:
            unused = "costs" if "costs" in rules else "weights"
            return [f"the {unused}, but they are ignored without --objective cheapest"]
        return []

    def replace(self, **changes: Any) -> "Model":
        """A model like this one, with some keys changed. If only rules change, they share a move graph.

        On another board, a square keeps its chess name if it was given by that, and else its coordinates.
        """
        old = self.reading
        bare = Reading(old.board, weights=old.weights, is_directed=old.is_directed)
        kept: dict[str, Any] = {"title": self.title, "closed": self.closed, "objective": self.objective}
        kept |= {"maps": self.maps or None, "define": self.define or None}
        if changes.keys() & BOARD_KEYS:
            for key in READING_KEYS:
                if changes.get(key) is not None and "board" not in changes:
                    raise InputError(f"{key}: it says how to read a board, so give the board again too")
            keys: dict[str, Any] = {"board": bare, "wrap": self.wrap, "tiling": self.tiling}
            keys |= {"piece": self.piece, **kept}
            rules = {key: rule for key, rule in self.rules.items() if key not in changes}
            model = Model(**keys | on_other_board(self.geometry, rules, self._named) | changes)
            vars(model).update(sources=tuple(dict.fromkeys(self.sources + model.sources)))
            return model
        model = Model.__new__(Model)
        shared = ("geometry", "sources", "_named", "_graphs", "_scope", "_grounder")
        vars(model).update({name: vars(self)[name] for name in shared})
        model._ask(bare, **kept | dict(self.rules) | changes)
        return model

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_") or (name == "title" and isinstance(value, str | None)):
            object.__setattr__(self, name, value)
        elif name in KEYS:
            changed, before = self.replace(**{name: value}), copy.copy(self)
            for holder in list(self._holders.values()):
                before.lend_to(holder)
            vars(self).clear()
            vars(self).update(vars(changed))
        else:
            raise AttributeError(f"Model has no key {name!r} to set. {advice_on(name)}")

    def lend_to(self, result: Any) -> None:
        """Become `result.model`. If a key is then assigned to, the result keeps its own question."""
        vars(result)["model"] = self
        self._holders[id(result)] = result

    def __getattr__(self, name: str) -> Any:
        """The value of a rule's key, with squares as Python has them."""
        if name not in RULES:
            raise AttributeError(f"Model has no attribute {name!r}")
        value = self.rules[name].value(self.board.square) if name in self.rules else RULES[name].rule.absent
        return MappingProxyType(value) if isinstance(value, dict) else value

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *RULES]

    def __getstate__(self) -> dict[str, Any]:
        made_again = ("_graphs", "_holders", "_grounder", "terms")
        return {name: value for name, value in vars(self).items() if name not in made_again}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _holders=WeakValueDictionary(), _grounder=None)
        self._graphs = MoveGraphs(self.geometry, self.forbidden_moves)

    def spec(self, in_bulk: bool = False) -> dict[str, Any]:
        """The model as the keys of a model file, complete in itself: it names no other file.

        With `in_bulk`, long lists are iterators of JSON text.
        """
        keys: dict[str, Any] = {"closed": self.closed, "title": self.title}
        keys |= {"holes": self.holes and self.board.points(self.geometry.removed).tolist()}
        keys |= {"wrap": self.wrap, "tiling": self.tiling, "piece": self.piece.spec}
        keys |= {key: in_file_form(rule, self.board, in_bulk) for key, rule in self.rules.items()}
        keys["objective"] = list(self.objective) if isinstance(self.objective, tuple) else self.objective
        keys["define"] = dict(self.define) or None
        keys["maps"] = {name: marks.spec() for name, marks in self.maps.items()} or None
        given = {key: value for key, value in keys.items() if value not in (KEYS[key].default, "")}
        return {"board": None} | given | board_keys(self.reading.board, self.board, in_bulk)

    def __repr__(self) -> str:
        keys = self.spec()
        return f"Model({', '.join([repr(keys.pop('board')), *(f'{k}={v!r}' for k, v in keys.items())])})"

    def __str__(self) -> str:
        """The board and the piece in words, such as "8x8" or "5x5 (torus, camel)"."""
        words = (self.tiling, self.wrap, str(self.piece))
        unusual = [word for word in words if word not in ("square", "none", "knight")]
        return f"{self.board} ({', '.join(unusual)})" if unusual else str(self.board)

    @property
    def board(self) -> Board:
        return self.geometry.board

    @property
    def piece(self) -> Piece:
        return self.geometry.piece

    @property
    def wrap(self) -> str:
        return self.geometry.wrap

    @property
    def tiling(self) -> str:
        return self.geometry.tiling.name

    @property
    def holes(self) -> tuple[Square, ...]:
        return tuple(self.board.squares(self.geometry.removed))

    @property
    def maps(self) -> Mapping[str, "BoardMap"]:
        """For each map, its marks by square."""
        return MappingProxyType(self._scope.maps if self._scope else {})

    @property
    def define(self) -> Mapping[str, str]:
        return MappingProxyType(self._scope.define if self._scope else {})

    @property
    def moves(self) -> Moves:
        """The move graph on flat arrays, without the forbidden moves."""
        return self._graphs.moves

    @property
    def graph(self) -> "nx.Graph":
        """The networkx move graph, with squares as nodes, without the forbidden moves. Built on first use."""
        return self._graphs.graph

    @property
    def is_graph(self) -> bool:
        return isinstance(self.board, GraphBoard)

    @property
    def is_flat(self) -> bool:
        return self.geometry.is_flat

    @property
    def a_move(self) -> str:
        return self.geometry.a_move

    @property
    def goal(self) -> Objective | None:
        """The weightiest of the objectives."""
        return self.goals[0] if self.goals else None

    @property
    def terms(self) -> "Terms":
        """Its own constraints and objectives, with all that the model fixes worked out. Made once."""
        from tourmodel.model.terms import Terms

        if "terms" not in vars(self):
            formulas = [goal.expression if isinstance(goal, Formula) else None for goal in self.goals]
            if self.constraints or any(formulas):
                vars(self)["terms"] = self._grounded(self.constraints, formulas)
            else:
                vars(self)["terms"] = Terms((), (None,) * len(formulas))
        return vars(self)["terms"]

    def _grounded(self, constraints: Sequence[str], objectives: Sequence[str | None]) -> "Terms":
        from tourmodel.model.grounding.grounder import Grounder

        assert self._scope is not None
        basis = (self._scope, costs_in(self.rules), self.closed, self.covers_all)
        if self._grounder is None or self._grounder.basis != basis:
            self._grounder: Grounder | None = Grounder(*basis)
        return self._grounder.terms(constraints, objectives)

    def _extent(self, expression: str) -> tuple[int, int]:
        (term,) = self._grounded((), [expression]).objectives
        assert term is not None
        return term.low, term.high

    @property
    def setting(self) -> Setting:
        return Setting(self.geometry, self.closed, self.covers_all, self.rules, self._extent)

    @property
    def further_rules(self) -> list[Rule]:
        """Those beyond ends and given moves, which are part of the tour graph."""
        return [rule for rule in self.rules.values() if not rule.is_basic]

    @property
    def demands(self) -> frozenset[str]:
        """What a strategy must have declared, to be handed this model."""
        return frozenset([*(rule.key for rule in self.further_rules), *(goal.demand for goal in self.goals)])

    @property
    def is_numbered(self) -> bool:
        """Whether an objective, or a rule other than an end, cares where a closed tour's numbering begins."""
        return any(rule.is_numbered for rule in self.further_rules) or any(g.is_numbered for g in self.goals)

    @property
    def is_reversible(self) -> bool:
        """Whether, the ends aside, the reverse of any tour is one of the same value."""
        rules = [rule for key, rule in self.rules.items() if key not in ("start", "end")]
        return all(rule.is_reversible for rule in rules) and all(goal.is_reversible for goal in self.goals)

    @cached_property
    def needed_cells(self) -> list[int]:
        """Those that the rules name as visited, ascending."""
        return sorted({cell for rule in self.rules.values() for cell in rule.needs})

    @property
    def optional(self) -> np.ndarray:
        """A mask, by cell, of the squares that a tour may leave out."""
        optional = self.board.mask.ravel() & (not self.covers_all)
        optional[self.needed_cells] = False
        return optional

    @cached_property
    def start_cell(self) -> int | None:
        return next(iter(self.rules["start"].needs)) if "start" in self.rules else None

    @cached_property
    def end_cell(self) -> int | None:
        return next(iter(self.rules["end"].needs)) if "end" in self.rules else None

    @property
    def given_ends(self) -> list[int]:
        return [cell for cell in (self.start_cell, self.end_cell) if cell is not None]

    @cached_property
    def required_moves(self) -> frozenset[Move]:
        return fixed_moves(self.rules, closed=False)

    @cached_property
    def fixed_moves(self) -> frozenset[Move]:
        return fixed_moves(self.rules, self.closed)

    @cached_property
    def forbidden_moves(self) -> frozenset[Move]:
        return frozenset(self.rules["forbid"].parts if "forbid" in self.rules else ())

    @property
    def clue_steps(self) -> Mapping[int, Any]:
        return self.rules["clues"].steps if "clues" in self.rules else {}


def advice_on(key: str) -> str:
    """What to write in place of a key that a model does not have."""
    return ADVICE.get(key) or did_you_mean(key, KEYS)


# The rules are arguments like any other to `help`, to editors, and to the reader of model files.
*_OWN, _ = inspect.signature(Model).parameters.values()
Model.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
    [*_OWN, *(inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None) for key in RULES)]
)
KEYS = inspect.signature(Model).parameters
