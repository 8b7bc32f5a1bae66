"""Take clues from a tour with every step given, as long as it is proved to be the only one that fits."""

import itertools
import random
from collections.abc import Sequence

from tourmodel.errors import InternalError
from tourmodel.model.model import Model
from tourmodel.puzzles.deductions import EMPTY, Grid, Neighbours
from tourmodel.puzzles.uniqueness import has_other_solution, with_clues
from tourmodel.search.job import Job

FIRST_CONFLICTS, GROWTH = 3000, 5  # that the test of one clue gets in the first pass, and in each later one


class Draft:
    """The `hidden` tour's nodes, and the steps that are `given`. At any moment no other tour fits those."""

    def __init__(self, model: Model, hidden: Sequence[int]) -> None:
        cells = model.board.cells
        self.model = model if model.covers_all else model.replace(end=model.board.square(cells[hidden[-1]]))
        self.hidden, self.given = list(hidden), frozenset(range(len(hidden)))
        own = [steps[0] - 1 for steps in model.clue_steps.values() if len(steps) == 1]
        self.kept = frozenset([0, len(hidden) - 1, *own])  # never dropped

    def clues(self, steps: frozenset[int]) -> dict[int, int]:
        return {step: self.hidden[step] for step in sorted(steps)}

    def thin(self, level: str, neighbours: Neighbours, rng: random.Random, job: Job) -> None:
        """Drop, in a random order, each clue that the deductions of `level` can do without.

        The clues are halved again and again, so that what one half implies is worked out once for all the
        clues of the other (Junker's QuickXplain).
        """

        def needed(grid: Grid, clues: list[tuple[int, int]]) -> list[tuple[int, int]]:
            """Those of `clues` that `grid` must be given to be solved. With them all, it is."""
            if not grid.deduce(level).gaps:
                self.given -= {step for step, _ in clues}
                job.say(f"dropping clues: {len(self.given):,} left")
                return []
            if len(clues) == 1:
                return clues
            first, second = clues[: len(clues) // 2], clues[len(clues) // 2 :]
            first = needed(grid.given(second), first)
            return first + needed(grid.given(first), second)

        spare = list(self.clues(self.given - self.kept).items())
        rng.shuffle(spare)
        needed(Grid(neighbours, self.clues(self.kept)), spare)

    def minimise(self, neighbours: Neighbours, rng: random.Random, job: Job) -> None:
        """Drop each clue without which the tour is still the only one. The hardest to tell come last."""
        doubtful = sorted(self.given - self.kept)
        rng.shuffle(doubtful)
        for turn in itertools.count():
            for step in doubtful.copy():
                job.say(f"dropping clues: {len(self.given):,} left, {len(doubtful):,} to test")
                is_needed = self._is_needed(step, neighbours, job, FIRST_CONFLICTS * GROWTH**turn)
                if is_needed is not None:
                    doubtful.remove(step)
                if is_needed is False:
                    self.given -= {step}
            if not doubtful:
                return

    def confirm(self, job: Job) -> None:
        """Prove by search what the deductions have proved, as a check of them."""
        job.say("checking that the solution is unique")
        if has_other_solution(with_clues(self.model, self.clues(self.given)), self.hidden, job):
            raise InternalError("a puzzle that was solved by deduction has a second solution")

    def _is_needed(self, step: int, neighbours: Neighbours, job: Job, conflicts: int) -> bool | None:
        """With the clue there is no other solution, so any other has another step on its square."""
        node, clues = self.hidden[step], self.clues(self.given - {step})
        grid = Grid(neighbours, clues).deduce("hard")
        if grid.nodes[step] != EMPTY:
            return False
        clues = {known: at for known, at in enumerate(grid.nodes) if at != EMPTY}
        cell, steps = int(self.model.board.cells[node]), range(1, len(self.hidden) + 1)
        others = [other for other in self.model.clue_steps.get(cell, steps) if other != step + 1]
        elsewhere = {cell: others} if neighbours.needed >> node & 1 else {}
        return has_other_solution(with_clues(self.model, clues, elsewhere), self.hidden, job, conflicts)
