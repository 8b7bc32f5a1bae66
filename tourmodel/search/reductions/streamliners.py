"""Streamliners (Gomes and Sellmann, 2004): extra rules under which a tour with sums of steps is easy to find.

A tour found so is a tour of the model, and a "no" says nothing.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tourmodel.model.model import Model
from tourmodel.model.terms import Op, Term, in_order
from tourmodel.problem.problem import Problem
from tourmodel.rules.sums import Total, lines_of
from tourmodel.search.job import Job, Turns

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

    from tourmodel.search.exact.cpsat.runs import RunNumbering

RUN = 4  # steps; and the side of the block that holds a run
MOST_RUNS = 256  # the model has a Boolean for each run and each place among them
FEWEST_ADDED = 3  # steps in a sum, from which it is worth streamlining
ROUNDS_FOR_OTHERS = 4
FIRST_EFFORT = 1.5  # deterministic seconds for a mix of streamliners in its first turn

Runs = list[
    list[int]
]  # nodes that the tour must visit in a row, in any order; none if the board does not suit
# It adds its rule to a copy of the numbering's model, and returns false if the board does not suit it.
Streamliner = Callable[["RunNumbering", "CpModel"], bool]


class Mix(NamedTuple):
    """A split of the board into runs, and streamliners that are tried with it from `first_turn` on."""

    first_turn: int
    split: Callable[[Model], Runs]
    streamliners: tuple[Streamliner, ...]


def suits(problem: Problem) -> bool:
    """Whether the tour visits every square and has sums of steps, and the board is not too large."""
    model = problem.model
    return model.covers_all and RUN < model.board.size <= RUN * MOST_RUNS and bool(_summed_cells(model))


def waits(problem: Problem) -> int:
    """A few short sums are quicker to reach by local search."""
    return 0 if 2 * len(_summed_cells(problem.model)) > problem.model.board.size else ROUNDS_FOR_OTHERS


def turns(problem: Problem, job: Job) -> Turns:
    """Give each mix twice the work of its last turn, until one has a tour or none can."""
    from ortools.sat.python import cp_model

    from tourmodel.search.exact.cpsat.running import SOLVED, run_solver

    mixes, numbered = list(MIXES), cache(partial(_numbered, problem.model))
    for turn in itertools.count():
        for mix in [mix for mix in mixes if mix.first_turn <= turn]:
            job.say("searching with CP-SAT under extra rules")
            numbering = numbered(mix.split)
            program = numbering and numbering.model.clone()
            if not numbering or not all(add(numbering, program) for add in mix.streamliners):
                mixes.remove(mix)
                continue
            effort, seed = FIRST_EFFORT * 2 ** (turn - mix.first_turn), (job.seed + turn) % (2**31 - 1)
            status, solver = run_solver(
                program, job, linearization_level=0, max_deterministic_time=effort, random_seed=seed
            )
            if status in SOLVED:
                yield numbering.circuit.tour(solver.boolean_value)
                return
            if status == cp_model.INFEASIBLE:
                mixes.remove(mix)
        if not mixes:
            return
        yield None


def _numbered(model: Model, split: Callable[[Model], Runs]) -> "RunNumbering | None":
    from tourmodel.search.exact.cpsat.circuit import add_circuit
    from tourmodel.search.exact.cpsat.encoding import TourCircuit
    from tourmodel.search.exact.cpsat.rules import keep
    from tourmodel.search.exact.cpsat.runs import RunNumbering

    runs = split(model)
    if not runs or len(runs) > MOST_RUNS:
        return None
    circuit, squares = TourCircuit(model, add_circuit), list(model.graph)
    numbering = RunNumbering(circuit, [[squares[node] for node in run] for run in runs])
    for rule in model.further_rules:
        keep(rule, circuit)
    return numbering


def _blocks(model: Model, sides: int | np.ndarray) -> list[list[int]]:
    """The nodes in each block of the board. A graph has no blocks."""
    blocks = defaultdict(list)
    if not model.is_graph:
        for node, corner in enumerate((model.board.points(model.board.cells) // sides).tolist()):
            blocks[tuple(corner)].append(node)
    return list(blocks.values())


# Splits of the board into runs.


def single_squares(model: Model) -> Runs:
    return [[node] for node in range(model.board.size)]


def segments(axis: int, pieces: int, model: Model) -> Runs:
    """Each line along an axis in so many equal pieces, if the tour can walk along them."""
    sides = np.ones(len(model.board.shape), int)
    length = sides[axis] = max(2, model.board.shape[axis] // pieces)
    runs = _blocks(model, sides)
    is_walkable = all(b in model.moves.neighbours(a) for run in runs for a, b in itertools.pairwise(run))
    return runs if is_walkable and all(len(run) == length for run in runs) else []


def four_cycles(model: Model) -> Runs:
    """Cycles within blocks that are as small as will do: the knight's classical squares and diamonds."""
    near = [set(model.moves.neighbours(node).tolist()) for node in range(model.board.size)]

    @cache
    def split(nodes: frozenset[int]) -> Runs | None:
        if not nodes:
            return []
        first = min(nodes)
        for left, right in itertools.combinations(sorted(near[first] & nodes), 2):
            for opposite in sorted(near[left] & near[right] & nodes - {first}):
                cycle = [first, left, opposite, right]
                if (rest := split(nodes.difference(cycle))) is not None:
                    return [cycle, *rest]
        return None

    for side in (2, RUN):
        splits = [split(frozenset(block)) for block in _blocks(model, side) if len(block) <= RUN**2]
        cycles = [cycle for cycles in splits for cycle in cycles or ()]
        if RUN * len(cycles) == model.board.size:
            return cycles
    return []


