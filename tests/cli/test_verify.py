import json

import numpy as np

OPEN_TOUR = " 1  4  7 10\n12  9  2  5\n 3  6 11  8\n"


def test_a_pasted_tour_is_read_from_standard_input(run):
    done = run("verify", "-", stdin=OPEN_TOUR)
    assert done.returncode == 0
    assert done.stdout.startswith("A valid open tour of 3x4: 12 squares, from a3 to a2, with 10 turns and ")
    assert done.stderr == "Read a grid of steps from 1, and inferred the board 3x4\n"


def test_a_model_is_what_the_tour_is_judged_against(run, tmp_path):
    (tmp_path / "tour.txt").write_text(OPEN_TOUR)
    done = run("verify", "tour.txt", "3x4")
    assert done.returncode == 1
    assert "12 to 1, a2 to a3, is not a knight's move" in done.stdout
    assert "--open" in done.stdout
    assert run("verify", "tour.txt", "3x4", "--open", "--quiet").returncode == 0


def test_json_is_all_that_is_printed(run):
    done = run("verify", "-", "--json", stdin=OPEN_TOUR.replace("9", "4"))
    verdict = json.loads(done.stdout)
    assert (done.returncode, verdict["valid"]) == (1, False)
    assert verdict["faults"] == ["4 appears twice (b3, b2) and 9 is missing"]


def test_what_solve_prints_or_saves_is_valid(run):
    printed = run("solve", "-", "--open", "--strategy", "backtrack", stdin="....\n....\n....\n").stdout
    assert run("verify", "-", stdin=printed).returncode == 0
    assert run("solve", "5x7", "-o", "proof.json").returncode == 1
    done = run("verify", "proof.json")
    assert (done.returncode, done.stdout.split(":")[0]) == (
        0,
        "A valid proof that there is no closed tour on 5x7",
    )


def test_nothing_to_check_and_bad_input_have_their_own_codes(run):
    assert run("verify", "-", stdin='{"status": "unknown", "model": {"board": "8x8"}}').returncode == 3
    done = run("verify", "absent.json")
    assert (done.returncode, done.stderr) == (2, "error: absent.json: no such file or directory\n")


def test_a_large_array_is_checked_in_full(run, tmp_path):
    snake = np.arange(1, 2400**2 + 1, dtype=np.int32).reshape(2400, 2400)
    snake[1::2] = snake[1::2, ::-1]
    np.save(tmp_path / "snake.npy", snake)
    assert "5,760,000 squares" in run("verify", "snake.npy", "--piece", "wazir").stdout
    snake[1000, 1000] = 7
    np.save(tmp_path / "snake.npy", snake)
    done = run("verify", "snake.npy", "--piece", "wazir")
    assert (done.returncode, "7 appears twice" in done.stdout) == (1, True)
