"""The finders of proofs, as methods."""

from tourmodel.answer.proof import Reason
from tourmodel.problem.factor import crowded_nodes, find_factor
from tourmodel.problem.problem import Problem
from tourmodel.problem.rng import new_rng
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.proofs.bottleneck import bottleneck_proof
from tourmodel.proofs.crowding import crowding_proof
from tourmodel.proofs.dead_moves import Pruning
from tourmodel.proofs.quick import overloaded, quick_proof
from tourmodel.proofs.symmetry import SymmetryCases
from tourmodel.runtime.memory import reserve
from tourmodel.search.job import Job, Turns

WHOLE_LP = 2500  # squares up to which the linear programme takes the whole board


def by_counting(problem: Problem, job: Job) -> Turns:
    model = problem.model
    reserve((30 + 4 * len(model.geometry.leaps)) * model.board.size, f"the move graph of {model.board}")
    job.say("trying the quick proofs")
    if reason := quick_proof(problem.graph):
        yield reason


def by_factor(problem: Problem, job: Job) -> Turns:
    """The proofs that follow from giving every square two moves, which the weave would find too."""
    graph = problem.graph
    if graph.squares == 1:
        return
    if reason := overloaded(graph):
        yield reason
    factor = find_factor(graph, job, new_rng(job.seed))
    if crowd := crowded_nodes(graph.moves, factor):
        yield crowding_proof(graph, *crowd)
    if reason := bottleneck_proof(Pruning(graph, factor)):
        yield reason


def by_symmetry(problem: Problem, job: Job) -> Turns:
    if reason := SymmetryCases(problem.model).objection():
        yield reason


def by_weights(problem: Problem, job: Job) -> Turns:
    if reason := weights_proof(problem.graph, job):
        yield reason


def weights_proof(graph: TourGraph, job: Job) -> Reason | None:
    if graph.size > WHOLE_LP:
        return None
    from tourmodel.proofs.linear import linear_proof

    job.say("looking for a proof by linear programming")
    return linear_proof(graph, job)
