"""Tables of prices as people save them give one graph, or a refusal that names the cause."""

import json
import unicodedata

import networkx as nx
import numpy as np
import pytest

import tourmodel as tm
from tourmodel.board.readers.sources import read_board

NAMES = ["Åby", "New York", "Cobb", "Gate 4"]
FULL = [[0, 28, 83, 19], [28, 0, 74, 68], [83, 74, 0, 59], [19, 68, 59, 0]]
ROADS = {(0, 1): 28, (0, 2): 83, (0, 3): 19, (1, 2): 74, (1, 3): 68, (2, 3): 59}


def prices(source, read=None):
    """The price of each move that may be made, by cells."""
    model = tm.Model(source, read=read, objective="cheapest")
    a, b = np.vstack([model.board.edges, model.board.edges[:, ::-1]]).T
    costs = model.rules["costs"].prices(model.geometry, a, b) if "costs" in model.rules else np.ones(len(a))
    against = {(y, x) for x, y in model.rules["one_way"].parts} if "one_way" in model.rules else set()
    return {
        (x, y): cost
        for x, y, cost in zip(a.tolist(), b.tolist(), costs, strict=True)
        if (x, y) not in against
    }


def both_ways(roads, scale=1):
    return {way: scale * cost for (a, b), cost in roads.items() for way in ((a, b), (b, a))}


def table(entry=lambda a, b, cost: cost, between=" ", sides=None, top=None):
    """An entry of None is left out."""
    rows = [[entry(a, b, cost) for b, cost in enumerate(row)] for a, row in enumerate(FULL)]
    rows = [[side, *row] for side, row in zip(sides, rows, strict=True)] if sides else rows
    lines = [top, *rows] if top else rows
    return "".join(between.join(str(cell) for cell in line if cell is not None) + "\n" for line in lines)


def half(keeps, rest):
    return lambda a, b, cost: cost if keeps(a, b) else rest


def diagonal(mark):
    return lambda a, b, cost: mark if a == b else cost


HALVES = [int.__le__, int.__lt__, int.__ge__, int.__gt__]
MATRICES = [
    table(),
    *(table(diagonal(mark), ",") for mark in ["", "-", "x", "inf", "-1", 9999, 100, "#N/A"]),
    *(head + table(half(keeps, None)) for keeps in HALVES for head in ["", "4\n", "Miles in 1999\n"]),
    *(table(half(keeps, rest), ";") for keeps in HALVES for rest in ["", 0, -1]),
    *(table(half(keeps, rest), ",", NAMES, ["", *NAMES]) for keeps in HALVES for rest in ["", None]),
    *(table(between="\t", sides=[7, 3, 9, 12], top=[corner, 7, 3, 9, 12]) for corner in ["", "id", "-"]),
    table(diagonal(""), ",", [1, 2, 3, 4], ["", 1, 2, 3, 4]),
    table(sides="wxyz", top="wxyz"),
    table(between=",", top=[0, 1, 2, 3]),
    table(between=",", sides=NAMES),
    table(between=",", top=NAMES),
    table(between=",", sides=NAMES, top=["From/To", *NAMES]),
    table(between=",", sides=[unicodedata.normalize("NFD", name) for name in NAMES], top=["", *NAMES]),
    "sep=;\nMiles;;;;;\n;;;;;\n" + "".join(f";{line};\n" for line in table(between=";").splitlines()),
    "4,,,\n" + table(between=","),
    table(lambda a, b, cost: f"{cost},00", ";"),
    table(lambda a, b, cost: f"{cost},0"),
    table(lambda a, b, cost: f"{cost}.000"),
    table(lambda a, b, cost: f'"${cost}.00"', ","),
    str(np.array(FULL, float)),
    np.triu(FULL),
]


@pytest.mark.parametrize("given", MATRICES, ids=str)
def test_one_matrix_however_it_is_written(given):
    assert prices(given, "adjacency") == both_ways(ROADS)


@pytest.mark.parametrize("mark", ["inf", "", "-1", "9999", "100000000"])
def test_zero_is_a_price_where_something_else_means_no_edge(mark):
    free = table(lambda a, b, cost: mark if a == b else 0 if cost == 28 else cost, ",")
    assert prices(free, "adjacency") == both_ways(ROADS | {(0, 1): 0})
    gapped = table(lambda a, b, cost: {28: 0, 59: mark}.get(cost, cost), ",")
    assert prices(gapped, "adjacency") == both_ways(
        {way: cost * (cost != 28) for way, cost in ROADS.items() if cost != 59}
    )
    assert "0 is a price; symmetric" in read_board(gapped, read="adjacency").note


