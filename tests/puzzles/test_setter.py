"""Uniqueness and minimality are judged by the backtracker, which shares nothing with the setter."""

import itertools
import pickle

import networkx as nx
import pytest

import tourmodel as tm
from tourmodel.errors import Interrupted, OutOfTimeError
from tourmodel.puzzles import draft, setter
from tourmodel.search.exact.backtrack import tours
from tourmodel.search.job import Job

HIDATO = {"piece": "king", "closed": False}
TURNS = "all(turns(s) for s in where(bend))"
MODELS = {
    "hidato": lambda: tm.Model("4x5", **HIDATO),
    "closed king": lambda: tm.Model("4x4", piece="king"),
    "knight": lambda: tm.Model("5x5", closed=False),
    "closed knight": lambda: tm.Model("5x6"),
    "hexagons": lambda: tm.Model("4x5", tiling="hex", piece="wazir", closed=False, holes=["c2"]),
    "torus": lambda: tm.Model("4x4", wrap="torus"),
    "box": lambda: tm.Model("2x3x3", piece="wazir", closed=False),
    "graph": lambda: tm.Model(nx.dodecahedral_graph(), closed=False),
    "directed graph": lambda: tm.Model(
        nx.circulant_graph(14, [1, 3, 4], nx.DiGraph), one_way=[(0, 1), (5, 2)]
    ),
    "ends": lambda: tm.Model("4x4", **HIDATO, start="a1", end="c2"),
    "closed ends": lambda: tm.Model("4x4", piece="king", start="b2", end="c2"),
    "given moves": lambda: tm.Model("4x4", **HIDATO, require=["a1-b2", "c3-c4"], forbid=["b3-c2"]),
    "clues": lambda: tm.Model("4x4", **HIDATO, clues={"a1": 7, "c3": [2, 3, 12]}),
    "order": lambda: tm.Model("4x4", **HIDATO, order=["a1", "d4", "b2"]),
    "one way": lambda: tm.Model("4x4", piece="king", one_way=["a1-a2", "b1-a1", "b2-c3"]),
    "sums": lambda: tm.Model("4x4", **HIDATO, sums=["a1+d4=17"]),
    "symmetry": lambda: tm.Model("4x4", piece="king", symmetry="half-turn"),
    "uncrossed": lambda: tm.Model("4x4", **HIDATO, uncrossed=True),
    "visit": lambda: tm.Model("4x4", piece="wazir", closed=False, visit=["a1", "d4", "a4"]),
    "closed visit": lambda: tm.Model("4x4", piece="wazir", visit=["a1", "d4"]),
    "own moves": lambda: tm.Model(
        "4x4", piece="wazir", visit=[], maps={"bend": {"a1": 1, "c3": 1}}, constraints=[TURNS]
    ),
    "own steps": lambda: tm.Model("3x4", piece="king", constraints=["step(a1) + step(d3) == 2 * step(b2)"]),
    "own directions": lambda: tm.Model("3x4", **HIDATO, constraints=["goes(a1, b2) or angle(c2) == 45"]),
    "own products": lambda: tm.Model("3x4", **HIDATO, constraints=["step(a1) * step(d3) % 5 == crossings"]),
    "own length": lambda: tm.Model("3x4", **HIDATO, visit=[], constraints=["length == 7", "visited(a1)"]),
    "one square": lambda: tm.Model("1x1", closed=False),
    "two squares": lambda: tm.Model("1x2", **HIDATO),
}


def numberings(model):
    """Up to two."""
    return [tour.squares for tour in itertools.islice(tours(model, Job()), 2)]


@pytest.mark.parametrize("name", MODELS)
def test_a_minimal_puzzle_is_unique_and_needs_each_clue(name):
    model = MODELS[name]()
    made = tm.puzzle(model, level="minimal", time_limit=None)
    assert made.complete
    assert numberings(made.model) == [made.solution.squares]
    assert tm.verify(made.solution, model).valid
    clues = dict(made.model.clues)
    assert {1, len(made.solution)} <= set(clues.values())
    for square, step in clues.items():
        if step not in (1, len(made.solution), (model.clues or {}).get(square)):
            fewer = dict(model.clues or {}) | {other: clues[other] for other in clues if other != square}
            assert len(numberings(made.model.replace(clues=fewer))) == 2, f"{square} can be dropped"


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
@pytest.mark.parametrize("name", ["hidato", "knight", "hexagons", "given moves"])
def test_a_graded_puzzle_is_unique_and_of_its_level(name, level):
    made = tm.puzzle(MODELS[name](), level=level, time_limit=None)
    assert (made.complete, made.grade) == (True, level)
    assert numberings(made.model) == [made.solution.squares]


def test_a_minimal_puzzle_relies_on_own_rules_and_a_graded_one_does_not():
    model = tm.Model(
        "4x4", **HIDATO, constraints=["all(step(s) % 2 == (s.row + s.col) % 2 for s in squares)"]
    )
    for level, without_the_rule in (("minimal", 2), ("easy", 1)):
        made = tm.puzzle(model, level=level, time_limit=None)
        assert made.model.constraints == model.constraints
        assert len(numberings(made.model.replace(constraints=[]))) == without_the_rule


