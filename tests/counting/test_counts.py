import itertools
import math
import random
import re

import networkx as nx
import numpy as np
import pytest

from tests.counting.models import arcs, move_set, oracle_tours, random_model
from tourmodel import InputError, Model, count
from tourmodel.answer.check_tour import tour_faults
from tourmodel.counting import counts, sweeping
from tourmodel.counting.result import Count
from tourmodel.counting.tally import Tally
from tourmodel.errors import OutOfTimeError, UndecidedError
from tourmodel.search.exact import backtrack
from tourmodel.search.exact.frontier import forecast, patterns
from tourmodel.search.job import Job

PUBLISHED = {  # from the OEIS, by sequence
    True: {
        "A070030": {"3x10": 16, "3x12": 176, "3x14": 1536, "3x16": 15424, "3x18": 147728, "3x20": 1448416},
        "A175855": {"5x6": 8, "5x8": 44202, "5x10": 13311268, "5x12": 4557702762},
        "A175881": {"6x5": 8, "6x6": 9862, "6x7": 1067638, "6x8": 55488142},
    },
    False: {
        "A169696": {"3x4": 8, "3x5": 0, "3x6": 0, "3x7": 52, "3x8": 396, "3x9": 560, "3x12": 57248},
        "A079137": {"4x3": 8, "4x4": 0, "4x5": 82, "4x6": 744, "4x7": 6378, "4x8": 31088, "4x9": 189688},
        "A083386": {"5x4": 82, "5x5": 864, "5x6": 18784, "5x7": 622868, "5x8": 18061054},
    },
}


def total(model, **options):
    result = count(model, time_limit=None, **options)
    assert result.complete
    assert not result.note
    return result.count


@pytest.mark.parametrize(
    ("board", "closed", "expected"),
    [
        (board, closed, expected)
        for closed, sequences in PUBLISHED.items()
        for sequence in sequences.values()
        for board, expected in sequence.items()
    ],
)
def test_published_counts(board, closed, expected):
    assert total(Model(board, closed=closed)) == expected


