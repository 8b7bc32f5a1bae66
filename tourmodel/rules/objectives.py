"""The objectives: what each measures, which way is better, and a bound that takes no search."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from tourmodel.board.geometry import Geometry
from tourmodel.board.values import read_choice
from tourmodel.errors import InputError, located, shown
from tourmodel.rules.constraints import quoted
from tourmodel.rules.costs import Costs
from tourmodel.rules.route import Route
from tourmodel.rules.rule import Rule, Setting
from tourmodel.runtime.words import plural

if TYPE_CHECKING:
    from tourmodel.rules.language.scope import Scope

Names = str | tuple[str, ...] | None  # a model's `objective`
Score = int | list[int]  # a list if the model's objective is one
SENSE = re.compile(r"(min|max)imi[sz]e\b\s*", re.IGNORECASE)


class Objective(ABC):
    name: str  # as the model has it
    expression: str  # the quantity, in the language of own rules
    unit: str
    is_numbered = False  # whether it matters where the numbering of a closed tour begins
    is_reversible = True  # whether, prices aside, the reverse of a tour has the same value
    sense = 1  # 1 if less is better, and -1 if more is
    leaves_out = False  # whether it lets a tour leave squares out

    @abstractmethod
    def value(self, route: Route, rules: Mapping[str, Rule]) -> int: ...

    @property
    def demand(self) -> str:
        """What a strategy must have declared."""
        return self.name

    def mentions(self, name: str) -> bool:
        return name == self.expression

    def check(self, setting: Setting) -> None:  # noqa: B027
        """Raise InputError if the objective is not defined on this board."""

    def plain_bound(self, setting: Setting) -> int:
        """No tour does better than this."""
        return 0

    def words(self, value: int, squares: int) -> str:
        """What a tour with this value does on a board of so many squares, such as "has 28 turns"."""
        return f"has {plural(value, self.unit)}"

    def better_than(self, bound: int) -> str:
        """What no tour does."""
        return f"has fewer than {bound:,}"


class Longest(Objective):
    name, unit, sense, leaves_out = "longest", "square", -1, True
    expression = "length"

    def value(self, route: Route, rules: Mapping[str, Rule]) -> int:
        return len(route)

    def plain_bound(self, setting: Setting) -> int:
        return setting.geometry.board.size

    def words(self, value: int, squares: int) -> str:
        return f"leaves out {squares - value:,}" if value < squares else "leaves out none"

    def better_than(self, bound: int) -> str:
        return f"has more than {bound:,} squares"


class FewestTurns(Objective):
    name, unit, expression = "fewest-turns", "turn", "sum(turns(s) for s in squares)"

    def value(self, route: Route, rules: Mapping[str, Rule]) -> int:
        return route.turns or 0

    def check(self, setting: Setting) -> None:
        if not setting.geometry.has_turns:
            raise InputError(f"turns are not defined on {setting.geometry.kind}")

    def plain_bound(self, setting: Setting) -> int:
        bends = int(np.count_nonzero(must_bend(setting.geometry))) if setting.covers_all else 0
        return max(0, bends - (0 if setting.closed else 2))


class FewestCrossings(Objective):
    name, unit, expression = "fewest-crossings", "crossing", "crossings"

    def value(self, route: Route, rules: Mapping[str, Rule]) -> int:
        return route.crossings or 0

    def check(self, setting: Setting) -> None:
        if not setting.geometry.is_flat:
            raise InputError(f"crossings are not defined on {setting.geometry.kind}")


class Cheapest(Objective):
    name, unit, expression = "cheapest", "cost", "cost"

    def value(self, route: Route, rules: Mapping[str, Rule]) -> int:
        return int(costs_in(rules).prices(route.geometry, route.line[:-1], route.line[1:]).sum())

    def plain_bound(self, setting: Setting) -> int:
        needed = {cell for rule in setting.rules.values() for cell in rule.needs}
        squares = setting.geometry.board.size if setting.covers_all else max(1, len(needed))
        moves = max(3, squares) if setting.closed else squares - 1
        return moves * costs_in(setting.rules).least(setting.geometry)

    def words(self, value: int, squares: int) -> str:
        return f"costs {value:,}"

    def better_than(self, bound: int) -> str:
        return f"costs less than {bound:,}"


class Formula(Objective):
    """An objective of the model's own: "minimize EXPR" or "maximize EXPR"."""

    def __init__(self, name: str, scope: "Scope") -> None:
        self.name, self.scope = name, scope
        self.sense, self.expression = sense_of(name), SENSE.sub("", name, count=1)
        self.is_numbered = self.mentions("step")
        self.is_reversible = not (self.is_numbered or self.mentions("goes"))

    @property
    def demand(self) -> str:
        return "expression"

    def mentions(self, name: str) -> bool:
        return name in self.scope.read(self.expression).mentions

    def value(self, route: Route, rules: Mapping[str, Rule]) -> int:
        from tourmodel.rules.language.interpreter import OnTour

        with located("objective"):
            return OnTour(self.scope, costs_in(rules), route).value(self.scope.read(self.expression))

    def plain_bound(self, setting: Setting) -> int:
        least, most = setting.extent(self.expression)
        return least if self.sense > 0 else most

    def words(self, value: int, squares: int) -> str:
        return f"scores {value:,} on {quoted(self.expression)}"

    def better_than(self, bound: int) -> str:
        return f"scores {'less' if self.sense > 0 else 'more'} than {bound:,}"


