import gzip
import tracemalloc

import networkx as nx
import numpy as np
import pytest

import tourmodel as tm
from tests.graphs import weights
from tourmodel import InputError
from tourmodel.board.readers.sources import read_board

RING = [[0, 1], [0, 3], [1, 2], [2, 3]]
HCP = "NAME: ring\nTYPE : HCP\nDIMENSION: 4\nEDGE_DATA_FORMAT: {}\nEDGE_DATA_SECTION\n{}"
EDGES = HCP.format("EDGE_LIST", "1 2\n2 3\n3 4\n4 1\n-1\n")


def graphml(graph):
    return '<?xml version="1.0" encoding="utf-8"?>\n' + "\n".join(nx.generate_graphml(graph)) + "\n"


@pytest.mark.parametrize(
    "text",
    [
        EDGES + "EOF\n",
        HCP.format("edge_list", "1 2\n2 3\n3 4\n4 1\nEOF").lower(),
        HCP.format("EDGE_LIST", "1 2  2 3\n3 4  4 1 -1"),
        HCP.format("ADJ_LIST", "1 2 4 -1\n3 2 4 -1\n-1\n"),
        HCP.format("ADJ_LIST", "1 2 4 -1\n2 3 -1\n3 4 -1\n4 -1\n"),
        "c a ring\np edge 4 4\ne 1 2\ne 2 3\n\ne 3 4 7\ne 4 1",
        "p 4 4\nc a ring\ne 1 2\ne 2 3\ne 3 4\ne 4 1",
        "p col 4 4\n" + "".join(f"e {a} {a % 4 + 1}\ne {a % 4 + 1} {a}\n" for a in range(1, 5)),
    ],
)
def test_numbered_nodes(text):
    board = read_board(text).board
    assert (list(board.labels), board.edges.tolist()) == ([1, 2, 3, 4], RING)


@pytest.mark.parametrize("heading", ["FIXED_EDGES :", "FIXED_EDGES_SECTION"])
def test_tsplibs_fixed_edges_and_display_data(heading):
    places = "DISPLAY_DATA_SECTION\n2 1.5 0\n1 0 0\n3 1 1e1\n4 -1 1\n"
    reading = read_board(f"{EDGES}{heading}\n4 1\n-1\n{places}EOF\n")
    assert reading.require.tolist() == [[0, 3]]
    assert reading.board.pos.tolist() == [[0, 0], [1.5, 0], [1, 10], [-1, 1]]


def test_dimacs_weights_and_arcs():
    assert weights(read_board("p edge 3 2\ne 2 1 2.5\ne 2 3\n")) == [[0, 1, 2.5]]
    reading = read_board("p sp 3 3\na 1 2 9\na 2 1 8\na 3 2 7\n")
    assert (reading.one_way.tolist(), reading.weights.values.tolist()) == ([[2, 1]], [9, 8, 7])


def test_declared_nodes_are_never_listed():
    tracemalloc.start()
    model = tm.Model("p edge 3000000 1\ne 1 2\n", start="2999999", holes=[7])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (model.start_cell, peak < 5 * 3_000_000) == (2_999_998, True)


@pytest.mark.parametrize("size", [2, 4, 10, 60, 70])
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("write", [nx.to_graph6_bytes, nx.to_sparse6_bytes])
def test_graph6_and_sparse6(tmp_path, write, header, size):
    graph = nx.gnp_random_graph(size, 0.6, seed=size + 1)
    (path := tmp_path / "graph.txt").write_bytes(write(graph, header=header))
    board = tm.load(path).board
    assert (board.size, board.edges.tolist()) == (size, sorted(map(sorted, graph.edges)))


def test_graphml_with_directions_weights_and_places(tmp_path):
    graph = nx.DiGraph()
    graph.add_nodes_from([("é", {"x": 1.0, "y": 2.0}), ("b", {"x": 3.0, "y": 4.0})])
    graph.add_edge("b", "é", Weight=3)
    (path := tmp_path / "graph.graphml.gz").write_bytes(gzip.compress(graphml(graph).encode()))
    reading = read_board(path)
    assert (reading.board.labels, reading.board.pos.tolist()) == (["é", "b"], [[1, 2], [3, 4]])
    assert (reading.one_way.tolist(), weights(reading)) == ([[1, 0]], [[1, 0, 3]])