@pytest.mark.parametrize(
    ("given", "roads"),
    [
        ("0,,5\n,0,0\n5,0,0\n", {(0, 2): 5, (1, 2): 0}),
        ("9999 0 0\n0 9999 0\n0 0 9999\n", {(0, 1): 0, (0, 2): 0, (1, 2): 0}),
        ("inf 0 1\n0 inf 1\n1 1 inf\n", {(0, 1): 0, (0, 2): 1, (1, 2): 1}),
        ("- 0 1\n0 - 1\n1 1 -\n", {(0, 2): 1, (1, 2): 1}),
    ],
)
def test_matrices_of_few_values(given, roads):
    assert prices(given, "adjacency") == both_ways(roads)


def test_neighbours_in_two_unicode_forms():
    assert read_board(json.dumps({"\u00c5": ["b"], "b": ["A\u030a"]})).board.size == 2


def test_zero_is_otherwise_no_edge():
    reading = read_board("0 0 5\n2 0 3\n4 6 0\n", read="adjacency")
    assert (reading.one_way.tolist(), "0 means no edge; directed" in reading.note) == ([[1, 0]], True)
    assert len(read_board("- 1 0\n1 - 1\n0 1 -\n", read="adjacency").board.edges) == 2


def edges(row, head="", names=NAMES):
    return head + "".join(
        row.format(names[a], names[b], cost, cost / 100) + "\n" for (a, b), cost in ROADS.items()
    )


@pytest.mark.parametrize(
    "given",
    [
        *(edges("{},{},{}", head) for head in ["", "town_a,town_b,miles\n", "Roads,,\n,,\nhere,there,km\n"]),
        edges("{},{},{}", "Roads of Kent\n") + "Total,,331\n",
        edges("{},{},{}", "From City,To City,Distance (km)\n") + ",,\nTotal,,331\n",
        edges("{2};{0};{1}", "cost;here;there\n"),
        edges(",{},{},{},", "Roads,,,,\n,from,to,miles,\n"),
        edges("{},{},{},road,7", "from,to,weight,type,distance\n"),
        edges("{};{};{},00 €"),
        edges('"{}" "{}" {},0'),
        edges("{} -- {}: {}", names="abcd"),
        edges("{},{},{}", names=[f"Gate #{at}" for at in range(4)]),
        edges("{},{},{}").replace("Å", "A\u030a", 1).replace("New York", "New  York ", 1),
        edges("{},{},{}") + edges("{1},{0},{2}") + edges("{},{},9{}"),
        edges("7,{},{},{}", ",0,1,2\n", names=range(4)),
        edges("{},{},{}", 'from,to,"Distance\n(km)"\n'),
        edges("{},{},{}").replace("New York", '"New\nYork"'),
        edges("{},{},{},A7", "from,to,miles,road\n"),
        edges("{} {} {{'lanes': 2, 'weight': np.float64({})}}", names="abcd"),
        edges("{:.3E} {} {}", names=[9, 10, 11, 120]),
        edges("{} {} {}", "# from a to b, in miles\n", names=range(4)),
    ],
    ids=str,
)
def test_one_list_of_edges_however_it_is_written(given):
    assert prices(given, "edges") == both_ways(ROADS)
    assert "--read arcs" in read_board(given, read="edges").note


@pytest.mark.parametrize("row", ["{};{};{} 000", "{};{};{}.000,00", '{},{},"{},000.0"', "{},{},{}'000"])
def test_thousands_where_the_file_shows_its_decimal_mark(row):
    assert prices(edges(row), "edges") == both_ways(ROADS, 1000)


@pytest.mark.parametrize(
    ("given", "read"),
    [
        (edges("{},{},{}"), "arcs"),
        ([(a, b, cost) for (a, b), cost in ROADS.items()], "arcs"),
        (edges("{1} <- {0} {2}", names=range(4)), "edges"),
        (edges("{},{},{},yes", "from,to,cost,oneway\n"), "edges"),
        (json.dumps({a: {b: cost for (x, b), cost in ROADS.items() if x == a} for a in range(4)}), "arcs"),
    ],
    ids=str,
)
def test_one_way_moves(given, read):
    assert prices(given, read) == ROADS


def test_json_as_networkx_writes_it():
    graph = nx.from_numpy_array(np.array(FULL))
    for fields in (nx.to_dict_of_dicts(graph), nx.node_link_data(graph, edges="links")):
        assert prices(fields) == prices(json.dumps(fields)) == both_ways(ROADS)
    assert read_board(json.dumps(nx.to_dict_of_lists(graph))).board.labels == [0, 1, 2, 3]


def graphml(keys, *edges, default="undirected"):
    nodes = "".join(f'<node id="{name}"/>' for name in "abc")
    graph = f'<graph edgedefault="{default}">{nodes}{"".join(edges)}</graph>'
    return f'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">{keys}{graph}</graphml>\n'


