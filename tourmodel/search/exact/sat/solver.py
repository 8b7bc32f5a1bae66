"""Run CaDiCaL incrementally, so that it can be stopped and repeats itself.

CaDiCaL holds the GIL and cannot be interrupted, so it runs in slices of a few conflicts. Their length
follows from counts of work, never from the clock: the same seed gives the same solution.
"""

import math
import os
import random
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, Self

import numpy as np

from tourmodel.runtime import memory
from tourmodel.search.job import Job

FIRST_SLICE, SHORTEST_SLICE, LONGEST_SLICE = 50, 10, 10_000  # conflicts
PROPAGATIONS_PER_SLICE = 1_000_000
CLAUSES_PER_BATCH = 20_000  # added between two looks at the clock
BYTES_PER_CLAUSE, BYTES_PER_VARIABLE = 120, 300
NUDGES = 8  # variables that a seed tries out before the search


def reserve(variables: float, clauses: float) -> None:
    """Raise unless a formula of this size fits in memory. Call it before building the formula."""
    memory.reserve(variables * BYTES_PER_VARIABLE + clauses * BYTES_PER_CLAUSE, "the SAT model")


class Solver:
    """A growing formula. Variables count from 1, and a literal is a variable or its negative.

    After `solve` has returned True, `values[v]` is the value of the variable v. `options` are CaDiCaL's.
    """

    def __init__(self, job: Job, with_proof: bool = False, **options: int) -> None:
        self.job = job
        self.values = np.zeros(1, bool)
        self.conflicts = self.propagations = 0
        self._branches = self._variables = 0
        self._slice, self._with_proof = FIRST_SLICE, with_proof
        self._needs_nudge = job.seed != 0 and not with_proof
        self._engine = self._start(with_proof, options)

    def _start(self, with_proof: bool, options: dict[str, int]) -> Any:
        from pysat.solvers import Cadical195

        cadical = Cadical195(with_proof=with_proof)
        # "lucky" tries fixed assignments before every slice. "ilb" keeps the last one, against `prefer`.
        cadical.configure({"seed": self.job.seed % 2_000_000_000, "lucky": 0, "ilb": 0} | options)
        return cadical

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._with_proof:
            self._flush_log()
        self._engine.delete()

    def add(self, clauses: Iterable[Sequence[int]] | np.ndarray, counted_as: str = "constraints") -> None:
        """Add lists of Python integers, or the rows of an array, in which zeros are padding."""
        rest = iter(_rows(clauses) if isinstance(clauses, np.ndarray) else clauses)
        add_clause = self._engine.add_clause
        while batch := list(islice(rest, CLAUSES_PER_BATCH)):
            self.job.check()
            for clause in batch:
                add_clause(clause)
            self.job.counts[counted_as] += len(batch)
        variables = self._engine.nof_vars()
        self.job.counts["variables"] += variables - self._variables
        self._variables = variables

    def add_cuts(self, clauses: Iterable[Sequence[int]]) -> None:
        self.add(clauses, "cuts")

    def prefer(self, literals: Iterable[int]) -> None:
        """From now on, give these variables these values whenever the solver branches on them."""
        self._engine.set_phases([int(literal) for literal in literals])

    def solve(self, assumptions: Iterable[int] = (), conflicts: float = math.inf) -> bool | None:
        """Whether some solution makes `assumptions` true. None if `conflicts` more did not settle it."""
        assumed = [int(literal) for literal in assumptions]
        limit = self.conflicts + conflicts
        if self._needs_nudge:
            self._nudge(assumed)
        while True:
            before = self.conflicts, self.propagations
            result = self._run(assumed, int(max(1, min(self._slice, limit - self.conflicts))))
            if result is not None or self.conflicts >= limit:
                break
            cost = max(1, self.propagations - before[1]) / max(1, self.conflicts - before[0])
            fitting = min(PROPAGATIONS_PER_SLICE / cost, 2 * self._slice, LONGEST_SLICE)
            self._slice = max(SHORTEST_SLICE, int(fitting))
        if result:
            self.values = np.array([0, *self._engine.get_model()]) > 0
        return result

    def core(self) -> list[int]:
        """After `solve` has returned False: some of the assumptions, which cannot all hold."""
        return self._engine.get_core() or []

    def proof(self) -> bytes:
        """The log of a solver `with_proof`, in binary DRAT. python-sat's own reader is too slow.

        CaDiCaL ignores a write that fails, so one more is made here, to raise the OSError of a full disk.
        """
        self._flush_log()
        with open(self._engine.prfile.fileno(), "r+b", buffering=0, closefd=False) as log:
            log.seek(0, os.SEEK_END)
            log.write(b"\0")
            log.seek(0)
            return log.readall()[:-1]

    def _flush_log(self) -> None:
        """python-sat closes the file under C's buffer, which would go to the next file to be opened."""
        from pysat.solvers import pysolvers

        pysolvers.flushpr(self._engine.prfp)

    def _run(self, assumed: list[int], conflicts: int) -> bool | None:
        self.job.check()
        self._engine.conf_budget(conflicts)
        result = self._engine.solve_limited(assumed)
        totals = self._engine.accum_stats()
        self.job.counts["conflicts"] += totals["conflicts"] - self.conflicts
        self.job.counts["branches"] += totals["decisions"] - self._branches
        self.conflicts, self._branches = totals["conflicts"], totals["decisions"]
        self.propagations = totals["propagations"]
        return result

    def _nudge(self, assumed: list[int]) -> None:
        """CaDiCaL's seed hardly matters in a short search. The values that it last tried do."""
        self._needs_nudge = False
        variables = range(1, self._variables + 1)
        for variable in random.Random(self.job.seed).sample(variables, min(NUDGES, len(variables))):
            self._run([*assumed, variable], 1)


class CardinalitySolver(Solver):
    """MiniCard in place of CaDiCaL: MiniSat with a native "at most so many". It logs no proof."""

    def _start(self, with_proof: bool, options: dict[str, int]) -> Any:
        from pysat.solvers import Minicard

        return Minicard()

    def add_at_most(self, literals: list[int], count: int) -> None:
        self.job.check()
        self._engine.add_atmost(literals, count)
        self.job.counts["constraints"] += 1


def _rows(clauses: np.ndarray) -> Iterable[list[int]]:
    for first in range(0, len(clauses), CLAUSES_PER_BATCH):
        batch = clauses[first : first + CLAUSES_PER_BATCH]
        if batch.all():
            yield from batch.tolist()
        else:
            yield from (list(filter(None, row)) for row in batch.tolist())
