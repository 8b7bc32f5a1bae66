"""A route through the few squares that must be visited.

The cheapest tour of those squares alone, at their distances, gives their order and a bound. Paths between
them that share no square then make the route, which nearly always meets the bound.
"""

from collections.abc import Sequence
from itertools import pairwise, permutations

import numpy as np

from tourmodel.answer.check_tour import tour_faults
from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.board.board import GraphBoard
from tourmodel.model.model import Model
from tourmodel.problem.paths import BLOCKED, FAR, Query, Terrain, cheapest_path, costs_from
from tourmodel.problem.problem import Problem
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.rules.costs import Costs, PriceTable
from tourmodel.runtime.memory import reserve
from tourmodel.search.job import Job, Outcome, Turns

MOST_STOPS = 60
TRIES = 6
ROUNDS = 60  # of rerouting, before giving up on keeping the paths apart

Leg = tuple[int, int]


class Router:
    """Cheapest paths between some nodes, the *stops*, that pass no other stop."""

    def __init__(self, model: Model, stops: np.ndarray) -> None:
        reserve(100 * len(model.moves.to), f"the costs of the moves on {model.board}")
        problem, self.stops = Problem(model), stops
        prices = np.where(problem.allowed, problem.prices, BLOCKED)[problem.is_move]
        tolls = np.zeros(model.board.size, np.int64)
        tolls[stops] = BLOCKED
        self.terrain = Terrain(model.moves, prices, tolls, 0)

    def distances(self) -> np.ndarray:
        """From each stop to each, or FAR."""
        rows = (costs_from(self.terrain, stop, stops=len(self.stops) - 1) for stop in self.stops)
        return np.array([row[self.stops, 0] for row in rows])

    def arc(self, a: int, b: int) -> np.ndarray:
        """A list of the arc from one node to another, or an empty one."""
        moves = self.terrain.moves
        return moves.first[a] + np.flatnonzero(moves.neighbours(a) == b)

    def apart(self, legs: list[Leg], rng: np.random.Generator, direct: int) -> list[np.ndarray] | None:
        """The nodes inside a path for each leg, of which the first few are `direct` and have none.

        Nodes that several paths want grow dearer, until only one does.
        """
        users, history = np.zeros_like(self.terrain.tolls), self.terrain.tolls.copy()
        paths = [np.empty(0, np.int32) for _ in legs]
        unit = int(np.median(np.append(self.terrain.prices[:1000], 1).clip(1)))
        waiting = list(range(direct, len(legs)))
        for done in range(ROUNDS):
            for leg in rng.permutation(waiting).tolist():
                users[paths[leg]] -= 1
                terrain = self.terrain._replace(tolls=history + users * (unit << done // 4))
                if legs[leg][::-1] in legs[:leg]:  # the way back may not be the same move
                    terrain = terrain._replace(prices=terrain.prices.copy())
                    terrain.prices[self.arc(*legs[leg])] = BLOCKED
                if (path := cheapest_path(terrain, Query(*legs[leg]))) is None:
                    return None
                paths[leg] = path[:-1]
                users[paths[leg]] += 1
            if not (waiting := [leg for leg, path in enumerate(paths) if (users[path] > 1).any()]):
                return paths
            history[users > 1] += unit
        return None


def turns(problem: Problem, job: Job) -> Turns:
    if len(problem.model.needed_cells) <= MOST_STOPS and (outcome := by_paths(problem.model, job)):
        yield outcome


def by_paths(model: Model, job: Job) -> Outcome | None:
    job.say("measuring the distances between the squares to visit")
    stops = _stops(model)
    router, generator = Router(model, stops), np.random.default_rng(job.seed)
    sequences: list[Sequence[int]] = []
    if len(stops) >= 2 + model.closed:
        sequences += filter(None, [_best_sequence(model, router, job)])
    else:
        there_and_back = sum(router.distances().ravel().tolist()) if len(model.needed_cells) == 2 else 0
        if there_and_back < FAR:
            sequences += permutations(stops.tolist())
            if model.goal:
                job.tighten(there_and_back, model.objective)
    if not sequences:
        return Reason(
            "search", f"An exhaustive search found no way to join {model.board.names(model.needed_cells)}."
        )
    for _ in range(TRIES):
        for sequence_of_stops in sequences:
            job.say("joining the squares to visit by paths")
            tour = _routed(model, router, list(sequence_of_stops), generator)
            if tour and not tour_faults(tour) and _offered(tour, job):
                return tour if job.best is None else job.best
    return None


def _offered(tour: Tour, job: Job) -> Tour | None:
    """The tour, if nothing better is to be looked for."""
    if tour.model.objective:
        job.offer(tour)
    return tour if job.is_optimal or not tour.model.objective else None


def _stops(model: Model) -> np.ndarray:
    """The needed nodes. A loop needs two paths at least, so it may get stops that it did not ask for."""
    stops = TourGraph(model).nodes(model.needed_cells).tolist() or [int(model.moves.degrees().argmax())]
    if model.closed and len(stops) == 1:
        others = model.moves.neighbours(stops[0])
        stops += others[np.argsort(model.moves.degrees()[others], kind="stable")[-1:]].tolist()
    return np.array(stops)


def _best_sequence(model: Model, router: Router, job: Job) -> list[int] | None:
    """The stops in the order of their cheapest tour, whose cost is a bound. None if they have no tour."""
    place, distances = {cell: at for at, cell in enumerate(model.needed_cells)}, router.distances()
    for a, b in (move[::way] for move in model.fixed_moves for way in (1, -1)):
        price = router.terrain.prices[router.arc(router.stops[place[a]], router.stops[place[b]])[0]]
        distances[place[a], place[b]] = FAR if price < 0 else price
    pairs = [(a, b) for a, b in np.argwhere(distances < FAR).tolist() if a != b]
    keys = {
        key: model.rules[key].value(place.__getitem__)
        for key in ("start", "end", "require", "order")
        if key in model.rules
    }
    wanted = [(place[a], place[b]) for a, b in model.fixed_moves]
    small = Model(
        GraphBoard(range(len(place)), np.array(pairs + wanted)),
        closed=model.closed,
        objective="cheapest",
        one_way=[(b, a) for pair in pairs + wanted for a, b in (pair, pair[::-1]) if distances[a, b] == FAR],
        costs=Costs(arcs=PriceTable([(*pair, distances[pair]) for pair in pairs])),
        **keys,
    )

    def solved(part: Job) -> Outcome:
        part.workers, part.explains = 1, False
        from tourmodel.search.exact.cpsat.strategy import search

        return search(small, part)

    job.say("ordering the squares to visit")
    if not isinstance(best := job.within(job.limit, solved), Tour):
        return None
    if model.goal:
        job.tighten(best.value or 0, model.objective)
    return router.stops[best.cells].tolist()


def _routed(model: Model, router: Router, stops: list[int], generator: np.random.Generator) -> Tour | None:
    graph = TourGraph(model)
    fixed = {*map(tuple, graph.fixed.tolist())}
    legs = list(pairwise(stops + stops[:1] * model.closed))
    is_direct = [(min(leg), max(leg)) in fixed for leg in legs]
    if model.closed and len(stops) == 2:  # only one of two legs can be the move between their ends
        is_direct[0] = False
    # The direct legs go first, so that the way back along one of them avoids it.
    order = sorted(range(len(legs)), key=lambda leg: not is_direct[leg])
    if (
        len(set(stops)) <= model.closed
        or (paths := router.apart([legs[leg] for leg in order], generator, sum(is_direct))) is None
    ):
        return None
    inside = dict(zip(order, paths, strict=True))
    cells = graph.cells(
        np.array([node for at, stop in enumerate(stops) for node in (stop, *inside.get(at, ()))])
    )
    return Tour.from_cycle(model, cells) if model.closed else Tour(model, cells)