# The model's sums.


def _summed_cells(model: Model) -> set[int]:
    cells: set[int] = set()
    for item in model.rules["sums"].parts if "sums" in model.rules else ():
        cells.update(item.cells if isinstance(item, Total) else model.board.cells.tolist())
    for term in in_order(model.terms.constraints):
        added = [arg.data[0] for arg in term.args if arg.op == Op.STEP]
        if term.op == Op.SUM and len(added) >= FEWEST_ADDED:
            cells.update(added)
    return cells


def _fair_sums(model: Model) -> list[list[int]]:
    """The sets of nodes that are asked, or may be, to have the average step as their average."""
    board, rule = model.board, model.rules.get("sums")
    sets: list[Sequence[int]] = []
    for item in rule.parts if rule else ():
        if not isinstance(item, Total):
            sets += [cells.tolist() for cells, _ in lines_of(item, board)]
        elif 2 * item.total == len(item.cells) * (board.size + 1):
            sets.append(item.cells)
    for term in in_order(model.terms.constraints):
        if term.op == Op.EQUAL:
            sets += _fair_sides(term.args[0], term.data[0], board.size)
    return [np.searchsorted(board.cells, sorted(cells)).tolist() for cells in sets if len(cells)]


def _fair_sides(term: Term, value: int, squares: int) -> list[list[int]]:
    """The cells on each side of an equation between steps, if average steps would keep it."""
    if term.op != Op.SUM or any(arg.op != Op.STEP for arg in term.args):
        return []
    constant, *weights = term.data
    if 2 * (value - constant) != sum(weights) * (squares + 1):
        return []
    sides = defaultdict(list)
    for weight, arg in zip(weights, term.args, strict=True):
        sides[weight].append(arg.data[0])
    return list(sides.values())


# The streamliners.


