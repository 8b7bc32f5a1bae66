import itertools

import numpy as np
import pytest
from pysat.solvers import Solver

from tourmodel.clauses.formula import Formula


@pytest.mark.parametrize("width", [0, 1, 2, 3, 8, 9, 10])
@pytest.mark.parametrize("count", [-1, 0, 1, 2])
def test_exactly_so_many_are_true(count, width):
    formula = Formula()
    row = formula.new(1, width)
    formula.exactly(count, row)
    clauses = formula.flat().lists()
    with Solver(bootstrap_with=filter(None, clauses)) as solver:
        for signs in itertools.product((1, -1), repeat=width):
            holds = all(clauses) and solver.solve((row[0] * np.array(signs, int)).tolist())
            assert holds == (signs.count(1) == count)
