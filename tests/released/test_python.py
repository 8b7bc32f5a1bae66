"""Programs written against the first release's Python API. Add to these tests, and never weaken them."""

import json
import pickle

import networkx as nx
import numpy as np
import pytest

import tourmodel as tm

NAMES = ["Answer", "InputError", "Model", "Proof", "Reason", "Status", "Tour", "TourModelError"]
NAMES += ["compare", "count", "load", "save", "solve", "starts", "verify"]
RING = "a1 c2 a3 b1 c3 a2 c1 b3"


def test_the_names():
    assert set(NAMES) <= set(tm.__all__)
    assert issubclass(tm.InputError, ValueError) and issubclass(tm.InputError, tm.TourModelError)
    assert [str(status) for status in tm.Status] == ["tour", "impossible", "unknown"]


def test_a_models_members():
    keys = {"title": "T", "holes": [[1, 1]], "wrap": "torus", "piece": "king", "closed": False}
    keys |= {"start": [0, 0], "end": [2, 2], "require": [[[0, 0], [0, 1]]], "forbid": [[[0, 0], [1, 0]]]}
    keys |= {"clues": {"0,1": 2, "0,2": [3, 4]}, "symmetry": "half-turn", "objective": "longest"}
    model = tm.Model("3x3", **keys)
    for same in (model, pickle.loads(pickle.dumps(model)), eval(repr(model), {"Model": tm.Model})):
        assert same.spec() == {"board": "3x3", **keys}
    assert (model.title, model.closed, model.start, model.end) == ("T", False, (0, 0), (2, 2))
    assert (model.wrap, model.symmetry, model.objective) == ("torus", "half-turn", "longest")
    assert model.uncrossed is False and len(model.graph) == 8 and not model.graph.has_edge((0, 0), (1, 0))
    assert model.replace(end=None).end is None and model.end == (2, 2)


def test_a_models_defaults():
    model = tm.Model("8x8", clues=None, symmetry=None, uncrossed=False, require=(), forbid=[], start=None)
    assert (model.title, model.start, model.end, model.symmetry, model.objective) == (None,) * 5
    assert (model.closed, model.wrap, model.spec()) == (True, "none", {"board": "8x8"})
    assert {model: 1}[model] == 1
    with pytest.raises(TypeError):
        tm.Model("8x8", colour="red")


def test_boards():
    assert len(tm.Model(np.ones((3, 4), bool)).graph) == 12
    assert tm.Model("xxo\nxxx\n", squares="x").reading.note == "2x3, 5 squares ('x'), 1 hole ('o')"
    assert tm.load("models/cat.png", width=20, closed=False).spec()["board"].index("\n") == 20
    with pytest.raises(tm.InputError, match="hole"):
        tm.Model("3x3", holes=["b2"], start="b2")


def test_a_tour(tmp_path):
    model, lines = tm.Model("3x3", holes=["b2"], start="a1", end="b3"), []
    answer = tm.solve(
        model, strategy="cpsat", seed=3, time_limit=None, workers=1, cross_check=True, progress=lines.append
    )
    assert (answer.status, answer.strategy, answer.cross_check) == ("tour", "cpsat", "agreed")
    assert (answer.reason, answer.objective, answer.bound, answer.note) == (None, None, None, "")
    assert answer.model is model and answer.seconds > 0 and isinstance(answer, tm.Answer)
    tour = answer.tour
    assert isinstance(tour, tm.Tour) and tour.squares == list(tour) and tour.squares[:2] == [(2, 0), (1, 2)]
    assert tour.grid.tolist() == [[3, 8, 5], [6, 0, 2], [1, 4, 7]]
    assert (len(tour), tour.closed, tour.turns, tour.crossings) == (8, True, 8, 16)
    fields = json.loads(answer.to_json())
    assert (fields["format"], fields["tour"][0], fields["model"]) == (1, [2, 0], model.spec())
    for suffix in (".json", ".txt", ".csv", ".npy"):
        tm.save(answer, tmp_path / f"tour{suffix}")
        assert tm.verify(tmp_path / f"tour{suffix}", model).valid


@pytest.mark.parametrize(("suffix", "sign"), [(".svg", b"<svg"), (".png", b"PNG"), (".html", b"<script")])
def test_pictures(tmp_path, suffix, sign):
    tm.save(tm.solve(tm.Model("5x6")), str(tmp_path / f"tour{suffix}"))
    assert sign in (tmp_path / f"tour{suffix}").read_bytes()


