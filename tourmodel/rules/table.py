"""The table of rules. It gives `Model`, model files and the command their keys, in this order.

It imports no rule until one is read, so that `tourmodel --help` needs no numpy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from tourmodel.rules.rule import Rule


class Entry(NamedTuple):
    """Where in this package a rule's class is, and its flag: a value, a list of items, or yes and no."""

    home: str
    kind: Any
    metavar: str | None
    help: str
    names: tuple[str, ...] = ()  # of the flag, if not just the key

    @property
    def rule(self) -> "type[Rule]":
        module, _, name = self.home.partition(".")
        return getattr(import_module(f"tourmodel.rules.{module}"), name)


RULES = {
    "start": Entry("ends.Start", str, "SQUARE", "The first square: a1, or row,column from 0."),
    "end": Entry("ends.End", str, "SQUARE", "The last square."),
    "require": Entry(
        "given_moves.Require", list[str], "MOVES", "Moves that the tour must make: 'a1-b3 d4-f5'."
    ),
    "forbid": Entry("given_moves.Forbid", list[str], "MOVES", "Moves that it must not make."),
    "clues": Entry(
        "clues.Clues",
        list[str],
        "CLUES",
        "Squares with their steps: 'c3=10 a1=1,8,27'.",
        ("--clues", "--clue"),
    ),
    "one_way": Entry(
        "one_way.OneWay", list[str], "MOVES", "Moves that go only from the first square: 'a1-b3'."
    ),
    "order": Entry("order.Order", list[str], "SQUARES", "Squares to visit in this order: 'a1 h8 d4'."),
    "sums": Entry("sums.Sums", list[str], "SUMS", "Sums of steps: 'rows columns diagonals a1+h8=65'."),
    "visit": Entry("visit.Visit", list[str], "SQUARES", "Only these must be visited: 'a1 h8'."),
    "symmetry": Entry("symmetry.Symmetry", str, "KIND", "half-turn, quarter-turn or mirror."),
    "uncrossed": Entry(
        "uncrossed.Uncrossed", bool, None, "Whether no two moves may cross.", ("--uncrossed/--crossed",)
    ),
    "costs": Entry("costs.Costs", list[str], "COSTS", "Of leaps and moves, for cheapest: '1,1=3 a1-b2=7'."),
    "constraints": Entry(
        "constraints.Constraints",
        list[str],
        "TEXT",
        "A rule of your own: 'step(a1) < step(h8)'. May be repeated.",
        ("--constraint", "--constraints"),
    ),
}
