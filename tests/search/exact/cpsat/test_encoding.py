"""Each rule, kept and impossible. `solve` has checked each tour before a test sees it."""

import pytest
from ortools.sat.python import cp_model

import tourmodel as tm
from tourmodel.search.exact import backtrack
from tourmodel.search.exact.cpsat.rules import encode
from tourmodel.search.exact.cpsat.running import run_solver
from tourmodel.search.job import Job

KEPT = {
    "clues, open": tm.Model("5x5", closed=False, clues={"a1": 1, "c3": 25, "e5": [5, 9, 13]}),
    "clues, closed without a start": tm.Model("6x6", clues={"a1": 5, "c3": 15}),
    "clues, closed with a start": tm.Model("6x6", start="a1", clues={"c2": 36}),
    "clues, closed with an end": tm.Model("6x6", end="a1", clues={"c2": 35}),
    "clues, longest": tm.Model("4x4", closed=False, objective="longest", clues={"a1": 3}),
    "clues, a box": tm.Model("2x3x4", clues={(0, 0, 0): 7}),
    "symmetry": tm.Model("6x6", symmetry="quarter-turn"),
    "symmetry, longest on a lopsided board": tm.Model(
        "4x4", holes=["a1"], symmetry="half-turn", objective="longest"
    ),
    "uncrossed": tm.Model("4x4", piece="king", uncrossed=True, require=[("a1", "b2")]),
}
BROKEN = {
    "clues of one colour": tm.Model("6x6", clues={"a1": 1, "c3": 10}),
    "clues against the start": tm.Model("6x6", start="a1", clues={"a1": 2}),
    "clues against the end": tm.Model("6x6", start="a1", end="c2", clues={"b3": 36}),
    "clues, longest": tm.Model("3x3", closed=False, objective="longest", clues={"b2": 2}),
    "symmetry": tm.Model("6x6", symmetry="half-turn", require=[("c3", "d5")], forbid=[("d4", "c2")]),
    "uncrossed": tm.Model("6x6", uncrossed=True),
}


@pytest.mark.parametrize("name", KEPT)
def test_a_rule_is_kept(name):
    assert tm.solve(KEPT[name], strategy="cpsat", workers=1).status == "tour"


@pytest.mark.parametrize("name", BROKEN)
def test_a_rule_leaves_no_tour(name):
    reason = tm.solve(BROKEN[name], strategy="cpsat", workers=1).reason
    assert reason.kind == "search"
    assert "exhaustive" in reason.text


@pytest.mark.parametrize(
    "model",
    [
        tm.Model("3x3", piece="king", closed=False, uncrossed=True),
        tm.Model("3x3", piece="king", closed=False, symmetry="half-turn"),
        tm.Model("3x3", piece="king", clues={"a1": [2, 4], "c3": 7}),
        tm.Model("3x3", piece="king", end="a1", clues={"c3": 4}),
    ],
    ids=repr,
)
def test_the_solutions_are_the_tours_each_once(model):
    circuit, found = encode(model), []

    class Lister(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self):
            found.append(circuit.tour(self.boolean_value).squares)

    run_solver(circuit.model, Job(), Lister(), enumerate_all_solutions=True, linearization_level=0)
    assert found
    assert sorted(found) == sorted(tour.squares for tour in backtrack.tours(model, Job()))


def test_steps_are_made_only_when_asked_for():
    circuit = encode(tm.Model("6x6", symmetry="half-turn"))
    assert not circuit.is_numbered
    assert circuit.step("a1").index == circuit.step([5, 0]).index == circuit.step("5,0").index
    assert circuit.is_numbered


def test_uses_takes_any_name_and_only_moves():
    circuit = encode(tm.Model("6x6", forbid=[("c3", "d5")]))
    assert circuit.uses("a1", "b3") is circuit.uses((3, 1), [5, 0])
    with pytest.raises(tm.InputError, match="a2 to a1 is not a knight's move"):
        circuit.uses("a1", "a2")
    circuit.model.add(circuit.uses("c3", "d5") == 1)
    assert run_solver(circuit.model, Job())[0] == cp_model.INFEASIBLE
