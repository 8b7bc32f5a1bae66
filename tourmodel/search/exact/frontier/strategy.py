"""The strategy `frontier`: sweep as the count does, keep where each state came from, and follow one back."""

import numpy as np

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.errors import UndecidedError
from tourmodel.model.model import Model
from tourmodel.model.moves import partners
from tourmodel.problem.cycles import trace
from tourmodel.problem.tour_graph import TourGraph
from tourmodel.search.exact.frontier.layers import Layers, most_states
from tourmodel.search.exact.frontier.ordering import HOPELESS, best_order
from tourmodel.search.exact.frontier.patterns import FINISHED, claim, stretches
from tourmodel.search.exact.frontier.sweep import Sweep
from tourmodel.search.job import Job, Outcome

NO_TOUR = Reason("search", "An exhaustive search, square by square across the board, found none.")


def search(model: Model, job: Job, most_states: float = HOPELESS) -> Outcome:
    if model.board.size == 1 and not model.closed:
        return Tour(model, model.board.cells)
    if not model.moves.degrees().all():
        return NO_TOUR
    job.say("choosing an order of squares")
    if (order := best_order(model)) is None or order.states > most_states:
        raise UndecidedError("the board is too wide to sweep")
    nodes = order.refined(model)
    if (moves := _one_cycle(Sweep.of(model, nodes), job)) is None:
        return NO_TOUR
    graph, nodes = TourGraph(model), np.append(nodes, model.board.size)  # the dummy comes last in both
    return graph.tour(trace(partners(graph.size, nodes[moves])).order)


def _one_cycle(sweep: Sweep, job: Job) -> np.ndarray | None:
    """The moves of a cycle, a row of two nodes each.

    Nothing is counted. Instead, a state's last column is the row of a state that leads to it.
    """
    layers, history = Layers(sweep.width(), counts=False), list[tuple]()

    def report(number: int, _: int) -> None:
        job.say(f"planning the sweep: square {number:,} of {sweep.size:,}")

    for stretch in stretches(sweep, report):
        layers.select(stretch.entries)
        for transitions in stretch.transitions:
            job.say(f"sweeping: square {len(history) + 1:,} of {sweep.size:,}, {layers.states:,} states")
            rows, begins, sizes = layers.latest
            rows[:, -1] = np.arange(len(rows))
            layers.advance(transitions, most_states(sizes, transitions)[0], job)
            layer = layers.latest
            claim(4 * len(layer.rows))
            history.append((transitions, begins, sizes, layer.begins, layer.rows[:, -1].astype(np.uint32)))
    if not layer.sizes[FINISHED]:
        return None
    moves, row = [], layer.begins[FINISHED]
    for node, (transitions, begins, sizes, later_begins, parents) in reversed(list(enumerate(history))):
        job.check()
        pattern, row = later_begins.searchsorted(row, "right") - 1, parents[row]
        arcs = slice(transitions.first[pattern], transitions.first[pattern + 1])
        places = row - begins[transitions.sources[arcs]]
        choice = transitions.choices[arcs][(places >= 0) & (places < sizes[transitions.sources[arcs]])][0]
        moves += [(node, transitions.step.onward[move]) for move in transitions.step.choices.moves[choice]]
    return np.array(moves)
