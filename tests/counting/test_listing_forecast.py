import pytest

from tourmodel import Model, count
from tourmodel.counting import listing_forecast
from tourmodel.counting.listing_forecast import has_more_than
from tourmodel.search.job import Job


@pytest.mark.parametrize("rule", [{"clues": {"a1": 1}}, {"constraints": ["turns(d4)"]}], ids=str)
def test_a_sample_tells_many_tours_from_few(rule):
    assert has_more_than(Model("6x6", **rule), 1, Job())
    assert not has_more_than(Model("5x6", **rule), 100, Job())  # of at most 8, no probe can last


def test_a_hopeless_listing_stops_with_a_lower_bound(monkeypatch):
    monkeypatch.setattr(listing_forecast, "FIRST_SHARE", 0)
    monkeypatch.setattr(listing_forecast, "has_more_than", lambda *_: True)
    result = count(Model("8x8", constraints=["turns(d4)"]), time_limit=900)
    assert (result.count, result.complete) == (listing_forecast.FEWEST_TOURS, False)
    assert result.note.startswith("these tours must be listed one by one")
