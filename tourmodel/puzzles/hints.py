"""A way through a puzzle: each missing number in an order in which it can be found, with the reason."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tourmodel.answer.summary import noun
from tourmodel.answer.tour import Tour
from tourmodel.puzzles.deductions import EMPTY, Deduction, Grid, Neighbours, members
from tourmodel.runtime.words import listed

MOST_TRIED, MOST_PLACES = 30, 4  # numbers that are tried out when deductions stall, and places for each


class Hint(NamedTuple):
    """`node` holds `number`. `grounds` are the nodes that `text` argues from."""

    number: int
    node: int
    grounds: list[int]
    text: str


def hints(solution: Tour) -> Iterator[Hint]:
    """Each rests only on the clues and on the hints before it, and is of the simplest kind to be had."""
    model = solution.model
    hidden = np.searchsorted(model.board.cells, solution.cells).tolist()
    given = [steps[0] - 1 for steps in model.clue_steps.values() if len(steps) == 1]
    grid, words = Grid(Neighbours(model), {step: hidden[step] for step in given}), Words(solution)
    last = 0
    while grid.gaps:
        found = grid.simplest("hard") or [_by_trial(grid, hidden)]
        _, last, node = deduction = min(found, key=lambda one: abs(one.step - last))
        grounds, reason = words.reason(deduction, grid)
        yield Hint(last + 1, node, grounds, f"{last + 1} goes on {words.name(node)}. {reason}")
        grid.write(last, node)


def _by_trial(grid: Grid, hidden: list[int]) -> Deduction:
    """A number whose other places each lead to a contradiction, or else the one with the fewest places."""
    choices = sorted(grid.places(), key=lambda choice: (choice[1].bit_count(), choice[0]))
    for step, places in choices[:MOST_TRIED]:
        wrong = [node for node in members(places) if node != hidden[step]]
        if len(wrong) < MOST_PLACES and all(
            grid.given([(step, at)]).deduce("hard").is_broken() for at in wrong
        ):
            return Deduction("trial", step, hidden[step])
    return Deduction("search", choices[0][0], hidden[choices[0][0]])


class Words:
    """The reasons of deductions, as sentences."""

    def __init__(self, solution: Tour) -> None:
        model = solution.model
        self.board, self.noun = model.board, noun(model)
        self.a_move = "one edge" if model.is_graph else model.a_move

    def name(self, node: int) -> str:
        return "node " * (self.noun == "node") + self.board.name(self.board.cells[node])

    def reason(self, deduction: Deduction, grid: Grid) -> tuple[list[int], str]:
        """The nodes that it rests on, and why it holds. It has yet to be written in `grid`."""
        (kind, step, node), nodes, square = deduction, grid.nodes, self.noun
        low = grid.gap_of(step)
        high = grid.gaps[low]
        beside = [other for other in (step - 1, step + 1) if nodes[other] != EMPTY]
        if kind == "next door":
            tables = {step - 1: grid.neighbours.ahead, step + 1: grid.neighbours.behind}
            alone = [at for at in beside if (tables[at][nodes[at]] & grid.empty).bit_count() == 1]
            beside = alone[:1] or beside
            numbers = "both " * (len(beside) > 1) + listed([str(other + 1) for other in beside])
            return [nodes[at] for at in beside], f"No other empty {square} is {self.a_move} from {numbers}."
        if kind in ("dead end", "required move"):
            return self._through(deduction, grid, beside)
        ends = [nodes[low], nodes[high]]
        if kind == "only place":
            moves = f"{step - low} move{'s' * (step - low > 1)} after {low + 1}"
            return ends, f"Through empty {square}s, no other is {moves} and {high - step} before {high + 1}."
        if kind == "only number":
            return ends, (
                f"That {square} needs a number, and no other can get there through empty {square}s "
                "from the written numbers before and after it."
            )
        others = [other for other in members(dict(grid.places())[step]) if other != node]
        elsewhere = listed([self.name(other) for other in sorted(others)[:MOST_PLACES]], len(others))
        if kind == "trial":
            return others, f"It could also reach {elsewhere}, but try it there, and a contradiction follows."
        return (
            others,
            f"It could also reach {elsewhere}. No short deduction rules that out: only a search does.",
        )

    def _through(self, deduction: Deduction, grid: Grid, beside: list[int]) -> tuple[list[int], str]:
        (kind, step, node), nodes = deduction, grid.nodes
        ends = [end for gap in grid.gaps.items() for end in gap]
        joined = (grid.neighbours.around if kind == "dead end" else grid.neighbours.required)[node]
        number = next(at for at in beside if ends.count(at) == 1 and joined >> nodes[at] & 1)
        lacks = f"{number + 1} lacks only {step + 1}"
        if kind == "required move":
            return [nodes[number]], f"The move between there and {number + 1} is required, and {lacks}."
        usable = grid.empty | sum({1 << nodes[end] for end in ends})
        other = next(at for at in members(joined & usable) if at != nodes[number])
        ways = f"by way of {number + 1} and {self.name(other)}"
        return [nodes[number], other], f"The tour can pass through it only {ways}, and {lacks}."
