"""What a strategy is: a search, and the rules that it has declared."""

from collections.abc import Callable
from dataclasses import dataclass

from tourmodel.board.board import MAX_CELLS
from tourmodel.errors import UnsupportedError
from tourmodel.model.model import Model
from tourmodel.problem.problem import Problem
from tourmodel.rules.objectives import OBJECTIVES
from tourmodel.rules.table import RULES
from tourmodel.runtime.words import listed
from tourmodel.search.job import Job, Outcome, Turns
from tourmodel.search.reductions.priorities import in_priority
from tourmodel.search.scheduler import settled

Search = Callable[[Model, Job], Outcome]

EVERY_RULE = frozenset({*RULES, *OBJECTIVES, "expression"})
SOLVER_SQUARES = 62_500  # the most that a solver's model of the whole board takes
SWEPT_SQUARES = 250_000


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
    takes_lists: bool = False  # of objectives; if not, it is handed one at a time, with constraints
    variant: Callable[[str], Search] | None = None

    def refusal(self, model: Model, job: Job) -> str:
        """Why it cannot take the model, or nothing."""
        if unsupported := sorted(model.demands - self.rules):
            return f"{self.name} cannot honour {listed(unsupported)}; use auto or cpsat"
        if len(model.goals) > 1 and "constraints" not in self.rules:
            return f"{self.name} cannot honour a list of objectives; use auto or cpsat"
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
        if isinstance(model.objective, tuple) and not self.takes_lists:
            return settled(in_priority(self._turns, Problem(model), job))
        return self.search(model, job)

    def _turns(self, problem: Problem, job: Job) -> Turns:
        yield self.run(problem.model, job)