def _balance(sets: list[list[int]], values: list, twice_mean: int, program: "CpModel") -> bool:
    """Each set that can has the mean of all the values as its own mean."""
    possible = [nodes for nodes in sets if len(nodes) * twice_mean % 2 == 0]
    for nodes in possible:
        program.add(sum(values[node] for node in nodes) == len(nodes) * twice_mean // 2)
    return bool(possible)


def _balance_steps(sets: list[list[int]], numbering: "RunNumbering", program: "CpModel") -> bool:
    steps = list(numbering.circuit.steps.values())
    return _balance(sets, steps, len(steps) + 1, program)


def halves(numbering: "RunNumbering", program: "CpModel") -> bool:
    """Each half of a sum has its share of the total."""
    sets = [nodes for nodes in _fair_sums(numbering.circuit.question) if len(nodes) >= RUN]
    return _balance_steps([nodes[: len(nodes) // 2] for nodes in sets], numbering, program)


def blocks(numbering: "RunNumbering", program: "CpModel") -> bool:
    """Each block of side 2 has its share of all the steps."""
    return _balance_steps(_blocks(numbering.circuit.question, 2), numbering, program)


def offsets(numbering: "RunNumbering", program: "CpModel") -> bool:
    """Each sum has its share of the offsets within runs."""
    circuit = numbering.circuit
    values = [numbering.offset(square) for square in circuit.graph]
    _balance(_fair_sums(circuit.question), values, numbering.size - 1, program)
    return True


def retraced(numbering: "RunNumbering", program: "CpModel") -> bool:
    """The runs of the tour's second half go back through the same blocks, so each block has its share."""
    squares, last = list(numbering.circuit.graph), len(numbering.at) - 1
    for nodes in _blocks(numbering.circuit.question, RUN):
        runs = sorted({numbering.run_of[squares[node]] for node in nodes})
        for place in range(len(numbering.at) // 2):
            _together(numbering, runs, [place, last - place], program)
    return True


def _together(numbering: "RunNumbering", runs: list[int], places: Sequence[int], program: "CpModel") -> None:
    """Either all of these places are taken by these runs, or none is."""
    is_elsewhere = program.new_bool_var("")
    for place in places:
        program.add_exactly_one([is_elsewhere, *(numbering.at[run][place] for run in runs)])


def runs_in_blocks(numbering: "RunNumbering", program: "CpModel") -> bool:
    """Each run of four steps stays in one block."""
    parts = _blocks(numbering.circuit.question, RUN)
    if len(parts) < 2 or any(len(nodes) % RUN for nodes in parts):
        return False
    for nodes, first in itertools.product(parts, range(0, len(numbering.at), RUN)):
        _together(numbering, nodes, range(first, first + RUN), program)
    return True


def symmetric(axis: int | None, reverses: bool, numbering: "RunNumbering", program: "CpModel") -> bool:
    """Flipping the board along `axis`, or along all, reverses the numbering, or else shifts it by half."""
    circuit, model, count = numbering.circuit, numbering.circuit.question, len(numbering.at)
    mask = model.board.mask
    if model.is_graph or not np.array_equal(mask, np.flip(mask, axis)):
        return False
    if not reverses and (count % 2 or not model.closed):
        return False
    images = np.flip(np.arange(mask.size).reshape(mask.shape), axis)[mask]
    for square, image in zip(circuit.graph, model.board.squares(images), strict=True):
        own = numbering.at[numbering.run_of[square]] + numbering.offsets[square]
        at, offset = numbering.at[numbering.run_of[image]], numbering.offsets[image]
        moved = at[::-1] + offset[::-1] if reverses else at[count // 2 :] + at[: count // 2] + offset
        for one, other in zip(own, moved, strict=True):
            program.add(one == other)
    return True


mirrored, flipped = partial(symmetric, -1, True), partial(symmetric, 0, True)
turned, turned_back = partial(symmetric, None, False), partial(symmetric, None, True)

MIXES = (
    Mix(0, partial(segments, -1, 2), (mirrored,)),
    Mix(0, partial(segments, 0, 2), (flipped,)),
    Mix(0, four_cycles, (offsets, retraced)),
    Mix(0, partial(segments, -1, 4), (mirrored,)),
    Mix(1, partial(segments, 0, 4), (flipped,)),
    Mix(1, four_cycles, (offsets,)),
    Mix(1, single_squares, (runs_in_blocks, halves)),
    Mix(2, single_squares, (runs_in_blocks, turned)),
    Mix(2, single_squares, (mirrored, halves)),
    Mix(2, single_squares, (halves, blocks)),
    Mix(3, single_squares, (runs_in_blocks,)),
    Mix(3, single_squares, (mirrored,)),
    Mix(3, single_squares, (turned,)),
    Mix(3, single_squares, (turned_back,)),
    Mix(3, single_squares, ()),
)
