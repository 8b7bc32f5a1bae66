"""What every rule has. The defaults assume the worst, so a rule that says too little is slow, not wrong."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

from tourmodel.board.board import Board, Square
from tourmodel.board.geometry import Geometry
from tourmodel.board.reading import Reading
from tourmodel.rules.route import Route
from tourmodel.runtime.words import listed

MOST_NAMED = 12  # items of one rule that a sentence lists

Naming = Callable[[int], Square]  # from a cell to the form in which a square is wanted


class Setting(NamedTuple):
    """What a rule is checked against."""

    geometry: Geometry
    closed: bool
    covers_all: bool
    rules: Mapping[str, "Rule"]
    extent: Callable[[str], tuple[int, int]]  # from an expression to the least and the most that it can be


class Marks(NamedTuple):
    """Cells or moves that a picture shows in one style, each with its text or "". The key has `meaning`."""

    meaning: str
    style: Literal["clue", "ring", "required", "forbidden", "arrow", "label"]
    squares: Mapping[int, str] = {}
    moves: Mapping[tuple[int, int], str] = {}


@dataclass(frozen=True)
class Rule(ABC):
    """The value of one key of a model, in cells."""

    key: ClassVar[str]
    absent: ClassVar[Any] = None  # the key's value in a model that lacks the rule
    is_basic: ClassVar[bool] = False  # it is part of the tour graph, so that every strategy honours it
    is_numbered: ClassVar[bool] = True  # it matters where the numbering of a closed tour begins
    is_reversible: ClassVar[bool] = False  # the reverse of a tour that keeps it keeps it too
    leaves_out: ClassVar[bool] = False  # it lets a tour leave squares out, and so adds tours

    @classmethod
    @abstractmethod
    def read(cls, value: Any, geometry: Geometry, reading: Reading) -> Self | None:
        """The rule that `value`, which may be None, and the board's own file state between them."""

    @abstractmethod
    def value(self, square: Naming) -> Any:
        """What `read` would take, with tuples for lists."""

    @abstractmethod
    def faults(self, route: Route, first_step: int) -> Iterator[str]:
        """How a route of legal moves breaks the rule, if it does. Messages count steps from `first_step`."""

    @abstractmethod
    def words(self, board: Board) -> str:
        """The rule as the end of the sentence "No tour keeps ..."."""

    def holds(self, route: Route) -> bool:
        """Whether a route of legal moves keeps the rule."""
        return not any(self.faults(route, 1))

    def check(self, setting: Setting) -> None:  # noqa: B027
        """Raise InputError if the rule makes no sense beside the other keys."""

    def allows(self, path: Sequence[int], cell: int, geometry: Geometry) -> bool:
        """False only if no tour that begins with `path` and then `cell` keeps the rule."""
        return True

    def is_kept_by(self, to: np.ndarray, board: Board) -> bool:
        """True only if moving each cell c to `to[c]` gives the same rule."""
        return False

    @property
    def needs(self) -> Collection[int]:
        """Cells that every tour which keeps the rule visits."""
        return ()

    @property
    def steps(self) -> Mapping[int, Sequence[int]]:
        """Cells that can hold only some steps. The step 0 stands for the last."""
        return {}

    @property
    def parts(self) -> Sequence[Any]:
        """What the rule is made of. Without some of them it is weaker."""
        return (self,)

    def only(self, parts: Sequence[Any]) -> Self | None:
        """The rule with just these of its parts."""
        return self if parts else None

    def marks(self, geometry: Geometry) -> Sequence[Marks]:
        return ()


@dataclass(frozen=True)
class ListedRule(Rule):
    """A rule whose key holds a list, any part of which is a rule too."""

    items: tuple[Any, ...]

    @classmethod
    def of(cls, items: Collection[Any]) -> Self | None:
        return cls(tuple(items)) if len(items) else None

    @property
    def parts(self) -> Sequence[Any]:
        return self.items

    def only(self, parts: Sequence[Any]) -> Self | None:
        return replace(self, items=tuple(parts)) if parts else None

    def listing(self, noun: str, name: Callable[[Any], str]) -> str:
        """Such as "the clues a1 = 1 and b3 = 4"."""
        names = listed([name(item) for item in self.items[:MOST_NAMED]], len(self.items))
        return f"the {noun}s {names}" if len(self.items) > 1 else f"the {noun} {names}"