def costs_in(rules: Mapping[str, Rule]) -> Costs:
    return costs if isinstance(costs := rules.get("costs"), Costs) else Costs()


OBJECTIVES = {goal.name: goal for goal in (Longest(), FewestTurns(), FewestCrossings(), Cheapest())}


def read_objective(value: Any) -> Names:
    """Each name in its own spelling, and each formula as it was given."""
    if isinstance(value, list | tuple):
        return tuple(map(_read_name, value)) or None
    return None if value is None else _read_name(value)


def _read_name(value: Any) -> str:
    if isinstance(value, str) and SENSE.match(value.strip()):
        return value.strip()
    if isinstance(value, str) and re.search(r"[(\[+*,]|^(min|max)\w* |^(length|cost|crossings)$", value):
        raise InputError(
            f'{shown(value)} is no objective. Write "minimize EXPR" or "maximize EXPR"; for several, '
            "give a list or repeat --objective"
        )
    return read_choice(value, list(OBJECTIVES))


def names_of(objective: Names) -> tuple[str, ...]:
    return (objective,) if isinstance(objective, str) else objective or ()


def sense_of(name: str) -> int:
    if name in OBJECTIVES:
        return OBJECTIVES[name].sense
    return -1 if name.lower().startswith("max") else 1


def cost(objective: Names, value: Any) -> Any:
    """A value of the objective, signed so that less is better. Lists compare in order."""
    if isinstance(objective, tuple):
        values: Sequence[int] = value or [0] * len(objective)
        return [sense_of(name) * part for name, part in zip(objective, values, strict=True)]
    return (sense_of(objective) if objective else 1) * (value or 0)


def beats(objective: Names, value: Score | None, other: Score | None) -> bool:
    """Whether both values are known, and the first is better."""
    return value is not None and other is not None and cost(objective, value) < cost(objective, other)


def score_text(value: Score) -> str:
    """Such as "1,200" or "[17, 8]"."""
    return f"{value:,}" if isinstance(value, int) else str(list(value))


def must_bend(geometry: Geometry) -> np.ndarray:
    """For each square in turn, whether a tour turns or ends there: it is not midway between two others."""
    mask = geometry.tiling.spread(geometry.board.mask)
    straight = np.zeros(mask.shape, bool)
    for leap in geometry.forward_leaps:
        sides = list(zip(leap, mask.shape, strict=True))
        if all(2 * abs(by) < side for by, side in sides):
            behind, here, ahead = (
                tuple(slice(abs(by) + way * by, side - abs(by) + way * by) for by, side in sides)
                for way in (-1, 0, 1)
            )
            straight[here] |= mask[behind] & mask[here] & mask[ahead]
    return ~straight[mask]
