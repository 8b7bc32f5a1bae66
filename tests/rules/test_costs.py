import json
import tomllib

import networkx as nx
import pytest

import tourmodel as tm
from tourmodel.io.long_toml import parse_toml


@pytest.mark.parametrize("costs", [["1,2=2", "1,3=5"], ["1,3=5", "1,2=2"], ["1,2=5", "1,3=2"]])
def test_a_move_that_two_leaps_make_costs_the_less(costs):
    model = tm.Model("5x5", wrap="torus", piece="knight+camel", objective="cheapest", costs=costs)
    assert tm.solve(model).objective == 50


def test_a_leap_without_a_price_competes_at_1():
    model = tm.Model("5x5", wrap="torus", piece="knight+camel", objective="cheapest", costs=["1,3=5"])
    assert tm.solve(model).objective == 25


@pytest.mark.parametrize(
    "model",
    [
        tm.Model("12x110", costs=["1,2=0", "0,0-1,2=1000000000", "11,109>9,108=10"]),
        tm.Model(nx.complete_graph(200), costs=[{"arc": [a, 0], "cost": a} for a in range(1, 200)]),
    ],
)
def test_the_json_that_is_written_in_bulk_is_the_plain_one(model):
    spec = model.spec()
    assert "".join(model.rules["costs"].json_parts(model.board)) == json.dumps(spec["costs"])
    if model.is_graph:
        assert "".join(model.board.spec(in_bulk=True)["edges"]) == json.dumps(spec["board"]["edges"])


@pytest.mark.parametrize(
    ("square", "message"),
    [([0, 9], "off the"), ([True, 2], "not a square"), ([2**70, 0], "off the"), ([2, 1], "hole")],
)
def test_squares_that_are_read_in_bulk_are_checked(square, message):
    costs = [{"move": [[0, 0], to], "cost": 3} for to in ([1, 2], square)]
    with pytest.raises(tm.InputError, match=message):
        tm.Model("4x4", holes=[(2, 1)], costs=costs)


COSTS = 'costs = [\n  { move = [[0, 0], [1, 2]], cost = 3 },\n  {arc=["a1", "move"],cost=0},\n]\n'


@pytest.mark.parametrize(
    "text",
    [
        COSTS,
        f'title = """\n{COSTS}"""\n',
        f"title = '''\n{COSTS}'''\n",
        f"[maps]\n{COSTS}",
        COSTS.replace("2]", "2,]"),
    ],
)
def test_long_costs_are_parsed_as_tomllib_does(text):
    assert parse_toml(text) == tomllib.loads(text)


@pytest.mark.parametrize("text", [COSTS + COSTS, COSTS.replace("3", "03"), COSTS + "x ="])
def test_broken_toml_gets_tomllibs_message(text):
    with pytest.raises(tomllib.TOMLDecodeError) as theirs:
        tomllib.loads(text)
    with pytest.raises(tomllib.TOMLDecodeError) as ours:
        parse_toml(text)
    assert str(ours.value) == str(theirs.value)
