"""`cheapest` on TSPLIB beside LKH, fast-tsp and PyVRP, each on one thread and given the same time.

    python -m benchmarks.cheapest FOLDER [NAME...] [--peers PYTHON] [--seconds 2] [--seed 0]

FOLDER is TSPLIB95/ of pdrozdowski/TSPLib.Net. PYTHON is an interpreter that has elkai, fast-tsp and pyvrp.
Figures are percentages over the published optimum. The solvers are warm, and reading a file is not timed.
elkai's LKH takes no time limit, so its one run has a table of its own, where tourmodel gets as long.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

NAMES = ["kroA100", "a280", "pcb442", "rat783", "pr1002", "pr2392", "ftv170", "rbg443"]
LKH_LIMIT = 20  # seconds after which its run is given up


def by_lkh(matrix, seconds, seed):
    import elkai

    problem, began = elkai.DistanceMatrix(matrix.tolist()), time.perf_counter()
    return problem.solve_tsp(runs=1)[:-1], time.perf_counter() - began


def by_fast_tsp(matrix, seconds, seed):
    import fast_tsp

    return fast_tsp.find_tour(matrix, seconds), seconds


def by_pyvrp(matrix, seconds, seed):
    import pyvrp
    from pyvrp.stop import MaxRuntime

    places = [pyvrp.Location(0, 0) for _ in matrix]
    clients = [pyvrp.Client(place) for place in range(1, len(matrix))]
    data = pyvrp.ProblemData(
        places, clients, [pyvrp.Depot(0)], [pyvrp.VehicleType(1)], [matrix], [0 * matrix]
    )
    (route,) = pyvrp.solve(data, MaxRuntime(seconds), seed=seed, display=False).best.routes()
    return [0, *(visit.idx + 1 for visit in route if visit.is_client())], seconds


PEERS = {"lkh": by_lkh, "fast-tsp": by_fast_tsp, "pyvrp": by_pyvrp}


class Instance:
    def __init__(self, name, options):
        import tourmodel as tm
        from tourmodel.problem.problem import Problem

        path = next(path for path in sorted(options.folder.glob(f"*tsp/{name}.*")) if "tour" not in path.name)
        optima = path.with_name("bestSolutions.txt").read_text("utf-8")
        self.optimum = int(re.search(rf"(?m)^{name}\s*:\s*(\d+)", optima)[1])
        self.model, self.options = tm.Model(path, objective="cheapest"), options
        problem = Problem(self.model)
        self.matrix = np.zeros((problem.graph.size,) * 2, np.int64)
        self.matrix[problem.graph.moves.origins(), problem.graph.moves.to] = problem.prices

    def excess(self, value):
        return "no tour" if value is None else f"{100 * (value / self.optimum - 1):.2f}"

    def ours(self, seconds):
        """The excess of the tour, and of the bound."""
        import tourmodel as tm

        answer = tm.solve(self.model, time_limit=seconds, seed=self.options.seed, workers=1)
        is_proved = answer.objective == answer.bound
        bound = f"proved in {answer.seconds:.1f} s" if is_proved else self.excess(answer.bound or 0)
        return self.excess(answer.objective), bound

    def theirs(self, peer, seconds):
        """The excess of the peer's tour, which is priced here, and its time."""
        if peer == "fast-tsp" and (self.matrix != self.matrix.T).any():
            return "symmetric only", seconds
        with tempfile.TemporaryDirectory() as folder:
            np.save(path := Path(folder, "matrix.npy"), self.matrix)
            command = [
                self.options.peers,
                __file__,
                "--peer",
                peer,
                path,
                str(seconds),
                str(self.options.seed),
            ]
            try:
                output = subprocess.check_output(command, timeout=LKH_LIMIT if peer == "lkh" else None)
            except subprocess.TimeoutExpired:
                return "unfinished", LKH_LIMIT
        order, seconds = json.loads(output)
        if sorted(order) != list(range(len(self.matrix))):
            return "no tour", seconds
        return self.excess(self.matrix[order, np.roll(order, -1)].sum()), seconds


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=NAMES, metavar="NAME")
    parser.add_argument("--peers", default=sys.executable, metavar="PYTHON")
    parser.add_argument("--seconds", type=float, nargs="+", default=[2])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for name in ("att48", "ftv70"):  # these load every kernel
        Instance(name, options).ours(None)
    instances = {name: Instance(name, options) for name in options.names}
    print("| Instance | Seconds | fast-tsp | PyVRP | tourmodel | Its bound |\n|---|--:|--:|--:|--:|--:|")
    for name, instance in instances.items():
        for seconds in options.seconds:
            theirs = [instance.theirs(peer, seconds)[0] for peer in ("fast-tsp", "pyvrp")]
            print_row(name, f"{seconds:g}", *theirs, *instance.ours(seconds))
    print("\n| Instance | Seconds | LKH | tourmodel | Its bound |\n|---|--:|--:|--:|--:|")
    for name, instance in instances.items():
        excess, seconds = instance.theirs("lkh", 0)
        print_row(name, f"{seconds:.2f}", excess, *instance.ours(seconds))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--peer"]:
        peer, path, seconds, seed = sys.argv[2:]
        print(json.dumps(PEERS[peer](np.load(path), float(seconds), int(seed))))
    else:
        main()
