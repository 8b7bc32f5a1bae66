import json
import re
import shlex

import pytest
from pypdf import PdfReader

import tourmodel as tm

HIDATO = ("5x5", "--piece", "king", "--open")


def test_it_prints_the_puzzle_and_writes_the_files(run, tmp_path):
    done = run("puzzle", *HIDATO, "--level", "hard", "-o", "p.toml", "-o", "p.html")
    assert done.returncode == 0
    assert "A hard puzzle on 5x5 (king)" in done.stdout
    assert done.stderr == "Wrote p.toml\nWrote p.html\n"
    model = tm.load(tmp_path / "p.toml")
    assert tm.Model(done.stdout.split("Number")[0]).clues == model.clues
    assert model.clues == tm.puzzle(tm.Model("5x5", piece="king", closed=False), level="hard").model.clues


@pytest.mark.parametrize(
    "model",
    ["6x6", "4x5 --piece '0,1 1,2' --open --wrap torus --holes 'a1 c2'", "4x4 --tiling hex --piece wazir"],
)
def test_a_text_grid_reads_back_with_the_flags_that_it_names(run, tmp_path, model):
    made = json.loads(run("puzzle", *shlex.split(model), "--json", "-o", "p.txt").stdout)
    flags = (tmp_path / "p.txt").read_text().partition("flags")[2].split("\n")[0]
    listed = json.loads(run("count", "p.txt", *shlex.split(flags), "--limit", "2", "--json").stdout)
    assert (listed["count"], listed["tours"]) == (1, [made["tour"]])


def test_several(run, tmp_path):
    done = run("puzzle", *HIDATO, "--number", "3", "--json", "-o", "p.txt", "-o", "book.pdf")
    assert [one["complete"] for one in json.loads(done.stdout)] == [True] * 3
    assert done.stderr == "Wrote 3 files, p-1.txt to p-3.txt\nWrote book.pdf\n"


def test_one_booklet_runs_from_easy_to_hard(run, tmp_path):
    assert run("puzzle", *HIDATO, "--level", "hard", "--level", "easy", "-o", "book.pdf").returncode == 0
    text = "".join(page.extract_text() for page in PdfReader(tmp_path / "book.pdf").pages)
    assert re.findall(r"Puzzle \d · (\w+)", text) == ["easy", "hard"]


def test_no_file_of_a_set_replaces_the_model(run, tmp_path):
    (tmp_path / "set-2.toml").write_text(model := 'board = "6x6"\n')
    done = run("puzzle", "set-2.toml", "--number", "2", "-o", "set.toml")
    assert (done.returncode, (tmp_path / "set-2.toml").read_text()) == (2, model)
    assert not (tmp_path / "set-1.toml").exists()


def test_no_tour_and_no_level_have_their_exit_codes(run, tmp_path):
    done = run("puzzle", "5x5", "-o", "p.toml")
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert done.stdout.startswith("No closed tour on 5x5.")
    done = run("puzzle", "1x4", "--piece", "king", "--open", "--level", "hard", "-o", "p.toml")
    assert (done.returncode, (tmp_path / "p.toml").exists()) == (3, True)
    assert "has not reached the level hard" in done.stdout


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-o p.gif", "unknown format"),
        ("--paper a4", "none is asked for"),
        ("--order a1 -o p.txt", "rule order"),
    ],
)
def test_bad_input(run, flags, message):
    done = run("puzzle", "8x8", *flags.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_rules_that_the_grid_cannot_show_are_said(run, tmp_path):
    (tmp_path / "zones.txt").write_text(zones := "a a b b b\n" * 5)
    flags = ["--order", "a1 c3", "--constraint", "turns(b2)", "--map", "zone=zones.txt"]
    said = run("puzzle", *HIDATO, *flags).stdout
    assert f"The map zone:\n{zones}" in said
    assert "keeps the squares a1 and c3 in that order" in said
    assert "The tour turns at b2." in said
