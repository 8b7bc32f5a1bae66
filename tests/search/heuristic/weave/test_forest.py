import numpy as np

from tourmodel.problem.cycles import trace
from tourmodel.problem.mates import has
from tourmodel.search.heuristic.weave.forest import cut, join, plant, together


def test_counts_cycles_through_random_exchanges():
    rng, nodes = np.random.default_rng(0), np.arange(40)
    mates = np.column_stack([np.roll(nodes, 1), np.roll(nodes, -1)]).astype(np.int32)
    tree, count, counts = plant(trace(mates)), 1, set()
    for _ in range(600):
        a, c = rng.choice(40, 2, replace=False)
        b, d = rng.choice(mates[a]), rng.choice(mates[c])
        if len({a, b, c, d}) == 4 and not has(mates, a, c) and not has(mates, b, d):
            count -= int(cut(tree, mates, a, b)) + int(cut(tree, mates, c, d))
            count += int(join(tree, mates, a, c)) + int(join(tree, mates, b, d))
            cycles = trace(mates)
            assert count == cycles.number
            assert together(tree, a, d) == (cycles.label[a] == cycles.label[d])
            counts.add(count)
    assert len(counts) > 3
