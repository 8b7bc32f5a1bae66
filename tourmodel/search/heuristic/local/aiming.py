"""Choose where to work: at what breaks a rule, or in a window of the board."""

import math

import numpy as np

from tourmodel.model.terms import Op
from tourmodel.problem.mates import Index, Node
from tourmodel.problem.rng import randint
from tourmodel.runtime.jit import helper
from tourmodel.search.heuristic.local import evaluation as ev
from tourmodel.search.heuristic.local.cover import Arcs
from tourmodel.search.heuristic.local.numbering import counts_as_cycle, follows, locate, node_at
from tourmodel.search.heuristic.local.state import State


@helper
def next_broken_rule(state: State) -> Index:
    """The rules take turns. One must be broken."""
    program, status = state.program, state.status[0]
    while True:
        status.rule = status.rule + 1 if status.rule + 1 < len(program.rules) else 0
        term = program.terms[program.rules[status.rule]]
        if term.is_rule and term.value:
            return np.int64(program.rules[status.rule])


@helper
def culprit(graph: Arcs, state: State, rule: Index, one_way: np.ndarray) -> Node:
    """A node where an exchange could mend a broken rule. `one_way` lists the arcs against one-way moves."""
    at = _leaf_under(state, rule)
    leaf = state.program.terms[at]
    if at == ev.STRAYS:
        return _next_bend(graph, state, _on_stray_cycle(graph, state))
    if at == ev.WRONG_WAY:
        turn = randint(state.rng, len(one_way))
        for index in range(turn - len(one_way), turn):
            move, held = graph.arcs[one_way[index]], state.cover.held
            is_made = held[move.tail, 0] == one_way[index] or held[move.tail, 1] == one_way[index]
            if is_made and follows(state.numbering, move.head, move.tail):
                return np.int64(move.head)
    if leaf.op == ev.MEASURE or leaf.op == Op.SUM:
        return randint(state.rng, len(state.kept))
    if leaf.op != Op.STEP:
        return leaf.low
    other = state.program.terms[_leaf_under(state, rule)]
    node = _along_the_tour(state, leaf.low, other.low if other.op == Op.STEP else leaf.low)
    return _next_bend(graph, state, node)


@helper
def _next_bend(graph: Arcs, state: State, node: Node) -> Node:
    """Where straight lines count, an exchange is far cheaper at the end of one. Mostly, go on to there."""
    held = state.cover.held
    arc = held[node, randint(state.rng, 2)]
    seeks_bend = graph.turn_weight + graph.crossing_weight > 0 and randint(state.rng, 16) > 0
    while seeks_bend and graph.arcs[held[node, 0]].leap + graph.arcs[held[node, 1]].leap == 0:
        node = np.int64(graph.arcs[arc].head)
        arc = held[node, 0] ^ held[node, 1] ^ graph.arcs[arc].twin
    return node


@helper
def _leaf_under(state: State, at: Index) -> Index:
    """Go down from a term at random, but past the parts of a rule that are kept."""
    terms, args = state.program.terms, state.program.args
    while terms[at].arity:
        first, arity = terms[at].first_arg, terms[at].arity
        index = randint(state.rng, arity)
        while terms[args[first + index]].is_penalty and not terms[args[first + index]].value:
            index = (index + 1) % arity
        at = np.int64(args[first + index])
    return at


@helper
def _on_stray_cycle(graph: Arcs, state: State) -> Index:
    """A node of a cycle other than the main one, or of the main one if that is the smaller."""
    numbering, status = state.numbering, state.status[0]
    main = locate(numbering, status.anchor)[0]
    while True:
        status.piece = status.piece + 1 if status.piece + 1 < numbering.census[0].pieces else 0
        piece = numbering.pieces[status.piece]
        size = numbering.cycles[piece.cycle].size
        if piece.cycle != main and counts_as_cycle(graph, piece.cycle, size):
            break
    if size > numbering.cycles[main].size:
        return node_at(numbering, main, randint(state.rng, numbering.cycles[main].size))
    return np.int64(numbering.order[piece.low + randint(state.rng, piece.high - piece.low)])


@helper
def _along_the_tour(state: State, node: Node, other: Node) -> Node:
    """Anywhere between two nodes of one cycle, or else at any scale of distance from the first."""
    numbering = state.numbering
    cycle, place = locate(numbering, node)
    size = numbering.cycles[cycle].size
    if node != other and locate(numbering, other)[0] == cycle:
        origin = locate(numbering, state.status[0].anchor)[1]
        gap = (locate(numbering, other)[1] - origin) % size - (place - origin) % size
        distance = randint(state.rng, abs(gap) + 1) * (1 if gap > 0 else -1)
    else:
        distance = any_scale(state, size)
    return node_at(numbering, cycle, (place + distance) % size)


@helper
def any_scale(state: State, most: int) -> int:
    """A whole number of either sign up to `most`, as likely to be of one magnitude as of another."""
    magnitude = int(math.exp(math.log(most + 1) * randint(state.rng, 1 << 20) / (1 << 20)))
    return magnitude if randint(state.rng, 2) else -magnitude


@helper
def nearby(graph: Arcs, state: State, node: Node) -> int:
    """The node, or one a few moves from it, lest the same few exchanges fail for ever."""
    while randint(state.rng, 2) and graph.first[node] < graph.first[node + 1]:
        arc = graph.first[node] + randint(state.rng, graph.first[node + 1] - graph.first[node])
        if graph.arcs[arc].head != graph.dummy:
            node = np.int64(graph.arcs[arc].head)
    return node


@helper
def fill_window(
    graph: Arcs, centre: Node, is_active: np.ndarray, window: np.ndarray, seen: np.ndarray
) -> int:
    """List the active nodes near `centre`, the nearest first, and return how many there are.

    The search passes through no two inactive nodes in a row. `seen` is left false.
    """
    window[0], seen[centre], at, filled = centre, True, 0, 1
    while at < filled:
        node, at = window[at], at + 1
        for arc in range(graph.first[node], min(graph.first[node + 1], graph.first[node] + 16)):
            other = graph.arcs[arc].head
            is_useful = (is_active[node] or is_active[other]) and other != graph.dummy
            if is_useful and not seen[other] and filled < len(window):
                window[filled], seen[other], filled = other, True, filled + 1
    count = 0
    for at in range(filled):
        seen[window[at]] = False
        if is_active[window[at]]:
            window[count], count = window[at], count + 1
    return count
