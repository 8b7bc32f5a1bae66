import json
import os

import pytest
from PIL import Image

import tourmodel as tm

RING = "a1 c2 a3 b1 c3 a2 c1 b3"


def test_an_answer_is_drawn_as_it_would_have_been_when_solved(run, tmp_path):
    answer = tm.solve(tm.Model("5x6", title="Five by six"))
    for name in ("answer.json", "solved.svg"):
        tm.save(answer, tmp_path / name)
    result = run("draw", "answer.json", "-o", "drawn.svg", "-o", "drawn.PNG", "-o", "drawn.html")
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "drawn.svg").read_bytes() == (tmp_path / "solved.svg").read_bytes()
    assert Image.open(tmp_path / "drawn.PNG").format == "PNG"
    assert ">Five by six</h1>" in (tmp_path / "drawn.html").read_text("utf-8")


def test_a_picture_of_a_board_is_not_drawn_over(run, tmp_path):
    Image.new("L", (6, 6)).save(tmp_path / "cat.png")
    before = (tmp_path / "cat.png").read_bytes()
    result = run("draw", "cat.png", "-o", "cat.png")
    assert (result.returncode, (tmp_path / "cat.png").read_bytes()) == (2, before)
    assert "would replace the input" in result.stderr


def test_anyones_tour_is_drawn_with_the_flags(run, tmp_path):
    result = run("draw", "-", "--title", "A & B", "-o", "ring.svg", stdin=RING)
    assert result.returncode == 0, result.stderr
    assert "A valid closed tour" in result.stdout
    assert ">A &amp; B</text>" in (tmp_path / "ring.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("tour", "model", "fault"),
    [
        ("a1 c2 a3 b1 c3 a2 b3 c1", [], "a2 to b3, is not a knight's move"),
        (RING, ["3x3"], "b2"),
        (RING, ["2x2"], "2x2"),
    ],
)
def test_a_wrong_tour_is_not_drawn(run, tmp_path, tour, model, fault):
    result = run("draw", "-", *model, "-o", "tour.svg", stdin=tour)
    assert result.returncode == 1
    assert fault in result.stdout
    assert not list(tmp_path.iterdir())


def test_a_proof_is_drawn_only_if_it_holds(run, tmp_path):
    answer = json.loads(tm.solve(tm.Model("5x5")).to_json())
    assert run("draw", "-", "-o", "right.svg", stdin=json.dumps(answer)).returncode == 0
    answer["reason"]["proof"]["weights"].pop()
    result = run("draw", "-", "-o", "wrong.svg", stdin=json.dumps(answer))
    assert result.returncode == 1
    assert "the proof fails" in result.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["right.svg"]


def test_the_words_of_a_saved_proof_stay_text(run, tmp_path):
    answer = json.loads(tm.solve(tm.Model("5x5")).to_json())
    answer["reason"]["text"] = "</svg><script>\x00"
    assert run("draw", "-", "-o", "a.svg", "-o", "a.html", stdin=json.dumps(answer)).returncode == 0
    for name in ("a.svg", "a.html"):
        drawn = (tmp_path / name).read_text("utf-8")
        assert "&lt;/svg&gt;&lt;script&gt;" in drawn
        assert "<script" not in drawn
        assert "\x00" not in drawn


def test_an_open_tour_on_a_closed_model_gets_the_flag_that_it_needs(run):
    result = run("draw", "-", "3x4", "-o", "tour.svg", stdin="1 4 7 10\n12 9 2 5\n3 6 11 8\n")
    assert result.returncode == 1
    assert "add --open" in result.stdout


def test_an_answer_with_nothing_to_check_is_drawn_and_says_so(run, tmp_path):
    result = run("draw", "-", "-o", "board.svg", stdin=tm.Answer(tm.Model("6x6")).to_json())
    assert result.returncode == 0
    assert "Nothing to check" in result.stdout
    assert "Undecided on 6x6" in (tmp_path / "board.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.json", "-o", "tour.svgg"], "Did you mean '.svg'?"),
        (["missing.json", "-o", "tour.svg"], "missing.json"),
        (["-"], "Missing option"),
        (["-", "-", "-o", "tour.svg"], "cannot both"),
    ],
)
def test_bad_input(run, arguments, cause):
    result = run("draw", *arguments, stdin=RING)
    assert result.returncode == 2
    assert cause in result.stderr


