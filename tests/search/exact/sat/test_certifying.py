"""`certify`, from the search to the files, and what `verify` makes of forgeries."""

import json
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest
from pysat.formula import CNF

import tourmodel as tm
from tests.graphs import petersen, rooms
from tourmodel.clauses.rules import ENCODERS
from tourmodel.errors import InternalError, Interrupted, OutOfTimeError
from tourmodel.search.exact.sat import certifying

STORED = sorted((Path(__file__).parent / "stored").glob("*.json"))
KING = {"board": "3x3", "piece": "king"}
REFUTED = {
    "graph": tm.Model(petersen(11)),
    "rooms": tm.Model(rooms()),
    "ends": tm.Model(petersen(5), closed=False, start=0, end=1),
    "start": tm.Model("4x4", closed=False, start="a1"),
    "given": tm.Model(petersen(11), require=[(0, 1)], forbid=[(14, 16)]),
    "clues": tm.Model("5x5", closed=False, clues={"a1": 1, "c3": 9, "e5": 21}),
    "far-clues": tm.Model("30x30", clues={(0, 0): 1, (29, 29): 9}),
    "order": tm.Model("4x4", piece="wazir", order=["a2", "c1", "d3", "b1", "a4"]),
    "sums": tm.Model("3x4", closed=False, sums=["rows", {"squares": ["a1", "b2"], "total": 9}]),
    "one-way": tm.Model("4x4", piece="wazir", one_way=[("a1", "a2"), ("d4", "c4")]),
    "symmetry": tm.Model("6x6", symmetry="mirror"),
    "uncrossed": tm.Model("3x4", closed=False, uncrossed=True),
    "visit": tm.Model(petersen(11), visit=list(range(22))[1:], require=[(0, 1)]),
    "some": tm.Model(rooms(4), visit=[1, 30, 31, 32]),
    "hexagons": tm.Model("3x4", piece="wazir", tiling="hex", clues={"1,1": 1, "0,0": 7}),
    "constraints": tm.Model(
        "4x4",
        piece="wazir",
        visit=[],
        constraints=["turns(a1) and turns(d4)", "sum(straight(s) for s in squares) > length - 4"],
    ),
    "own-steps": tm.Model("3x4", closed=False, constraints=["step(a1) * step(d3) % 5 == 4 + step(b2) // 2"]),
    "objective": tm.Model("6x6", symmetry="mirror", objective="fewest-turns"),
}


def certified(model, strategy=None):
    strategy = strategy or ("cpsat" if model.objective else "sat")
    answer = tm.solve(model, strategy=strategy, certify=True, time_limit=None)
    assert answer.status == "impossible" and answer.reason.certificate, answer.note
    return answer


@pytest.fixture
def fields():
    return json.loads(certified(tm.Model(petersen(5))).to_json())


@pytest.mark.parametrize("case", REFUTED)
def test_a_certificate_is_made_saved_and_checked(case):
    text = certified(REFUTED[case]).to_json()
    verdict = tm.verify(text)
    assert verdict.valid and verdict.text.startswith("A valid certificate that there is no")


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_stored_certificate_holds_for_good(path):
    assert tm.verify(path).valid


def test_every_rule_with_clauses_has_a_stored_certificate():
    answers = [json.loads(path.read_text()) for path in STORED]
    keys = {key for answer in answers if answer["reason"]["certificate"]["lemmas"] for key in answer["model"]}
    assert keys >= {*ENCODERS, "start", "end", "require", "forbid", "closed"}


@pytest.mark.parametrize("strategy", ["cpsat", "backtrack", "frontier"])
def test_the_no_of_any_strategy_is_certified(strategy):
    assert certified(tm.Model(petersen(5)), strategy).strategy != "sat"


def test_a_tour_or_a_proof_needs_no_certificate():
    assert tm.solve(tm.Model("6x6"), certify=True).note == ""
    reason = tm.solve(tm.Model("5x7"), certify=True).reason
    assert reason.proof and reason.certificate is None


def test_a_no_without_a_certificate_opens_and_is_not_checked(fields):
    del fields["reason"]["certificate"]
    verdict = tm.verify(json.dumps(fields))
    assert verdict.valid is None and "--certify" in verdict.text


def test_a_certified_no_is_drawn(tmp_path):
    tm.save(certified(tm.Model(petersen(5))), tmp_path / "no.svg")
    assert "No closed tour" in (tmp_path / "no.svg").read_text("utf-8")


def test_it_fails_on_the_graph_with_any_edge_more(fields):
    for edge in nx.non_edges(petersen(5)):
        graph = petersen(5)
        graph.add_edge(*edge)
        assert tm.solve(tm.Model(graph), strategy="backtrack").tour
        assert tm.verify(json.dumps(fields), tm.Model(graph)).valid is False


def test_it_fails_without_the_rule_that_it_rests_on():
    answer = certified(REFUTED["symmetry"])
    assert tm.verify(answer, tm.Model("6x6")).valid is False
    assert tm.verify(answer, tm.Model("6x6", symmetry="half-turn")).valid is False


