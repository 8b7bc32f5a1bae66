import itertools

import numpy as np
import pytest

import tourmodel as tm

MATRIX = np.array([[0, 2, 3, 5], [2, 0, 7, 0], [3, 7, 0, 13], [5, 0, 13, 0]])


def prices(text):
    """The price of each move, by the labels of its nodes."""
    found = {}
    for entry in tm.Model(text, objective="cheapest").costs:
        a, b = entry.get("move") or entry["arc"]
        found |= dict.fromkeys([(a, b), (b, a)] if "move" in entry else [(a, b)], entry["cost"])
    return found


def explicit(numbers, form="FULL_MATRIX", kind="TSP"):
    head = f"NAME: x\nTYPE: {kind}\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {form}\n"
    return f"{head}EDGE_WEIGHT_SECTION\n{' '.join(map(str, numbers))}\nEOF\n"


def placed(kind, *points):
    lines = "".join(f"{node} {point}\n" for node, point in enumerate(points, 1))
    return f"TYPE : TSP\nDIMENSION : {len(points)}\nEDGE_WEIGHT_TYPE : {kind}\nNODE_COORD_SECTION\n{lines}"


@pytest.mark.parametrize("half", ["UPPER", "LOWER"])
@pytest.mark.parametrize("diagonal", ["_", "_DIAG_"])
@pytest.mark.parametrize("order", ["ROW", "COL"])
def test_every_triangle(half, diagonal, order):
    places = [pair if order == "ROW" else pair[::-1] for pair in itertools.product(range(4), repeat=2)]
    places = [(a, b) for a, b in places if (diagonal != "_" if a == b else (a < b) == (half == "UPPER"))]
    text = explicit([MATRIX[place] for place in places], half + diagonal + order)
    assert prices(text) == {(a + 1, b + 1): MATRIX[a, b] for a, b in itertools.permutations(range(4), 2)}


def test_an_atsp_keeps_its_free_moves_and_directions():
    matrix = [[9999, 0, 8, 8], [8, 9999, 0, 8], [8, 8, 9999, 1], [2, 8, 8, 9999]]
    answer = tm.solve(tm.Model(explicit(np.ravel(matrix), kind="ATSP"), objective="cheapest", start=1))
    assert (answer.objective, answer.bound, list(answer.tour)) == (3, 3, [1, 2, 3, 4])


@pytest.mark.parametrize(
    ("kind", "a", "b", "distance"),
    [
        ("EUC_2D", "0 0", "1.5 2", 3),  # a half is rounded up
        ("EUC_3D", "1 1 1", "3 4 7", 7),
        ("CEIL_2D", "0 0", "1 1", 2),
        ("MAN_2D", "0 0", "1.3 -2.3", 4),
        ("MAN_3D", "0 0 0", "1 2 -3", 6),
        ("MAX_2D", "0 0", "1 -2.6", 3),
        ("MAX_3D", "0 0 0", "1 2 5", 5),
        ("ATT", "0 0", "30 11", 11),
        ("GEO", "0.00 -0.30", "0.00 0.30", 112),  # a degree of the equator
        ("GEO", "16.47 96.10", "16.47 94.44", 153),
        ("XRAY1", "1 0 0", "358 2 1", 300),
        ("XRAY2", "0 0 0", "5 9 1", 600),
    ],
)
def test_every_distance(kind, a, b, distance):
    assert prices(placed(kind, a, b))[1, 2] == distance


def test_listed_and_fixed_edges_and_places():
    text = placed("EUC_2D", "0 0", "3 0", "3 4", "0 4")
    model = tm.Model(text + "FIXED_EDGES_SECTION\n1 3\n-1\n", objective="cheapest")
    assert (tm.solve(model).objective, model.board.pos[2].tolist()) == (16, [3, 4])
    assert prices(text + "EDGE_DATA_SECTION\n3 1\n-1\n") == {(1, 3): 5, (3, 1): 5}
    assert tm.Model(placed("GEO", "50 8", "40 9")).board.pos.tolist() == [[8, 50], [9, 40]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (explicit(range(5), "UPPER_ROW"), "line 6: UPPER_ROW of 4 nodes has 6 weights, but there are 5"),
        (explicit([1, 2, "3x", 4], "UPPER_ROW"), "line 7: '3x' is not a number"),
        (explicit(range(16)), "from 1 to 2 and back differ.*ATSP"),
        (explicit(range(6), "DIAGONAL"), "EDGE_WEIGHT_FORMAT is 'DIAGONAL'"),
        (explicit(range(16), kind="SOP"), "only TSP, ATSP and HCP"),
        (explicit([1.5] * 6, "UPPER_ROW"), "1-2 weighs 1.5.*multiply every weight by 10$"),
        (placed("SPECIAL", "0 0"), "EDGE_WEIGHT_TYPE is 'SPECIAL'"),
        (placed("EUC_3D", "0 0"), "3 coordinates"),
        (placed("EUC_2D", "0 0", "1e200 0"), "weighs inf"),
        ("TYPE: TSP\nDIMENSION: 5001\nEDGE_WEIGHT_TYPE: GEO\n", "5,001 nodes, and the limit is 5,000"),
    ],
    ids=lambda value: value[-20:],
)
def test_refusals(text, message):
    with pytest.raises(tm.InputError, match=message):
        prices(text)
