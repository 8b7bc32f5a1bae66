"""Own rules from the question to the saved answer."""

import itertools
import json
import random

import pytest

import tourmodel as tm
from tests.counting.models import move_set
from tests.random_expressions import random_model, with_expression
from tourmodel.search.exact import backtrack
from tourmodel.search.job import Job

RING = "a1 c2 a3 b1 c3 a2 c1 b3"
ROOMS = {"room": "a a b\na b b", "mark": "- x -\n- - -"}
KING = tm.Model("2x3", piece="king", closed=False, maps=ROOMS)
A, B = [(0, 0), (0, 1), (1, 0)], [(0, 2), (1, 1), (1, 2)]
PATHS = [
    path
    for path in itertools.permutations(A + B)
    if all(abs(a[1] - b[1]) < 2 for a, b in itertools.pairwise(path))
]


def turns_at(path, square):
    return square in path[1:-1] and {path[path.index(square) + by] for by in (-1, 1)} != {(0, 0), (0, 2)}


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("all(turns(s) for s in where(mark))", lambda path: turns_at(path, (0, 1))),
        (
            "max(step(s) for s in where(room, 'a')) < min(step(s) for s in where(room, 'b'))",
            lambda path: set(path[:3]) == set(A),
        ),
        ("any(step(s) == 1 for s in rows[0])", lambda path: path[0][0] == 0),
        (
            "same(sum(step(s) for s in r) % 3 for r in regions(room))",
            lambda path: sum(map(path.index, A)) % 3 == sum(map(path.index, B)) % 3,
        ),
    ],
)
def test_a_constraint_counts_the_paths_that_keep_it(text, holds):
    expected = len({frozenset(map(frozenset, itertools.pairwise(path))) for path in PATHS if holds(path)})
    assert 0 < expected == tm.count(KING.replace(constraints=[text])).count


@pytest.mark.parametrize("strategy", ["auto", "backtrack"])
@pytest.mark.parametrize(
    ("keys", "best"),
    [
        ({"objective": "maximize sum(angle(s) == 90 for s in squares)"}, 4),
        ({"objective": "maximize cost", "costs": [{"leap": [1, 1], "cost": 3}]}, 13),
        ({"objective": ["longest", "fewest-turns"], "piece": "wazir", "start": "b1", "end": "b2"}, [4, 2]),
    ],
)
def test_an_objective_is_reached_and_proved(keys, best, strategy):
    answer = tm.solve(KING.replace(**keys), strategy=strategy, workers=1)
    assert answer.objective == answer.bound == best


@pytest.mark.parametrize("seed", range(12))
def test_random_expressions_have_the_oracles_optimum_and_count(seed):
    rng = random.Random(seed)
    model = with_expression(random_model(rng), rng, depth=2)
    oracle, answer = (tm.solve(model, strategy=name, workers=1) for name in ("backtrack", "cpsat"))
    assert (answer.status, answer.objective, answer.bound) == (oracle.status, oracle.objective, oracle.bound)
    plain = model.replace(objective=None)
    tours = {move_set(tour) or int(tour.cells[0]) for tour in backtrack.tours(plain, Job())}
    assert tm.count(plain).count == len(tours)


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("all(step(s) < 4 for s in rows[0])", " at s = b3 and s = c3"),
        ("length == 8 and not any(step(s) > 6 for s in squares)", " at s = b3 and s = c1"),
        ("all(early(r) for r in rows[1:])", " at s = a2, s = b1 and s = c1"),
        ("all_early", " at s = b3 and s = c3"),
        ("all(not goes(a, b) for a, b in moves if a == a3)", " at (a = a3, b = b1)"),
        ("all(sum(step(s) for s in r) < 16 for r in rows)", " at (r = [a3, b3, c3])"),
        ("step(a1) == 2", ""),
    ],
)
def test_a_broken_rule_names_its_squares(text, where):
    define = {"early(r)": "all(step(s) < 4 for s in r)", "all_early": "early(rows[0])"}
    verdict = tm.verify(RING, constraints=[text], define=define)
    assert verdict.faults == (f"the constraint `{text}` is broken{where}",)


def test_a_no_names_the_constraints_that_clash():
    texts = ["step(a1) < step(b1)", "turns(b2)", "step(b1) < step(c2)", "step(c2) < step(a1)"]
    text = tm.solve(KING.replace(constraints=texts)).reason.text
    assert [f"`{one}`" in text for one in texts] == [True, False, True, True]


@pytest.fixture
def saved(tmp_path):
    model = KING.replace(
        define={"at(s)": "step(s)"},
        constraints=["all(at(s) == 1 for s in where(mark))"],
        objective=["maximize at(a1)", "fewest-turns"],
    )
    tm.save(tm.solve(model, strategy="backtrack"), tmp_path / "answer.json")
    assert tm.load(tmp_path / "answer.json").spec() | {"title": ""} == model.spec() | {"title": ""}
    return json.loads((tmp_path / "answer.json").read_text("utf-8"))


def test_a_saved_answer_is_judged_by_its_own_rules(saved):
    assert saved["format"] == 1 and saved["objective"] == saved["bound"] and tm.verify(saved)
    assert "broken at s = b2" in tm.verify(saved | {"tour": saved["tour"][::-1]}).faults[0]
    assert "its objective is [6, 0]" in tm.verify(saved | {"objective": [6, 0]}).faults[0]
    assert "beats" in tm.verify(saved | {"bound": [5, 0]}).faults[0]
    with pytest.raises(tm.InputError, match="a whole number for each objective"):
        tm.verify(saved | {"bound": [6]})


def test_an_answer_cannot_name_a_map_file(saved, tmp_path):
    (tmp_path / "marks.txt").write_text(ROOMS["mark"])
    saved["model"]["maps"]["mark"] = str(tmp_path / "marks.txt")
    with pytest.raises(tm.InputError, match="an answer cannot name a file"):
        tm.verify(saved)


def test_a_mark_that_the_map_lacks_is_noted():
    assert "the map room, which has no 'A'" in KING.replace(constraints="not where(room, 'A')").reading.note
