import pytest

import tourmodel as tm
from tourmodel.search.exact.cpsat.rules import encode
from tourmodel.search.exact.mtz import order_variables


@pytest.mark.parametrize("keys", [{}, {"closed": False}, {"clues": {"a1": 3}}, {"objective": "longest"}])
def test_it_has_no_circuit_constraint(keys):
    constraints = encode(tm.Model("4x5", **keys), order_variables).model.proto.constraints
    assert len(constraints) > 40
    assert not any(constraint.has_circuit() for constraint in constraints)


def test_it_takes_constraints_of_your_own():
    def constrain(circuit):
        circuit.model.add(circuit.step("c3") == 25)

    tour = tm.solve(tm.Model("5x5", closed=False), strategy="mtz", constrain=constrain, time_limit=None).tour
    assert tour.squares[-1] == (2, 2)
