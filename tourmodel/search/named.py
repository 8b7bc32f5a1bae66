"""The strategies that run one method bare."""

from functools import partial

from tourmodel.model.model import Model
from tourmodel.problem.problem import Problem
from tourmodel.search.job import Job, Outcome
from tourmodel.search.loading import late
from tourmodel.search.scheduler import settled
from tourmodel.search.strategy import EVERY_RULE, SOLVER_SQUARES, SWEPT_SQUARES, Search, Strategy

_cpsat = late("exact.cpsat.strategy:search")


def _cpsat_variant(settings: str) -> Search:
    return partial(_cpsat, parameters=late("exact.cpsat.parameters:read_parameters")(settings))


def _weave(model: Model, job: Job) -> Outcome:
    return settled(late("auto:weave_turns")(Problem(model), job))


OBJECTIVES_OF_WEAVE = frozenset({"longest", "fewest-turns", "fewest-crossings"})
RULES_OF_MIP = frozenset({"one_way", "symmetry", "uncrossed", "visit", "cheapest", *OBJECTIVES_OF_WEAVE})

# CP-SAT fails on a rule that has no encoder, and the backtracker asks each rule itself.
CPSAT = Strategy("cpsat", _cpsat, EVERY_RULE, SOLVER_SQUARES, takes_constraints=True, variant=_cpsat_variant)
WEAVE = Strategy("weave", _weave, OBJECTIVES_OF_WEAVE)
BACKTRACK = Strategy("backtrack", late("exact.backtrack:search"), EVERY_RULE, 250_000, takes_lists=True)
WARNSDORFF = Strategy("warnsdorff", late("heuristic.warnsdorff:search"))
FRONTIER = Strategy("frontier", late("exact.frontier.strategy:search"), max_squares=SWEPT_SQUARES)
SAT = Strategy("sat", late("exact.sat.strategy:search"), EVERY_RULE, SOLVER_SQUARES)
MTZ = Strategy(
    "mtz",
    partial(_cpsat, connect=late("exact.mtz:order_variables")),
    EVERY_RULE,
    SOLVER_SQUARES,
    takes_constraints=True,
)
MIP = Strategy("mip", late("exact.mip.strategy:search"), RULES_OF_MIP, SOLVER_SQUARES)

NAMED = (CPSAT, WEAVE, BACKTRACK, WARNSDORFF, FRONTIER, SAT, MTZ, MIP)
