"""Scripts written against the first release's command, and its files. Add to these, and never weaken them."""

import json
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import tourmodel as tm

STORED = Path(__file__).parent / "stored"
FILES = {
    "ring.txt": "a1 c2 a3 b1 c3 a2 c1 b3",
    "marks.txt": "xxo\nxxo\n",
    "mine.py": "def nothing(model):\n    return None\n\ndef no(model):\n    return 'impossible'\n",
}
CALLS = {
    "solve 3x3 --holes b2 --closed --start a1 --end b3 --require a1-c2 --title T --crossed --seed 1 -q": 0,
    "solve 3x3 --hole b2 --open --forbid a1-b3 --clue a1=1 --clues c2=2,4 --workers 2 --cross-check": 0,
    "solve 4x4 --piece '0,1 1,1' --symmetry mirror --uncrossed --objective fewest-turns --time-limit 600": 0,
    "solve 5x5 --wrap torus --strategy cpsat:linearization_level=2 --output a.txt --quiet": 0,
    "solve marks.txt --squares x --piece wazir --strategy backtrack": 0,
    "solve cat.png --width 6 --piece king --objective longest": 0,
    "solve 3x3": 1,
    "solve 3x3 --start z9": 2,
    "solve 8x8 --strategy weave --symmetry mirror": 2,
    "solve 8x8 --strategy mine:nothing": 3,
    "verify ring.txt --quiet": 0,
    "verify ring.txt 3x3": 1,
    "verify absent.txt": 2,
    "draw ring.txt -o a.svg -o a.png --title T": 0,
    "draw ring.txt 3x3 -o a.svg": 1,
    "count 3x3 --quiet": 0,
    "starts 3x4 -o a.svg --time-limit 600": 0,
    "starts 3x3 --quiet": 1,
    "compare 3x10..3x12:2 --strategy backtrack --seeds 2 --jobs 2 --memory-limit 999 -o a.html --open": 0,
    "compare 5x6 --strategy cpsat --strategy mine:no": 1,
    "compare 5x6 --scheduler tcp://127.0.0.1:1 --jobs 2": 2,
    "--version": 0,
    "-h": 0,
}
PRINTED = {
    "solve 5x7": {"format": 1, "status": "impossible", "objective": None, "model": {"board": "5x7"}},
    "verify ring.txt": {
        "valid": True,
        "faults": [],
        "squares": 8,
        "closed": True,
        "turns": 8,
        "crossings": 16,
    },
    "count 5x6 --directed": {"count": 16, "complete": True, "directed": True},
    "count 1x2 --piece wazir --open --start a1 --list --limit 2": {"count": 1, "tours": [[[0, 0], [0, 1]]]},
    "starts 3x4 --end a1": {"starts": [[0, 3], [1, 0]], "complete": True},
}


@pytest.fixture(autouse=True)
def files(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    shutil.copy(STORED.parents[2] / "models" / "cat.png", tmp_path)
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize("call", CALLS)
def test_flags_and_exit_codes(run, call):
    done = run(*shlex.split(call))
    assert done.returncode == CALLS[call], done.stderr
    assert "No such option" not in done.stderr


@pytest.mark.parametrize("call", PRINTED)
def test_json(run, call):
    fields = json.loads(run(*call.split(), "--json").stdout)
    assert {key: fields[key] for key in PRINTED[call]} == PRINTED[call]


def test_standard_input(run):
    assert run("solve", "-", stdin="...\n.#.\n...\n").returncode == 0


def test_an_interrupt_exits_with_130(tmp_path):
    (tmp_path / "slow.py").write_text(
        "import time\ndef wait(model):\n    print(flush=True)\n    time.sleep(600)\n"
    )
    call = [
        sys.executable,
        "-m",
        "tourmodel",
        "solve",
        "8x8",
        "--strategy",
        "slow:wait",
        "--time-limit",
        "600",
    ]
    with subprocess.Popen(call, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130


@pytest.mark.parametrize("name", ["every-key.json", "symmetric.json"])
def test_a_stored_answer_opens_whole(run, tmp_path, name):
    assert run("draw", name, "-o", "again.json").returncode == 0
    assert json.loads((tmp_path / "again.json").read_text()) == json.loads((STORED / name).read_text())


def test_a_stored_model_opens_whole():
    assert (
        tm.load(STORED / "every-key.toml").spec()
        == json.loads((STORED / "every-key.json").read_text())["model"]
    )


@pytest.mark.parametrize("name", ["runs.json", "runs.csv"])
def test_a_stored_comparison_is_resumed_with_every_row(run, tmp_path, name):
    call = "compare 6x6 5x5 every-key.toml --strategy cpsat --strategy backtrack --time-limit 30 --resume"
    done = run(*call.split(), "-o", name, "-o", "again.csv")
    assert done.returncode == 0, done.stderr
    again = [line.split(",")[:7] for line in (tmp_path / "again.csv").read_text().splitlines()]
    assert again == [line.split(",") for line in (STORED / "runs.csv").read_text().splitlines()]