GRAPHML = graphml(nx.cycle_graph(4))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HCP.format("EDGE_LIST", "1 2\n2 3\n"), "line 7: the file is cut short"),
        (HCP.format("ADJ_LIST", "1 2 4 -1\n2 3 -1\n"), "line 7: the file is cut short"),
        (HCP.format("ADJ_LIST", "1 2 4\n2 3\n3 4\n-1\nEOF"), "must end with -1"),
        (HCP.format("EDGE_LIST", "1 2\n2 5\n-1"), "line 7: there is no node 5"),
        (HCP.format("EDGE_LIST", "1 2\n2\n3\n-1"), "line 7: an edge needs two nodes"),
        (HCP.format("EDGE_LIST", "1 2 3\n2 3 4\n-1"), "line 6: an edge needs two nodes"),
        (EDGES + "1 3\n-1\n", "line 11: there are more edges after"),
        (EDGES + "EOF\n" + EDGES, "line 12: .* comes after EOF"),
        (EDGES + "FIXED_EDGES :\n1 2\n", "cut short"),
        (EDGES + "FIXED_EDGES :\n1 2\n3 1\n-1", "line 13: the fixed edge 1 3 is not among"),
        (EDGES + "DISPLAY_DATA_SECTION\n1 0 0\n", "DIMENSION is 4, but this places 1 node"),
        (EDGES + "DEPOT_SECTION\n1\n-1", "line 11: DEPOT_SECTION is not read"),
        ("TYPE: TSP\nDIMENSION: 3\nNODE_COORD_SECTION\n1 0 0\n", "DIMENSION is 3, but this places 1"),
        ("p edge 4 4\ne 1 2\n", "promises 4 edges, but there are 1"),
        ("p edge 4 2\ne 1 2\ne 2\n", "line 3"),
        ("p edge 4 1\ne 1 2 x\n", "line 2"),
        ("p edge 4 1\ne 0 1\n", "line 2: there is no node 0"),
        ("p edge 2 1\ne 1 2\np edge 2 0\n", "line 3: a second graph"),
        ("p cnf 4 1\n1 -2 0\n", "the problem is 'cnf'"),
        ("p edge 999999999 0\n", "limit"),
        (">>graph6<<IheA@GU\n", "cut short"),
        ("IheA@GUAo\nIheA@GUAo\n", "2 graphs"),
        (":~~??WXG?_\n", "limit"),
        (GRAPHML[:-30], "cut short"),
        (GRAPHML.replace('<node id="2" />', ""), "names '2', which is not among"),
        (GRAPHML.replace("</graphml>", '<graph edgedefault="undirected"></graph></graphml>'), "second graph"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_file_is_never_half_read(text, message):
    with pytest.raises(InputError, match=message):
        read_board(text)


PAIRS = [(1, 2), (2, 3), (3, 4), (4, 1)]


def lines(form):
    return "".join(form.format(*pair) + "\n" for pair in PAIRS)


@pytest.mark.parametrize(
    "given",
    [
        *map(lines, ["{} {}", "{},{}", "{};{};", "{}\t{}", "{}-{}", "{} -- {};", "({}, {})", "{} {} {{}}"]),
        *map(lines, ['"{}","{}"', "{}.0 {}.0", "{} <-> {}", "| {} | {} |", "{} {}  # a road"]),
        *(head + lines("{} {}") for head in ["4\n", "4 4\n", "4\n4\n", "# a ring\n", "My ring\n\n", "u v\n"]),
        "Ring of 4,\nsource,target\n" + lines("{},{}"),
        f"edges = {PAIRS}\n",
        "[\n" + lines("  [{}, {}],") + "]\n",
        "1: 2 4\n2: 3\n3: 4\n",
        PAIRS,
        np.array(PAIRS),
    ],
    ids=str,
)
def test_a_list_of_edges_however_it_is_written(given):
    reading = read_board(given, read="edges")
    assert (list(reading.board.labels), reading.board.edges.tolist()) == ([1, 2, 3, 4], RING)
    assert reading.one_way is reading.weights is None


def test_edges_with_names_arrows_and_weights():
    reading = read_board("From;To;km\nNew York;Boston;3,5\nBoston;Lyon;4\n", read="edges")
    assert reading.board.labels == ["New York", "Boston", "Lyon"]
    assert weights(reading) == [[0, 1, 3.5], [1, 2, 4]]
    assert read_board("a -> b\nb - c\n", read="edges").one_way.tolist() == [[0, 1]]
    assert weights(read_board("1 2 {'weight': 7}\n", read="edges")) == [[0, 1, 7]]
    assert read_board("5 4\n" + lines("{} {}"), read="edges").board.size == 5


MATRIX = nx.to_numpy_array(nx.cycle_graph(4), dtype=int)


def matrix(between=" ", line="{1}", cell="{}"):
    return "".join(
        line.format("abcd"[at], between.join(map(cell.format, row)), at) + "\n"
        for at, row in enumerate(MATRIX)
    )


@pytest.mark.parametrize(
    "given",
    [
        *map(matrix, [" ", "", ",", ";", "\t"]),
        *(head + matrix() for head in ["4\n", "4 4\n", "A ring of 4 nodes\n\n", "  a b c d\n", "# ring\n"]),
        "4\n" + matrix(""),
        matrix(line="{0} {1}"),
        "  a b c d\n" + matrix(line="{0} {1}") + "Drawn in 1859\n",
        "  | a b c d\n--+--------\n" + matrix(line="{0} | {1}"),
        ",0,1,2,3\n" + matrix(",", "{2},{1}"),
        "node,a,b,c,d\n" + matrix(",", "{0},{1}"),
        matrix(",").replace("0", ""),
        matrix(cell="{:.18e}"),
        f"{MATRIX}\n",
        f"{MATRIX!r}\n",
        f"adj = {MATRIX.tolist()}\n",
        "int g[4][4] = {\n" + matrix(", ", "  {{{1}}},") + "};\n",
        MATRIX,
        MATRIX.astype(bool).tolist(),
    ],
    ids=str,
)
def test_an_adjacency_matrix_however_it_is_written(given):
    reading = read_board(given, read="adjacency")
    assert (reading.board.size, reading.board.edges.tolist()) == (4, RING)
    assert reading.one_way is reading.weights is None


def test_an_asymmetric_matrix_has_one_way_moves_and_weights():
    reading = read_board("  x y z\nx 0 2 -\ny 3 0 4\nz 5 inf 0\n", read="adjacency")
    assert (reading.board.labels, reading.one_way.tolist()) == (["x", "y", "z"], [[1, 2], [2, 0]])
    assert weights(reading) == [[0, 1, 2], [1, 0, 3], [1, 2, 4], [2, 0, 5]]


@pytest.mark.parametrize(
    ("given", "read", "message"),
    [
        ("1 2\n2 3 4\n3 1\n", "edges", "line 2: '2 3 4' is not an edge"),
        ("1 2\n2 3\n3\n", "edges", "line 3"),
        ("1 2\nand then\n2 3 x\n3 1\n", "edges", "line 3"),
        ("4 6\n" + lines("{} {}"), "edges", "line 1 promises 6 edges, but there are 4"),
        ("3\n" + lines("{} {}"), "edges", "line 4: there is no node 4"),
        ("4 3\n3 2\n2 1\n1 4\n", "edges", "line 1: is '4 3' an edge"),
        ("5\n" + matrix(), "adjacency", "line 1 promises 5 nodes"),
        (matrix()[:-8], "adjacency", "line 1 has 4 entries, but the matrix has 3 rows"),
        (matrix() + "2 1\n", "adjacency", "has 5 rows"),
        (matrix().replace("1", "l", 1), "adjacency", "line 1: 'l' is not a number"),
        (-2 * MATRIX, "adjacency", "holds -2"),
        ("8x8", "edges", "only one way"),
        ("..\n..\n", "order", "numbers 1, 2, 3"),
        ("..\n..\n", "edge", "Did you mean 'edges'"),
        (lines("{} {}") + "1 3\n", None, "--read edges"),
        ("a b\nb c\nc d\nd a\n", None, "--read edges"),
        ("0 5 7\n5 0 9\n7 9 0\n", None, "--read adjacency"),
    ],
    ids=str,
)
def test_what_is_no_such_list_is_refused(given, read, message):
    with pytest.raises(InputError, match=message):
        read_board(given, read=read)


def test_a_matrix_of_bits_is_a_map_whose_note_names_the_other_way():
    reading = read_board("4\n" + matrix())
    assert (reading.board.shape, reading.note.endswith("add --read adjacency")) == ((4, 4), True)


def test_a_model_file_says_how_to_read_its_board(tmp_path):
    (tmp_path / "ring.txt").write_text(lines("{} {}"))
    (tmp_path / "ring.toml").write_text('board = "ring.txt"\nread = "edges"\n')
    assert tm.load(tmp_path / "ring.toml").board.edges.tolist() == RING
