import numpy as np
import pytest

from tourmodel.errors import InputError, OutOfTimeError
from tourmodel.runtime.budget import COMPILING, Budget


@pytest.mark.parametrize(
    ("stage", "note"),
    [
        ("searching", "the time limit of 5 s passed"),
        (COMPILING, f"the time limit of 5 s passed while {COMPILING}"),
    ],
)
def test_a_limit_that_passes_during_compiling_says_so(stage, note):
    budget = Budget(5)
    budget.stage, budget.began = stage, budget.began - 6
    with pytest.raises(OutOfTimeError) as stop:
        budget.check()
    assert str(stop.value) == note


@pytest.mark.parametrize("seconds", [5, 5.0, np.int64(5), np.float32(5)])
def test_any_kind_of_number_is_a_limit(seconds):
    assert Budget(seconds).limit == 5


@pytest.mark.parametrize("seconds", [True, "5", 0, -1, float("nan")])
def test_nothing_else_is(seconds):
    with pytest.raises(InputError, match="positive number of seconds"):
        Budget(seconds)
