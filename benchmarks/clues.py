"""Sparse clue puzzles, beside a one-hot CP-SAT model such as a capable user would write.

    python -m benchmarks.clues [--puzzles 2] [--seed 0] [--time-limit 10] [--only king]

Each puzzle is cut from a fresh tour, which random rotations have shuffled. Both sides are warm, have one
worker, and are timed from the model to the tour. A puzzle left undecided counts as the time limit.
"""

import argparse
import random
import time

import networkx as nx
from ortools.sat.python import cp_model

import tourmodel as tm

# The piece, the side of the board, and the share of squares that have a clue.
KINDS = [
    ("knight", 8, 0.12),
    ("knight", 10, 0.15),
    ("knight", 12, 0.2),
    ("knight", 16, 0.25),
    ("king", 10, 0.15),
    ("king", 15, 0.2),
    ("king", 20, 0.25),
    ("king", 30, 0.3),
    ("wazir", 10, 0.1),
    ("wazir", 15, 0.1),
]
ROTATIONS = 100  # for each square


def shuffled_tour(model, rng):
    """Join an end of the path to one of its neighbours, and drop the move that closed the loop. Repeat."""
    graph = {square: list(others) for square, others in model.graph.adjacency()}
    path, left = tm.solve(model).tour.squares, ROTATIONS * len(graph)
    while left > 0 or (model.closed and path[0] not in graph[path[-1]]):
        if rng.random() < 0.5:
            path.reverse()
        after = path.index(rng.choice(graph[path[-1]])) + 1
        path[after:] = reversed(path[after:])
        left -= 1
    return path


def puzzle(model, share, seed):
    """The first step, the last, and others at random."""
    rng = random.Random(seed)
    path = shuffled_tour(model, rng)
    steps = [1, len(path), *rng.sample(range(2, len(path)), round(share * len(path)) - 2)]
    return model.replace(clues={path[step - 1]: step for step in steps})


def one_hot(model, time_limit):
    """Whether CP-SAT finds an open tour, with a Boolean for each square and step that distances allow."""
    graph, clues, size = model.graph, model.clues, len(model.graph)
    homes = {step: square for square, step in clues.items()}
    distances = {step: nx.single_source_shortest_path_length(graph, homes[step]) for step in homes}
    has_colours = nx.is_bipartite(graph)

    def is_in_reach(square, step, clue):
        spare = abs(step - clue) - distances[clue][square]
        return spare >= 0 and not (has_colours and spare % 2)

    sat, at = cp_model.CpModel(), {}
    steps_of = {square: [] for square in graph}
    for step in range(1, size + 1):
        nearest = max(clue for clue in homes if clue <= step), min(clue for clue in homes if clue >= step)
        free = [homes[step]] if step in homes else [square for square in graph if square not in clues]
        squares = [square for square in free if all(is_in_reach(square, step, clue) for clue in nearest)]
        for square in squares:
            at[square, step] = sat.new_bool_var("")
            steps_of[square].append(step)
        sat.add_exactly_one(at[square, step] for square in squares)
    for square, steps in steps_of.items():
        sat.add_exactly_one(at[square, step] for step in steps)
    for (square, step), here in at.items():
        for other in (step - 1, step + 1):
            if 1 <= other <= size:
                sat.add_bool_or([~here, *(at[near, other] for near in graph[square] if (near, other) in at)])
    arcs = {(a, b): sat.new_bool_var("") for a in graph for b in graph[a]}
    for square in graph:
        sat.add(sum(arcs[square, near] for near in graph[square]) == int(square != homes[size]))
        sat.add(sum(arcs[near, square] for near in graph[square]) == int(square != homes[1]))
    for (a, b), arc in arcs.items():
        for one, other, ahead in ((a, b, 1), (b, a, -1)):
            for step in steps_of[one]:
                follows = [at[other, step + ahead]] if (other, step + ahead) in at else []
                sat.add_bool_or([~arc, ~at[one, step], *follows])
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 0
    solver.parameters.cp_model_presolve = False
    solver.parameters.max_time_in_seconds = time_limit
    return solver.solve(sat) == cp_model.OPTIMAL


def auto(model, time_limit):
    return tm.solve(model, time_limit=time_limit).status == "tour"


def race(way, puzzles, time_limit):
    """The seconds in all, and how many were solved."""
    seconds = solved = 0
    for model in puzzles:
        began = time.perf_counter()
        is_solved = way(model.replace(piece=model.piece.spec), time_limit)  # with its graph yet to build
        seconds += time.perf_counter() - began if is_solved else time_limit
        solved += is_solved
    return seconds, solved


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--puzzles", type=int, default=2, help="of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--time-limit", type=float, default=10, help="seconds for each puzzle")
    parser.add_argument("--only", default="", help="the name of a piece")
    options = parser.parse_args()
    warm_up = puzzle(tm.Model("12x12", piece="king", closed=False), 0.1, "warm-up")
    for way in (auto, one_hot):
        way(warm_up, 60)
    print("| Puzzle | Clues | tourmodel | Solved | One-hot CP-SAT | Solved | Ratio |")
    print("|---" * 7 + "|")
    totals = [0, 0, 0, 0]

    def report(name, clues, ours, our_count, theirs, their_count):
        times = f"{ours:.2f} s | {our_count} | {theirs:.2f} s | {their_count}"
        print(f"| {name} | {clues} | {times} | {theirs / ours:.1f} |", flush=True)

    kinds = [kind for kind in KINDS if options.only in ("", kind[0])]
    for piece, side, share in kinds:
        model = tm.Model(f"{side}x{side}", piece=piece, closed=False)
        puzzles = [puzzle(model, share, f"{options.seed} {number}") for number in range(options.puzzles)]
        row = [*race(auto, puzzles, options.time_limit), *race(one_hot, puzzles, options.time_limit)]
        report(f"{piece} {side}x{side}", len(puzzles[0].clues), *row)
        totals = [total + figure for total, figure in zip(totals, row, strict=True)]
    report(f"all {len(kinds) * options.puzzles}", "", *totals)


if __name__ == "__main__":
    main()
