"""A booklet of puzzles, ready to print, with the solutions at the back."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO

from tourmodel.answer.answer import Answer
from tourmodel.answer.tour import Tour
from tourmodel.model.model import Model
from tourmodel.pictures.layout import Viewport
from tourmodel.pictures.options import Options
from tourmodel.pictures.paper import Paper
from tourmodel.pictures.pdf import GUTTER, Page, draw_pages
from tourmodel.pictures.scene import Scene
from tourmodel.pictures.subjects import scene_of

TO_WRITE_IN, TO_READ = 9.5, 4.5  # the least side of a square, in millimetres
MOST_PUZZLES, MOST_SOLUTIONS = 4, 12  # on a page
HEADING = 10  # millimetres
SIDE, SQUARE = 650, 36  # pixels, for a board to be as wide as its words, and a square to hold a number


def draw_booklet(puzzles: Sequence[tuple[Tour, str]], file: BinaryIO, paper: Paper | None) -> None:
    """Each puzzle is its solution and the name of its level."""
    paper, model = paper or Paper.read("a4"), puzzles[0][0].model
    title, viewport = model.title or f"Puzzles on {model}", _viewport(model)
    questions, solutions = [], []
    for number, (tour, kind) in enumerate(puzzles, 1):
        questions.append(scene_of(tour.model.replace(title=f"Puzzle {number} · {kind}"), viewport=viewport))
        named = tour.model.replace(title=f"Solution {number}")
        solutions.append(scene_of(Answer(named, Tour(named, tour.cells)), Options("grid"), "", viewport))
    pages = [
        *_pages(questions, paper, TO_WRITE_IN, MOST_PUZZLES, title),
        *_pages(solutions, paper, TO_READ, MOST_SOLUTIONS, "Solutions"),
    ]
    draw_pages(pages, file, paper, title)


def _viewport(model: Model) -> Viewport:
    side = 960 if len(model.board.shape) != 2 else max(SIDE, SQUARE * max(model.board.shape))
    return Viewport(side, side)


def _pages(scenes: list[Scene], paper: Paper, least: float, most: int, heading: str) -> Iterator[Page]:
    """As many to a page as leave a square of the `least` side."""
    width, height = (max(scene.size[axis] for scene in scenes) for axis in (0, 1))
    room = paper.width - 2 * paper.margin + GUTTER, paper.height - 2 * paper.margin - HEADING + GUTTER

    def square(grid: tuple[int, int]) -> float:
        return min((room[0] / grid[0] - GUTTER) / width, (room[1] / grid[1] - GUTTER) / height)

    grids = [(across, down) for across in range(1, most + 1) for down in range(1, most // across + 1)]
    fitting = [grid for grid in grids if square(grid) >= least] or [(1, 1)]
    across, down = max(fitting, key=lambda grid: (min(grid[0] * grid[1], max(2, len(scenes))), square(grid)))
    for first in range(0, len(scenes), across * down):
        yield Page(scenes[first : first + across * down], across, down, heading)
