import pytest

import tourmodel as tm
from tourmodel.experiments.compare.run import facts_of
from tourmodel.experiments.inputs import name_models, read_model, read_strategies
from tourmodel.experiments.ranges import sizes_in


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("10x10..30x30:10", ["10x10", "20x20", "30x30"]),
        ("3x10..3x15:2", ["3x10", "3x12", "3x14"]),
        ("5X6 .. 6×7", ["5x6", "6x7"]),
        ("2x2x2..3x3x3", ["2x2x2", "3x3x3"]),
        ("8x8..8x8", ["8x8"]),
        ("3..4x5..6", ["3x5", "3x6", "4x5", "4x6"]),
        ("3 × 10 .. 14:2", ["3x10", "3x12", "3x14"]),
        ("3..4X8", ["3x8", "4x8"]),
        ("2..3x2x4..5", ["2x2x4", "2x2x5", "3x2x4", "3x2x5"]),
        ("../boards/8x8.txt", ["../boards/8x8.txt"]),
    ],
)
def test_ranges(text, sizes):
    assert sizes_in(text) == sizes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("10..20", "FIRST..LAST:STEP"),
        ("9x9..5x5", "smaller size to the larger"),
        ("5x5..9x9:0", "step of 1 or more"),
        ("9..3x3..9", "smaller size to the larger"),
        ("3..9x3..", "FIRST..LAST:STEP"),
        ("1..9999999999x1..9999999999", "the limit is 10,000"),
        ("5x5..9x7", "same amount"),
        ("5x5..9x9x9", "same number of sides"),
        ("1x1..1x9999999999", "the limit is 10,000"),
    ],
)
def test_bad_ranges(text, message):
    with pytest.raises(tm.InputError, match=message):
        sizes_in(text)


def test_repeats_count_once_and_namesakes_are_numbered():
    models = name_models(["5x5..6x6", "6x6", tm.Model("6x6", closed=False), tm.Model("7x7", title="Seven")])
    assert list(models) == ["5x5", "6x6", "6x6 #2", "Seven"]
    strategies = read_strategies(["weave", "WEAVE", lambda model: None, lambda model: []])
    assert list(strategies) == ["weave", "lambda", "lambda #2"]


def test_a_size_is_not_lost_behind_a_model_of_its_name():
    models = name_models([tm.Model("6x6", closed=False), "6x6"])
    assert [read_model(model, {}).closed for model in models.values()] == [False, True]


def test_a_family_differs_only_in_size():
    six, eight, opened = (
        facts_of(m) for m in (tm.Model("6x6"), tm.Model("8x8"), tm.Model("8x8", closed=False))
    )
    assert six.family == eight.family != opened.family
    assert len({six.digest, eight.digest, opened.digest}) == 3
