"""The last of the gap: CP-SAT's circuit, on the few edges that Held and Karp's bound has not ruled out."""

import numpy as np
from ortools.sat.python import cp_model

from tourmodel.search.bounds.network import Network
from tourmodel.search.exact.cpsat.running import SOLVED, run_solver
from tourmodel.search.job import Job

PARAMETERS = {"linearization_level": 2, "cp_model_probing_level": 0, "symmetry_level": 0}

Arcs = list[tuple[int, int, cp_model.IntVar]]


def cheaper_cycle(network: Network, ceiling: int, effort: float, job: Job) -> tuple[np.ndarray | None, int]:
    """A cycle that costs less than `ceiling`, if one is found, and a bound that is at most `ceiling`."""
    job.say(f"searching the last {len(network.prices):,} edges with CP-SAT")
    if (
        np.bincount(network.pairs().ravel(), minlength=network.size).min() < 2
    ):  # AddCircuit would skip the node
        return None, ceiling
    model = cp_model.CpModel()
    arcs, cost = _directed(model, network) if network.sides == 2 else _undirected(model, network)
    model.add_circuit(arcs)
    model.add(cost < ceiling)
    model.minimize(cost)
    status, solver = run_solver(model, job, max_deterministic_time=effort, **PARAMETERS)
    if status == cp_model.INFEASIBLE:
        return None, ceiling
    bound = min(ceiling, round(solver.best_objective_bound))
    if status not in SOLVED:
        return None, bound
    after, order = {tail: head for tail, head, made in arcs if solver.boolean_value(made)}, [0]
    while len(order) < len(after):
        order.append(after[order[-1]])
    cycle = network.sides * np.array(order)[:, None] + np.arange(network.sides)
    return cycle.ravel().astype(np.int32), bound


def _directed(model: cp_model.CpModel, network: Network) -> tuple[Arcs, cp_model.LinearExpr]:
    """The circuit has one node for the two sides of each. An arc leaves from the odd side."""
    edges = network.taking(~network.fixed)
    ends = np.where(edges.tails[:, None] % 2, edges.pairs(), edges.pairs()[:, ::-1]) // 2
    arcs = [(tail, head, model.new_bool_var("")) for tail, head in ends.tolist()]
    return arcs, cp_model.LinearExpr.weighted_sum([made for _, _, made in arcs], edges.prices.tolist())


def _undirected(model: cp_model.CpModel, network: Network) -> tuple[Arcs, cp_model.LinearExpr]:
    arcs, uses = [], []
    for (tail, head), is_fixed in zip(network.pairs().tolist(), network.fixed.tolist(), strict=True):
        forward, backward, used = (model.new_bool_var("") for _ in range(3))
        model.add_exactly_one(forward, backward, ~used)
        if is_fixed:
            model.add_bool_or(used)
        arcs += [(tail, head, forward), (head, tail, backward)]
        uses.append(used)
    return arcs, cp_model.LinearExpr.weighted_sum(uses, network.prices.tolist())
