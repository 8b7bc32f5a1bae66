"""Set puzzles: hide a shuffled tour, give all its steps, and drop the clues that can be spared."""

import random
import re
from collections.abc import Callable, Sequence
from typing import cast, overload

import numpy as np

from tourmodel.answer.answer import Answer
from tourmodel.answer.check_tour import tour_faults
from tourmodel.answer.proof import Reason
from tourmodel.answer.tour import Tour
from tourmodel.board.board import is_integer
from tourmodel.board.values import read_choice
from tourmodel.errors import (
    InputError,
    InternalError,
    Interrupted,
    MemoryLimitError,
    TourModelError,
    UndecidedError,
    UnsupportedError,
    located,
    shown,
)
from tourmodel.model.model import Model
from tourmodel.puzzles.deductions import DEDUCTIONS, Neighbours, grade
from tourmodel.puzzles.draft import Draft
from tourmodel.puzzles.random_tours import shuffled
from tourmodel.puzzles.result import Book, Puzzle
from tourmodel.puzzles.uniqueness import with_clues
from tourmodel.runtime.budget import Progress
from tourmodel.runtime.notebook import displaying
from tourmodel.runtime.words import plural
from tourmodel.search.job import DEFAULT_SEED, DEFAULT_TIME_LIMIT, Job
from tourmodel.solving import settle

LEVELS = (*DEDUCTIONS, "minimal")
MOST_SQUARES, MOST_PUZZLES = 10_000, 1000
ATTEMPTS = 40  # tours that are tried for one puzzle

Levels = str | Sequence[str]


class NoPuzzleError(TourModelError):
    """There is no tour to hide, or none was found in time. `answer` says which, and why."""

    def __init__(self, answer: Answer) -> None:
        super().__init__(answer)
        self.answer = answer

    def __str__(self) -> str:
        return self.answer.text


@overload
def puzzle(model: Model, *, level: list[str] | tuple[str, ...], number: None = ..., seed: int = ...,
           time_limit: float | None = ..., progress: Progress | None = ...) -> Book: ...  # fmt: skip
@overload
def puzzle(model: Model, *, level: str = ..., number: None = ..., seed: int = ...,
           time_limit: float | None = ..., progress: Progress | None = ...) -> Puzzle: ...  # fmt: skip
@overload
def puzzle(model: Model, *, level: Levels = ..., number: int, seed: int = ...,
           time_limit: float | None = ..., progress: Progress | None = ...) -> Book: ...  # fmt: skip
def puzzle(
    model: Model,
    *,
    level: Levels = "medium",
    number: int | None = None,
    seed: int = DEFAULT_SEED,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    progress: Progress | None = None,
) -> Puzzle | Book:
    """Add clues to `model` until exactly one numbering fits, or with `number`, set a book of so many.

    `level` is "easy", "medium" or "hard", by the deductions that the puzzle needs, or "minimal". A list of
    levels shares a book among them, the easiest first. Each puzzle has `time_limit` seconds, after which it
    is given as it stands: unique, but not `complete`. A model with no tour raises a TourModelError whose
    `answer` has the reason.

    >>> hidato = puzzle(Model("6x6", piece="king", closed=False), level="hard")
    >>> hidato.grade, hidato.complete, len(hidato.solution)
    ('hard', True, 36)
    """
    levels = plan(model, level, number)
    is_book = number is not None or len(levels) > 1 or not isinstance(level, str)
    with displaying() as display:  # one for the whole book, each of whose puzzles may be too quick to show
        return _set_all(model, levels, is_book, lambda: Job(time_limit, seed), progress or display.show)


def _set_all(
    model: Model, levels: list[str], is_book: bool, new_job: Callable[[], Job], progress: Progress
) -> Puzzle | Book:
    puzzles: list[Puzzle] = []

    def result(note: str = "") -> Puzzle | Book:
        return Book(tuple(puzzles), note) if is_book else puzzles[0]

    for place, level in enumerate(levels, 1):
        setter = Setter(model, level, new_job(), puzzles)
        try:
            puzzles.append(setter.run(progress, f"puzzle {place} of {len(levels)}: " if is_book else ""))
        except NoPuzzleError as stop:
            if not puzzles:
                raise
            return result(stop.answer.note)
        except KeyboardInterrupt:
            if not puzzles and setter.draft:
                puzzles.append(setter.so_far("it was interrupted"))
            if not puzzles:
                raise
            raise Interrupted(result("it was interrupted")) from None
    return result()


