"""The strategies by name, with what each can honour."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from tourmodel.board.board import MAX_CELLS, listed
from tourmodel.errors import InputError, UnsupportedError, did_you_mean, shown
from tourmodel.model.model import OBJECTIVES, Model
from tourmodel.strategies.job import Job, Outcome

Search = Callable[[Model, Job], Outcome]

EVERY_RULE = frozenset({"clues", "symmetry", "uncrossed", *OBJECTIVES})


@dataclass(frozen=True)
class Strategy:
    """`search` answers a model, or raises UndecidedError. It sees only rules and sizes that it supports."""

    name: str
    search: Search
    rules: frozenset[str] = frozenset()
    max_squares: int = MAX_CELLS
    takes_constraints: bool = False

    def run(self, model: Model, job: Job) -> Outcome:
        if unsupported := sorted(model.rules - self.rules):
            raise UnsupportedError(f"{self.name} cannot honour {listed(unsupported)}; use auto or cpsat")
        if job.constrain and not self.takes_constraints:
            raise UnsupportedError(f"{self.name} cannot honour constraints of your own; use cpsat")
        if model.board.size > self.max_squares:
            raise UnsupportedError(
                f"the board has {model.board.size:,} squares, "
                f"and the limit of {self.name} is {self.max_squares:,}"
            )
        job.strategy = self.name
        return self.search(model, job)


def _late(module: str) -> Search:
    """The function `search` of a module that is imported when it is first needed."""
    return lambda model, job: import_module(f"tourmodel.strategies.{module}").search(model, job)


STRATEGIES = {
    strategy.name: strategy
    for strategy in (
        Strategy("auto", _late("auto"), EVERY_RULE, takes_constraints=True),
        Strategy("cpsat", _late("cpsat.strategy"), EVERY_RULE, 62_500, takes_constraints=True),
        Strategy("weave", _late("weave.strategy"), frozenset(OBJECTIVES)),
        Strategy("backtrack", _late("backtrack"), EVERY_RULE, 250_000),
    )
}


def find_strategy(name: str) -> Strategy:
    if (strategy := STRATEGIES.get(str(name).strip().lower())) is None:
        raise InputError(f"unknown strategy {shown(name)}. {did_you_mean(name, STRATEGIES)}")
    return strategy
