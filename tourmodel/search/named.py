"""The strategies that run one method bare. Each imports its solver only when its turn comes."""

from functools import partial

from tourmodel.model.model import Model
from tourmodel.search.job import Job, Outcome
from tourmodel.search.strategy import EVERY_RULE, Search, Strategy


def _cpsat(model: Model, job: Job) -> Outcome:
    from tourmodel.search.exact.cpsat.strategy import search

    return search(model, job)


def _cpsat_variant(settings: str) -> Search:
    from tourmodel.search.exact.cpsat.parameters import read_parameters
    from tourmodel.search.exact.cpsat.strategy import search

    return partial(search, parameters=read_parameters(settings))


def _weave(model: Model, job: Job) -> Outcome:
    from tourmodel.search.heuristic.weave.strategy import search

    return search(model, job)


def _backtrack(model: Model, job: Job) -> Outcome:
    from tourmodel.search.exact.backtrack import search

    return search(model, job)


def _warnsdorff(model: Model, job: Job) -> Outcome:
    from tourmodel.search.heuristic.warnsdorff import search

    return search(model, job)


def _frontier(model: Model, job: Job) -> Outcome:
    from tourmodel.search.exact.frontier.strategy import search

    return search(model, job)


def _sat(model: Model, job: Job) -> Outcome:
    from tourmodel.search.exact.sat.strategy import search

    return search(model, job)


def _mtz(model: Model, job: Job) -> Outcome:
    from tourmodel.search.exact.cpsat.strategy import search
    from tourmodel.search.exact.mtz import order_variables

    return search(model, job, connect=order_variables)


def _mip(model: Model, job: Job) -> Outcome:
    from tourmodel.search.exact.mip.strategy import search

    return search(model, job)


# CP-SAT fails on a rule that has no encoder, and the backtracker asks each rule itself.
CPSAT = Strategy("cpsat", _cpsat, EVERY_RULE, 62_500, takes_constraints=True, variant=_cpsat_variant)
WEAVE = Strategy("weave", _weave, frozenset({"longest", "fewest-turns", "fewest-crossings"}))
BACKTRACK = Strategy("backtrack", _backtrack, EVERY_RULE, 250_000)
WARNSDORFF = Strategy("warnsdorff", _warnsdorff)
FRONTIER = Strategy("frontier", _frontier, max_squares=250_000)
SAT = Strategy(
    "sat", _sat, frozenset({"clues", "one_way", "order", "sums", "symmetry", "uncrossed", "visit"}), 62_500
)
MTZ = Strategy("mtz", _mtz, EVERY_RULE, 62_500, takes_constraints=True)
MIP = Strategy(
    "mip",
    _mip,
    frozenset(
        {
            "one_way",
            "symmetry",
            "uncrossed",
            "visit",
            "cheapest",
            "fewest-crossings",
            "fewest-turns",
            "longest",
        }
    ),
    62_500,
)

NAMED = (CPSAT, WEAVE, BACKTRACK, WARNSDORFF, FRONTIER, SAT, MTZ, MIP)
