import random

import pytest

import tourmodel as tm
from tourmodel.errors import UndecidedError
from tourmodel.rules.objectives import OBJECTIVES
from tourmodel.rules.symmetry import SYMMETRIES
from tourmodel.search.exact.cpsat.strategy import search
from tourmodel.search.job import Job

SHAPES = [(1, 1), (1, 4), (3, 1), (2, 2), (2, 3), (3, 2), (3, 3), (2, 4), (3, 4), (4, 3), (4, 4)]
PIECES = ["wazir", "knight", "king", [[0, 1], [1, 2]], [[0, 1], [0, 2]], [[1, 1], [1, 2]]]


def model_with_rules(dice):
    rows, columns = dice.choice(SHAPES)
    squares = [(row, column) for row in range(rows) for column in range(columns)]
    steps = range(1, len(squares) + 1)
    maybe = {
        "start": dice.choice(squares),
        "end": dice.choice(squares),
        "holes": [dice.choice(squares)],
        "clues": {dice.choice(squares): dice.choices(steps, k=dice.randint(1, 3)) for _ in range(2)},
        "symmetry": dice.choice(SYMMETRIES),
        "uncrossed": True,
        "wrap": dice.choice(["torus", "mobius"]),
    }
    try:
        model = tm.Model(
            f"{rows}x{columns}",
            piece=dice.choice(PIECES if len(squares) < 9 else PIECES[:2]),
            closed=dice.random() < 0.5,
            objective=dice.choice([None, *OBJECTIVES]),
            **{key: value for key, value in maybe.items() if dice.random() < 0.25},
        )
        moves = list(model.graph.edges)
        return model.replace(
            **{k: [dice.choice(moves)] for k in ("require", "forbid") if moves and dice.random() < 0.2}
        )
    except tm.InputError:
        return model_with_rules(dice)


@pytest.mark.parametrize("seed", range(6))
def test_it_agrees_with_the_backtracker(seed):
    dice, statuses = random.Random(seed), set()
    for model in (model_with_rules(dice) for _ in range(50)):
        ours, oracle = (
            tm.solve(model, strategy=name, workers=1, time_limit=None) for name in ("cpsat", "backtrack")
        )
        assert (ours.status, ours.objective, ours.bound) == (oracle.status, oracle.objective, oracle.bound), (
            model
        )
        statuses.add(ours.status)
    assert statuses == {"tour", "impossible"}


def test_the_seed_picks_the_tour():
    model = tm.Model("8x8", symmetry="half-turn")
    first, again, other = (tm.solve(model, strategy="cpsat", seed=seed).tour.squares for seed in (1, 1, 2))
    assert first == again != other


def test_several_workers_find_and_refute():
    assert tm.solve(tm.Model("8x8"), strategy="cpsat", workers=2).status == "tour"
    assert tm.solve(tm.Model("4x8"), strategy="cpsat", workers=2).status == "impossible"


def test_given_parameters_make_one_run_and_override_ours():
    with pytest.raises(UndecidedError, match="neither"):
        search(tm.Model("12x12"), Job(), parameters={"max_deterministic_time": 0})


def test_running_out_of_time_is_not_a_no():
    assert tm.solve(tm.Model("200x200"), strategy="cpsat", time_limit=0.5).status == "unknown"


def test_own_constraints_on_steps_and_moves_are_kept():
    def constrain(circuit):
        circuit.model.add(sum(circuit.step((0, column)) for column in range(6)) == 111)
        circuit.model.add(circuit.step("a1") == 7)
        circuit.model.add(circuit.uses("c3", "d5") == 1)

    grid = tm.solve(tm.Model("6x6"), constrain=constrain).tour.grid
    assert (grid[0].sum(), grid[5, 0]) == (111, 7)
    assert abs(grid[3, 2] - grid[1, 3]) in (1, 35)


@pytest.mark.parametrize("arc", [((0, 0), (1, 1)), ((1, 1), (0, 0))])
def test_own_constraints_may_tell_the_directions_apart(arc):
    model = tm.Model("3x3", piece="king", objective="fewest-turns")
    answer = tm.solve(model, constrain=lambda circuit: circuit.model.add(circuit.arcs[arc] == 1), workers=1)
    squares = answer.tour.squares
    assert squares[squares.index(arc[1]) - 1] == arc[0]
    assert answer.objective == answer.bound


def test_a_no_under_own_constraints_says_so():
    answer = tm.solve(
        tm.Model("6x6"), constrain=lambda circuit: circuit.model.add(circuit.uses("a1", "b3") == 0)
    )
    assert answer.reason.kind == "search"
    assert "your own constraints" in answer.reason.text


def test_an_own_objective_is_refused_rather_than_ignored():
    with pytest.raises(tm.InputError, match="only constraints"):
        tm.solve(tm.Model("6x6"), constrain=lambda circuit: circuit.model.maximize(circuit.step("a1")))
