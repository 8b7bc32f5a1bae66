import pytest

import tourmodel as tm
from tourmodel.search.table import STRATEGIES, find_strategy, is_users


def test_names_are_found_however_they_are_typed():
    assert find_strategy(" CPSAT ") is STRATEGIES["cpsat"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("warnsdorf", "Did you mean 'warnsdorff'"),
        (None, "unknown strategy None"),
        ("weave:rounds=3", "only cpsat takes parameters"),
        ("cpsat:", "not a parameter and its value"),
        ("cpsat:linearization_level", "not a parameter and its value"),
        ("cpsat:linearisation_level=2", "Did you mean 'linearization_level'"),
        ("cpsat:zzzz=2", "no parameter 'zzzz'"),
        ("cpsat:copy_from=2", "no parameter 'copy_from'"),
        ("cpsat:linearization_level=two", "'two' is not a whole number"),
        ("cpsat:linearization_level=99999999999", "out of range"),
        ("cpsat:linearization_level=1,linearization_level=2", "given twice"),
        ("cpsat:use_lns=maybe", "neither true nor false"),
        ("cpsat:search_branching=fixed_serch", "Did you mean 'fixed_search'"),
        ("cpsat:subsolvers=core+nonsense", "CP-SAT refuses it.*nonsense"),
        ("cpsat:restart_algorithms=1+2", "only lists that a variant can set"),
        ("cpsat:subsolver_params=x", "only lists that a variant can set"),
        ("cpsat:num_workers=-1", "CP-SAT refuses it.*num_workers"),
    ],
)
def test_a_bad_strategy_is_refused_with_its_cause(given, message):
    with pytest.raises(tm.InputError, match=message):
        find_strategy(given)


def test_a_variant_takes_each_type_of_value():
    name = "cpsat:linearization_level=2, use_lns=false,search_branching=FIXED_SEARCH,random_polarity_ratio=.1"
    answer = tm.solve(tm.Model("6x6"), strategy=name)
    assert (answer.status, answer.strategy) == ("tour", name)


def test_a_list_is_joined_by_plus_signs():
    assert tm.solve(tm.Model("6x6"), strategy="cpsat:num_workers=2,subsolvers=no_lp+max_lp").status == "tour"


def test_a_variants_parameters_reach_the_solver(capfd):
    tm.solve(tm.Model("6x6"), strategy="cpsat:log_search_progress=true,linearization_level=2")
    assert "linearization_level: 2" in capfd.readouterr().err


def test_tells_users_code_from_ours():
    given = ["weave", "cpsat:use_lns=0", "mine:walk", len]
    assert list(map(is_users, given)) == [False, False, True, True]
