import pytest

import tourmodel as tm
from tourmodel.experiments.row import CLAIMED, Row
from tourmodel.runtime.tabular import duration


def texts(table):
    return [[cell.text for cell in line] for line in table.body]


def test_the_summary(planned):
    comparison = planned(
        [
            Row("6x6", "a", 0, "tour", 1.0, 5.0),
            Row("6x6", "a", 1, "tour", 3.0, 7.5),
            Row("8x8", "a", 0, "tour", 4.0, 6.0),
            Row("8x8", "a", 1, "unknown", 10.0, 9.0),
            Row("6x6", "b", 0, "tour", 2.5),
        ]
    )
    models, summary = comparison.tables()
    assert summary.header == ["Strategy", "Decided", "Unknown", "Median", "Spread", "PAR-2", "Peak MB"]
    assert texts(summary)[0] == ["a", "3/4", "1", "3.00 s", "3.0×", "7.00 s", "9.0"]
    assert texts(models) == [["6x6", "tour", "2.00 s", "2.50 s"], ["8x8", "tour", "(1/2) 4.00 s", ""]]
    assert [cell.text for line in models.body for cell in line if cell.mark == "best"] == ["2.00 s"]
    assert comparison.sentences()[0].startswith("Unfinished: 5 of 8 runs")


def test_a_refuted_no_earns_nothing_and_an_unproved_one_says_so(planned):
    claims = [Row(model, "b", 0, "impossible", 0.1, note=CLAIMED) for model in ("6x6", "8x8")]
    comparison = planned([Row("6x6", "a", 0, "tour", 1.0), *claims])
    assert [conflict.wrong for conflict in comparison.conflicts] == claims[:1]
    assert texts(comparison.tables()[1])[1][:3] == ["b", "1/2", "1"]
    assert texts(comparison.tables()[0]) == [
        ["6x6", "tour", "1.00 s", "WRONG"],
        ["8x8", "no tour, unproved", "", "claim, 100 ms"],
    ]


@pytest.mark.parametrize(
    ("objective", "better", "worse"),
    [
        ("longest", 30, 20),
        ("fewest-turns", 20, 30),
        ("maximize -step(a1)", -1, -2),
        (["longest", "fewest-turns"], [30, 25], [29, 20]),
        (["longest", "fewest-turns"], [30, 20], [30, 25]),
    ],
)
def test_the_better_value_wins_and_refutes_a_bound(planned, objective, better, worse):
    models = {"m": tm.Model("6x6", objective=objective)}
    slow = Row("m", "a", 0, "tour", 9.0, 0, better, bound=better)
    honest = planned([slow, Row("m", "b", 0, "tour", 1.0, 0, worse, bound=better)], models)
    assert honest.conflicts == []
    assert honest.tables()[0].body[0][3] == (f"{better}* in 9.00 s", "", "best")
    (conflict,) = planned([slow, Row("m", "b", 0, "tour", 1.0, 0, worse, bound=worse)], models).conflicts
    assert f"no tour beats {worse}" in str(conflict)


def test_an_unproved_objective_is_not_decided(planned):
    rows = [
        Row("m", "a", 0, "tour", 10.0, 0, 32, bound=20),
        Row("m", "a", 1, "tour", 4.0, 0, 32, bound=32),
        Row("m", "b", 0, "tour", 0.5, 0, 34),
    ]
    models, summary = planned(rows, {"m": tm.Model("6x6", objective="fewest-turns")}).tables()
    assert summary.header == ["Strategy", "Decided", "Unproved", "Median", "Spread", "PAR-2", "Peak MB"]
    assert [line[1:6] for line in texts(summary)] == [
        ["1/2", "1", "4.00 s", "–", "12.0 s"],
        ["0/1", "1", "–", "–", "20.0 s"],
    ]
    assert texts(models) == [["m", "tour", "32*", "32* in 7.00 s", "34 in 500 ms"]]


def test_durations_have_three_figures():
    seconds = [0.00084, 0.009999, 0.25, 0.99999, 12.34, 1234]
    assert list(map(duration, seconds)) == [
        "0.84 ms",
        "10.0 ms",
        "250 ms",
        "1.00 s",
        "12.3 s",
        "1,234 s",
    ]
