"""Name a few rules, or parts of rules, that no tour can keep together."""

from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from typing import Any

from tourmodel.answer.proof import Reason
from tourmodel.errors import OutOfTimeError
from tourmodel.model.model import Model
from tourmodel.model.steps import clues_clash
from tourmodel.problem.problem import Problem
from tourmodel.proofs.hints import TRY_OPEN
from tourmodel.rules.order import Order
from tourmodel.rules.rule import Rule
from tourmodel.runtime.words import listed
from tourmodel.search.job import Job, Turns

Part = tuple[str, Any]  # a rule's key, and one of its parts

EFFORT = 0.3  # deterministic seconds for one subset of the rules
SECONDS_IN_ALL = 10.0  # as the answer itself is known by now


def refutation(model: Model, job: Job, solver: str, is_refuted: Callable[[Model, Job], bool]) -> Reason:
    """The "no" of a search by `solver`, with the rules that it rests on. `is_refuted` judges some of them."""
    clash = clues_clash(model)
    rules = tuple(rule for rule in model.further_rules if rule.parts)
    is_own = bool(job.constrain) and not clash
    if rules and job.explains and not is_own:
        rules = conflict(model, job, clues_clash if clash else lambda weaker: is_refuted(weaker, job))
    in_turn = sorted(rules, key=lambda rule: (not rule.is_basic, rule.is_numbered))
    kept = [rule.words(model.board) for rule in in_turn]
    if is_own:
        kept.append("your own constraints")
    keeping = f" that keeps {listed(kept)}" if kept else ""
    only_closing = model.closed and clash and not clues_clash(model.replace(closed=False))
    text = f"An exhaustive search by {solver} found none{keeping}."
    return Reason("search", text, hint=TRY_OPEN if only_closing else "", clash=rules)


def misplaced_end(model: Model) -> Reason | None:
    """The "no" of an order that lists a square before the start, or one after the end."""
    if (order := model.rules.get("order")) is None:
        return None
    for pair in pairwise(order.parts):
        for key, cell, place in (("start", pair[1], "first"), ("end", pair[0], "last")):
            if key in model.rules and cell in model.rules[key].needs:
                before, after = map(model.board.name, pair)
                cause = f"{model.board.name(cell)} is the {key}, and so comes {place}"
                text = f"The order puts {before} before {after}, but {cause}."
                return Reason("search", text, clash=(model.rules[key], Order(pair)))
    return None


def by_clues(problem: Problem, job: Job) -> Turns:
    """The "no" of clues that distances and colours rule out."""
    if clues_clash(problem.model):
        yield refutation(problem.model, job, "CP-SAT", is_briefly_refuted)


def by_order(problem: Problem, job: Job) -> Turns:
    """`misplaced_end` as a method."""
    if reason := misplaced_end(problem.model):
        yield reason


def conflict(model: Model, job: Job, is_refuted: Callable[[Model], bool]) -> tuple[Rule, ...]:
    """Rules that leave no tour, given that all the model's leave none. Empty if rules are not the cause.

    Each subset is judged afresh by `is_refuted`, which may fail to see that it has no tour. As assumptions
    of one search, clues could not narrow the steps, which refutes most.
    """
    parts = [(key, part) for key, rule in model.rules.items() for part in rule.parts]
    # Forbidden moves are part of what `near` and `moves` mean in a model's own rules.
    kept_key = "forbid" if "constraints" in model.rules else None
    kept = [(key, part) for key, part in parts if key == kept_key]
    parts = [(key, part) for key, part in parts if key != kept_key]
    with suppress(OutOfTimeError):
        job.say("looking for the rules that conflict")
        _drop_needless(parts, lambda rest: is_refuted(_with_only(model, kept + rest)), job)
    return tuple(rule for rule in _with_only(model, kept + parts).rules.values() if rule.parts)


def is_briefly_refuted(model: Model, job: Job) -> bool:
    from ortools.sat.python import cp_model

    from tourmodel.search.exact.cpsat.rules import encode
    from tourmodel.search.exact.cpsat.running import run_solver

    if clues_clash(model):
        return True
    level = 0 if model.is_numbered else 2
    status, _ = run_solver(encode(model).model, job, linearization_level=level, max_deterministic_time=EFFORT)
    return status == cp_model.INFEASIBLE


def _with_only(model: Model, parts: list[Part]) -> Model:
    kept = {key: rule.only([part for of, part in parts if of == key]) for key, rule in model.rules.items()}
    return model.replace(**kept)


def _drop_needless(parts: list[Part], is_refuted: Callable[[list[Part]], bool], job: Job) -> None:
    """Try without all the parts, then without each half, each quarter and so on."""
    deadline, chunk = job.elapsed + SECONDS_IN_ALL, len(parts)
    while chunk and parts:
        for at in reversed(range(0, len(parts), chunk)):
            if job.elapsed > deadline:
                return
            if is_refuted(rest := parts[:at] + parts[at + chunk :]):
                parts[:] = rest
        chunk = (chunk + 1) // 2 if chunk > 1 else 0
