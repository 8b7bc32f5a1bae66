"""The method's turns: a first tour, then ever more rounds that improve it and raise the bound."""

import itertools
from functools import partial

import numpy as np

from tourmodel.answer.tour import Tour
from tourmodel.problem.problem import Problem
from tourmodel.rules.objectives import costs_in
from tourmodel.runtime.memory import reserve
from tourmodel.search.bounds.network import Network, directed, undirected
from tourmodel.search.bounds.two_factor import cheapest_factor
from tourmodel.search.heuristic.cheapest.search import Search
from tourmodel.search.job import Job, Turns

BYTES_PER_ARC = 250
ROUND = 500  # steps of Lin-Kernighan for each node, between crossovers
FIRST_STEPS = 1_000_000  # the most in the first turn
ASCENT_STEPS = 100  # between looks at every edge
FIRST_PROOF = 2  # the first turn with branch and cut
PROOF_SHARE = 4  # its steps for each of Lin-Kernighan's


def turns(problem: Problem, job: Job) -> Turns:
    """For tours of every square. It keeps the ends, the given moves and the one-way moves, and no other rule.

    It never shows that there is no tour, but returns if it sees so.
    """
    graph = problem.graph
    if graph.size < 3 or not len(graph.moves.to):
        return
    reserve(BYTES_PER_ARC * len(graph.moves.to), f"the search for a cheap tour of {problem.model.board}")
    is_directed = not (problem.allowed.all() and costs_in(problem.model.rules).is_reversible)
    network = directed(problem, _allowed(problem)) if is_directed else undirected(problem)
    job.say("finding the cheapest 2-factor")
    if (start := cheapest_factor(network, job)) is None:
        return
    search = Search(network, *start, partial(_tour, problem, network), job)
    for turn in itertools.count():
        if search.cost is None:
            search.construct()
        if job.best is not None and job.best.value != search.cost:
            search.offer(_cycle(problem, network, job.best))
        if search.cost is not None:
            _work(search, turn, job)
        if job.is_optimal:
            yield job.best
            return
        yield None


def _work(search: Search, turn: int, job: Job) -> None:
    """On a large network, the first turns have less than a whole round, and leave the bound alone."""
    whole_round = ROUND * search.network.size
    steps = min(FIRST_STEPS, whole_round) << turn
    for _ in range(max(1, steps // whole_round)):
        if job.is_optimal:
            return
        search.improve(min(steps, whole_round))
        if steps >= whole_round and not search.ascent.is_over:
            search.ascend(ASCENT_STEPS)
    if turn >= FIRST_PROOF and not job.is_optimal:
        search.prove(PROOF_SHARE * steps)


def _allowed(problem: Problem) -> np.ndarray:
    """The arcs that a tour may take, if it is to run from its start to its end."""
    graph, model = problem.graph, problem.model
    tails, heads, allowed = graph.moves.origins(), graph.moves.to, problem.allowed.copy()
    start, end = (-1 if cell is None else graph.nodes(cell) for cell in (model.start_cell, model.end_cell))
    if graph.dummy is None:
        return allowed & ~((tails == start) & (heads == end))
    return allowed & ~((tails == start) & (heads == graph.dummy)) & ~((tails == graph.dummy) & (heads == end))


def _tour(problem: Problem, network: Network, cycle: np.ndarray) -> Tour:
    if network.sides == 2:
        is_forward = cycle[cycle.argmin() - 1] != 1  # node 0 is entered, and then node 1 left
        cycle = cycle[cycle % 2 == 0][:: 1 if is_forward else -1] // 2
    return problem.graph.tour(cycle[cycle < problem.graph.size])


def _cycle(problem: Problem, network: Network, tour: Tour) -> np.ndarray:
    graph = problem.graph
    cycle = np.append(graph.nodes(tour.cells), np.arange(graph.squares, graph.size)).astype(np.int32)
    if network.sides == 1:
        return cycle
    a, b = np.argsort(cycle)[graph.fixed].T
    later = np.where(abs(a - b) == 1, np.maximum(a, b), 0)
    cycle = np.insert(cycle, later, graph.size + np.arange(len(later)))
    return (2 * cycle[:, None] + [0, 1]).ravel().astype(np.int32)
