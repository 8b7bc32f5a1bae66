"""Each file is loaded and solved by another library, and its tour is read as the file's comment says."""

import itertools
import json
import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import networkx as nx
import pytest
from google.protobuf import text_format
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model
from pysat.formula import CNF
from pysat.solvers import Minisat22

import tourmodel as tm
from tests.clauses.random_rules import with_constraint, with_objective
from tests.rules.test_table import VALUES, models
from tourmodel.io.exports.exporting import FORMATS
from tourmodel.rules.objectives import OBJECTIVES
from tourmodel.rules.table import RULES
from tourmodel.search.exact import backtrack
from tourmodel.search.job import Job

KINDS = [
    ((), None),
    *(((key,), None) for key in RULES if key in VALUES),
    (("one_way", "start", "end", "require"), None),
]
KINDS += [(("start", "end"), None), (("visit", "order", "end"), None), (("clues", "visit"), None)]
KINDS += [(("costs", *more), name) for name in OBJECTIVES for more in ((), ("visit",))]
SMALLEST = [
    tm.Model(size, piece="wazir", closed=closed) for size in ("1x1", "1x2") for closed in (True, False)
]


@cache
def solved_models():
    """Models of every kind, each with the oracle's answer."""
    built_in = [model for kind in KINDS for model in itertools.islice(models(*kind), 3)]
    own = [make(seed)[0] for make in (with_constraint, with_objective) for seed in range(8)]
    own = [model for model in own if not re.search("[0-9]{6}", repr(model))]  # too large for .lp
    return [(model, by_oracle(model)) for model in [*SMALLEST, *built_in, *own]]


def by_oracle(model):
    found = backtrack.search(model, Job())
    return tm.Answer(model, found if isinstance(found, tm.Tour) else None)


def exported(suffix, folder):
    """Each model that the format holds, the oracle's answer, and the file."""
    cases = []
    for number, (model, answer) in enumerate(solved_models()):
        if not FORMATS[suffix].lacks(model):
            tm.export(model, path := folder / f"{number}{suffix}")
            cases.append((model, answer, path))
    assert {answer.tour is None for _, answer, _ in cases} == {True, False}
    return cases


def followed(model, first, after):
    """The tour that these moves between coordinates make, which the checker accepts."""
    points = [next(iter(after)) if first is None else first]
    while (following := after.get(points[-1], points[0])) != points[0]:
        points.append(following)
    tour = tm.Tour(model, [model.board.cell(list(point)) for point in points])
    assert tm.verify(tour).faults == (), model
    return tour


def from_names(model, names):
    def point(name):
        return tuple(map(int, name.split("_")))

    first = next((point(name[6:]) for name in names if name.startswith("first_")), None)
    moves = [map(point, name[5:].split("_to_")) for name in names if name.startswith("move_")]
    return followed(model, first, dict(map(tuple, moves)))


def run_program(name, *arguments):
    if not shutil.which(name) and not os.environ.get("CI"):
        pytest.skip(f"{name} is not installed")
    return subprocess.run([name, *map(str, arguments)], capture_output=True, text=True, check=True).stdout


def by_highs(paths):
    lines = run_program(sys.executable, Path(__file__).with_name("solve_with_highs.py"), *paths)
    return map(json.loads, lines.splitlines())


def by_cbc(paths):
    """For each file, the variables that are not 0 and the optimum, or else None."""
    for path in paths:
        run_program("cbc", path, "solve", "solution", report := path.with_suffix(".cbc"))
        status, *rows = map(str.split, report.read_text().splitlines())
        if status[0] == "Optimal":
            yield [row[1] for row in rows if float(row[2]) > 0.5], round(float(status[-1]))
        else:
            assert "infeasible" in " ".join(status).lower()
            yield None


def by_glpk(paths):
    for path in paths:
        report, columns = path.with_suffix(".glpk"), path.with_suffix(".glp")
        flag = "--lp" if path.suffix == ".lp" else "--freemps"
        run_program("glpsol", flag, path, "--write", report, "--wglp", columns)
        text = report.read_text()
        status, optimum = re.search(r"(?m)^s mip \d+ \d+ (\w) (\S+)", text).groups()
        names = dict(re.findall(r"(?m)^n j (\d+) (\S+)", columns.read_text()))
        true = [names[at] for at, value in re.findall(r"(?m)^j (\d+) (\S+)", text) if float(value) > 0.5]
        yield {"o": (true, round(float(optimum))), "n": None}[status]


SOLVERS = [by_highs, by_cbc, by_glpk]


@pytest.fixture(scope="module", params=[".lp", ".mps"])
def programs(request, tmp_path_factory):
    return exported(request.param, tmp_path_factory.mktemp("programs"))


@pytest.mark.parametrize("solutions", SOLVERS)
def test_other_solvers_find_the_optimum_of_the_linear_program(solutions, programs):
    for (model, answer, path), solution in zip(programs, solutions([c[2] for c in programs]), strict=True):
        assert (solution is None) == (answer.tour is None), model
        if solution:
            sign = -1 if "change the sign of its optimum" in path.read_text() else 1
            assert from_names(model, solution[0]).value == answer.objective, model
            assert sign * solution[1] == (answer.objective or 0), model


