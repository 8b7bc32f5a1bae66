"""A repeated flag is joined with the first or refused, and is never dropped."""

import json

import pytest


def model_of(run, *arguments):
    done = run("solve", *arguments, "--json", "--strategy", "backtrack")
    return json.loads(done.stdout)["model"], done.stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--start a1 --start b2", "--start is given twice, as 'a1' and 'b2'"),
        ("--symmetry mirror --symmetry half-turn", "--symmetry is given twice"),
        ("--wrap torus --wrap none", "--wrap is given twice"),
        ("--open --closed", "--closed and its opposite"),
        ("--crossed --uncrossed", "--uncrossed and its opposite"),
        ("--map m=a.txt --map m=b.txt", "--map m is given twice"),
        ("--map a.txt", "--map takes a name and a file"),
    ],
)
def test_flags_that_contradict_each_other(run, flags, cause):
    done = run("solve", "4x4", *flags.split())
    assert done.returncode == 2 and cause in done.stderr


def test_repeated_objectives_and_constraints_are_lists(run):
    flags = ["--objective", "longest", "--objective", "minimize step(b1)", "--open", "--open"]
    flags += ["--constraint", "step(a1) in (1, 2)", "--constraint", "length > 2"]
    assert model_of(run, "2x3", *flags)[0] == {
        "board": "2x3",
        "closed": False,
        "constraints": ["step(a1) in (1, 2)", "length > 2"],
        "objective": ["longest", "minimize step(b1)"],
    }


def test_flags_over_a_file_replace_its_constraints_and_one_map(run, tmp_path):
    (tmp_path / "new.txt").write_text("3 4\n")
    text = 'board = "1x2"\nclosed = false\nconstraints = ["False"]\nmaps = { kept = "1 2", old = "1 2" }'
    (tmp_path / "model.toml").write_text(text)
    model, notes = model_of(run, "model.toml", "--map", "old=new.txt", "--constraint", "True")
    assert (model["maps"], model["constraints"]) == ({"kept": "1 2\n", "old": "3 4\n"}, ["True"])
    assert model["closed"] is False and "in place of the file's own" in notes
