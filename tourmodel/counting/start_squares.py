"""Map the squares on which an open tour can start, with as few solves as possible."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from tourmodel.answer.check_proof import proof_faults, totals
from tourmodel.answer.check_tour import tour_faults
from tourmodel.answer.proof import Proof
from tourmodel.answer.tour import Tour
from tourmodel.counting.listing import move_keys, reverse_of
from tourmodel.counting.questions import check_question
from tourmodel.counting.rotations import rotated_starts
from tourmodel.counting.start_map import Starts
from tourmodel.errors import InternalError, Interrupted, OutOfTimeError, UndecidedError
from tourmodel.model.model import Model
from tourmodel.model.orbits import orbits
from tourmodel.model.steps import MOST_TO_CHECK, can_narrow, possible_steps
from tourmodel.runtime.budget import Progress
from tourmodel.runtime.memory import reserve
from tourmodel.search.job import DEFAULT_TIME_LIMIT, Job, Outcome
from tourmodel.solving import settle

FIRST_SECONDS = 3.0  # seconds that a small board's solve gets at first, so that a hard one holds up no others
BYTES_PER_CELL = 80


def starts(
    model: Model, *, time_limit: float | None = DEFAULT_TIME_LIMIT, progress: Progress | None = None
) -> Starts:
    """Find every square that is step 1 of some open tour of `model`.

    The model's `closed` and `start` are set aside. Its end and its other rules hold.

    >>> starts(Model("3x4")).starts
    ((0, 0), (0, 3), (1, 0), (1, 3), (2, 0), (2, 3))
    """
    check_question(model, "starts")
    job = Job(time_limit)
    job.explains = False
    reserve(BYTES_PER_CELL * model.board.mask.size, f"the map of starts on {model.board}")
    search = StartSearch(model.replace(closed=False, start=None), job)
    try:
        job.supervise(search.run, progress)
    except UndecidedError as stop:
        return search.result(str(stop))
    except MemoryError:
        return search.result("memory ran out")
    except KeyboardInterrupt:
        raise Interrupted(search.result("it was interrupted")) from None
    return search.result("")


class StartSearch:
    """`yes` marks the cells where a tour is known to start, and `pending` those that are not decided."""

    def __init__(self, model: Model, job: Job) -> None:
        self.model, self.job = model, job
        self.yes = np.zeros(model.board.mask.size, bool)
        self.pending = model.board.mask.flatten()
        self.seconds_each = FIRST_SECONDS + model.board.size / 30_000

    def result(self, note: str) -> Starts:
        pending, yes = self.pending.copy(), self.yes.copy()
        undecided = np.flatnonzero(pending & ~yes)
        return Starts(self.model, np.flatnonzero(yes), undecided, note if len(undecided) else "")

    def run(self) -> None:
        self.rule_out_given_steps()
        if not self.model.demands and self.model.end_cell is None:
            self.ask(self.model.replace(closed=True), self.learn_from_cycle)
        self.ask(self.model, self.learn)
        while self.pending.any():
            waiting = self.pending & (self.orbit == np.arange(len(self.orbit)))
            slow = [self.ask_about(cell) for cell in np.flatnonzero(waiting).tolist() if self.pending[cell]]
            if self.pending.any() and not any(slow):
                raise UndecidedError("the search gave up")
            self.seconds_each *= 3

    def ask_about(self, cell: int) -> bool:
        return self.ask(self.model.replace(start=self.model.board.points([cell])[0]), self.learn)

    def ask(self, model: Model, learn: Callable[[Model, Outcome], None]) -> bool:
        """Solve `model` and learn from the outcome. Return whether it ran out of time instead."""
        if not (left := np.count_nonzero(self.pending)):
            return False
        self.job.say(f"{np.count_nonzero(self.yes):,} starts found, {left:,} squares to go")
        try:
            outcome = self.job.within(self.seconds_each, lambda part: settle(model, part))
        except UndecidedError as stop:
            self.job.check()
            return isinstance(stop, OutOfTimeError)
        learn(model, outcome)
        return False

    def learn(self, model: Model, outcome: Outcome) -> None:
        if isinstance(outcome, Tour):
            self.learn_from_tour(Tour(self.model, outcome.cells))
        elif model.start_cell is None:
            self.decide(np.flatnonzero(self.pending), False)
        else:
            self.decide([model.start_cell], False)
            if outcome.proof:
                self.decide(_also_refuted(model, outcome.proof, np.flatnonzero(self.pending)), False)

    def learn_from_tour(self, tour: Tour) -> None:
        for way in filter(None, [tour, reverse_of(tour)]):
            self.decide(way.cells[:1], True)
            if not self.model.demands:
                self.decide(rotated_starts(way, self.yes, self.job), True)

    def learn_from_cycle(self, model: Model, outcome: Outcome) -> None:
        """A closed tour opens at any move that is not required."""
        if isinstance(outcome, Tour):
            required = model.geometry.key(*np.array(list(model.required_moves), int).reshape(-1, 2).T)
            spare = ~np.isin(move_keys(outcome), required)
            self.decide(outcome.cells[spare | np.roll(spare, 1)], True)

    def rule_out_given_steps(self) -> None:
        """No tour starts on a square that must hold another step, nor on a rival of one that must hold 1.

        Nor does one start too far from the clues. The end is the start only of a tour of one square.
        """
        model = self.model
        for rule in model.rules.values():
            for cell, steps in rule.steps.items():
                if 1 not in steps:
                    self.pending[cell] = False
                elif len(steps) == 1:
                    self.pending[:cell] = self.pending[cell + 1 :] = False
        if can_narrow(model, MOST_TO_CHECK):
            self.pending[model.board.cells] &= possible_steps(model)[0]
        if model.given_ends and not tour_faults(Tour(model, model.given_ends)):
            self.yes[model.given_ends] = True

    def decide(self, cells: np.ndarray | list[int], is_start: bool) -> None:
        """Settle `cells`, and all that the model's symmetries take them to."""
        hit = np.zeros(len(self.yes), bool)
        hit[self.orbit[cells]] = True
        hit = hit[self.orbit]
        if (hit & ~self.pending & (self.yes != is_start)).any():
            raise InternalError("a square was found both to start a tour and to start none")
        self.yes |= hit & is_start
        self.pending &= ~hit

    @cached_property
    def orbit(self) -> np.ndarray:
        return orbits(self.model)


def _also_refuted(model: Model, proof: Proof, cells: np.ndarray) -> np.ndarray:
    """Those of `cells` for which `proof`, made for the start of `model`, holds as well.

    Another start changes only what the dummy node's move to the start supplies. The checker is run on
    the start that supplies the most, and so vouches for the rest.
    """
    worth = np.full(model.board.mask.size, proof.ends, np.int64)
    for group in proof.weights + proof.regions:
        worth[group.cells] += group.weight
    if model.end_cell is None:  # a move of positive worth is supplied anyway, for the free end
        worth = np.minimum(worth, 0)
    needed, supplied = totals(model, proof)
    refuted = cells[worth[cells] - worth[model.start_cell] < min(needed - supplied, 2**62)]
    if len(refuted):
        weakest = model.board.points([refuted[worth[refuted].argmax()]])[0]
        if faults := proof_faults(model.replace(start=weakest), proof):
            raise InternalError(f"the checker rejected a proof for another start: {faults[0]}")
    return refuted