@pytest.mark.parametrize("scope", ['for="all"', 'for="edge"', ""])
@pytest.mark.parametrize(
    ("default", "one", "two"), [("undirected", 'directed="1"', ""), ("directed", "", 'directed="0"')]
)
def test_graphml_may_be_mixed_and_have_defaults(scope, default, one, two):
    key = f'<key id="w" {scope} attr.name="weight" attr.type="int"><default>50</default></key>'
    arc, edge = (
        f'<edge source="b" target="a" {one}/>',
        f'<edge source="b" target="c" {two}><data key="w">0</data></edge>',
    )
    assert prices(graphml(key, arc, edge, default=default)) == {(1, 0): 50, (1, 2): 0, (2, 1): 0}


@pytest.mark.parametrize(
    ("given", "read", "message"),
    [
        ("a b 1\nb c 2\nb a 3\n", "edges", "line 1 and line 3: 'a' to 'b' weighs 1.*back 3.*--read arcs"),
        ([(1, 2, 5), (2, 1, 6)], "edges", "--read arcs"),
        (edges("{},{}", "left,right\n"), "edges", "line 1: is 'left right' a heading"),
        (edges("{},{},{},5", "p,q,r,s\n"), "edges", "line 1: which columns"),
        (edges("{},{},{},5", "from,to,miles,hours\n"), "edges", "they have 'miles'"),
        (edges("{},{},{}", "from,to,year\n"), "edges", "line 1: .*they have 'year'"),
        (edges("{},{},{},5", "from,to,cost,reverse_cost\n"), "edges", "'reverse_cost' is not read.*arcs"),
        ("city,lat,lon\na,1.5,2\nb,3,4\n", "edges", "line 1: are these points"),
        ("0 1 {'km': 3}\n1 2 {'km': 4}\n", "edges", "line 1: .*they have 'km'"),
        ("1,2\n#REF!,3\n3,1\n", "edges", "line 2: '#REF!' is a spreadsheet's error"),
        ("1,2\nNaN,3\n3,1\n", "edges", "line 2: 'NaN' stands where"),
        ('a,b\n"c,d\nd,a\n', "edges", "line 2: a quote opens"),
        ("from,to,cost\n", "edges", "no edge follows"),
        (edges("{},{},{}").replace("Cobb", "Cobb.", 1), "edges", "differs only by a full stop"),
        ("0 M 5\nM 0 1\n5 1 0\n", "adjacency", "'M' is not a number"),
        ("0,1,\n1,0,0\n,0,0\n", "adjacency", "is 0 a price, or no edge"),
        (",a,b\na,0,1\nb,1,0\nc,2,3\n", "adjacency", "line 4: .* no row"),
        ("/* x */ graph { a -- b }\n", None, "Graphviz"),
        (edges("{},{},{}").replace("Cobb", "COBB", 1), "edges", "line 4: 'Cobb' differs only in case"),
        (edges("{0},{1},{3}"), "edges", "line 1: .* weighs 0.28.*multiply every weight by 100$"),
        (edges("{};{};{},000"), "edges", "line 1: is '28,000' 28000"),
        ("a;b;950\nb;c;1.000\n", "edges", "line 2: is '1.000' 1000"),
        ("a;b;1.5\nb;c;2,5\n", "edges", "line 2: '2,5' has another decimal mark"),
        ("1 -> 2 -> 3\n3 -> 1\n", "edges", "line 1: .* several links"),
        ("from,to,oneway\na,b,maybe\n", "edges", "line 2: 'maybe' is neither"),
        ("0 1 0\n0 0 1\n0 0 0\n", "adjacency", "only one triangle.*--read arcs"),
        (",5,7\n5,,9\n7,9,\n", "adjacency", "line 1: are these numbers names"),
        (table(sides="abcd", top="abdc"), "adjacency", "line 1: the columns are not named as the rows"),
        (table(sides="abAd"), "adjacency", "differs only in case"),
        (table(sides="abcd", top="abcd") + "1 2 3 4\n", "adjacency", "line 6: .* no row"),
        ('{"a": ["b"], "b": []}', None, "'a' lists 'b', which does not list it"),
        ('{"a": ["b"], "a": []}', None, "'a' is given twice"),
        (nx.Graph([(1, 2, {"distance": 5})]), None, "they have 'distance'"),
        (nx.Graph([(1, 2, {"weight": "far"})]), None, "'far' is not a number"),
        ("/* x */\nstrict digraph G\n{ a -> b }\n", "edges", "line 2: this is a Graphviz file"),
        ("graph { 1 -- 2 }\n", None, "Graphviz"),
        ("*Vertices 2\n*Edges\n1 2\n", "edges", "Pajek"),
    ],
    ids=str,
)
def test_what_is_in_doubt_is_refused(given, read, message):
    with pytest.raises(tm.InputError, match=message):
        prices(given, read)
