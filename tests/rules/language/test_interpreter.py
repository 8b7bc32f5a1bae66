"""An expression means what Python gives it. Here Python itself is asked, with names defined afresh."""

import math
import random
from collections import defaultdict
from typing import NamedTuple

import networkx as nx
import pytest

import tourmodel as tm
from tests.random_expressions import BOARDS, random_model, some_routes, with_expression
from tourmodel.rules.objectives import OBJECTIVES

FLAT = [keys for keys in BOARDS if tm.Model(**keys).is_flat and "tiling" not in keys]


class Place(NamedTuple):
    row: int
    col: int

    def __add__(self, leap):
        return Place(self.row + leap[0], self.col + leap[1])


def pythons_names(tour):
    model, path = tour.model, [Place(*square) for square in tour]
    squares, (height, width) = sorted(Place(*square) for square in model.graph), model.board.shape
    made = list(zip(path, path[1:] + path[:1] if model.closed else path[1:], strict=False))

    def arms(s):
        ends = [a for a, b in made if b == s] + [b for a, b in made if a == s]
        return [complex(t.row - s.row, t.col - s.col) for t in ends] if len(ends) == 2 else []

    def angle(s):
        quotient = arms(s)[0] / arms(s)[1] if arms(s) else 1
        return round(abs(math.degrees(math.atan2(quotient.imag, quotient.real))))

    def uses(a, b):
        return (a, b) in made or (b, a) in made

    def run(s, leap):
        return 1 + run(s + leap, leap) if uses(s, s + leap) else 0

    def regions(marks):
        found = dict.fromkeys(marks[s] for s in squares if marks[s] is not None)
        return [[s for s in squares if marks[s] == mark] for mark in found]

    names = {
        "squares": squares,
        "rows": [[s for s in squares if s.row == row] for row in range(height)],
        "columns": [[s for s in squares if s.col == col] for col in range(width)],
        "moves": [(a, b) for a in squares for b in squares if a < b and model.graph.has_edge(a, b)],
        "near": lambda s: [t for t in squares if model.graph.has_edge(s, t)],
        "ray": lambda s, d: [t for k in range(1, 9) if (t := s + (k * d[0], k * d[1])) in squares],  # noqa: RUF005
        "where": lambda marks, mark: [s for s in marks if marks[s] == mark],
        "regions": regions,
        "visited": lambda s: s in path,
        "step": lambda s: path.index(s) + 1 if s in path else 0,
        "uses": uses,
        "goes": lambda a, b: (a, b) in made,
        "straight": lambda s: bool(arms(s)) and sum(arms(s)) == 0,
        "turns": lambda s: sum(arms(s)) != 0,
        "angle": angle,
        "run": run,
        "length": len(path),
        "cost": OBJECTIVES["cheapest"].value(tour, model.rules),
        "crossings": tour.crossings,
        "same": lambda values: len(set(values)) <= 1,
        "different": lambda values: len(set(listed := list(values))) == len(listed),
        "min": lambda *values: min(values[0] if len(values) == 1 else values, default=0),
        "max": lambda *values: max(values[0] if len(values) == 1 else values, default=0),
        "twice": lambda x: x + x,
        "stops": [s for s in squares if s in path],
    }
    for name, marks in model.maps.items():
        names[name] = defaultdict(lambda: None, {Place(*square): mark for square, mark in marks.items()})
        names[name].update({s: None for s in squares if s not in marks})
    return names


@pytest.mark.parametrize("seed", range(20))
def test_the_checker_agrees_with_python(seed):
    rng = random.Random(seed)
    base = random_model(rng, FLAT)
    routes = [(tour, pythons_names(tour)) for tour in some_routes(base, rng, 4)]
    for _ in range(15):
        model = with_expression(base, rng)
        for route, names in routes:
            tour = tm.Tour(model, route.cells)
            assert tour.value == eval(model.goal.expression, names), (model, tour.squares)
            holds = bool(eval(model.constraints[0], names))
            assert tm.verify(tour).valid == model.rules["constraints"].holds(tour) == holds, (
                model,
                tour.squares,
            )


def value(expression, squares, board, **keys):
    model = tm.Model(board, objective=f"minimize {expression}", **{"closed": False, "visit": []} | keys)
    return tm.Tour(model, list(map(model.board.cell, squares))).value


@pytest.mark.parametrize(
    ("last", "degrees"),
    [("b1", 0), ("a2", 37), ("d1", 53), ("a4", 90), ("b5", 127), ("e4", 143), ("d5", 180)],
)
def test_the_angles_of_a_knight(last, degrees):
    assert value("angle(c3)", ["b1", "c3", last] if degrees else ["b1", "c3"], "5x5") == degrees


def test_hexagons_have_their_own_lines_and_angles():
    keys, slant = {"piece": "wazir", "tiling": "hex"}, [(0, 0), (1, 0), (2, 1), (3, 1), (3, 2)]
    assert value("run(square(0, 0), (1, 0))", slant, "4x3", **keys) == 3
    assert value("ray(square(3, 1), (-1, 0)) == [(2, 1), (1, 0), (0, 0)]", slant, "4x3", **keys)
    assert value("straight(square(1, 0)) + straight(square(2, 1))", slant, "4x3", **keys) == 2
    assert value("angle(square(3, 1))", slant, "4x3", **keys) == 120


def test_a_leap_goes_across_joined_edges():
    ring = ["a1", "b1", "c1"]
    assert value("run(b1, (0, 1))", ring, "2x3", piece="wazir", wrap="cylinder", closed=True) == 3
    assert value("ray(b1, (0, 1)) == [c1, a1]", ring, "2x3", piece="wazir", wrap="cylinder")
    assert value("c1 + (0, 1) == a2", ring, "2x3", piece="wazir", wrap="mobius")


def test_a_ray_passes_holes_and_may_begin_off_the_board():
    assert value("ray(a1 + (0, -1), (0, 1)) == [a1, c1, d1]", ["a1"], "1x4", holes=["b1"])


def test_a_box_has_three_coordinates():
    path = [(0, 0, 0), (1, 0, 0), (1, 0, 1)]
    assert value("sum(angle(s) for s in squares if s[0] == 1)", path, "2x2x2", piece="wazir") == 90
    assert value("step(square(1, 0, 0) + (0, 0, 1))", path, "2x2x2", piece="wazir") == 3


def test_nodes_go_by_their_labels():
    assert value("step(square('c')) + len(near(square('b')))", "abc", nx.path_graph("abc")) == 5
    assert value("step(square(7))", [9, 7], nx.Graph([(9, 7)])) == 2
    assert value("step(square(0, 1))", [(0, 0), (0, 1)], nx.grid_2d_graph(1, 2)) == 2
