"""A puzzle that has been set, and a book of them."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tourmodel.answer.answer import Answer
from tourmodel.answer.summary import noun
from tourmodel.answer.tour import Tour
from tourmodel.model.model import Model
from tourmodel.pictures.options import Options
from tourmodel.runtime.display import Bundle
from tourmodel.runtime.words import listed, plural
from tourmodel.saving import SavesItself


@dataclass(frozen=True, repr=False)
class Puzzle(SavesItself):
    """A `model` with clues that only its `solution` fits.

    `level` is the one that was asked for. If the puzzle has not reached it, `note` says why. `grade` is the
    lowest level whose deductions solve it, or None if even the hard ones do not.
    """

    solution: Tour
    level: str
    grade: str | None
    note: str = ""
    seconds: float = 0.0

    @property
    def model(self) -> Model:
        return self.solution.model

    @property
    def complete(self) -> bool:
        """Whether it has reached its level. Either way it has exactly one solution."""
        return not self.note

    @property
    def kind(self) -> str:
        """The level that it really has."""
        return self.level if self.complete else self.grade or "very hard"

    @property
    def text(self) -> str:
        """The puzzle in a few sentences."""
        clues = (
            f"{plural(len(self.model.clue_steps), 'clue')} for {plural(len(self.solution), noun(self.model))}"
        )
        kind = self.kind if self.complete or self.kind != self.level else "unfinished"
        article = "An" if kind in ("easy", "unfinished") else "A"
        text = f"{article} {kind} puzzle on {self.model}: {clues}."
        text += " Exactly one numbering fits."
        if not self.complete:
            return f"{text} It has not reached the level {self.level}: {self.note}."
        if self.level == "minimal":
            return f"{text} No clue that was added can be dropped, the ends aside."
        return text

    def __repr__(self) -> str:
        return f"<Puzzle: {self.kind} on {self.model}, {plural(len(self.model.clue_steps), 'clue')}>"

    def to_json(self) -> str:
        """The solution as an answer, whose model is the puzzle, with the level beside it."""
        answer = Answer(self.model, self.solution, strategy="puzzle", seconds=self.seconds, note=self.note)
        own = {"level": self.level, "complete": self.complete, "grade": self.grade}
        return json.dumps(json.loads(answer.to_json()) | own)

    def write(self, path: Path, options: Options) -> list[Path]:
        from tourmodel.puzzles.files import write_puzzle

        write_puzzle(self.solution, self.kind, self.to_json, path, options)
        return [path]

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> Bundle:
        from tourmodel.pictures.notebook import question_bundle

        return question_bundle(self.model, self.text)


@dataclass(frozen=True, repr=False)
class Book(Sequence[Puzzle], SavesItself):
    """Different puzzles on one model. If there are fewer than were asked for, `note` says why."""

    puzzles: tuple[Puzzle, ...]
    note: str = ""

    def __len__(self) -> int:
        return len(self.puzzles)

    def __getitem__(self, index: Any) -> Any:
        return self.puzzles[index]

    def __iter__(self) -> Iterator[Puzzle]:
        return iter(self.puzzles)

    @property
    def complete(self) -> bool:
        return not self.note and all(puzzle.complete for puzzle in self)

    @property
    def text(self) -> str:
        clues = [len(puzzle.model.clue_steps) for puzzle in self]
        span = plural(max(clues), "clue")
        if min(clues) < max(clues):
            span = f"{min(clues):,} to {span}"
        text = f"{self._contents} on {self[0].model}, with {span}. Exactly one numbering fits"
        text += " each." if len(self) > 1 else "."
        if short := [puzzle for puzzle in self if not puzzle.complete]:
            verb = "has" if len(short) == 1 else "have"
            levels = " or ".join(dict.fromkeys(puzzle.level for puzzle in short))
            text += f" {len(short):,} {verb} not reached the level {levels}: {short[0].note}."
        if self.note:
            text += f" There are no more: {self.note}."
        return text

    @property
    def _contents(self) -> str:
        """Such as "2 easy and 1 hard puzzles"."""
        if not all(puzzle.complete for puzzle in self):
            return plural(len(self), "puzzle")
        counts = listed([f"{count:,} {level}" for level, count in Counter(p.level for p in self).items()])
        return f"{counts} puzzles" if len(self) > 1 else f"{counts} puzzle"

    def __repr__(self) -> str:
        return f"<Book of {plural(len(self), 'puzzle')} on {self[0].model}>"

    def to_json(self) -> str:
        return f"[{', '.join(puzzle.to_json() for puzzle in self)}]"

    def write(self, path: Path, options: Options) -> list[Path]:
        from tourmodel.puzzles.files import book_paths, check_output, write_booklet

        if path.suffix.lower() == ".pdf":
            write_booklet([(puzzle.solution, puzzle.kind) for puzzle in self], path, options)
            return [path]
        paths = book_paths(path, len(self))
        for numbered in paths:
            check_output(self[0].model, numbered, options)
        for puzzle, numbered in zip(self, paths, strict=True):
            puzzle.write(numbered, options)
        return paths

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> Bundle:
        from tourmodel.pictures.notebook import questions_bundle

        return questions_bundle([puzzle.model for puzzle in self], self.text)