@pytest.mark.parametrize("solutions", SOLVERS)
@pytest.mark.parametrize("suffix", [".lp", ".mps"])
def test_prices_that_differ_in_the_eighth_digit_and_a_long_label(solutions, suffix, tmp_path):
    graph = nx.complete_graph(["a" * 5000, "b", "c", "d"])
    for edge, extra in zip(graph.edges, [9, 1, 2, 3, 4, 8], strict=True):
        graph.edges[edge]["weight"] = 12_345_600 + extra
    tm.export(model := tm.Model(graph, objective="cheapest"), path := tmp_path / f"dear{suffix}")
    ((names, optimum),) = solutions([path])
    assert from_names(model, names).value == optimum == 4 * 12_345_600 + 10


@pytest.mark.parametrize("suffix", [".pb", ".pbtxt"])
def test_protobuf_reads_the_circuit(suffix, tmp_path):
    for model, answer, path in exported(suffix, tmp_path):
        proto, loaded, solver = cp_model_pb2.CpModelProto(), cp_model.CpModel(), cp_model.CpSolver()
        if suffix == ".pb":
            proto.ParseFromString(path.read_bytes())
        else:
            text_format.Parse(path.read_text(), proto)
        assert b"To read the tour" in path.read_bytes()
        assert loaded.proto.parse_text_format(str(proto))
        solver.parameters.num_workers = 1
        assert solver.solve(loaded) == (cp_model.OPTIMAL if answer.tour else cp_model.INFEASIBLE), model
        if answer.tour:
            values = zip(proto.variables, solver.response_proto.solution, strict=True)
            assert from_names(model, [one.name for one, value in values if value]).value == answer.objective


def test_minisat_solves_the_clauses(tmp_path):
    for model, answer, path in exported(".cnf", tmp_path):
        formula = CNF(from_file=path)
        with Minisat22(bootstrap_with=formula.clauses) as solver:
            assert solver.solve() == bool(answer.tour), model
            true = set(solver.get_model() or ())
        if answer.tour:
            lines = [line.split()[1:] for line in formula.comments if re.match(r"c (first|move) -?\d", line)]
            made = [
                [tuple(json.loads(at)) for at in points]
                for _, number, *points in lines
                if int(number) in true
            ]
            (first,) = (points[0] for points in made if len(points) == 1)
            followed(model, first, dict(points for points in made if len(points) == 2))


def read_graph(path):
    if path.suffix == ".graphml":
        return nx.read_graphml(path, int)
    text = path.read_text()
    graph = nx.empty_graph(range(1, 1 + int(re.search(r"(?m)^(?:p edge|DIMENSION :) (\d+)", text)[1])))
    graph.add_edges_from(nx.parse_edgelist(re.findall(r"(?m)^(?:e )?(\d+ \d+)$", text), nodetype=int).edges)
    return graph


@pytest.mark.parametrize("suffix", [".hcp", ".col", ".graphml"])
def test_networkx_finds_the_tours_as_hamiltonian_cycles(suffix, tmp_path):
    for model, answer, path in exported(suffix, tmp_path):
        graph, squares = read_graph(path), list(model.graph)
        cycle = next((cycle for cycle in nx.simple_cycles(graph) if len(cycle) == len(graph)), None)
        assert (cycle is None) == (answer.tour is None), model
        if cycle:
            ways = [way[at:] + way[:at] for way in (cycle, cycle[::-1]) for at in range(len(cycle))]
            tours = ([squares[node - 1] for node in way if node <= len(squares)] for way in ways)
            assert any(tm.verify(tm.Tour(model, list(map(model.board.cell, tour)))) for tour in tours), model


@pytest.mark.parametrize("suffix", [".hcp", ".col", ".graphml"])
def test_an_exported_graph_has_as_many_tours(suffix, tmp_path):
    tm.export(tm.Model("6x6"), path := tmp_path / f"six{suffix}")
    assert tm.count(tm.load(path), time_limit=None).count == 9862


def test_a_model_file_reads_back(tmp_path):
    for model, _, path in exported(".toml", tmp_path):
        assert tm.load(path, title=model.title).spec() == model.spec()


@pytest.mark.parametrize("suffix", [".pbtxt", ".cnf", ".lp", ".mps", ".hcp", ".col"])
def test_a_label_stays_in_its_comment(suffix, tmp_path):
    tm.export(tm.Model(nx.cycle_graph(["a", "b\nEOF", "é"])), path := tmp_path / f"graph{suffix}")
    assert re.search(r'(?m)^(c|COMMENT :|[#*\\]) Node \d has the label "b\\nEOF"\.$', path.read_text("ascii"))


@pytest.mark.parametrize(
    ("name", "keys", "message"),
    [
        ("a.hcp", {"clues": {"a1": 1}}, r"\.hcp cannot hold clues; \.pb, .* can"),
        ("a.cnf", {"objective": "longest"}, r"\.cnf cannot hold the objective 'longest'; \.pb, "),
        ("a.col", {"constraints": ["turns(c3)"]}, r"\.col cannot hold constraints; \.pb, .*\.cnf"),
        ("a.cnf", {"objective": "maximize step(c3)"}, "cannot hold the objective 'maximize step"),
        ("a.lp", {"objective": ["longest", "fewest-turns"]}, r"a list of objectives; \.toml can"),
        ("a.lp", {"board": "300x300"}, r"90,000 squares, and the limit of \.lp is 62,500"),
        ("a.mps", {"constraints": ["999999 * step(a1) > 999983 * step(c3)"]}, "coefficient 999,999"),
        ("a.pbtx", {}, "Did you mean '.pbtxt'"),
    ],
)
def test_what_cannot_be_written_is_refused_by_name(name, keys, message, tmp_path):
    with pytest.raises(tm.InputError, match=message):
        tm.export(tm.Model(**{"board": "6x6"} | keys), tmp_path / name)
    assert list(tmp_path.iterdir()) == []
