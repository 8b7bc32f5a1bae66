"""The model: one question about one board."""

import copy
import inspect
from collections.abc import Iterable, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import numpy as np

from tourmodel.board.board import Board, GraphBoard, Square
from tourmodel.board.geometry import Geometry
from tourmodel.board.piece import Piece
from tourmodel.board.reading import Reading
from tourmodel.board.values import Move, read_choice, read_flag
from tourmodel.errors import InputError, did_you_mean, located, shown
from tourmodel.model.moves import MoveGraphs, Moves
from tourmodel.model.spec import board_keys, in_file_form, noted, read_geometry
from tourmodel.rules.given_moves import fixed_moves
from tourmodel.rules.objectives import OBJECTIVES, Cheapest, Objective
from tourmodel.rules.rule import Rule, Setting
from tourmodel.rules.table import RULES
from tourmodel.runtime.display import Displayed

if TYPE_CHECKING:
    import networkx as nx

READING_KEYS = ("squares", "width", "read")  # they say how to read a board, and are spent once it is read
BOARD_KEYS = frozenset({"board", *READING_KEYS, "holes", "wrap", "tiling", "piece"})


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
    objective: str | None
    reading: Reading
    geometry: Geometry
    rules: Mapping[str, Rule]  # those that the model has, by key
    covers_all: bool  # whether a tour must visit every square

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
        objective: str | None = None,
        **rules: Any,
    ) -> None:
        reading, geometry = read_geometry(board, squares, width, read, holes, wrap, tiling, piece)
        vars(self).update(geometry=geometry, _graphs=None, _holders=WeakValueDictionary())
        self._ask(reading, reading.title if title is None else title, closed, objective, **rules)

    def _ask(self, reading: Reading, /, title: Any, closed: Any, objective: Any, **values: Any) -> None:
        """Set all but the board and the piece. A rule's value may be the Rule itself."""
        for key in values.keys() - RULES.keys():
            raise TypeError(f"Model has no key {key!r}. {did_you_mean(key, KEYS)}")
        if not isinstance(title, str | None):
            raise InputError(f"title: {shown(title)} is not text")
        with located("closed"):
            closed = read_flag(closed)
        with located("objective"):
            goal = None if objective is None else OBJECTIVES[read_choice(objective, list(OBJECTIVES))]
        rules: dict[str, Rule] = {}
        for key, entry in RULES.items():
            with located(key):
                value = values.get(key)
                if (
                    rule := value
                    if isinstance(value, Rule)
                    else entry.rule.read(value, self.geometry, reading)
                ):
                    rules[key] = rule
        if goal:
            with located("objective"):
                rules |= goal.implied(rules, self.geometry, reading)
        if not isinstance(goal, Cheapest) and (reading.weights is not None or "costs" in rules):
            unused = "costs" if "costs" in rules else "weights"
            reading = noted(reading, f"the {unused}, but they are ignored without --objective cheapest")
        covers_all = not (goal and goal.leaves_out) and not any(rule.leaves_out for rule in rules.values())
        vars(self).update(reading=reading, title=title, closed=closed, objective=goal and goal.name)
        vars(self).update(rules=rules, covers_all=covers_all)
        for key, asked in (*rules.items(), ("objective", goal)):
            if asked:
                with located(key):
                    asked.check(self.setting)
        if self._graphs is None or self._graphs.forbidden != self.forbidden_moves:
            self._graphs: MoveGraphs = MoveGraphs(self.geometry, self.forbidden_moves)

    def replace(self, **changes: Any) -> "Model":
        """A model like this one, with some keys changed. If only rules change, they share a move graph."""
        old = self.reading
        bare = Reading(old.board, weights=old.weights, is_directed=old.is_directed)
        if changes.keys() & BOARD_KEYS:
            for key in READING_KEYS:
                if changes.get(key) is not None and "board" not in changes:
                    raise InputError(f"{key}: it says how to read a board, so give the board again too")
            return Model(**{"board": bare, **self._keys(), **changes})
        model = Model.__new__(Model)
        vars(model).update(geometry=self.geometry, _graphs=self._graphs, _holders=WeakValueDictionary())
        model._ask(
            bare,
            **{key: vars(self)[key] for key in ("title", "closed", "objective")} | dict(self.rules) | changes,
        )
        return model

    def __setattr__(self, name: str, value: Any) -> None:
        if name in KEYS and not (name == "title" and isinstance(value, str | None)):
            changed, before = self.replace(**{name: value}), copy.copy(self)
            for holder in list(self._holders.values()):
                before.lend_to(holder)
            vars(self).clear()
            vars(self).update(vars(changed))
        else:
            object.__setattr__(self, name, value)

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
        return {name: value for name, value in vars(self).items() if name not in ("_graphs", "_holders")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _holders=WeakValueDictionary())
        self._graphs = MoveGraphs(self.geometry, self.forbidden_moves)

    def spec(self) -> dict[str, Any]:
        """The model as the keys of a model file, complete in itself: it names no other file."""
        board, keys = board_keys(self.reading.board, self.board), self._keys()
        return {"board": None} | keys | board

    def _keys(self) -> dict[str, Any]:
        """The arguments other than the board that differ from their defaults."""
        keys = {"title": self.title, "holes": self.holes and self.board.points(self._hole_cells).tolist()}
        keys |= {"wrap": self.wrap, "tiling": self.tiling, "piece": self.piece.spec}
        keys |= {key: in_file_form(rule, self.board) for key, rule in self.rules.items()}
        keys = {"closed": self.closed, **keys, "objective": self.objective}
        return {key: value for key, value in keys.items() if value not in (KEYS[key].default, "")}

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
        return tuple(self.board.squares(self._hole_cells))

    @property
    def _hole_cells(self) -> tuple[int, ...]:
        return self.geometry.removed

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
        return OBJECTIVES.get(self.objective or "")

    @property
    def setting(self) -> Setting:
        return Setting(self.geometry, self.closed, self.covers_all, self.rules)

    @property
    def further_rules(self) -> list[Rule]:
        """Those beyond ends and given moves, which are part of the tour graph."""
        return [rule for rule in self.rules.values() if not rule.is_basic]

    @property
    def demands(self) -> frozenset[str]:
        """What a strategy or a shortcut must have declared, to be handed this model."""
        return frozenset([*(rule.key for rule in self.further_rules), *filter(None, [self.objective])])

    @property
    def is_numbered(self) -> bool:
        """Whether a rule other than an end cares where the numbering of a closed tour begins."""
        return any(rule.is_numbered for rule in self.further_rules)

    @property
    def is_reversible(self) -> bool:
        """Whether, the ends aside, the reverse of any tour is one of the same value."""
        return all(rule.is_reversible for rule in self.rules.values() if rule.key not in ("start", "end"))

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


# The rules are arguments like any other to `help`, to editors, and to the reader of model files.
*_OWN, _ = inspect.signature(Model).parameters.values()
Model.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
    [*_OWN, *(inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None) for key in RULES)]
)
KEYS = inspect.signature(Model).parameters
