import re

import pytest

from tourmodel import Model
from tourmodel.errors import OutOfTimeError, UndecidedError
from tourmodel.search.exact.frontier import forecast, layers, patterns
from tourmodel.search.exact.frontier.counting import count_cycles
from tourmodel.search.exact.frontier.forecast import Forecast
from tourmodel.search.exact.frontier.ordering import best_order
from tourmodel.search.exact.frontier.sweep import Sweep
from tourmodel.search.job import Job


class WorkJob(Job):
    """A job whose clock is the work done."""

    elapsed = 0.0


@pytest.fixture(autouse=True)
def work_as_time(monkeypatch):
    """A second passes for each 1,000 states that arrive, and for each 200 arcs."""

    def timed(note, pace):
        def note_after_work(self, *figures):
            self.job.elapsed += figures[-1] / pace
            note(self, *figures)

        return note_after_work

    monkeypatch.setattr(Forecast, "note_states", timed(Forecast.note_states, 1000))
    monkeypatch.setattr(Forecast, "note_patterns", timed(Forecast.note_patterns, 200))
    monkeypatch.setattr(forecast, "SAMPLE", 100_000)


def run(model, seconds=None):
    job = WorkJob(seconds)
    try:
        return count_cycles(Sweep.of(model, best_order(model).nodes), job), job
    except UndecidedError as stop:
        return stop, job


@pytest.mark.parametrize("model", [Model("6x9"), Model("13x14", piece="wazir"), Model("5x24")], ids=str)
def test_a_count_that_has_the_time_finishes_and_one_that_has_not_says_so_early(model):
    answer, job = run(model)
    needed = job.elapsed
    assert re.fullmatch(r"counting: step \d+ of \d+, \d+ MB, about .* to go, .* states", job.stage)
    assert run(model, 1.1 * needed)[0] == answer

    stop, job = run(model, needed / 3)
    assert not isinstance(stop, OutOfTimeError)
    assert job.elapsed < needed / 3.5
    advice = re.fullmatch(r"the exact count needs .* of memory; try --time-limit (\d+)", str(stop))
    assert needed < int(advice[1]) < 20 * needed


def test_no_time_is_left_to_go_when_every_cycle_closes_before_the_last_square():
    _, job = run(Model("6x8"))
    step, steps, seconds = map(
        int, re.search(r"step (\d+) of (\d+).* about (\d+) s to go", job.stage).groups()
    )
    assert step < steps
    assert seconds <= 1


def test_a_count_that_just_misses_its_time_still_says_what_it_needs():
    needed = run(Model("5x20"))[1].elapsed
    stop, _ = run(Model("5x20"), 0.9 * needed)
    advice = re.fullmatch(
        r"the time limit .* passed, and the exact count needs .* --time-limit (\d+)", str(stop)
    )
    assert needed < int(advice[1]) < 4 * needed


def test_a_count_that_lacks_the_memory_says_so_before_it_runs_out(monkeypatch):
    monkeypatch.setattr(forecast, "available", lambda: 12e6)
    monkeypatch.setattr(layers, "claim", lambda size: size < 50e6 or pytest.fail("it went on too long"))
    stop, _ = run(Model("7x8"))
    assert re.fullmatch(r"the exact count needs .* of memory, but only \d+ MB is free", str(stop))


def test_a_board_too_wide_for_the_first_pass_stops_in_it():
    stop, job = run(Model("10x10"), 10_000)
    assert job.stage.startswith("planning")
    assert re.match(r"the exact count needs very roughly .* GB of memory", str(stop))


def test_a_long_board_is_judged_by_its_first_stretch(monkeypatch):
    monkeypatch.setattr(patterns, "STRETCH", 100)
    stop, job = run(Model("5x400"), 10_000)
    assert "try --time-limit" in str(stop)
    assert job.elapsed < 2000
