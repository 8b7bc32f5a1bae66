"""Small models, and random expressions about their tours."""

import itertools
import random

import networkx as nx

from tourmodel import InputError, Model
from tourmodel.search.exact import backtrack
from tourmodel.search.job import Job

MOST_TOURS = 120  # numbered, before any rule of one's own
BOARDS = [
    {"board": "2x3", "piece": "king"},
    {"board": "2x2", "piece": "king"},
    {"board": "3x3", "piece": "wazir"},
    {"board": "2x4", "piece": "wazir"},
    {"board": "3x4", "piece": "wazir"},
    {"board": "3x4"},
    {"board": "3x3", "piece": "king", "holes": ["b3", "a1"]},
    {"board": "1x5", "piece": "0,1 0,2"},
    {"board": "2x3", "piece": "wazir", "tiling": "hex"},
    {"board": "2x2x2", "piece": "wazir"},
    {"board": "2x3", "piece": "wazir", "wrap": "cylinder"},
    {"board": nx.wheel_graph(5)},
]


def small_model(dice):
    """One that has a few tours."""
    while True:
        try:
            model = Model(**dice.choice(BOARDS), closed=dice.random() < 0.6)
            squares = list(model.graph)
            moves = dice.sample(list(model.graph.edges), 3)
            extras = {
                "start": dice.choice(squares),
                "end": dice.choice(squares),
                "forbid": moves[:1],
                "one_way": moves[1:2],
                "costs": [{"arc" if dice.random() < 0.5 else "move": list(moves[2]), "cost": 4}],
            }
            keys = {key: value for key, value in extras.items() if dice.random() < 0.2}
            if dice.random() < 0.5:
                keys["visit"] = dice.sample(squares, dice.choice([0, 0, 1, 2]))
            model = model.replace(**keys)
        except InputError:
            continue
        if 2 <= len(list(itertools.islice(backtrack.tours(model, Job()), MOST_TOURS))) < MOST_TOURS:
            return model


class Expressions:
    def __init__(self, dice, model):
        self.dice, self.model = dice, model
        self.has_steps = dice.random() < 0.5  # without them, clauses have no directions

    def square(self):
        return f"squares[{self.dice.randrange(self.model.board.size)}]"

    def move(self):
        move = f"moves[{self.dice.randrange(len(self.model.moves.pairs()))}]"
        return ", ".join(self.dice.sample([f"{move}[0]", f"{move}[1]"], 2))

    def fact(self, square):
        facts = [f"visited({square})", f"uses({self.move()})"]
        if self.has_steps:
            facts += [f"goes({self.move()})", f"step({square}) % 2 == 0"]
        if self.model.geometry.has_turns:
            angle = self.dice.choice(["== 90", "< 90", ">= 60", "== 0", "!= 180"])
            facts += [f"turns({square})", f"straight({square})", f"angle({square}) {angle}"]
        return self.dice.choice(facts)

    def measure(self, square):
        measures = ["length", "cost", f"sum({self.fact('t')} for t in squares)", self.fact(square)]
        if self.has_steps:
            measures += [f"step({square})"] * 4
        if self.model.geometry.has_turns:
            measures.append(f"angle({square}) // 30")
        if self.model.is_flat and self.model.tiling == "square":
            measures += ["crossings", f"run({square}, (0, 1))"]
            measures.append(f"sum(run({square}, leap) for leap in [(0, 1), (0, -1), (1, 0), (-1, 0)])")
        return f"({self.dice.choice(measures)})"

    def number(self, depth):
        if not depth:
            return self.measure(self.square())
        dice, a, b = self.dice, self.number(depth - 1), self.number(self.dice.randrange(depth))
        constant = dice.choice([-3, -2, 2, 3, 5])
        return dice.choice(
            [
                f"({a} + {constant} * {b})",
                f"({a} - {b})",
                f"({a} * ({b} - 2))",
                f"(({a} - 4) // {constant})",
                f"(({a} - {b}) % {constant})",
                f"abs({a} - {b})",
                f"min({a}, {b})",
                f"max({a}, {b}, 1)",
                f"({a} if {self.truth(depth - 1)} else {b})",
                f"sum({self.measure('s')} for s in squares[::2] if {self.fact('s')})",
                f"(1000003 * {a} - 999983 * {b})",
            ]
        )

    def truth(self, depth):
        if not depth:
            return f"({self.fact(self.square())})"
        dice, comparison = self.dice, self.dice.choice(["==", "!=", "<", "<=", ">", ">="])
        a, b, p, q = (make(dice.randrange(depth)) for make in [self.number] * 2 + [self.truth] * 2)
        return dice.choice(
            [
                f"({a} {comparison} {b})",
                f"({self.number(depth - 1)} {comparison} {dice.randrange(5)})",
                f"(not {p})",
                f"({p} and {q})",
                f"({p} or {a} {comparison} 2)",
                f"(not ({p} and {a} {comparison} {b}))",
                f"({p} == {q})",
                f"all({self.fact('s')} for s in squares[1::2] if {self.fact('s')})",
                f"different([{a}, {b}, {self.number(0)}])",
                f"({a} in (0, 2, 3))",
            ]
        )


def with_constraint(seed):
    """A model and its tours by the oracle. Mostly, its constraint keeps some tours and rules out others."""
    dice = random.Random(seed)
    model = small_model(dice)
    total = len(set(map(identity, backtrack.tours(model, Job()))))
    for _ in range(1 if seed % 5 == 0 else 8):
        ruled = model.replace(constraints=[Expressions(dice, model).truth(dice.randint(1, 3))])
        tours = list(backtrack.tours(ruled, Job()))
        if 0 < len(set(map(identity, tours))) < total:
            break
    return ruled, tours


def with_objective(seed):
    """A model and its optimum by the oracle."""
    dice = random.Random(seed)
    model = small_model(dice)
    sense, number = dice.choice(["minimize", "maximize"]), Expressions(dice, model).number(dice.randint(0, 2))
    model = model.replace(objective=f"{sense} {number}")
    return model, backtrack.search(model, Job()).value


def identity(tour):
    """A count takes tours with the same squares and moves for one."""
    moves = itertools.pairwise(tour.line.tolist())
    return frozenset(tour.cells.tolist()), frozenset(map(frozenset, moves))
