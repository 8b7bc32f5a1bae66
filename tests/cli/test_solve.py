import json
import os
import pty
import resource
import signal
import subprocess
import sys

import numpy as np
import pytest

COMMAND = [sys.executable, "-m", "tourmodel"]


def imported_by(run, *arguments):
    lines = run(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


def test_a_small_board_prints_a_grid_with_chess_axes(run):
    done = run("solve", "3x3", "--holes", "b2", "--start", "a3", "--end", "b1")
    assert done.returncode == 0
    assert done.stdout.startswith("3 | 1 4 7\n2 | 6 # 2\n1 | 3 8 5\n  +------\n    a b c\nA closed tour")


def test_a_large_board_prints_how_to_save_it(run):
    done = run("solve", "40x40", "--time-limit", 300)
    assert "1,600 squares" in done.stdout
    assert "-o tour.json" in done.stdout
    assert len(done.stdout.splitlines()) == 2


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["5x7"], 1, "18 dark and 17 light"),
        (["5x5", "--open", "--start", "a1", "--cross-check"], 0, "agreed"),
        (["6x6", "--require", "c3-d5, c3-e4", "--forbid", "0,1-1,3", "--holes", "a1,h9"], 2, "'h9' is off"),
        (["6x6", "--clues", "a1=1 b3=2,36", "--piece", "1,2"], 0, "from a1"),
        (["6x6", "--clues", "a1"], 2, "such as c3=10"),
        (["9x9", "--strategy", "backtrack", "--time-limit", "0.3"], 3, "Undecided"),
        (["6x6", "--strategy", "cspat"], 2, "Did you mean 'cpsat'"),
        (["6x6", "--time-limit", "-1"], 2, "positive"),
        (["6x6", "--no-such-flag"], 2, "no-such-flag"),
        (["9x9", "--strategy", "backtrack", "-o", "tour.doc"], 2, "unknown format"),
        (["9x9", "--strategy", "backtrack", "-o", "nowhere/tour.json"], 2, "no folder"),
    ],
)
def test_exit_codes(run, arguments, code, words):
    done = run("solve", *arguments)
    assert done.returncode == code
    assert words in done.stdout + done.stderr
    assert "Traceback" not in done.stderr


def test_every_output_holds_the_same_tour(run, tmp_path):
    done = run("solve", "6x6", "--json", *(f"-otour.{suffix}" for suffix in ("json", "npy", "csv", "txt")))
    tour, grid = json.loads(done.stdout)["tour"], np.load(tmp_path / "tour.npy")
    assert [grid[row, column] for row, column in tour] == list(range(1, 37))
    assert (tmp_path / "tour.json").read_text() == done.stdout
    assert np.array_equal(np.loadtxt(tmp_path / "tour.csv", delimiter=","), grid)
    assert np.array_equal(np.loadtxt(tmp_path / "tour.txt", usecols=range(2, 8), max_rows=6), grid)


def test_no_tour_leaves_a_grid_file_unwritten_and_says_so(run, tmp_path):
    done = run("solve", "5x7", "-o", "tour.npy")
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "Did not write tour.npy" in done.stderr


@pytest.mark.parametrize("line", ["8x8", "5x5 --open --start a1 --json", "5x7"])
def test_a_small_solve_imports_nothing_slow_but_numpy(run, line):
    modules = imported_by(run, "solve", *line.split())
    assert "numpy" in modules
    assert not modules & {"ortools", "numba", "networkx", "numpy.random", "matplotlib", "PIL", "bs4", "rich"}
    assert "tourmodel.board.readers.grid" not in modules


def test_help_imports_no_solver(run):
    modules = imported_by(run, "--help")
    assert "click" in modules
    assert not modules & {"ortools", "numba", "networkx"}


def test_version_names_the_solver(run):
    assert "OR-Tools 9." in run("--version").stdout


def test_a_closed_pipe_is_no_error():
    with subprocess.Popen([*COMMAND, "solve", "6x6", "--json"], stdout=-1, stderr=-1) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def interrupted_at(words, *arguments):
    """Run on a terminal, press Ctrl+C once the progress line shows `words`, and return the exit code."""
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "120"}
    with subprocess.Popen(
        [*COMMAND, *arguments], stdout=subprocess.DEVNULL, stderr=terminal, env=environment
    ) as process:
        os.close(terminal)
        shown = b""
        while words not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        code = process.wait(60)
    os.close(screen)
    return code


def test_progress_shows_on_a_terminal_and_ctrl_c_exits_130():
    assert interrupted_at(b"backtracking", "solve", "9x9", "--strategy", "backtrack") == 130


def test_ctrl_c_still_writes_the_best_tour(tmp_path):
    path = tmp_path / "best.json"
    assert interrupted_at(b"best", "solve", "14x14", "--objective", "fewest-turns", "-o", path) == 130
    assert json.loads(path.read_text())["status"] == "tour"


def test_a_board_that_does_not_fit_names_the_memory(run):
    done = run(
        "solve", "30000x30000", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (3 << 30,) * 2)
    )
    assert done.returncode == 2
    assert "needs about 3.8 GB of memory" in done.stderr


def test_a_full_disk_leaves_the_old_file(run, tmp_path):
    (tmp_path / "tour.json").write_text("old")
    done = run(
        "solve",
        "8x8",
        "-o",
        "tour.json",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)),
    )
    assert done.returncode == 2
    assert "cannot write tour.json" in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_survives_having_nowhere_to_cache_compiled_code(run, tmp_path):
    (tmp_path / "file").touch()
    nowhere = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": f"{tmp_path}/file/cache",
    }
    assert run("solve", "8x8", "--strategy", "warnsdorff", env=os.environ | nowhere).returncode == 0


def test_a_small_board_from_a_file_is_shown_as_read_when_it_has_no_tour(run, tmp_path):
    (tmp_path / "map.txt").write_text("#....\n" + ".....\n" * 3)
    lines = run("solve", "map.txt").stdout.splitlines()
    assert any(line.endswith("# . . . .") for line in lines)
    assert "# ." not in run("solve", "4x5", "--holes", "a4").stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_an_empty_file_gets_one_line(run, tmp_path, encoding):
    (tmp_path / "board.txt").write_bytes("".encode(encoding))
    done = run("solve", "board.txt")
    assert (done.returncode, done.stderr) == (2, "error: board.txt: the file is empty\n")
