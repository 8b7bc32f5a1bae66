"""A sample of the FHCP Challenge set, in which every graph has a closed tour.

    python -m benchmarks.hard_graphs FOLDER [--stride 25] [--offset 0] [--time-limit 10]

FOLDER holds graph1 to graph1001, as .hcp or .col files. The solver is warm, and reading a file is not timed.
"""

import argparse
import re
from pathlib import Path

import networkx as nx

import tourmodel as tm


def sample(folder, stride, offset):
    numbered = {
        int(match[1]): path
        for path in sorted(folder.iterdir())
        if (match := re.fullmatch(r"graph(\d+)\.(hcp|col)", path.name))
    }
    return [numbered[number] for number in sorted(numbered)][offset::stride]


def read_graph(path):
    """Read here, since not every version reads every dialect of these files."""
    lines = re.findall(r"^e? *(\d+) +(\d+) *$", path.read_text("utf-8"), re.MULTILINE)
    edges = [(int(a), int(b)) for a, b in lines]
    graph = nx.empty_graph(sorted({node for edge in edges for node in edge}))
    graph.add_edges_from(edges)
    return graph


def warm_up(strategy):
    """A small hard graph, the generalised Petersen graph GP(203, 2), loads what the others need."""
    graph = nx.cycle_graph(203)
    for at in range(203):
        graph.add_edges_from([(at, 203 + at), (203 + at, 203 + (at + 2) % 203)])
    tm.solve(tm.Model(graph), strategy=strategy, time_limit=60 if strategy == "auto" else 1)


def run(paths, strategy, time_limit):
    warm_up(strategy)
    print("| Graph | Nodes | Edges | Answer | By | Seconds |\n|---|--:|--:|---|---|--:|")
    solved = 0
    for path in paths:
        model = tm.Model(read_graph(path))
        answer = tm.solve(model, strategy=strategy, time_limit=time_limit)
        solved += answer.status == "tour"
        size = f"{model.board.size:,} | {len(model.board.edges):,}"
        result = f"{answer.status} | {answer.strategy} | {answer.seconds:.1f}"
        print(f"| {path.stem} | {size} | {result} |", flush=True)
    print(f"\n{strategy} solved {solved} of {len(paths)}, at {time_limit:g} s each.\n", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--stride", type=int, default=25)
    parser.add_argument("--offset", type=int, default=0)
    parser.add_argument("--time-limit", type=float, default=10)
    parser.add_argument("--strategy", default="auto")
    options = parser.parse_args()
    if options.stride < 1 or options.offset < 0:
        parser.error("the stride must be at least 1, and the offset at least 0")
    if not (options.folder.is_dir() and (paths := sample(options.folder, options.stride, options.offset))):
        parser.error(f"the sample has no file such as {options.folder / 'graph1.hcp'}")
    run(paths, options.strategy, options.time_limit)


if __name__ == "__main__":
    main()