def test_a_proof():
    reason = tm.solve(tm.Model("3x5")).reason
    assert isinstance(reason, tm.Reason) and isinstance(reason.proof, tm.Proof)
    assert reason.kind == "colours" and "colour" in reason.text and reason.hint
    assert [(weight, len(cells)) for weight, cells in reason.proof.weights] == [(1, 8), (-1, 7)]
    assert (reason.proof.regions, reason.proof.ends) == ((), 0)


def test_an_objective():
    answer = tm.solve(tm.Model("4x4", closed=False, uncrossed=True, objective="longest"), time_limit=None)
    assert answer.objective == answer.bound == 6


def test_constrain():
    def constrain(circuit):
        assert isinstance(circuit.graph, nx.Graph)
        circuit.model.add(circuit.step("a1") == 7)
        circuit.model.add(circuit.uses("a1", (1, 1)) == 1)

    grid = tm.solve(tm.Model("3x3", piece="king", closed=False), constrain=constrain).tour.grid
    assert grid[2, 0] == 7 and grid[1, 1] in (6, 8)


def test_a_strategy_of_ones_own():
    def in_order(model, seed, time_limit):
        assert seed == 5 and 0 < time_limit <= 600
        yield from model.graph

    def refuses(model):
        raise NotImplementedError

    model = tm.Model(nx.cycle_graph("abcd"), clues={"b": 2})
    assert tm.solve(model, strategy=in_order, seed=5, time_limit=600).tour.squares == list("abcd")
    assert tm.solve(model, strategy=lambda model: None).status == "unknown"
    assert tm.solve(model, strategy=lambda model: "impossible").status == "impossible"
    with pytest.raises(tm.InputError):
        tm.solve(model, strategy=refuses)


def test_an_interrupt_carries_the_result():
    def interrupt(text):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stop:
        tm.solve(tm.Model("30x30", objective="fewest-crossings"), time_limit=None, progress=interrupt)
    assert isinstance(stop.value.result, tm.Answer)


def test_verify():
    verdict = tm.verify(RING)
    assert (verdict.valid, verdict.faults, verdict.squares, verdict.closed) == (True, (), 8, True)
    assert (verdict.turns, verdict.crossings) == (8, 16) and verdict.text and verdict.note
    assert tm.verify(RING, "3x3").faults == ("b2 is never visited",)
    assert tm.verify([(0, 0), (0, 1), (1, 1), (1, 0)], tm.Model("2x2"), piece="wazir")
    assert tm.verify(tm.solve(tm.Model(nx.petersen_graph()))).valid is None


def test_count():
    result = tm.count(tm.Model("5x6"), directed=True, listing=True, time_limit=None, progress=str)
    assert (result.count, result.complete, result.directed, result.note) == (16, True, True, "")
    assert len({tour.grid.tobytes() for tour in result.tours}) == 16
    assert not tm.count(tm.Model("5x6"), limit=2, time_limit=None).complete


def test_starts():
    result = tm.starts(tm.Model("3x4", closed=False, end="a1"), time_limit=None, progress=str)
    assert (result.starts, result.complete, result.undecided, result.note) == (((0, 3), (1, 0)), True, (), "")


def test_compare(tmp_path):
    strategies = {"variant": "cpsat:linearization_level=2", "pessimist": lambda model: "impossible"}
    options = {
        "seeds": 1,
        "time_limit": 600,
        "memory_limit": 2000,
        "jobs": 1,
        "scheduler": None,
        "resume": False,
    }
    comparison = tm.compare(
        {"small": tm.Model("5x6")}, strategies, outputs=[tmp_path / "runs.csv"], **options
    )
    rows = [(row.model, row.strategy, row.seed, row.status, row.objective) for row in comparison.rows]
    assert rows == [("small", "variant", 0, "tour", None), ("small", "pessimist", 0, "impossible", None)]
    assert comparison.rows[0].seconds > 0 and comparison.rows[0].peak_mb >= 0
    assert "pessimist" in str(comparison.conflicts[0])
    assert (
        (tmp_path / "runs.csv").read_text().startswith("model,strategy,seed,status,seconds,peak_mb,objective")
    )
