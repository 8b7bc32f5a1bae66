"""Small models with random expressions, and every route on them."""

import random
import re

import networkx as nx

import tourmodel as tm

BOARDS = [
    {"board": "2x3", "piece": "king"},
    {"board": "3x3", "piece": "wazir"},
    {"board": "2x4", "piece": "wazir", "forbid": [["b1", "b2"]]},
    {"board": "3x3", "piece": "king", "holes": ["b3", "a1", "c3"]},
    {"board": "3x4"},
    {"board": "1x5", "piece": [[0, 1], [0, 2]]},
    {"board": "2x3", "piece": "wazir", "wrap": "cylinder"},
    {"board": "2x3", "piece": "wazir", "wrap": "mobius"},
    {"board": "3x2", "piece": "wazir", "tiling": "hex"},
    {"board": "2x2x2", "piece": "wazir"},
    {"board": nx.wheel_graph("abcde")},
]


def random_model(rng, boards=BOARDS):
    """It has the maps `number` and `letter`, prices, and the definitions `twice(x)` and `stops`."""
    model = tm.Model(**rng.choice(boards), closed=rng.random() < 0.5, visit=rng.choice([None, []]))
    places, moves = model.board.squares(range(model.board.mask.size)), list(model.graph.edges)
    return model.replace(
        maps={
            "number": {place: rng.randint(-2, 4) for place in places},
            "letter": {place: rng.choice("xyz") for place in rng.sample(places, len(places) - 1)},
        },
        costs=[
            {rng.choice(["move", "arc"]): move, "cost": rng.randint(0, 5)} for move in rng.sample(moves, 2)
        ],
        define={"twice(x)": "x + x", "stops": "[s for s in squares if visited(s)]"},
    )


def some_routes(model, rng, most):
    """Tours of the model, if its own rules are left aside."""
    paths = found = [[square] for square in model.graph]
    while paths := [[*path, to] for path in paths for to in model.graph[path[-1]] if to not in path]:
        found = found + paths
    whole = [
        path
        for path in found
        if (len(path) == model.board.size or not model.covers_all)
        and (not model.closed or (len(path) > 2 and model.graph.has_edge(path[0], path[-1])))
    ]
    chosen = rng.sample(whole, min(most, len(whole)))
    return [tm.Tour(model, list(map(model.board.cell, path))) for path in chosen]


class Writer:
    """Writes expressions that have a value on every tour, from `FORMS`."""

    def __init__(self, model, rng: random.Random):
        self.rng, self.variables = rng, []
        axes, has_leaps = len(model.board.shape), not model.is_graph
        self.forms = {kind: (list(plain), list(nested)) for kind, (plain, nested) in FORMS.items()}
        if has_leaps:
            self.forms["d"] = ([str(leap) for leap in model.piece.directions(axes)] + [str((1,) * axes)], [])
            self.forms["n"][0].append("run({s}, {d})")
            self.forms["s"][1].append("({s} + {d})")
            self.forms["S"][0].append("ray({q}, {d})")
        if model.geometry.has_turns:
            self.forms["t"][0].extend(["straight({s})", "turns({s})", "(angle({s}) == 90)"])
            self.forms["n"][0].append("angle({s})")
        if model.is_flat:
            self.forms["n"][0].append("crossings")
            self.forms["S"][0].extend(["rows[0]", "columns[-1][::-1]"])
        self.forms["q"] = ([f"squares[{at}]" for at in range(model.board.size)], [])

    def write(self, kind, depth):
        plain, nested = self.forms[kind]
        if kind == "s" and self.variables and self.rng.random() < 0.7:
            return self.rng.choice(self.variables)
        text, *parts = self.rng.choice(nested if nested and depth > self.rng.random() else plain).split("{")
        for part in parts:
            inner, rest = part.split("}")
            text += (self.loop(inner[1], depth - 1) if "*" in inner else self.write(inner, depth - 1)) + rest
        return text

    def loop(self, kind, depth):
        source, name = self.write("S", depth - 1), f"v{len(self.variables)}_"
        self.variables.append(name)
        guard = f" if {self.write('t', depth - 1)}" if self.rng.random() < 0.6 else ""
        text = f"{self.write(kind, depth)} for {name} in {source}{guard}"
        self.variables.pop()
        return text


# For each kind: the forms that end the nesting, and those that go on. {*n} is a generator of numbers.
# The kinds are constants, comparisons, squares, lists of squares, marks, numbers and truth values.
FORMS = {
    "k": (["-3", "-2", "-1", "1", "2", "3", "5"], []),
    "c": (["<", "<=", "==", "!=", ">", ">="], []),
    "s": (["{q}"], ["{q}", "{q}", "({s} if {t} else {s})"]),
    "S": (
        ["squares[:3]", "near({q})", "where(letter, 'x')", "regions(letter)[0]", "[{q}, {q}]"],
        ["stops", "near({s})", "[{*s}]", "({S} + {S})", "({S} if {t} else [])"],
    ),
    "m": (["letter[{q}]", "'x'", "None"], ["({m} if {t} else {m})", "({t} and {m})", "{n}", "{s}"]),
    "n": (
        ["{k}", "0", "step({s})", "step({s})", "length", "cost", "number[{q}]", "{t}"],
        [
            *("({n} + {n})", "({n} - {n} + {n})", "({n} * {n})", "({k} * {n})", "(-{n})", "twice({n})"),
            *("({n} // {k})", "({n} % {k})", "abs({n} - {n})", "({n} if {t} else {n})", "({k}) ** 2"),
            *("({n} and {n})", "({n} or {n} or {n})", "({t} and {n})", "[{n}, {n}][-1]"),
            *("sum({*n})", "sum({*t})", "len([{*m}])", "min({n}, {n})", "max({n}, {n}, {n})"),
            *("max([{*n}] + [{n}])", "min([{n}] + [{*n}])", "min({*n})"),
            "max({*n})",
        ],
    ),
    "t": (
        ["visited({s})", "uses({s}, {s})", "goes({s}, {s})", "uses(moves[1][0], moves[1][1])", "True"],
        [
            *("({n} {c} {n})", "({n} {c} {n})", "({n} {c} {k})", "({n} {c} {n} {c} {n})", "({m} == {m})"),
            *("(not {t})", "(not {n})", "({t} and {t})", "({t} or {t})", "({t} if {t} else {t})"),
            *(
                "all({*t})",
                "any({*t})",
                "all([{*n}])",
                "(not [{*n}])",
                "any(goes(b, a) for a, b in moves[:3])",
            ),
            *("same({*n})", "same({*m})", "different({*n})", "different({*m})", "different([{n}, {n}, {n}])"),
            *("({n} in [{n}, {k}])", "({s} not in {S})", "({n} in range(-2, 7, {k}))", "({m} in ({*m}))"),
            *(
                "(({n}, {n}) {c} ({n}, {n}))",
                "([{n}] {c} [{n}, {n}])",
                "({S} == {S})",
                "(({t} and {m}) is None)",
            ),
            "all({t} for a, b in moves[:4] if uses(a, b) for c in near(b) if visited(c))",
        ],
    ),
}


def with_expression(model, rng, depth=3):
    """The model with one random constraint and one random objective."""
    while True:
        writer = Writer(model, rng)
        try:
            return model.replace(
                constraints=[writer.write("t", depth)], objective=f"maximize {writer.write('n', depth)}"
            )
        except tm.InputError as error:
            if not re.search(r"nothing to choose from|beyond 10\*\*15", str(error)):
                raise
