"""The strategies, the checker and the oracle each work out the moves in their own way. All must agree."""

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

import tourmodel as tm
from tourmodel.board.geometry import WRAPS
from tourmodel.search.exact.backtrack import neighbours_of
from tourmodel.search.job import Job


@settings(max_examples=300)
@given(
    shape=st.lists(st.integers(1, 9), min_size=2, max_size=3),
    leaps=st.lists(st.tuples(st.integers(0, 12), st.integers(1, 12)), min_size=1, max_size=2),
    wrap=st.sampled_from(WRAPS),
    seed=st.integers(0, 9),
)
@example(shape=[5, 9, 3], leaps=[(0, 5), (3, 4)], wrap="torus", seed=0)
def test_three_move_generators_agree(shape, leaps, wrap, seed):
    mask = np.random.default_rng(seed).random(shape) > 0.2
    mask.flat[0] = True
    model = tm.Model(mask, piece=leaps, wrap=wrap if len(shape) == 2 or wrap == "none" else "torus")
    cells = model.board.cells

    def pairs(a, b):
        return sorted(zip(a.tolist(), b.tolist(), strict=True))

    graph = pairs(cells[model.moves.origins()], cells[model.moves.to])
    a, b = (grid.ravel() for grid in np.meshgrid(cells, cells))
    joined = model.geometry.joins(a, b)
    oracle = neighbours_of(model, Job())
    assert graph == pairs(a[joined], b[joined])
    assert graph == sorted(pair for batch in model.geometry.moves_from(cells) for pair in pairs(*batch))
    assert graph == sorted((square, other) for square in oracle for other in oracle[square])


def test_a_board_that_the_cores_share_has_every_move():
    mask = np.random.default_rng(0).random((1100, 1100)) > 0.05
    model = tm.Model(mask, wrap="cylinder")
    cells, ours = model.board.cells, model.moves
    theirs = np.concatenate([a.astype(np.int64) << 32 | b for a, b in model.geometry.moves_from(cells)])
    assert np.array_equal(
        np.sort(cells[ours.origins()].astype(np.int64) << 32 | cells[ours.to]), np.sort(theirs)
    )
