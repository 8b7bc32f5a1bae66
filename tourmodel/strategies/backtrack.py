"""The oracle: a plain depth-first search that shares no move generation with the other strategies."""

import random
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.board.board import GraphBoard
from tourmodel.model.model import Model
from tourmodel.strategies.job import Job, Outcome

Point = tuple[int, ...]


def search(model: Model, job: Job) -> Outcome:
    job.say("backtracking")
    for tour in tours(model, job):
        if not model.objective:
            return tour
        job.offer(tour)
        if model.objective == "longest" and len(tour) == model.board.size:
            break
    if job.best is None:
        return Reason("search", "An exhaustive search by backtracking found none.")
    job.bound = job.best.value
    return job.best


def tours(model: Model, job: Job) -> Iterator[Tour]:
    """Every tour in every direction. A closed one comes from one start, unless clues fix its numbering."""
    walk = PartialTour(model, job)
    choices = [walk.starts()]  # choices[i] holds the squares still to try as step i + 1, the best last
    while choices:
        job.check()
        if not choices[-1]:
            choices.pop()
            if walk.path:
                walk.retreat()
            continue
        walk.advance(choices[-1].pop())
        if walk.is_tour():
            yield Tour(model, [walk.cell[square] for square in walk.path])
        choices.append(walk.next_squares())


class PartialTour:
    """A path under construction. `onward[square]` counts the square's neighbours that are not on it."""

    def __init__(self, model: Model, job: Job) -> None:
        self.model, self.covers_all = model, model.objective != "longest"
        cells = model.board.cells.tolist()
        point = dict(zip(cells, map(tuple, model.board.points(cells).tolist()), strict=True))
        self.cell = {square: cell for cell, square in point.items()}
        self.start, self.end = point.get(model.start_cell), point.get(model.end_cell)
        self.clues = {point[cell]: steps for cell, steps in model.clue_steps.items()}
        self.home = {steps[0]: square for square, steps in self.clues.items() if len(steps) == 1}
        self.required = [(point[a], point[b]) for a, b in model.required_moves]
        self.neighbours = neighbours_of(model, job, list(self.cell))
        self.onward = {square: len(others) for square, others in self.neighbours.items()}
        self.path: list[Point] = []
        self.visited: set[Point] = set()

    def starts(self) -> list[Point]:
        if self.start is not None:
            return [self.start] if self.allows(self.start) else []
        squares = sorted(filter(self.allows, self.neighbours), key=self.onward.__getitem__, reverse=True)
        if self.model.closed and self.end is not None:
            return [square for square in squares if square in self.neighbours[self.end]]
        any_will_do = self.model.closed and self.covers_all and not self.clues
        return squares[-1:] if any_will_do else squares

    def advance(self, square: Point) -> None:
        self.path.append(square)
        self.visited.add(square)
        for other in self.neighbours[square]:
            self.onward[other] -= 1

    def retreat(self) -> None:
        square = self.path.pop()
        self.visited.remove(square)
        for other in self.neighbours[square]:
            self.onward[other] += 1

    def next_squares(self) -> list[Point]:
        """Where the path may go on, with the square of fewest onward moves last."""
        if self.path[-1] == self.end or self.is_hopeless():
            return []
        squares = [s for s in self.neighbours[self.path[-1]] if s not in self.visited and self.allows(s)]
        return sorted(squares, key=self.ways_out, reverse=True)

    def ways_out(self, square: Point) -> int:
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
            partners = {a if b == left else b for a, b in self.required if left in (a, b)}
            if not partners.issubset(self.path[-3:]):
                return True
        needed = 2 if self.model.closed or self.end is not None else 1
        return self.covers_all and any(
            self.ways_out(square) + (self.path[-1] in self.neighbours[square]) < needed
            for square in self.neighbours[left]
            if square not in self.visited
        )

    def allows(self, square: Point) -> bool:
        """Whether the rules let `square` be the next step."""
        step = len(self.path) + 1
        if step not in self.clues.get(square, (step,)) or self.home.get(step, square) != square:
            return False
        if square == self.end and self.covers_all and step < len(self.cell):
            return False
        return not (self.model.uncrossed and self.path and self.would_cross(self.path[-1], square))

    def would_cross(self, a: Point, b: Point) -> bool:
        return any(cross(a, b, c, d) for c, d in pairwise(self.path))

    def is_tour(self) -> bool:
        path, model = self.path, self.model
        if (self.covers_all and len(path) < len(self.cell)) or self.end not in (None, path[-1]):
            return False
        if model.closed and (len(path) < 3 or path[0] not in self.neighbours[path[-1]]):
            return False
        if model.closed and model.uncrossed and self.would_cross(path[-1], path[0]):
            return False
        moves = {frozenset(move) for move in pairwise(path + path[:1] if model.closed else path)}
        if model.symmetry and moves != {frozenset(map(self.twin, move)) for move in moves}:
            return False
        return self.visited.issuperset(self.clues) and moves.issuperset(map(frozenset, self.required))

    def twin(self, square: Point) -> Point:
        (row, column), (rows, columns) = square, self.model.board.shape
        if self.model.symmetry == "quarter-turn":
            return column, rows - 1 - row
        return rows - 1 - row if self.model.symmetry == "half-turn" else row, columns - 1 - column


def neighbours_of(model: Model, job: Job, squares: list[Point]) -> dict[Point, list[Point]]:
    """Each square's neighbours, in an order that the seed picks."""
    board, found = model.board, {square: set[Point]() for square in squares}
    for a, b in board.edges.tolist() if isinstance(board, GraphBoard) else ():
        found[a,].add((b,))
        found[b,].add((a,))
    for square in squares:
        job.check()
        landings = (land(model, square, leap) for leap in model.geometry.leaps)
        found[square].update(other for other in landings if other in found and other != square)
    for move in model.forbidden_moves:
        a, b = map(tuple, np.transpose(np.unravel_index(move, board.shape)).tolist())
        found[a].remove(b)
        found[b].remove(a)
    shuffled = random.Random(job.seed).sample
    return {square: shuffled(sorted(others), len(others)) for square, others in found.items()}


def land(model: Model, square: Point, leap: Point) -> Point:
    shape, to = model.board.shape, [at + length for at, length in zip(square, leap, strict=True)]
    if model.wrap in ("cylinder", "mobius", "klein"):
        laps, to[1] = divmod(to[1], shape[1])
        if laps % 2 and model.wrap != "cylinder":
            to[0] = shape[0] - 1 - to[0]
    if model.wrap in ("torus", "klein"):
        to = [at % side for at, side in zip(to, shape, strict=True)]
    return tuple(to)


def cross(a: Point, b: Point, c: Point, d: Point) -> bool:
    """Two moves cross when each has the other's ends on opposite sides of it."""

    def side(p: Point, q: Point, r: Point) -> int:
        return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])

    return side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
