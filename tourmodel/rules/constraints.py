"""The rule `constraints`: a model's own rules. The language is loaded only when a model has one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from tourmodel.board.board import Board
from tourmodel.board.geometry import Geometry
from tourmodel.board.reading import Reading
from tourmodel.board.values import read_list
from tourmodel.errors import InputError, located, shown
from tourmodel.rules.costs import Costs
from tourmodel.rules.route import Route
from tourmodel.rules.rule import ListedRule, Naming
from tourmodel.runtime.words import listed

if TYPE_CHECKING:
    from tourmodel.rules.language.interpreter import OnTour
    from tourmodel.rules.language.scope import Scope

MOST_CULPRITS = 8
MOST_QUOTED = 160  # characters of an expression that a sentence has


@dataclass(frozen=True)
class Constraints(ListedRule):
    """Each item is the text of an expression that must be true. The model supplies `scope` and `costs`."""

    key = "constraints"
    absent = ()
    scope: "Scope" = field(default=None, compare=False, repr=False)  # type: ignore[assignment]
    costs: Costs = field(default=Costs(), compare=False, repr=False)

    @classmethod
    def read(cls, value: Any, geometry: Geometry, reading: Reading) -> Self | None:
        if value is None:
            return None
        texts = [value] if isinstance(value, str) else read_list(value, '["step(a1) < step(h8)"]')
        for text in texts:
            if not isinstance(text, str):
                raise InputError(f'{shown(text)} is not text, such as "step(a1) < step(h8)"')
        return cls.of(texts)

    def value(self, square: Naming) -> Any:
        return self.items

    def mentions(self, *names: str) -> bool:
        return any(not self.scope.read(text).mentions.isdisjoint(names) for text in self.items)

    @property
    def is_numbered(self) -> bool:  # type: ignore[override]
        return self.mentions("step")

    @property
    def is_reversible(self) -> bool:  # type: ignore[override]
        return not self.mentions("step", "goes") and (self.costs.is_reversible or not self.mentions("cost"))

    def _on(self, route: Route) -> "OnTour":
        from tourmodel.rules.language.interpreter import OnTour

        return OnTour(self.scope, self.costs, route)

    def holds(self, route: Route) -> bool:
        evaluation = self._on(route)
        with located(self.key):
            return all(evaluation.value(self.scope.read(text)) for text in self.items)

    def faults(self, route: Route, first_step: int) -> Iterator[str]:
        evaluation = self._on(route)
        for text in self.items:
            with located(self.key):
                is_kept = evaluation.value(self.scope.read(text))
            if not is_kept:
                yield f"the constraint {quoted(text)} is broken{self._where(text, route)}"

    def _where(self, text: str, route: Route) -> str:
        from tourmodel.rules.language.culprits import culprits
        from tourmodel.rules.language.limits import MeaningError

        named, total = [], 0
        # Its value was settled by the first culprit. Later rounds may have none, or be past the limit.
        with suppress(InputError, MeaningError):
            for culprit in culprits(self.scope.read(text), self._on(route)):
                total += 1
                if total <= MOST_CULPRITS:
                    named.append(f"({culprit})" if ", " in culprit else culprit)
        return f" at {listed(named, total)}" if named else ""

    def words(self, board: Board) -> str:
        return self.listing("constraint", quoted)


def quoted(text: str) -> str:
    """An expression on one line, and not too long for a sentence."""
    line = "".join(letter for letter in " ".join(text.split()) if letter.isprintable())
    return f"`{line}`" if len(line) <= MOST_QUOTED else f"`{line[: MOST_QUOTED - 3]}...`"
