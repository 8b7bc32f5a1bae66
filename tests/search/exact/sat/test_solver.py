from itertools import combinations

import numpy as np
import pytest

from tourmodel.errors import OutOfTimeError
from tourmodel.search.exact.sat.solver import CardinalitySolver, Solver
from tourmodel.search.job import Job


def pigeons(job, birds, holes):
    solver = Solver(job)
    sits = np.arange(1, birds * holes + 1).reshape(birds, holes)
    solver.add(sits)
    solver.add([-a, -b] for hole in sits.T.tolist() for a, b in combinations(hole, 2))
    return solver


def test_assumptions_hold_for_one_call_and_clauses_for_good():
    with Solver(Job()) as solver:
        solver.add(np.array([[1, 2, 0], [-1, 0, 3]]))
        assert solver.solve([-2]) and solver.values.tolist() == [False, True, False, True]
        assert solver.solve([-2, -3]) is False and set(solver.core()) == {-2, -3}
        assert solver.solve()
        solver.add_cuts([[-2], [-3]])
        assert solver.solve() is False
        assert [solver.job.counts[key] for key in ("variables", "constraints", "cuts")] == [3, 2, 2]


@pytest.mark.parametrize(("most", "is_solved"), [(1, False), (2, True)])
def test_at_most_so_many_are_true(most, is_solved):
    with CardinalitySolver(Job()) as solver:
        solver.add([[1, 2], [3, 4]])
        solver.add_at_most([1, 2, 3, 4], most)
        assert solver.solve() is is_solved
        assert solver.values.sum() == 2 * is_solved


def test_an_empty_clause_has_no_solution():
    solver = Solver(Job(seed=1))
    solver.add([[1], []])
    assert solver.solve() is False


def test_preferred_values_are_taken():
    solver = pigeons(Job(), 2, 2)
    for wanted in ([1, -2, -3, 4], [-1, 2, 3, -4]):
        solver.prefer(wanted)
        assert solver.solve() and solver.values[1:].tolist() == [literal > 0 for literal in wanted]


def test_a_search_that_ran_out_of_conflicts_goes_on():
    solver = pigeons(Job(), 8, 7)
    assert solver.solve(conflicts=200) is None
    assert 200 <= solver.job.counts["conflicts"] < 250
    assert solver.solve() is False


def test_the_time_limit_ends_a_hopeless_search():
    job = Job(0.2)
    with pytest.raises(OutOfTimeError):
        job.supervise(lambda: pigeons(job, 20, 19).solve())


def test_a_seed_picks_the_solution():
    def solution(seed):
        solver = pigeons(Job(seed=seed), 8, 8)
        assert solver.solve()
        return solver.values.tobytes()

    assert solution(3) == solution(3)
    assert len({solution(seed) for seed in range(6)}) > 3
