"""Join each waypoint to the next by a short path, so that no two paths share a square.

This is negotiated congestion, as in the routing of circuits: paths may share squares at a price, which rises
each round, and those that do are routed again.
"""

import numpy as np

from tourmodel.problem.paths import ANY, BLOCKED, FREE, Query, Terrain, cheapest_path
from tourmodel.search.heuristic.waypoints.network import Network
from tourmodel.search.heuristic.waypoints.plan import Plan

ROUNDS = 40
MOVE_COST, DEAREST = 2, 1024  # of a move, at first and in a span that has often come out too long


def find_routes(
    network: Network, plan: Plan, history: np.ndarray, rng: np.random.Generator
) -> list[np.ndarray] | None:
    """For each stretch, its waypoint and the nodes up to the next. `history` is a toll on each square.

    No span is longer than planned, and each has the planned parity. A route's images are routes too.
    """
    moves, count = network.moves, len(plan.waypoints)
    routes = [plan.waypoints[at : at + 1] for at in range(count)]
    users, beside = np.zeros((2, moves.size), np.int32)
    history, move_cost = history.copy(), np.full(len(plan.lengths), MOVE_COST)
    # One stretch of each span is routed last, to set the parity. The dummy's can, even on two colours.
    is_last = np.isin(np.arange(count), plan.starts[1:] - 1)
    if plan.waypoints[0] == moves.size:
        is_last[: plan.starts[1]] = np.arange(plan.starts[1]) == 0
    pending, twins = np.ones(count, bool), _twins(network, plan)

    def occupy(stretch: int, change: int) -> None:
        nodes = network.images[:, routes[stretch][1:]].ravel()
        np.add.at(users, nodes, change)
        np.add.at(beside, moves.leaving(nodes)[1], change)

    def span_lengths() -> np.ndarray:
        return np.add.reduceat([len(route) for route in routes], plan.starts[:-1])

    for done in range(ROUNDS):
        price = min(int(16 * 1.5**done), 4 * DEAREST)
        room = plan.lengths[plan.span] * rng.uniform(1, 2, count)
        for stretch in np.lexsort((room, is_last if count > len(plan.lengths) else room)).tolist():
            span = plan.span[stretch]
            others = routes[plan.starts[span] : stretch] + routes[stretch + 1 : plan.starts[span + 1]]
            parity = (plan.lengths[span] - sum(map(len, others))) % 2 if is_last[stretch] else ANY
            is_good = not pending[stretch] and parity in (ANY, len(routes[stretch]) % 2)
            if is_good or twins[:, stretch].min() < stretch:
                continue
            occupy(stretch, -1)
            tolls = history + price * users.clip(max=2) + beside.clip(max=1)
            tolls[plan.waypoints[plan.waypoints < moves.size]] = BLOCKED
            inner = _inner_nodes(network, plan, stretch, int(parity), tolls, int(move_cost[span]), rng)
            if inner is None:
                return None
            for times, twin in enumerate(twins[:, stretch]):
                image = network.images[times, inner][:: -1 if times and network.reverses else 1]
                routes[twin] = np.append(plan.waypoints[twin], image)
            occupy(stretch, 1)
        is_long, is_shared = span_lengths() > plan.lengths, users > 1
        pending = is_long[plan.span] | [is_shared[route[1:]].any() for route in routes]
        if not pending.any():
            return routes
        move_cost[is_long] = np.minimum(3 * move_cost[is_long], DEAREST)
        history[is_shared] += price // 2
    return None


def _twins(network: Network, plan: Plan) -> np.ndarray:
    """Row k holds each stretch's image under the symmetry applied k times."""
    by_node = np.argsort(plan.waypoints)
    twins = by_node[np.searchsorted(plan.waypoints, network.images[:, plan.waypoints], sorter=by_node)]
    twins[1:] = (twins[1:] - network.reverses) % len(by_node)
    return twins


def _inner_nodes(
    network: Network,
    plan: Plan,
    stretch: int,
    parity: int,
    tolls: np.ndarray,
    move_cost: int,
    rng: np.random.Generator,
) -> np.ndarray | None:
    """The nodes between two waypoints. The dummy is one move from any square."""
    source, target = plan.waypoints[[stretch, (stretch + 1) % len(plan.waypoints)]].tolist()
    dummy, rotation = network.moves.size, int(rng.integers(256))
    terrain = Terrain(network.backward if source == dummy else network.onward, FREE, tolls, move_cost)
    if dummy not in (source, target):
        path = cheapest_path(terrain, Query(source, target, parity, rotation))
        return None if path is None else path[:-1]
    if parity != 0:
        return np.empty(0, np.int32)
    path = cheapest_path(terrain, Query(min(source, target), ANY, 1, rotation))
    return path if path is None or target == dummy else path[::-1]
