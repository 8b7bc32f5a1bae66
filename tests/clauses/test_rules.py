"""The clauses against every route that the tour checker accepts."""

import itertools
import json

import numpy as np
import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

import tourmodel as tm
from tests.rules.test_table import every_numbering, models
from tourmodel.answer.check_tour import tour_faults
from tourmodel.clauses import rules
from tourmodel.clauses.dimacs import standalone_cnf
from tourmodel.rules.table import RULES


def some_models(key):
    yield from itertools.islice(models((key,)), 5)
    keys = list(RULES)
    for gap in range(1, len(keys) // 2 + 1):  # each pair of rules once
        yield next(models((key, keys[keys.index(key) - gap])))


def tours(model):
    return [tour for tour in every_numbering(model) if not tour_faults(tour)]


def arcs(squares, closed):
    return frozenset(zip(squares, squares[1:] + squares[:closed], strict=False))


def solutions(model):
    """Every tour of the stand-alone file, read as its comments say."""
    text = "".join(standalone_cnf(model))
    comments = [line.split()[1:] for line in text.splitlines() if line.startswith(("c first", "c move"))]
    meanings = [
        (int(variable), [tuple(json.loads(at)) for at in places]) for _, variable, *places in comments
    ]
    formula = CNF(from_string=text)
    with Solver(bootstrap_with=filter(None, formula.clauses)) as solver:
        while all(formula.clauses) and solver.solve():
            values = set(solver.get_model())
            true = [places for variable, places in meanings if variable in values]
            (squares,), onward = [p for p in true if len(p) == 1], dict(p for p in true if len(p) == 2)
            while onward.get(squares[-1], squares[0]) != squares[0]:
                squares = [*squares, onward[squares[-1]]]
            yield squares
            solver.add_clause([-variable if variable in values else variable for variable, _ in meanings])


@pytest.mark.parametrize("key", RULES)
def test_the_solutions_of_the_stand_alone_file_are_the_tours(key):
    sizes = []
    for model in some_models(key):
        points = {square: tuple(model.board.points([model.board.cell(square)])[0]) for square in model.graph}
        expected = [[points[square] for square in tour] for tour in tours(model)]
        found = list(solutions(model))
        assert all(squares in expected for squares in found), repr(model)
        forms = [
            {arcs(squares, model.closed) or squares[0] for squares in each} for each in (found, expected)
        ]
        assert forms[0] == forms[1], repr(model)
        sizes.append(len(found))
    assert min(sizes) == 0 < max(sizes)


@pytest.mark.parametrize("key", RULES)
def test_every_tour_keeps_the_clauses_and_any_cut(key):
    """This is what makes a certificate a proof."""
    rng, tried = np.random.default_rng(0), 0
    for model in some_models(key):
        clauses = rules.encode(model)
        regions = [np.flatnonzero(rng.random(clauses.size) < share) for share in [0, 1] + [0.4] * 12]
        formula = clauses.flat([clause for region in regions for clause in clauses.cut(region)]).lists()
        with Solver(bootstrap_with=filter(None, formula)) as solver:
            for tour in tours(model)[::3]:
                cycle = [*clauses.nodes(tour.cells), *[clauses.dummy] * (not model.closed)]
                made = (clauses.arc if clauses.directed else clauses.move)(cycle, np.roll(cycle, -1))
                others = np.setdiff1d(clauses.arcs if clauses.directed else clauses.uses, made)
                assert all(formula) and solver.solve([*made.tolist(), *(-others).tolist()]), repr(model)
                tried += 1
    assert tried


def test_a_rule_without_clauses_is_refused_by_name(monkeypatch):
    monkeypatch.delitem(rules.ENCODERS, "uncrossed")
    model = tm.Model("3x3", holes=["b2"], uncrossed=True)
    with pytest.raises(tm.InputError, match="clauses cannot hold uncrossed"):
        "".join(standalone_cnf(model))
    answer = tm.solve(model, certify=True)
    assert answer.status == "impossible" and answer.reason.certificate is None
    assert answer.note == "there is no certificate: clauses cannot hold uncrossed"
