"""The oracle: a plain depth-first search. It makes its own moves, and asks each rule for its verdict."""

import random
from collections.abc import Callable, Iterator

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.board.board import GraphBoard
from tourmodel.model.model import Model
from tourmodel.rules.objectives import OBJECTIVES, beats
from tourmodel.search.job import Job, Outcome

Point = tuple[int, ...]


def search(model: Model, job: Job) -> Outcome:
    def is_better(tour: Tour) -> bool:
        return job.best is None or beats(model.objective, tour.value, job.best.value)

    job.say("backtracking")
    # That of an expression comes from its terms, which the oracle must not trust.
    bounds = [goal.plain_bound(model.setting) for goal in model.goals if goal.name in OBJECTIVES]
    for tour in tours(model, job, is_better):
        if not model.objective:
            return tour
        job.offer(tour)
        if bounds in (tour.value, [tour.value]):
            break
    if job.best is None:
        return Reason("search", "An exhaustive search by backtracking found none.")
    job.bound = job.best.value
    return job.best


def tours(model: Model, job: Job, is_wanted: Callable[[Tour], bool] = bool) -> Iterator[Tour]:
    """Every tour in every direction. A closed one comes from one start, if its numbering does not matter."""
    partial = PartialTour(model, job)
    choices = [partial.starts()]  # choices[i] holds the cells still to try as step i + 1, the best last
    while choices:
        job.check()
        if not choices[-1]:
            choices.pop()
            if partial.path:
                partial.retreat()
            continue
        partial.advance(choices[-1].pop())
        if partial.is_whole() and is_wanted(tour := Tour(model, partial.path)) and keeps_rules(tour):
            yield tour
        choices.append(partial.next_squares())


def keeps_rules(tour: Tour) -> bool:
    return all(rule.holds(tour) for rule in tour.model.rules.values())


class PartialTour:
    """A path of cells under construction. `onward[cell]` counts the cell's neighbours that are not on it."""

    def __init__(self, model: Model, job: Job) -> None:
        self.model, self.covers_all, self.rules = model, model.covers_all, model.further_rules
        self.start, self.end = model.start_cell, model.end_cell
        self.neighbours = neighbours_of(model, job)
        self.onward = {square: len(others) for square, others in self.neighbours.items()}
        self.path: list[int] = []
        self.visited: set[int] = set()

    def starts(self) -> list[int]:
        if self.start is not None:
            return [self.start] if self.allows(self.start) else []
        squares = sorted(filter(self.allows, self.neighbours), key=self.onward.__getitem__, reverse=True)
        if self.model.closed and self.end is not None:
            return [square for square in squares if square in self.neighbours[self.end]]
        any_will_do = self.model.closed and self.covers_all and not self.model.is_numbered
        return squares[-1:] if any_will_do else squares

    def advance(self, square: int) -> None:
        self.path.append(square)
        self.visited.add(square)
        for other in self.neighbours[square]:
            self.onward[other] -= 1

    def retreat(self) -> None:
        square = self.path.pop()
        self.visited.remove(square)
        for other in self.neighbours[square]:
            self.onward[other] += 1

    def next_squares(self) -> list[int]:
        """Where the path may go on, with the square of fewest onward moves last."""
        if self.path[-1] == self.end or self.is_hopeless():
            return []
        squares = [s for s in self.neighbours[self.path[-1]] if s not in self.visited and self.allows(s)]
        return sorted(squares, key=self.ways_out, reverse=True)

    def ways_out(self, square: int) -> int:
        """Besides moving on, a tour can stop on its given end, or else go home if it is closed."""
        if self.end is not None:
            return self.onward[square] + (square == self.end)
        return self.onward[square] + (self.model.closed and self.path[0] in self.neighbours[square])

    def is_hopeless(self) -> bool:
        """Whether the last move cut off the way home, missed a required move or stranded a square."""
        if self.model.closed and not self.onward[self.path[0]]:
            return True
        if (
            self.end is not None
            and not self.onward[self.end]
            and self.path[-1] not in self.neighbours[self.end]
        ):
            return True
        if len(self.path) < 2:
            return False
        left = self.path[-2]
        if len(self.path) > 2 or not self.model.closed:
            partners = {a if b == left else b for a, b in self.model.required_moves if left in (a, b)}
            if not partners.issubset(self.path[-3:]):
                return True
        needed = 2 if self.model.closed or self.end is not None else 1
        return self.covers_all and any(
            self.ways_out(square) + (self.path[-1] in self.neighbours[square]) < needed
            for square in self.neighbours[left]
            if square not in self.visited
        )

    def allows(self, square: int) -> bool:
        """Whether the rules let `square` be the next step."""
        if square == self.end and self.covers_all and len(self.path) + 1 < len(self.neighbours):
            return False
        return all(rule.allows(self.path, square, self.model.geometry) for rule in self.rules)

    def is_whole(self) -> bool:
        """Whether the path has the squares that it needs, and can stop here."""
        path = self.path
        if (self.covers_all and len(path) < len(self.neighbours)) or self.end not in (None, path[-1]):
            return False
        if self.model.closed and (len(path) < 3 or path[0] not in self.neighbours[path[-1]]):
            return False
        return self.visited.issuperset(self.model.needed_cells)


def neighbours_of(model: Model, job: Job) -> dict[int, list[int]]:
    """Each square's neighbours, in an order that the seed picks."""
    board, cells = model.board, model.board.cells.tolist()
    cell_at = dict(zip(map(tuple, model.geometry.points(board.cells).tolist()), cells, strict=True))
    found = {cell: set[int]() for cell in cells}
    if isinstance(board, GraphBoard):
        for a, b in board.edges.tolist():
            found[a].add(b)
            found[b].add(a)
    for point, cell in cell_at.items():
        job.check()
        landings = (land(model, point, leap) for leap in model.geometry.leaps)
        found[cell].update(cell_at[other] for other in landings if other in cell_at and other != point)
    for a, b in model.forbidden_moves:
        found[a].remove(b)
        found[b].remove(a)
    shuffled = random.Random(job.seed).sample
    return {cell: shuffled(sorted(others), len(others)) for cell, others in found.items()}


def land(model: Model, square: Point, leap: Point) -> Point:
    shape, to = model.board.shape, [at + length for at, length in zip(square, leap, strict=True)]
    if model.wrap in ("cylinder", "mobius", "klein"):
        laps, to[1] = divmod(to[1], shape[1])
        if laps % 2 and model.wrap != "cylinder":
            to[0] = shape[0] - 1 - to[0]
    if model.wrap in ("torus", "klein"):
        to = [at % side for at, side in zip(to, shape, strict=True)]
    return tuple(to)
