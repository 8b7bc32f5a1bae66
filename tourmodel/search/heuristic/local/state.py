"""The state of one search, and the three things that change it: a trial, keeping it, and going back."""

from typing import NamedTuple

import numpy as np

from tourmodel.model.terms import Op
from tourmodel.problem.mates import Index, Node
from tourmodel.runtime.jit import helper
from tourmodel.search.heuristic.local import evaluation as ev
from tourmodel.search.heuristic.local.cover import NONE, Arcs, Cover, holds, toggle
from tourmodel.search.heuristic.local.evaluation import Program, assign, conclude, propagate
from tourmodel.search.heuristic.local.exchange import Exchange, carry_out, foresee, relocate
from tourmodel.search.heuristic.local.numbering import Numbering, follows, renumber

STATUS = np.dtype(
    [
        ("anchor", "i8"),  # the node that the steps are counted from; its cycle is the *main* one
        ("step", "i8"),  # of the anchor: 0 for the dummy, and for the last square of a closed tour
        ("may_rotate", "?"),  # whether the anchor may take another step
        ("may_reverse", "?"),
        ("kept_arc", "i8"),  # the arc on from the anchor in the kept cover
        ("kept_step", "i8"),
        ("kept_energy", "f8"),
        ("dirty", "i8"),  # how many nodes have changed since the cover was kept
        ("walk", "i8"),  # how many there have been
        ("rule", "i8"),  # the places at which the searches for faults stand
        ("piece", "i8"),
    ],
    align=True,
)


class State(NamedTuple):
    cover: Cover
    numbering: Numbering
    exchange: Exchange
    program: Program
    status: np.ndarray  # one STATUS
    kept: np.ndarray  # `held` of the cover to go back to
    dirty: np.ndarray  # the nodes where that may differ
    is_dirty: np.ndarray
    rng: np.ndarray


@helper
def trial(graph: Arcs, state: State, cuts: int, allowed: float, shift: int, reverses: bool) -> bool:
    """Judge the exchange that the cover has just undergone, and accept it if the energy rises as `allowed`.

    It may also `shift` the steps of a closed tour, or reverse the tour.
    """
    exchange, program, status = state.exchange, state.program, state.status[0]
    way = -1 if reverses else int(len(program.watched) > 0 or not status.may_reverse)
    foresee(graph, state.numbering, exchange, cuts, status.anchor, way)
    is_accepted = exchange.result[0].main_size >= 3
    if is_accepted:
        for end in range(2 * cuts):
            _assess_node(graph, state, exchange.ends[end].node)
        _assess_whole(graph, state, status.step + shift)
        is_accepted = program.ledger[0].rise <= allowed
        conclude(program, is_accepted)
    if not is_accepted:
        return False
    status.step += shift
    for end in range(2 * cuts):
        node = exchange.ends[end].node
        if not state.is_dirty[node]:
            state.dirty[status.dirty], state.is_dirty[node] = node, True
            status.dirty += 1
    carry_out(state.numbering, exchange)
    return True


@helper
def keep(graph: Arcs, state: State) -> None:
    """Make the present cover the one to go back to."""
    status = state.status[0]
    for at in range(status.dirty):
        node = state.dirty[at]
        state.kept[node, 0], state.kept[node, 1] = state.cover.held[node, 0], state.cover.held[node, 1]
        state.is_dirty[node] = False
    status.dirty, status.kept_arc, status.kept_step = 0, onward_arc(graph, state), status.step


@helper
def refresh(graph: Arcs, state: State, goes_back: bool) -> None:
    """Renumber the cycles of the present cover, or of the kept one."""
    cover, status = state.cover, state.status[0]
    first_arc = status.kept_arc if goes_back else onward_arc(graph, state)
    if goes_back:
        for sign in (-1, 1):
            wanted, other = (state.kept, cover.held) if sign > 0 else (cover.held, state.kept)
            for at in range(2 * status.dirty):
                node = state.dirty[at >> 1]
                arc = wanted[node, at & 1]
                if arc != NONE and arc != other[node, 0] and arc != other[node, 1]:
                    toggle(graph, cover, arc, sign)
        for at in range(status.dirty):
            _assess_node(graph, state, state.dirty[at])
            state.is_dirty[state.dirty[at]] = False
        status.dirty, status.anchor, status.step = 0, graph.arcs[first_arc].tail, status.kept_step
    renumber(graph, cover.held, state.numbering, first_arc)
    foresee(graph, state.numbering, state.exchange, 0, status.anchor, 1)
    _assess_whole(graph, state, status.step)
    conclude(state.program, True)


@helper
def onward_arc(graph: Arcs, state: State) -> Index:
    anchor, held = state.status[0].anchor, state.cover.held
    is_first = follows(state.numbering, graph.arcs[held[anchor, 0]].head, anchor)
    return np.int64(held[anchor, 0 if is_first else 1])


@helper
def _assess_node(graph: Arcs, state: State, node: Node) -> None:
    """Set the leaves that depend on the arcs at `node`."""
    program, held = state.program, state.cover.held
    for index in range(program.first_leaf[node], program.first_leaf[node + 1]):
        leaf, no_leap = program.terms[program.leaves[index]], len(graph.crossed) - 1
        one, other = graph.arcs[held[node, 0]].leap, graph.arcs[held[node, 1]].leap
        if leaf.op == Op.VISITED:
            value = int(held[node, 0] < graph.loops)
        elif leaf.op == Op.USES:
            value = int(holds(state.cover, node, leaf.high))
        elif leaf.op == Op.ANGLE:
            value = int(graph.angles[one, other])
        else:
            value = int(max(one, other) < no_leap and (one + other == 0) == (leaf.op == Op.STRAIGHT))
        assign(program, program.leaves[index], value)


@helper
def _assess_whole(graph: Arcs, state: State, anchor_step: int) -> None:
    """Set the measures and the steps as the last exchange foresaw them, and all that depends on any leaf."""
    program, tally, result = state.program, state.cover.tally[0], state.exchange.result[0]
    is_open = int(graph.dummy != NONE)
    length, load = len(state.kept) - is_open - tally.left_out, (result.load + result.skew) / 2
    assign(program, ev.TURN_COUNT, length - 2 * is_open - tally.straights)
    assign(program, ev.CROSSINGS, tally.crossings)
    assign(program, ev.LENGTH, length)
    assign(program, ev.COST, int(load.imag))
    assign(program, ev.STRAYS, result.cycles - 1)
    assign(program, ev.WRONG_WAY, int(load.real))
    main, origin = relocate(state.numbering, state.exchange, state.status[0].anchor)
    anchor_step = (anchor_step - 1) % length + 1
    for index in range(len(program.watched)):
        leaf, value = program.terms[program.watched[index]], 0
        cycle, place = relocate(state.numbering, state.exchange, leaf.low)
        if cycle == main and leaf.op == Op.STEP:
            value = anchor_step + place - origin + result.main_size * (place < origin)
            value -= length * (value > length)
        elif cycle == main and holds(state.cover, leaf.low, leaf.high):
            gap = relocate(state.numbering, state.exchange, graph.arcs[leaf.high].head)[1] - place
            value = int(gap == 1 or gap == 1 - result.main_size)
        assign(program, program.watched[index], value)
    propagate(program)
