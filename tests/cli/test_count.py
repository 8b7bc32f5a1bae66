import json
import re

from tourmodel import Model, Tour
from tourmodel.answer.check_tour import tour_faults


def test_the_count_and_its_convention(run):
    done = run("count", "6x6")
    assert done.returncode == 0
    assert done.stdout.startswith("9,862 closed tours on 6x6.\n")
    assert "reverse count once" in done.stdout


def test_json(run):
    assert json.loads(run("count", "6x6", "--json").stdout) == {"count": 9862, "complete": True}


def test_none_is_a_finished_count(run):
    done = run("count", "99x99", "--json")
    assert (done.returncode, json.loads(done.stdout)) == (0, {"count": 0, "complete": True})


def test_a_directed_list_in_json(run):
    reply = json.loads(run("count", "3x4", "--open", "--directed", "--list", "--json").stdout)
    assert (reply["count"], reply["directed"], len(set(map(str, reply["tours"])))) == (16, True, 16)
    model = Model("3x4", closed=False)
    assert not any(tour_faults(Tour(model, list(map(model.board.cell, tour)))) for tour in reply["tours"])


def test_a_second_solution_is_shown_with_its_difference(run):
    done = run("count", "2x2", "--piece", "wazir", "--open", "--start", "a1", "--limit", 2)
    assert done.returncode == 0
    assert "Tour 2" in done.stdout
    assert "the solution is not unique" in done.stdout
    assert sorted(re.findall(r"Only the \w+ has (\S+)\.", done.stdout)) == ["a1-a2", "a1-b1"]


def test_a_unique_solution(run):
    done = run("count", "2x2", "--piece", "wazir", "--open", "--clues", "a1=1 a2=2", "--limit", 2)
    assert "2 | 2 3\n1 | 1 4\n" in done.stdout
    assert "1 open tour on 2x2 (wazir): the solution is unique." in done.stdout


def test_a_time_limit_is_undecided(run):
    done = run("count", "12x12", "--time-limit", 1, "--json")
    reply = json.loads(done.stdout)
    assert (done.returncode, reply["complete"]) == (3, False)
    assert reply["note"].startswith(("the time limit of 1 s passed", "the board is too wide"))


def test_distinct(run):
    assert run("count", "6x6", "--distinct").stdout.startswith("1,245 distinct closed tours on 6x6.\n")
    reply = json.loads(run("count", "3x10", "--distinct", "--list", "--json").stdout)
    assert (reply["count"], reply["distinct"], len(reply["tours"])) == (6, True, 6)


def test_an_objective_is_bad_input(run):
    done = run("count", "6x6", "--objective", "fewest-turns")
    assert (done.returncode, done.stdout) == (2, "")
    assert "objective" in done.stderr
