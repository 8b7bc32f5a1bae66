"""The strategy `frontier`: sweep as the count does, keep every layer, and follow one tour back."""

import numpy as np

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.errors import UndecidedError
from tourmodel.graph.cycles import trace
from tourmodel.graph.tour_graph import TourGraph
from tourmodel.model.model import Model
from tourmodel.model.moves import partners
from tourmodel.strategies.frontier.layers import NODE, SLOT, Packing, Step, find_source, scratch_for
from tourmodel.strategies.frontier.ordering import HOPELESS, best_order
from tourmodel.strategies.frontier.sweep import Sweep, next_layer
from tourmodel.strategies.job import Job, Outcome

NO_TOUR = Reason("search", "An exhaustive search, square by square across the board, found none.")


def search(model: Model, job: Job, most_states: float = HOPELESS) -> Outcome:
    if model.board.size == 1 and not model.closed:
        return Tour(model, model.board.cells)
    if not model.moves.degrees().all():
        return NO_TOUR
    job.say("choosing an order of squares")
    if (order := best_order(model)) is None or order.states > most_states:
        raise UndecidedError("the board is too wide to sweep")
    if (moves := _one_tour(Sweep.of(model, order.nodes), job)) is None:
        return NO_TOUR
    graph, nodes = TourGraph(model), np.append(order.nodes, model.board.size)  # the dummy comes last in both
    return graph.tour(trace(partners(graph.size, nodes[moves])).order)


def _one_tour(sweep: Sweep, job: Job) -> np.ndarray | None:
    """The moves of a tour, a row of two nodes each. The layers here have no limbs, as nothing is counted."""
    packing, history = Packing.of(sweep.width()), list[tuple[np.ndarray, Step]]()
    layer = np.zeros((1, packing.words), np.int64)
    for step in sweep.steps():
        job.say(f"sweeping: square {len(history) + 1:,} of {sweep.moves.size:,}, {len(layer):,} states")
        history.append((layer, step))
        if not len(layer := next_layer(layer, packing, step, job).copy()):
            return None
    moves, row = [], 0
    for node, (earlier, step) in reversed(list(enumerate(history))):
        job.check()
        row, *slots = find_source(earlier, packing, step, layer, row, *scratch_for(step, packing))
        moves += [(node, onward[NODE]) for onward in step.onward.tolist() if onward[SLOT] in slots]
        layer = earlier
    return np.array(moves)
