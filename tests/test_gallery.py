"""Every model in models/ is solved, and does what its comment says."""

from pathlib import Path

import pytest

import tourmodel as tm

ROOT = Path(__file__).parent.parent
SQUARES = {  # in each model's tour
    "box": 48,
    "classic": 36,
    "cube": 8,
    "errands": 12,
    "fewest-turns": 36,
    "floor-plan": 48,
    "greyhound": 20,
    "hexagons": 61,
    "hidato": 36,
    "holy-knight": 48,
    "lettering": 123_574,
    "magic": 24,
    "masyu": 62,
    "one-way": 30,
    "pinwheel": 100,
    "slitherlink": 44,
    "tolls": 25,
    "torus": 25,
    "uncrossed": 12,
    "waypoints": 49,
    "zebra": 100,
    "zip": 36,
}
OPTIMA = {"floor-plan": [48, 25], "errands": 12, "tolls": 27, "fewest-turns": 32, "uncrossed": 12}


def load(name):
    return tm.load(ROOT / "models" / f"{name}.toml")


def test_every_model_is_tested_and_documented():
    names = {path.stem for path in (ROOT / "models").glob("*.toml")}
    assert names == {*SQUARES, "cat", "four-rows"}
    page = "".join((ROOT / "docs" / name).read_text("utf-8") for name in ("pictures.md", "own-rules.md"))
    assert [name for name in names if f"models/{name}.toml" not in page] == []


@pytest.mark.parametrize("name", SQUARES)
def test_the_tour(name):
    answer = tm.solve(load(name), time_limit=600)
    assert len(answer.tour) == SQUARES[name]
    assert answer.objective == answer.bound == OPTIMA.get(name)


def test_four_rows_are_proved_impossible():
    assert tm.verify(tm.solve(load("four-rows"), time_limit=600)).text.startswith("A valid proof")


def test_most_of_the_cat_is_toured():
    model = load("cat")
    assert model.board.shape[1] == 80
    assert len(tm.solve(model, time_limit=600).tour) > 0.95 * model.board.size


@pytest.mark.parametrize(
    ("name", "tours"), [("greyhound", 12), ("hidato", 1), ("masyu", 1), ("slitherlink", 1), ("classic", 9862)]
)
def test_the_counts(name, tours):
    assert tm.count(load(name), time_limit=600).count == tours
