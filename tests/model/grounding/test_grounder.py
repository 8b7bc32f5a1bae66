"""Terms have the values that the checker gives their texts, and the form that solvers rely on."""

import itertools
import math
import pickle
import random

import pytest

import tourmodel as tm
from tests.random_expressions import random_model, some_routes, with_expression
from tourmodel.model.grounding.builder import is_truth
from tourmodel.model.orbits import symmetry_group
from tourmodel.model.terms import Op, in_order
from tourmodel.rules.language.interpreter import OnTour
from tourmodel.rules.objectives import costs_in

INNER = {
    Op.SUM: lambda args, data: data[0] + sum(w * x for w, x in zip(data[1:], args, strict=True)),
    Op.PRODUCT: lambda args, data: math.prod(args),
    Op.QUOTIENT: lambda args, data: args[0] // data[0],
    Op.REMAINDER: lambda args, data: args[0] % data[0],
    Op.MIN: lambda args, data: min(args),
    Op.MAX: lambda args, data: max(args),
    Op.CHOICE: lambda args, data: args[1] if args[0] else args[2],
    Op.AT_MOST: lambda args, data: args[0] <= data[0],
    Op.EQUAL: lambda args, data: args[0] == data[0],
    Op.NOT: lambda args, data: not args[0],
    Op.ALL: lambda args, data: all(args),
    Op.ANY: lambda args, data: any(args),
    Op.DIFFERENT: lambda args, data: len(set(args)) == len(args),
}


def values_on(tour, terms):
    model, values = tour.model, {}
    facts = OnTour(model.rules["constraints"].scope, costs_in(model.rules), tour)
    for term in terms:
        if term.op in INNER:
            values[term] = INNER[term.op]([values[arg] for arg in term.args], term.data)
        elif term.data:
            values[term] = getattr(facts, f"call_{term.op.name.lower()}")(
                *map(facts.layout.place_at, term.data)
            )
        else:
            values[term] = getattr(facts, term.op.name.lower())
        assert term.low <= values[term] <= term.high, term
    return values


def check_form(model, terms):
    for term in terms:
        if term.op in (Op.NOT, Op.ALL, Op.ANY, Op.CHOICE):
            assert all(map(is_truth, term.args[:1] if term.op is Op.CHOICE else term.args))
        if term.op in (Op.QUOTIENT, Op.REMAINDER):
            assert term.data[0] > 0
        if term.op in (Op.USES, Op.GOES):
            assert model.graph.has_edge(*model.board.squares(term.data))
        elif term.op not in INNER:
            assert all(square in model.graph for square in model.board.squares(term.data))
        assert term.op is not Op.SUM or Op.SUM not in [arg.op for arg in term.args]
        assert term.low < term.high or (term.op, term.args) == (Op.SUM, ())
        assert {*map(type, (*term.data, term.low, term.high))} == {int}
    assert len({(term.op, term.args, term.data) for term in terms}) == len(terms)


@pytest.mark.parametrize("seed", range(40))
def test_terms_agree_with_the_checker(seed):
    rng = random.Random(seed)
    base = random_model(rng)
    routes = some_routes(base, rng, 6)
    for _ in range(15):
        model = with_expression(base, rng)
        (rule,), (goal,) = model.terms
        check_form(model, terms := in_order([rule, goal]))
        for tour in (tm.Tour(model, route.cells) for route in routes):
            values = values_on(tour, terms)
            holds = model.rules["constraints"].holds(tour)
            assert (values[rule], values[goal]) == (holds, tour.value), (model, tour.squares)


@pytest.mark.parametrize("seed", range(10))
def test_what_a_model_says_of_its_numbering_and_symmetries_is_true(seed):
    rng = random.Random(seed)
    base = random_model(rng).replace(costs=None)
    routes = some_routes(base, rng, 4)
    for _ in range(15):
        model = with_expression(base, rng, depth=1)
        for cells in (route.cells.tolist() for route in routes):
            alike = [to[cells] for to in symmetry_group(model)]
            if model.is_reversible:
                alike.append(cells[::-1])
            if model.closed and not model.is_numbered:
                alike.append(cells[1:] + cells[:1])
            tours = [tm.Tour(model, other) for other in alike]
            assert len({(tour.value, model.rules["constraints"].holds(tour)) for tour in tours}) == 1, model


def term(text, board="4x4", **keys):
    return tm.Model(board, objective=f"minimize {text}", **keys).terms.objectives[0]


@pytest.mark.parametrize(
    ("text", "constant"),
    [
        ("visited(a1) + visited(b2) + visited(a1 + (9, 9))", 1),
        ("step(b2) + angle(b2) + turns(b2)", 0),
        ("uses(a1, a2) + goes(b3, d4) + uses(d4, b3)", 0),
        ("angle(a1)", 37),
        ("length + turns(a1) + straight(a1)", 16),
        ("step(a1) - step(a1) + (step(a1) > 0) + (2 * step(a1) == 3)", 1),
    ],
)
def test_what_the_board_settles_is_a_constant(text, constant):
    found = term(text, holes=["b2"], forbid=["b3-d4"])
    assert (found.op, found.args, found.data) == (Op.SUM, (), (constant,))


def test_a_guard_becomes_a_clause():
    found = term("all(straight(t) for t in near(a1) if uses(a1, t))", piece="wazir", visit=[])
    assert found.op is Op.ALL
    assert [[arg.op for arg in clause.args] for clause in found.args] == [[Op.NOT, Op.STRAIGHT]] * 2


def test_a_long_run_is_a_chain_and_needs_no_recursion():
    found = term("run(square(0, 0), (0, 1))", "2x3000", piece="wazir")
    assert (found.high, len(in_order([found]))) == (2999, 2 * 2999)
    assert all(shorter in longer.args for shorter, longer in itertools.pairwise(found.args))


def test_models_that_differ_in_other_rules_share_their_terms():
    model = tm.Model(
        "5x5", constraints=["step(a1) < step(b2)"], objective=["fewest-turns", "maximize step(c3)"]
    )
    more = model.replace(start="e5", constraints=[*model.constraints, "step(b2) > step(a1)"])
    assert more.terms.constraints == model.terms.constraints * 2
    assert more.terms.objectives == model.terms.objectives and more.terms.objectives[0] is None
    assert model.replace(visit=[]).terms.objectives[1].low == 0
    assert pickle.loads(pickle.dumps(model)).terms.objectives[1].high == 25


@pytest.mark.parametrize(
    ("keys", "count"),
    [
        ({"constraints": ["sum(angle(s) == 90 for s in squares) >= 12"]}, 8),
        ({"constraints": ["all(sum(step(s) for s in r) == 111 for r in rows)"]}, 4),
        ({"constraints": ["uses(a1, b3)", "uses(a1, c2)"]}, 2),
        ({"constraints": ["goes(a1, b3)"]}, 1),
        ({"objective": "maximize step(a1) + step(f6)"}, 4),
        ({"objective": "maximize step(a1) - step(f6)"}, 2),
    ],
)
def test_the_symmetries_of_own_rules(keys, count):
    assert len(symmetry_group(tm.Model("6x6", **keys))) == count