def test_a_limit_is_met_before_any_file_is_written(run, tmp_path):
    answer = tm.Answer(tm.Model("2000x2000")).to_json()
    result = run("draw", "-", "-o", "board.png", "-o", "board.html", stdin=answer)
    assert result.returncode == 2
    assert "the limit is 2,000,000" in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("5x6", None),
        ("model.toml", 'board = "5x6"'),
        ("model.json", '{"board": "5x6", "holes": ["a1"]}'),
        ("model.json", '{"board": "5x6", "holes": [[0, 0], [2, 2], [3, 3], [4, 4]]}'),
        ("map.txt", "#.....\n" * 5),
        ("-", "1 . . . . .\n. . 9 . . .\n. . . . . .\n. . . . . .\n. . . . . 30\n"),
    ],
)
def test_a_model_is_drawn_as_its_question(run, tmp_path, name, text):
    if "." in name:
        (tmp_path / name).write_text(text)
    result = run("draw", name, "-o", "question.svg", stdin=text)
    assert result.returncode == 0, result.stdout + result.stderr
    drawn = (tmp_path / "question.svg").read_text("utf-8")
    assert "Find a closed tour of 5x6" in drawn or "Number the squares" in drawn
    assert "undecided" not in (drawn + result.stdout + result.stderr).lower()


def test_the_question_of_an_answer(run, tmp_path):
    result = run("draw", "-", "--question", "-o", "q.svg", stdin=tm.solve(tm.Model("5x6")).to_json())
    assert result.returncode == 0
    assert "Find a closed tour of 5x6" in (tmp_path / "q.svg").read_text("utf-8")


@pytest.mark.parametrize("grid", ["1 4 7\n6 . 2\n8 3 5\n", "1 4 7\n6 . 2\n3 9 5\n"])
def test_a_wrong_grid_with_a_hole_is_not_taken_for_a_puzzle(run, grid):
    result = run("draw", "-", "-o", "tour.svg", stdin=grid)
    assert result.returncode == 1
    assert "--question" in result.stdout


def test_a_faulty_model_gets_its_own_error(run):
    result = run("draw", "-", "-o", "q.svg", stdin='board = "5x6"\nstart = "z9"')
    assert result.returncode == 2
    assert "start: 'z9' is off" in result.stderr


def test_solve_draw_and_save_share_the_options(run, tmp_path):
    flags = ["--style", "line", "--colour", "navy", "--line-width", "1pt", "--paper", "a5"]
    notebook = os.environ | {"MPLBACKEND": "module://a_notebook.backend_inline"}
    outputs = [f"-osolved.{suffix}" for suffix in ("svg", "json", "pdf", "png", "gif", "html")]
    assert run("solve", "5x6", *flags, *outputs, env=notebook).returncode == 0
    assert run("draw", "solved.json", *flags, "-o", "drawn.svg").returncode == 0
    tour = tm.solve(tm.Model("5x6")).tour
    tm.save(tour, tmp_path / "saved.svg", style="line", colour="navy", line_width="1pt", paper="a5")
    assert len({(tmp_path / f"{name}.svg").read_bytes() for name in ("solved", "drawn", "saved")}) == 1


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--paper", "a4"], "add -o tour.svg"),
        (["--colour", "blu", "-o", "a.svg"], "colour: 'blu'"),
        (["--labels", "x" * 40, "-o", "a.svg"], "40 letters"),
    ],
)
def test_a_bad_picture_flag_is_refused_before_solving(run, flags, cause):
    result = run("solve", "5x6", *flags)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_a_board_with_a_stated_reading_is_a_question(run, tmp_path):
    result = run("draw", "-", "--read", "order", "--open", "-o", "q.svg", stdin="1 . .\n. 3 .\n. . 2\n")
    assert result.returncode == 0, result.stdout + result.stderr
    assert ">in order<" in (tmp_path / "q.svg").read_text("utf-8")