def test_the_models_own_clues_stay():
    made = tm.puzzle(tm.Model("5x5", **HIDATO, clues={"a1": 7, "a2": 8, "b2": 9}), level="minimal")
    assert made.model.clues.items() >= {(4, 0): 7, (3, 0): 8, (3, 1): 9}.items()


def test_a_seed_repeats_a_puzzle_and_others_differ():
    model = tm.Model("6x6", **HIDATO)
    first, again, other = (tm.puzzle(model, seed=seed) for seed in (1, 1, 2))
    assert first.model.clues == again.model.clues
    assert other.solution.squares != first.solution.squares
    assert tm.puzzle(model, seed=1, level="easy").solution.squares != first.solution.squares


def test_a_book_has_different_puzzles_and_begins_with_the_single_one():
    model = tm.Model("5x5", **HIDATO)
    book, other = (tm.puzzle(model, number=3, seed=seed) for seed in (0, 1))
    assert (len(book), book.complete) == (3, True)
    assert len({tuple(one.solution) for one in [*book, *other]}) == 6
    assert book[0].model.clues == tm.puzzle(model).model.clues


def test_a_book_stops_when_the_tours_run_out():
    book = tm.puzzle(tm.Model(nx.path_graph(4), closed=False), level="easy", number=5)
    assert (len(book), book.complete) == (2, False)
    assert "no other tour turned up" in book.text


def test_a_level_that_the_board_cannot_have_is_not_claimed():
    made = tm.puzzle(tm.Model(nx.path_graph(5), closed=False), level="hard")
    assert (made.complete, made.grade) == (False, "easy")
    assert made.text.startswith("An easy puzzle")
    assert "has not reached the level hard" in made.text


@pytest.mark.parametrize("stop", [OutOfTimeError("the time limit passed"), KeyboardInterrupt()])
def test_a_stop_leaves_the_unique_puzzle_so_far(stop, monkeypatch):
    class Stopping(Job):
        drops = itertools.count()

        def say(self, stage):
            if stage.startswith("dropping") and next(self.drops) == 1:
                raise stop

    monkeypatch.setattr(setter, "Job", Stopping)
    try:
        made = tm.puzzle(MODELS["hidato"](), level="minimal")
        assert isinstance(stop, OutOfTimeError)
    except Interrupted as interrupt:
        made = interrupt.result
    assert not made.complete
    assert "has not reached the level minimal" in made.text
    assert len(made.model.clues) < 20
    assert numberings(made.model) == [made.solution.squares]


def test_clues_that_are_hard_to_test_are_tested_again(monkeypatch):
    model = tm.Model("6x6")
    monkeypatch.setattr(draft, "FIRST_CONFLICTS", 1)
    made = tm.puzzle(model, level="minimal", time_limit=None)
    for square, step in made.model.clues.items():
        if step not in (1, 36):
            fewer = {other: at for other, at in made.model.clues.items() if other != square}
            assert tm.count(model.replace(clues=fewer), limit=2).count == 2


def test_an_unsound_deduction_would_be_caught(monkeypatch):
    monkeypatch.setattr(draft.Draft, "thin", lambda self, *_: setattr(self, "given", self.kept))
    with pytest.raises(tm.TourModelError, match="second solution"):
        tm.puzzle(tm.Model("5x5", **HIDATO))


def test_a_model_without_a_tour_gives_the_reason():
    with pytest.raises(tm.TourModelError, match="No closed tour on 5x5") as caught:
        tm.puzzle(tm.Model("5x5"))
    assert tm.verify(caught.value.answer).valid


def test_a_puzzle_can_be_pickled():
    made = tm.puzzle(MODELS["hidato"]())
    assert pickle.loads(pickle.dumps(made)).text == made.text


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("8x8", {}, "takes a Model"),
        (tm.Model("8x8", objective="fewest-turns"), {}, "objective: .*fewest-turns"),
        (tm.Model("200x200"), {}, "the limit is 10,000 squares"),
        (tm.Model("8x8"), {"level": "hrad"}, "level: .*'hard'"),
        (tm.Model("8x8"), {"level": []}, "level: unknown value"),
        (tm.Model("8x8"), {"level": "easy,hard", "number": 1}, "number: 1 is too few for 2 levels"),
        (tm.Model("8x8"), {"number": 0}, "number: 0 is not"),
        (tm.Model("8x8"), {"seed": "a"}, "the seed"),
        (tm.Model("8x8"), {"time_limit": 0}, "the time limit"),
    ],
)
def test_bad_requests(model, options, message):
    with pytest.raises(tm.InputError, match=message):
        tm.puzzle(model, **options)


@pytest.mark.parametrize(
    ("level", "number", "levels", "words"),
    [
        ("hard, easy", None, ["easy", "hard"], "1 easy and 1 hard puzzles on"),
        (["easy", "medium", "hard"], 4, ["easy", "easy", "medium", "hard"], "2 easy, 1 medium and 1 hard"),
        (["easy"], None, ["easy"], "1 easy puzzle on"),
    ],
)
def test_several_levels_share_a_book_from_easy_to_hard(level, number, levels, words):
    book = tm.puzzle(tm.Model("5x5", **HIDATO), level=level, number=number)
    assert [made.grade for made in book] == levels
    assert words in book.text