@pytest.mark.parametrize(
    ("model", "undirected", "directed"),
    [
        (Model("1x1", closed=False), 1, 1),
        (Model("1x1", closed=False, start="a1", end="a1"), 1, 1),
        (Model("1x1"), 0, 0),
        (Model("1x2", piece="wazir", closed=False), 1, 2),
        (Model("1x2", piece="wazir"), 0, 0),
        (Model("5x5", closed=False), 864, 1728),
        (Model("5x5", closed=False, start="a1"), 304, 304),
        (Model("5x5", closed=False, end="a1"), 304, 304),
        (Model("4x5", closed=False, start=(0, 0), end=(3, 4)), 12, 12),
        (Model("5x6", start="c3"), 8, 16),
        (Model("5x6", end="c3"), 8, 16),
        (Model("5x6", start="a1", end="b3"), 8, 8),
        (Model("5x6", clues={"a1": 7}), 8, 16),
        (Model("5x6", clues={"a1": [7, 8, 9]}), 8, 16),
        (Model("5x6", clues={"a1": 7, "b3": 8}), 8, 8),
        (Model("6x6", symmetry="half-turn"), 78, 156),
        (Model(nx.complete_graph(9)), math.factorial(8) // 2, math.factorial(8)),
        (Model(nx.petersen_graph()), 0, 0),
        (Model(nx.dodecahedral_graph()), 30, 60),
    ],
    ids=str,
)
def test_the_convention(model, undirected, directed):
    assert (total(model), total(model, directed=True)) == (undirected, directed)


@pytest.mark.parametrize("rules", [False, True])
@pytest.mark.parametrize("seed", range(30))
def test_counts_and_lists_agree_with_the_backtracker(seed, rules):
    model = random_model(seed, rules)
    expected = oracle_tours(model)
    for directed, identity in ((False, move_set), (True, arcs)):
        wanted = set(map(identity, expected))
        listed = count(model, directed=directed, listing=True, time_limit=None)
        assert (listed.count, listed.complete, len(listed.tours)) == (len(wanted), True, len(wanted)), repr(
            model
        )
        assert set(map(identity, listed.tours)) == wanted
        assert not any(map(tour_faults, listed.tours))


@pytest.mark.parametrize("seed", range(20))
def test_a_board_and_its_transpose_agree(seed):
    dice = np.random.default_rng(seed)
    mask = np.ones((5, 6), bool)
    mask.flat[dice.choice(30, 2)] = False
    row, column = dice.choice(np.argwhere(mask)).tolist()
    piece = ["knight", "king"][seed % 2]
    assert total(Model(mask, piece=piece, closed=False, start=(row, column))) == total(
        Model(mask.T, piece=piece, closed=False, start=(column, row))
    )


def test_a_count_of_hundreds_of_digits():
    """A ring of cliques: a tour crosses each from its first node to its last, in any order."""
    assert total(Model(nx.ring_of_cliques(150, 8))) == math.factorial(6) ** 150


def test_a_count_with_more_digits_than_str_takes():
    result = Count(10**5000, True)
    assert repr(result) == f"<Count: 1{'0' * 5000}>"
    assert result.to_json() == f'{{"count": 1{"0" * 5000}, "complete": true}}'


@pytest.mark.parametrize("model", [Model("301x301"), Model("4x300"), Model("60x60", piece="camel")], ids=str)
def test_a_board_with_a_proof_counts_zero(model):
    assert total(model) == 0


@pytest.mark.parametrize("board", ["6x6", "8x8", "40x40", "3x400"])
def test_a_limit_of_two_shows_two_tours(board):
    result = count(Model(board), limit=2, time_limit=None)
    assert (result.count, result.complete, result.note) == (2, False, "")
    assert len(set(map(move_set, result.tours))) == 2
    assert not any(map(tour_faults, result.tours))


@pytest.mark.parametrize(("limit", "expected"), [(1, (1, False)), (8, (8, False)), (9, (8, True))])
@pytest.mark.parametrize("clues", [None, {"a1": 1}])
def test_a_limit_gives_the_same_answer_by_either_method(limit, expected, clues):
    result = count(Model("5x6", clues=clues), limit=limit, time_limit=None)
    assert (result.count, result.complete) == expected


def test_an_odd_limit_on_directed_tours():
    assert len(count(Model("5x6"), directed=True, limit=3, listing=True, time_limit=None).tours) == 3


def test_a_large_limit_on_a_wide_board():
    assert count(Model("8x8"), limit=10**6, time_limit=None).count == 10**6


@pytest.fixture
def jobs(monkeypatch):
    """The jobs of the counts that a test starts."""
    started = []
    monkeypatch.setattr(counts, "Job", lambda seconds: started.append(Job(seconds)) or started[-1])
    return started


@pytest.mark.parametrize("model", [Model("9x10"), Model("9x9", closed=False), Model("8x8", clues={"a1": 1})])
def test_a_time_limit_gives_a_lower_bound(model, jobs, monkeypatch):
    """The time is made to run out as soon as there is a bound."""
    record = Tally.record

    def record_and_run_out(tally, number, exact):
        record(tally, number, exact)
        jobs[0].halt[0] = 1

    monkeypatch.setattr(Tally, "record", record_and_run_out)
    result = count(model, time_limit=900)
    assert (result.complete, result.note) == (False, "the time limit of 900 s passed")
    assert result.count > 0


@pytest.mark.parametrize("model", [Model("6x6"), Model("7x7", closed=False), Model("3x400")], ids=str)
def test_a_sweep_that_is_slower_than_it_looked_still_leaves_a_bound(model, monkeypatch):
    def never_finish(*_):
        raise OutOfTimeError("the time limit passed")

    monkeypatch.setattr(sweeping, "count_cycles", never_finish)
    result = count(model, time_limit=None)
    assert (result.count, result.complete, result.note) == (1, False, "the time limit passed")


def test_a_count_that_gives_up_leaves_the_bound_of_a_thinned_sweep(monkeypatch):
    def give_up(*_):
        raise UndecidedError("it needs more time")

    monkeypatch.setattr(forecast.Forecast, "_stop_if_past", give_up)
    monkeypatch.setattr(forecast, "SAMPLE", 100_000)
    result = count(Model("7x7", closed=False), time_limit=None)
    assert (result.complete, result.note) == (False, "it needs more time")
    assert 10**9 < result.count < 165575218320 // 2


def test_a_hopeless_board_has_a_bound_and_an_estimate(monkeypatch):
    monkeypatch.setattr(sweeping, "THINNED", 500 * 144)
    result = count(Model("12x12"), time_limit=None)
    assert not result.complete
    assert result.count > 10**9
    assert re.fullmatch(
        r"the board is too wide to count exactly, which would take very roughly .*", result.note
    )


def test_a_long_hopeless_board_is_not_swept_at_all(monkeypatch):
    monkeypatch.setattr(sweeping, "count_cycles", lambda *_: pytest.fail("it was swept"))
    result = count(Model("20x1000"), time_limit=None)
    assert (result.count, result.note) == (10, "the board is too wide to count exactly")


def test_a_board_too_wide_to_sweep_is_listed_for_a_while(monkeypatch):
    monkeypatch.setattr(sweeping, "best_order", lambda model: None)
    monkeypatch.setattr(sweeping, "LISTED", 36 * 20)
    assert total(Model("5x6")) == 8
    result = count(Model("6x6"), time_limit=None)
    assert (result.count, result.complete, result.note) == (
        20,
        False,
        "the board is too wide to count exactly",
    )
    assert count(Model("3x14"), limit=1100, time_limit=None).count == 1100


def test_running_out_of_memory_gives_a_lower_bound(monkeypatch):
    monkeypatch.setattr(sweeping, "THINNED", 500 * 54)
    monkeypatch.setattr(patterns, "TRIFLE", 0)
    monkeypatch.setattr(patterns, "available", lambda: 2e6)
    result = count(Model("6x9"), time_limit=None)
    assert not result.complete
    assert 1000 < result.count < 3374967940
    assert "memory ran out" in result.note


@pytest.mark.parametrize("seed", range(60))
def test_optional_squares_are_swept(seed):
    model = random_model(seed)
    squares = model.board.points(model.board.cells).tolist()
    model = model.replace(visit=random.Random(seed).sample(squares, min(len(squares), seed % 4)))
    if len(tours := list(itertools.islice(backtrack.tours(model, Job()), 3000))) < 3000:
        lone = sum(len(tour) == 1 for tour in tours)
        for directed, identity in ((False, move_set), (True, arcs)):
            expected = lone + len({identity(tour) for tour in tours if len(tour) > 1})
            assert total(model, directed=directed) == expected, repr(model)


def test_every_cycle_of_a_grid():
    """A140517 counts the cycles in a square grid of points."""
    assert total(Model("8x8", piece="wazir", visit=[])) == 603841648931


def test_the_result_has_the_commands_words_and_json():
    result = count(Model("5x6"), directed=True, time_limit=None)
    assert result.to_json() == '{"count": 16, "complete": true, "directed": true}'
    assert result.text.splitlines() == [
        "16 directed closed tours on 5x6.",
        "Each direction that keeps the rules counts, wherever its numbering begins.",
        "Rotations and reflections count separately.",
    ]


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (Model("6x6", objective="longest"), {}, "objective: count .* cannot honour longest"),
        ("6x6", {}, "count takes a Model"),
        (Model("6x6"), {"limit": 0}, "limit must be a whole number"),
        (Model("6x6"), {"limit": 1.5}, "limit must be a whole number"),
        (Model("6x6"), {"time_limit": -1}, "time limit must be"),
    ],
)
def test_bad_input(model, options, message):
    with pytest.raises(InputError, match=message):
        count(model, **options)


