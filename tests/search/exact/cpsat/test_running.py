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


def test_the_counts_are_the_solvers_own(capfd):
    strategy = "cpsat:linearization_level=2,cp_model_presolve=false"
    counts = tm.solve(tm.Model("4x10"), strategy=strategy, time_limit=None).counts
    assert capfd.readouterr() == ("", "")
    tm.solve(tm.Model("4x10"), strategy=f"{strategy},log_search_progress=true", time_limit=None)
    log = capfd.readouterr().err.replace("'", "")
    for name in ("conflicts", "branches"):
        assert f"\n{name}: {counts[name]}\n" in log
    assert f"#Variables: {counts['variables']} " in log
    by_kind = re.findall(r"(?m): +(\d+)$", log.partition("\nLp Cut")[2].partition("\n\n")[0])
    assert counts["cuts"] == sum(map(int, by_kind)) > 0
