import json
import re

import pytest

import tourmodel as tm


@pytest.mark.parametrize("more", ["", ",log_to_stdout=true"])
def test_the_log_stays_out_of_the_json(run, more):
    done = run("solve", "6x6", "--json", "--strategy", f"cpsat:log_search_progress=true{more}")
    assert json.loads(done.stdout)["status"] == "tour"
    assert "Starting CP-SAT solver" in done.stderr


@pytest.mark.parametrize("workers", [None, 1, 2])
def test_every_subsolver_that_is_named_runs(capfd, workers):
    """Within this much work only the LP refutes 7x7, and it is named last."""
    settings = "max_deterministic_time=30,cp_model_presolve=false,log_search_progress=true"
    strategy = f"cpsat:subsolvers=no_lp+max_lp,{settings}"
    assert (
        tm.solve(tm.Model("7x7"), strategy=strategy, workers=workers, time_limit=None).status == "impossible"
    )
    assert re.search(r"#Done +\S+ max_lp", capfd.readouterr().err)
