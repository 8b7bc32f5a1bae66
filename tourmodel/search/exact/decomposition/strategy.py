"""Settle a graph by dynamic programming as far as it is narrow, and leave the rest to CaDiCaL."""

import itertools

import numpy as np

from tourmodel.answer.proof import Reason
from tourmodel.model.moves import Moves
from tourmodel.problem.cycles import trace
from tourmodel.problem.problem import Problem
from tourmodel.runtime.memory import reserve
from tourmodel.search.exact.decomposition.gadgets import GadgetCover
from tourmodel.search.exact.decomposition.parts import Elimination, moves_made
from tourmodel.search.exact.decomposition.states import WIDEST
from tourmodel.search.exact.sat.cuts import CutSearch
from tourmodel.search.job import Job, Turns

NARROW = 10  # nodes on a border, up to which parts grow before CaDiCaL has had its turns
FIRST_STATES, MOST_STATES = 8_000_000, 32_000_000  # the elimination's effort in the first turn, and in all
STATES_PER_MOVE = 250  # a graph that takes more effort is not made of gadgets, and lets others go first
FIRST_SEARCH = 30_000_000  # CaDiCaL's effort in the first turn
BYTES_PER_STATE, BYTES_PER_MOVE = 16, 2500
SPLITTING = "splitting the graph into parts"
NO_TOUR = Reason("search", "An exhaustive search, part by part, found none.")


def turns(problem: Problem, job: Job) -> Turns:
    """Yield the outcome, or None after each turn that settles nothing. Each turn is twice the last.

    The graph must have three nodes or more, and a tour must visit all.
    """
    graph = problem.graph
    pairs, degrees = graph.moves.pairs(), graph.moves.degrees()
    fixed = np.isin(pairs @ np.array([graph.size, 1]), graph.fixed @ np.array([graph.size, 1]))
    forced = fixed | (degrees[pairs] == 2).any(axis=1)
    if degrees.min() < 2 or np.bincount(pairs[forced].ravel(), minlength=1).max() > 2:
        yield NO_TOUR
        return
    job.say(SPLITTING)
    reserve((BYTES_PER_MOVE + BYTES_PER_STATE * STATES_PER_MOVE) * len(pairs), SPLITTING)
    elimination, search = Elimination(graph.size, pairs, forced, job), None
    elimination.run(NARROW, STATES_PER_MOVE * len(pairs))
    if elimination.can_go_on(NARROW):
        yield None
    for turn in itertools.count():
        job.strategy = "decomposition"
        job.say(SPLITTING)
        effort = min(FIRST_STATES << turn, MOST_STATES)
        reserve(BYTES_PER_STATE * max(0, effort - elimination.effort), SPLITTING)
        elimination.run(NARROW if turn < 2 else WIDEST, effort)
        if elimination.is_refuted or len(elimination.parts) == 1:
            yield NO_TOUR if elimination.is_refuted else graph.tour(_cycle(elimination, pairs))
            return
        job.strategy = "sat"
        search = search or CutSearch(GadgetCover(graph.size, pairs, fixed, elimination.parts), job)
        if (found := search.run(search.effort + (FIRST_SEARCH << turn))) is not None:
            yield graph.tour(search.cycle) if found else NO_TOUR
            return
        yield None


def _cycle(elimination: Elimination, pairs: np.ndarray) -> np.ndarray:
    """The one part that is left has no border, and so one state: a tour."""
    moves, made = moves_made(next(iter(elimination.parts)), np.arange(1))
    return trace(Moves.from_pairs(elimination.size, pairs[moves][made[:, 0]]).to.reshape(-1, 2)).order
