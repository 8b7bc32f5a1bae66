import pytest

import tourmodel as tm


@pytest.mark.parametrize(
    ("board", "symmetry", "closed"),
    [
        ("30x30", "quarter-turn", True),
        ("20x20", "half-turn", True),
        ("15x14", "mirror", True),
        ("7x8", "half-turn", True),  # only by reversal
        ("7x6", "half-turn", False),
        ("15x15", "half-turn", False),
    ],
)
def test_symmetric_tours_are_found(board, symmetry, closed):
    model = tm.Model(board, symmetry=symmetry, closed=closed)
    assert tm.solve(model, strategy="cpsat", time_limit=None).status == "tour"


@pytest.mark.parametrize(
    ("board", "symmetry", "closed", "cause"),
    [
        ("32x32", "quarter-turn", True, "256 moves from a32 end on the same colour"),
        ("30x30", "mirror", True, "the board has none"),
        ("7x7", "mirror", False, "7 stay put"),
        ("8x8", "half-turn", False, "an open tour has ends"),
        ("5x5", "quarter-turn", False, "two quarter-turns"),
    ],
)
def test_a_symmetry_that_cannot_be_is_explained(board, symmetry, closed, cause):
    reason = tm.solve(tm.Model(board, symmetry=symmetry, closed=closed), strategy="cpsat").reason
    assert reason.kind == "search"
    assert cause in reason.text


def test_a_tour_that_only_reversal_allows_is_found_after_shifting_fails():
    model = tm.Model("2x4", piece="king", symmetry="mirror", require=[((0, 1), (0, 2))])
    assert tm.solve(model, strategy="cpsat").status == "tour"
