from tourmodel import Model, solve
from tourmodel.search.job import Job


def test_progress_gives_the_rules_still_broken_and_then_the_best_value():
    model = Model("3x3", objective="longest", start="a1", end="b3", clues={"c2": 2})
    job = Job()
    assert job.describe("searching") == "searching"
    job.unkept = [model.rules["clues"], model.rules["end"]]
    assert job.describe("searching") == "2 rules still broken (clues, end): searching"
    job.offer(solve(model, strategy="backtrack").tour)
    assert job.describe("searching") == "best 8: searching"
    job.tighten(1200, model.objective)
    assert job.describe("searching") == "best 8, bound 1,200: searching"
