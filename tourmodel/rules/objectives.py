"""The objectives: what each measures, which way is better, and a bound that takes no search."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np

from tourmodel.board.geometry import Geometry
from tourmodel.board.reading import Reading
from tourmodel.errors import InputError
from tourmodel.rules.costs import Costs
from tourmodel.rules.route import Route
from tourmodel.rules.rule import Rule, Setting
from tourmodel.runtime.words import plural


class Objective(ABC):
    name: str
    unit: str
    sense = 1  # 1 if less is better, and -1 if more is
    leaves_out = False  # whether it lets a tour leave squares out

    @abstractmethod
    def value(self, route: Route, rules: Mapping[str, Rule]) -> int: ...

    def implied(self, rules: Mapping[str, Rule], geometry: Geometry, reading: Reading) -> Mapping[str, Rule]:
        """The keys that it fills in from the board's own file."""
        return {}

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

    def value(self, route: Route, rules: Mapping[str, Rule]) -> int:
        return len(route)

    def plain_bound(self, setting: Setting) -> int:
        return setting.geometry.board.size

    def words(self, value: int, squares: int) -> str:
        return f"leaves out {squares - value:,}"

    def better_than(self, bound: int) -> str:
        return f"has more than {bound:,} squares"


class FewestTurns(Objective):
    name, unit = "fewest-turns", "turn"

    def value(self, route: Route, rules: Mapping[str, Rule]) -> int:
        return route.turns or 0

    def check(self, setting: Setting) -> None:
        if not setting.geometry.has_turns:
            raise InputError(f"turns are not defined on {setting.geometry.kind}")

    def plain_bound(self, setting: Setting) -> int:
        bends = int(np.count_nonzero(must_bend(setting.geometry))) if setting.covers_all else 0
        return max(0, bends - (0 if setting.closed else 2))


class FewestCrossings(Objective):
    name, unit = "fewest-crossings", "crossing"

    def value(self, route: Route, rules: Mapping[str, Rule]) -> int:
        return route.crossings or 0

    def check(self, setting: Setting) -> None:
        if not setting.geometry.is_flat:
            raise InputError(f"crossings are not defined on {setting.geometry.kind}")


class Cheapest(Objective):
    name, unit = "cheapest", "cost"

    def value(self, route: Route, rules: Mapping[str, Rule]) -> int:
        return int(costs_in(rules).prices(route.geometry, route.line[:-1], route.line[1:]).sum())

    def implied(self, rules: Mapping[str, Rule], geometry: Geometry, reading: Reading) -> Mapping[str, Rule]:
        costs = costs_in(rules).over(reading, geometry.board)
        return {} if costs == Costs() else {"costs": costs}

    def plain_bound(self, setting: Setting) -> int:
        needed = {cell for rule in setting.rules.values() for cell in rule.needs}
        squares = setting.geometry.board.size if setting.covers_all else max(1, len(needed))
        return costs_in(setting.rules).least(setting.geometry) * (
            max(3, squares) if setting.closed else squares - 1
        )

    def words(self, value: int, squares: int) -> str:
        return f"costs {value:,}"

    def better_than(self, bound: int) -> str:
        return f"costs less than {bound:,}"


def costs_in(rules: Mapping[str, Rule]) -> Costs:
    return costs if isinstance(costs := rules.get("costs"), Costs) else Costs()


OBJECTIVES = {goal.name: goal for goal in (Longest(), FewestTurns(), FewestCrossings(), Cheapest())}


def cost(objective: str | None, value: int | None) -> int:
    """A value of the objective, signed so that less is better."""
    return (OBJECTIVES[objective].sense if objective else 1) * (value or 0)


def beats(objective: str | None, value: int | None, other: int | None) -> bool:
    """Whether both values are known, and the first is better."""
    return value is not None and other is not None and cost(objective, value) < cost(objective, other)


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