def test_knuths_symmetric_tours_are_swept(monkeypatch):
    monkeypatch.setattr(Tally, "count_by_listing", lambda *_: None)
    assert total(Model("8x8", symmetry="half-turn")) == 2432932


def test_a_count_names_its_rules():
    text = count(Model("8x8", symmetry="quarter-turn"), time_limit=None).text
    assert re.match(r"0 closed tours on 8x8 that keep .*quarter-turn", text)


@pytest.mark.parametrize("symmetry", ["mirror", "half-turn", "quarter-turn"])
@pytest.mark.parametrize(
    "keys",
    [
        {"board": "4x4", "piece": "wazir"},
        {"board": "4x4", "piece": "wazir", "closed": False, "forbid": ["b2-c2"]},
        {"board": "3x3", "piece": "king", "require": ["a1-a2"]},
        {"board": "3x3", "piece": "king", "closed": False, "start": "a1"},
        {"board": "3x3", "piece": "king", "holes": ["b2"], "start": "a1", "end": "a2"},
    ],
    ids=str,
)
def test_symmetric_counts_agree_with_the_backtracker(keys, symmetry):
    model = Model(**keys, symmetry=symmetry)
    tours = oracle_tours(model)
    assert total(model) == len(set(map(move_set, tours)))
    assert total(model, directed=True) == len(set(map(arcs, tours)))