@pytest.mark.parametrize(
    ("forged", "fault"),
    [
        (lambda old: {"lemmas": [[]]}, "lemma 1 does not follow"),
        (lambda old: {"lemmas": [[2], [-2]]}, "does not follow"),
        (lambda old: {"lemmas": [[-1], *old["lemmas"]]}, "lemma 1 does not follow"),
        (lambda old: {"lemmas": []}, "no contradiction"),
        (lambda old: {"lemmas": [[10**30]]}, "lemma 1 names a variable"),
        (lambda old: {"lemmas": [[0]]}, "lemma 1 names a variable"),
        (lambda old: {"last_uses": [0]}, "last_uses must have"),
        (lambda old: {"regions": [*old["regions"], []]}, "is empty"),
        (lambda old: {"regions": [[[node] for node in range(10)]]}, "region 1 is the whole board"),
        (lambda old: {"regions": [old["regions"][0][1:], *old["regions"][1:]]}, "follow|no contradiction"),
        (lambda old: {"regions": old["regions"][1:]}, "follow|no contradiction"),
    ],
)
def test_a_forgery_fails(fields, forged, fault):
    certificate = fields["reason"]["certificate"]
    del certificate["last_uses"]
    assert tm.verify(json.dumps(fields)).valid
    certificate |= forged(certificate)
    verdict = tm.verify(json.dumps(fields))
    assert verdict.valid is False and re.search(fault, verdict.faults[0])


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("version", 2, "of version 2, and this release knows 1"),
        ("version", None, "certificate: version: None is not a whole number"),
        ("lemmas", [[1.5]], "certificate: a lemma must be a list of whole numbers"),
        ("lemmas", "1 0", "certificate: lemmas must be a list"),
        ("regions", [3], "certificate: a region must be a list"),
    ],
)
def test_a_malformed_certificate_is_named(fields, key, value, message):
    fields["reason"]["certificate"][key] = value
    with pytest.raises(tm.InputError, match=message):
        tm.verify(json.dumps(fields))


@pytest.mark.parametrize("stop", [OutOfTimeError("the time limit passed"), KeyboardInterrupt()])
def test_the_no_stands_if_certifying_is_stopped(monkeypatch, stop):
    def stopped(model, job):
        raise stop

    monkeypatch.setattr(certifying, "certify", stopped)
    try:
        answer = tm.solve(tm.Model(petersen(5)), certify=True)
    except Interrupted as interrupted:
        answer = interrupted.result
    assert answer.status == "impossible" and answer.note.startswith("there is no certificate: ")
    assert tm.verify(answer).valid is None


@pytest.mark.skipif(sys.platform != "linux", reason="it sets a limit on files, and calls the C library")
class TestTheLog:
    def run(self, script, folder):
        lines = ["import ctypes, resource, tourmodel as tm", "from tests.graphs import petersen", script]
        settings = os.environ | {"PYTHONPATH": str(Path(tm.__file__).parent.parent)}
        call = [sys.executable, "-c", "\n".join(lines)]
        return subprocess.check_output(call, cwd=folder, env=settings, text=True)

    def test_a_failed_write_leaves_the_no(self, tmp_path):
        script = """
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
answer = tm.solve(tm.Model(petersen(11)), strategy="sat", certify=True, time_limit=None)
print(answer.status, answer.note)
"""
        assert self.run(script, tmp_path).startswith("impossible there is no certificate: the proof's")

    def test_a_stopped_search_leaves_no_bytes_for_the_next_file(self, tmp_path):
        script = """
from tourmodel.errors import OutOfTimeError
from tourmodel.search.exact.sat.solver import Solver

def stop(solver):
    raise OutOfTimeError("stopped")

Solver.proof = stop
print(tm.solve(tm.Model(petersen(11)), strategy="sat", certify=True, time_limit=None).note)
files = [open(f"{number}.txt", "w") for number in range(10)]
ctypes.CDLL(None).fflush(None)
"""
        assert self.run(script, tmp_path) == "there is no certificate: stopped\n"
        assert [path.read_bytes() for path in tmp_path.glob("*.txt")] == [b""] * 10


def test_constraints_of_ones_own_prevent_a_certificate():
    answer = tm.solve(tm.Model("6x6"), certify=True, constrain=lambda circuit: circuit.model.add_bool_or([]))
    assert answer.note == "there is no certificate: clauses cannot hold constraints of your own"


def test_a_false_certificate_never_reaches_the_user(monkeypatch):
    wrong = certified(tm.Model(petersen(5))).reason.certificate
    monkeypatch.setattr(certifying, "certify", lambda model, job: wrong)
    with pytest.raises(InternalError, match="the checker rejected the certificate"):
        tm.solve(tm.Model(petersen(11)), certify=True)


def test_verifying_loads_no_solver():
    script = f"import sys, tourmodel; assert tourmodel.verify({str(STORED[0])!r}); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert not {"pysat", "ortools"} & set(modules.split())


@pytest.mark.skipif((sys.platform, platform.machine()) != ("linux", "x86_64"), reason="drup is built for it")
@pytest.mark.parametrize("case", ["graph", "clues"])
def test_another_checker_accepts_the_files_of_the_command(case, tmp_path):
    import drup

    (tmp_path / "model.json").write_text(json.dumps(REFUTED[case].spec()))
    command = "solve model.json --strategy sat --certify -o no.cnf -o no.drat"
    run = subprocess.run(
        [sys.executable, "-m", "tourmodel", *command.split()], cwd=tmp_path, capture_output=True
    )
    assert run.returncode == 1 and b"Certificate checked" in run.stdout
    formula = CNF(tmp_path / "no.cnf").clauses
    lines = (tmp_path / "no.drat").read_text().splitlines()
    lemmas = [list(map(int, line.split()[:-1])) for line in lines if not line.startswith("d")]
    assert drup.check_proof(formula, lemmas).outcome == drup.Outcome.VALID
    assert drup.check_proof(formula, [[]]).outcome == drup.Outcome.INVALID
