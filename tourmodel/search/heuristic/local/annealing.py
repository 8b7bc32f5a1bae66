"""The loop of the local search: walks, judged by the Metropolis rule."""

import math
from typing import NamedTuple

import numpy as np

from tourmodel.problem.mates import Index
from tourmodel.problem.rng import randint
from tourmodel.runtime.jit import helper, kernel
from tourmodel.search.heuristic.local import evaluation as ev
from tourmodel.search.heuristic.local.aiming import any_scale, culprit, nearby, next_broken_rule
from tourmodel.search.heuristic.local.cover import NONE, Arcs
from tourmodel.search.heuristic.local.numbering import locate
from tourmodel.search.heuristic.local.state import State, keep, onward_arc, refresh, trial
from tourmodel.search.heuristic.local.walks import GRAIN, STEEP, Plan, Scratch, walk

BURST = 8  # walks at one culprit
SLACK = 4.0  # how far, in units of the first heat, a walk's cost may stray past what it may end with


class Schedule(NamedTuple):
    """With no `roots`, the walks are aimed at the broken rules, and end once none is left.

    Otherwise they begin at those nodes. If it `goes_back`, it ends at the best tour that it met.
    """

    roots: np.ndarray
    walks: int
    hot: float
    cold: float
    cuts: int  # at most, in one exchange
    lure: float
    leeway: float  # what the objective may gain beyond that which guides the walks
    one_way: np.ndarray  # the arcs against one-way moves
    goes_back: bool
    halt: np.ndarray


@kernel
def anneal(graph: Arcs, state: State, scratch: Scratch, schedule: Schedule) -> None:
    program, status, rng = state.program, state.status[0], state.rng
    is_aimed, heat, centre = not len(schedule.roots), schedule.hot, 0
    rule: Index = np.int64(program.rules[0])
    for done in range(schedule.walks):
        if schedule.halt[0] or (is_aimed and not program.ledger[0].broken):
            break
        if done % 1024 == 0:
            heat = schedule.hot + (schedule.cold - schedule.hot) * done / schedule.walks
            for at in range(len(scratch.odds)):
                scratch.odds[at] = math.exp((STEEP - at) / (GRAIN * heat))
        allowed = -heat * math.log((1 + randint(rng, 1 << 30)) / (1 << 30))
        if is_aimed and done % BURST == 0:
            rule = next_broken_rule(state)
            centre = culprit(graph, state, rule, schedule.one_way)
        root = nearby(graph, state, centre) if is_aimed else schedule.roots[randint(rng, len(schedule.roots))]
        if is_aimed and graph.dummy != NONE and randint(rng, 16) == 0:
            root = graph.dummy
        if randint(rng, 64 if len(program.watched) else 1024) == 0:
            _renumber_at_random(graph, state, allowed)
        else:
            term = program.terms[rule]
            hope = allowed + schedule.leeway + term.weight * min(term.value, ev.UNIT)
            is_directed = len(schedule.one_way) > 0 and randint(rng, 4) > 0
            plan = Plan(allowed, hope, SLACK * schedule.hot, schedule.cuts, schedule.lure, is_directed)
            if not walk(graph, state, scratch, state.cover.held[root, randint(rng, 2)], plan):
                continue
        objective = program.terms[program.objective]
        if not program.ledger[0].broken and objective.weight * objective.value <= status.kept_energy:
            status.kept_energy = objective.weight * objective.value  # ties too, so that the search drifts
            keep(graph, state)
        if state.numbering.census[0].splits > state.numbering.piece_size:
            refresh(graph, state, False)
    if schedule.goes_back and status.dirty:
        refresh(graph, state, True)


@helper
def _renumber_at_random(graph: Arcs, state: State, allowed: float) -> None:
    """Try the same moves the other way round, or counted from elsewhere, as far as the ends allow."""
    status, numbering, exchange = state.status[0], state.numbering, state.exchange
    shift, reverses = 0, status.may_reverse and randint(state.rng, 2) == 0
    if status.may_rotate:
        node = randint(state.rng, len(state.kept))
        (main, origin), (cycle, place) = locate(numbering, status.anchor), locate(numbering, node)
        if cycle == main and not state.program.terms[ev.STRAYS].value:
            status.anchor, status.step = node, status.step + place - origin
        shift = any_scale(state, numbering.cycles[main].size)
    exchange.dropped[0] = exchange.added[0] = onward_arc(graph, state)
    trial(graph, state, 1, allowed, shift, reverses)
