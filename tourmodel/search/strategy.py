"""What a strategy is: a search, and the rules that it has declared."""

from collections.abc import Callable
from dataclasses import dataclass

from tourmodel.board.board import MAX_CELLS
from tourmodel.errors import UnsupportedError
from tourmodel.model.model import Model
from tourmodel.rules.objectives import OBJECTIVES
from tourmodel.rules.table import RULES
from tourmodel.runtime.words import listed
from tourmodel.search.job import Job, Outcome

Search = Callable[[Model, Job], Outcome]

EVERY_RULE = frozenset({*RULES, *OBJECTIVES})


@dataclass(frozen=True)
class Strategy:
    """`search` answers a model, or raises UndecidedError. It sees only the sizes and `rules` declared here.

    Ends and given moves need no declaring. `variant` makes another search from what follows "name:".
    """

    name: str
    search: Search
    rules: frozenset[str] = frozenset()
    max_squares: int = MAX_CELLS
    takes_constraints: bool = False
    variant: Callable[[str], Search] | None = None

    def refusal(self, model: Model, job: Job) -> str:
        """Why it cannot take the model, or nothing."""
        if unsupported := sorted(model.demands - self.rules):
            return f"{self.name} cannot honour {listed(unsupported)}; use auto or cpsat"
        if job.constrain and not self.takes_constraints:
            return f"{self.name} cannot honour constraints of your own; use cpsat"
        if model.board.size > self.max_squares:
            limit = f"the limit of {self.name} is {self.max_squares:,}"
            return f"the board has {model.board.size:,} squares, and {limit}"
        return ""

    def run(self, model: Model, job: Job) -> Outcome:
        if refusal := self.refusal(model, job):
            raise UnsupportedError(refusal)
        job.strategy = self.name
        return self.search(model, job)
