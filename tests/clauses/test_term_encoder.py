"""Every encoder of a model's own rules against the oracle, on random expressions."""

import pytest
from ortools.sat.python import cp_model

import tourmodel as tm
from tests.clauses.random_rules import identity, with_constraint, with_objective
from tourmodel.answer.check_tour import tour_faults
from tourmodel.clauses import terms
from tourmodel.errors import UnsupportedError
from tourmodel.search.exact import backtrack
from tourmodel.search.exact.cpsat.circuit import add_circuit
from tourmodel.search.exact.cpsat.encoding import one_direction
from tourmodel.search.exact.cpsat.rules import encode
from tourmodel.search.exact.cpsat.running import run_solver
from tourmodel.search.exact.mtz import order_variables
from tourmodel.search.exact.sat.strategy import TourSearch
from tourmodel.search.job import Job

SEEDS = range(60)


def by_cpsat(model, connect):
    circuit, tours = encode(model, connect), []
    circuit.model.add(one_direction(circuit))

    class Collector(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self):
            tours.append(circuit.tour(self.boolean_value))

    run_solver(circuit.model, Job(), Collector(), enumerate_all_solutions=True, linearization_level=0)
    return tours


def by_clauses(model):
    search, tours = TourSearch(model, Job()), []
    while search.run():
        tours.append(search.tour())
        search.rule_out_last()
    return tours


@pytest.mark.parametrize("seed", SEEDS)
def test_every_encoder_has_the_tours_of_the_oracle(seed, monkeypatch):
    model, expected = with_constraint(seed)
    if seed % 3 == 0:  # small sums too by the encodings for large ones
        monkeypatch.setattr(terms, "MOST_SUBSETS", 0)
        monkeypatch.setattr(terms, "MOST_UNARY", 1000 * (seed % 2))
    native = by_cpsat(model, add_circuit)
    assert len({tuple(tour.cells) for tour in native}) == len(native), "a helper variable is free"
    for tours in (native, by_cpsat(model, order_variables), by_clauses(model)):
        assert set(map(identity, tours)) == set(map(identity, expected)), repr(model)
        assert not any(map(tour_faults, tours)), repr(model)
    assert tm.count(model, time_limit=None).count == len(set(map(identity, expected))), repr(model)
    if not expected:
        assert tm.solve(model, strategy="cpsat", certify=True, time_limit=None).reason.certificate


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_optima_are_those_of_the_oracle(seed):
    model, optimum = with_objective(seed)
    for strategy in ("cpsat", "mtz", "sat"):
        answer = tm.solve(model, strategy=strategy, workers=1, time_limit=None)
        assert answer.objective == answer.bound == optimum, repr(model)


@pytest.mark.parametrize("comparison", ["== 2", "== 4", "<= 2", "> 3", "in (2, 5)"])
def test_runs_that_are_cut_short_at_their_bound(comparison, monkeypatch):
    monkeypatch.setattr(terms, "MOST_SUBSETS", 0)
    rule = f"run(a1, (0, 1)) + run(a1, (-1, 0)) + 2 * run(f1, (0, -1)) {comparison}"
    model = tm.Model("2x6", piece="wazir", visit=[], constraints=[rule])
    expected = set(map(identity, backtrack.tours(model, Job())))
    assert set(map(identity, by_clauses(model))) == expected
    assert set(map(identity, by_cpsat(model, add_circuit))) == expected


def test_too_many_large_numbers_are_refused():
    rule = "all(max(10**13 * step(a1) + k, 10**13 * step(b1)) < 10**14 for k in range(6000))"
    with pytest.raises(UnsupportedError, match="more large numbers"):
        encode(tm.Model("9x9", constraints=[rule]))
