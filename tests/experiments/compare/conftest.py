import pytest

import tourmodel as tm
from tests.browser import browser, open_page  # noqa: F401
from tourmodel.experiments.compare.comparison import Comparison
from tourmodel.experiments.compare.run import facts_of


@pytest.fixture
def planned():
    """A comparison with the given rows, of which nothing is run."""

    def planned(rows=(), models=None, strategies=("a", "b"), seeds=2, time_limit=10.0):
        models = models or {size: tm.Model(size) for size in ("6x6", "8x8")}
        facts = {name: facts_of(model) for name, model in models.items()}
        return Comparison(facts, tuple(strategies), seeds, time_limit, 4000.0, list(rows))

    return planned
