import json
from xml.etree import ElementTree

from PIL import Image


def test_the_map_and_its_pictures(run, tmp_path):
    done = run("starts", "3x4", "-o", "map.svg", "-o", "map.png")
    assert done.returncode == 0
    assert done.stdout.startswith("3 | S . . S\n2 | S . . S\n1 | S . . S\n  +--------\n    a b c d\n")
    assert "can start on 6 of its 12 squares" in done.stdout
    assert ElementTree.parse(tmp_path / "map.svg").getroot().tag.endswith("svg")
    with Image.open(tmp_path / "map.png") as picture:
        assert picture.format == "PNG"


def test_json_keeps_the_end_and_ignores_the_start(run):
    done = run("starts", "1x3", "--piece", "wazir", "--start", "b1", "--end", "c1", "--json")
    assert json.loads(done.stdout) == {"starts": [[0, 0]], "complete": True}
    assert "Ignoring the start b1" in done.stderr


def test_no_start_at_all(run):
    done = run("starts", "3x3")
    assert done.returncode == 1
    assert "There is no open tour of 3x3, from any start." in done.stdout


def test_a_time_limit_is_undecided(run):
    done = run("starts", "5x5", "--time-limit", 1e-6)
    assert done.returncode == 3
    assert "5 | ? ? ? ? ?" in done.stdout


def test_bad_input(run):
    for arguments, cause in ((["--closed"], "open tours"), (["-o", "map.csv"], "unknown format")):
        done = run("starts", "5x5", *arguments)
        assert done.returncode == 2
        assert cause in done.stderr