def plan(model: Model, level: Levels, number: int | None) -> list[str]:
    """The level of each puzzle to set. Raises if no such puzzles can be set."""
    if not isinstance(model, Model):
        raise InputError(f"puzzle takes a Model, such as Model('8x8'), not {shown(model)}")
    if model.objective:
        raise InputError(
            f"objective: a puzzle has only one solution, so {shown(model.objective)} has nothing to choose; "
            "leave the objective out"
        )
    if model.board.size > MOST_SQUARES:
        raise UnsupportedError(f"cannot set a puzzle on {model}: the limit is {MOST_SQUARES:,} squares")
    if number is not None and not (is_integer(number) and 1 <= number <= MOST_PUZZLES):
        raise InputError(f"number: {shown(number)} is not a whole number from 1 to {MOST_PUZZLES:,}")
    with located("level"):
        levels = _read_levels(level)
    number = number or len(levels)
    if number < len(levels):
        raise InputError(f"number: {number} is too few for {len(levels)} levels")
    return [levels[place * len(levels) // number] for place in range(number)]


def _read_levels(value: Levels) -> list[str]:
    """From a list, or text such as "easy, hard". They come back once each, the easiest first."""
    text = " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    chosen = {read_choice(word, LEVELS) for word in re.findall(r"[^\s,]+", text) or [text]}
    return [level for level in LEVELS if level in chosen]


class Setter:
    """The work on one puzzle, whose solution is none of the `earlier` ones'. `draft` is the best so far."""

    def __init__(self, model: Model, level: str, job: Job, earlier: list[Puzzle]) -> None:
        self.model, self.level, self.job = model, level, job
        self.rng = random.Random(f"{job.seed} {level} {len(earlier)}")
        self.taken = {puzzle.solution.cells.tobytes() for puzzle in earlier}
        self.draft: Draft | None = None

    def run(self, progress: Progress, heading: str) -> Puzzle:
        try:
            note = self.job.supervise(self._attempts, progress, lambda stage: heading + stage)
        except (UndecidedError, MemoryLimitError, MemoryError) as stop:
            note = "memory ran out" if isinstance(stop, MemoryError) else str(stop)
        if not self.draft:
            raise NoPuzzleError(Answer(self.model, seconds=self.job.elapsed, note=note))
        return self.so_far(note)

    def so_far(self, note: str) -> Puzzle:
        draft = cast(Draft, self.draft)
        clues = draft.clues(draft.given)
        model = with_clues(draft.model, clues)
        solution = Tour(model, model.board.cells[draft.hidden])
        if faults := tour_faults(solution):
            raise InternalError(f"the checker rejected the puzzle's solution: {faults[0]}")
        return Puzzle(solution, self.level, grade(Neighbours(model), clues), note, self.job.elapsed)

    def _attempts(self) -> str:
        """Why the level was not reached, or nothing."""
        best, hardest = None, -1
        for _ in range(ATTEMPTS):
            if not (draft := self._new_draft()):
                continue
            self.draft, neighbours = best or draft, Neighbours(draft.model)
            draft.thin("hard" if self.level == "minimal" else self.level, neighbours, self.rng, self.job)
            draft.confirm(self.job)
            if self.level == "minimal":
                draft.minimise(neighbours, self.rng, self.job)
                return ""
            rank = LEVELS.index(grade(neighbours, draft.clues(draft.given)))
            if rank > hardest:
                self.draft, best, hardest = draft, draft, rank
            if LEVELS[rank] == self.level:
                return ""
            needs_no_more_clues = len(draft.given) == len(draft.kept) == len(self.model.clue_steps)
            if self.model.covers_all and needs_no_more_clues:
                return "the model's own clues make it easier"
        tries = plural(ATTEMPTS, "attempt")
        return f"nothing harder turned up in {tries}" if best else f"no other tour turned up in {tries}"

    def _new_draft(self) -> Draft | None:
        """Every step of a shuffled tour, unless an earlier puzzle has that tour."""
        job, model = self.job, self.model
        job.seed = self.rng.randrange(2**31 - 1)
        if isinstance(found := settle(model, job), Reason):
            raise NoPuzzleError(Answer(model, reason=found, strategy=job.strategy, seconds=job.elapsed))
        job.say("shuffling the tour")
        nodes = np.searchsorted(model.board.cells, found.cells).tolist()
        if not self.draft and not self.taken:
            self.draft = Draft(model, nodes)
        nodes = shuffled(model, nodes, self.rng, job)
        return None if model.board.cells[nodes].tobytes() in self.taken else Draft(model, nodes)
