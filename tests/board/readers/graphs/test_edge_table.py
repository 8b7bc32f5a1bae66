import pytest

import tourmodel as tm

EDGES = [(1, 2, 7), (2, 3, 8), (3, 1, 9)]


def table(head, row):
    return "\n".join([head, *(row.format(*edge, at) for at, edge in enumerate(EDGES))]) + "\n"


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("source,target,weight", "{},{},{}"),
        ("Roads\n# from to minutes", "{} {} {}"),
        ("weight;target;source", "{2};{1};{0}"),
        (",source,target,weight", "{3},{0},{1},{2}"),
        ("Source,Target,Type,Id,Label,Weight", "{0},{1},Undirected,{3},,{2}"),
        ("| from | to | cost |\n|---|---|---|", "| {} | {} | {} |"),
    ],
)
def test_columns_are_taken_by_their_names(head, row):
    model = tm.Model(table(head, row), read="edges", objective="cheapest")
    assert (sorted(model.graph), model.one_way, tm.solve(model).objective) == ([1, 2, 3], None, 24)


def test_gephi_says_which_edges_are_directed_and_other_columns_are_named():
    model = tm.Model(table("Source,Target,Type,Id", "{0},{1},Directed,{3}"), read="edges")
    assert model.one_way == ((1, 2), (2, 3), (3, 1))
    assert "skipped 'Id'" in model.reading.note


@pytest.mark.parametrize(
    ("row", "message"), [("{0},,{2}", "line 2: '1,,7' has no 'to'"), ("{},{},{},{}", "more col")]
)
def test_a_row_must_fit_the_names(row, message):
    with pytest.raises(tm.InputError, match=message):
        tm.Model(table("from,to,cost", row), read="edges")
