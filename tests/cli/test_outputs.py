"""No command, and no function that writes, replaces a file that the question was read from."""

import pytest

import tourmodel as tm

FILES = {
    "board.csv": "1,1,1\n1,0,1\n1,1,1\n",
    "marks.txt": "x - -\n- - -\n- - -\n",
    "model.toml": 'board = "board.csv"\n[maps]\nmark = "marks.txt"\n',
    "tour.txt": " 1  4  7 10\n12  9  2  5\n 3  6 11  8\n",
}


@pytest.fixture(autouse=True)
def inputs_stay_as_they_were(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    for suffix in ("csv", "svg", "lp"):
        (tmp_path / f"link.{suffix}").symlink_to("board.csv")
    yield
    assert {name: (tmp_path / name).read_text() for name in FILES} == FILES


@pytest.mark.parametrize(
    "line",
    [
        "solve board.csv -o board.csv",
        "solve model.toml -o first.json -o board.csv",
        "solve model.toml -o marks.txt",
        "solve 3x3 --map mark=marks.txt -o ./marks.txt",
        "solve board.csv -o link.csv",
        "starts model.toml -o link.svg",
        "export model.toml -o first.lp -o model.toml",
        "export board.csv -o link.lp",
        "draw board.csv --question -o link.svg",
        "draw tour.txt -o tour.txt",
        "puzzle model.toml -o model.toml",
        "batch board.csv --afresh -o board.csv",
        "batch model.toml --afresh -o link.csv",
        "compare model.toml --afresh -o board.csv",
    ],
)
def test_an_output_that_is_an_input_is_refused_before_any_work(run, tmp_path, line):
    before = set(tmp_path.iterdir())
    done = run(*line.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert "it would replace the input" in done.stderr
    assert set(tmp_path.iterdir()) == before


def test_also_if_it_is_read_as_standard_input(run, tmp_path):
    with (tmp_path / "board.csv").open() as board:
        done = run("solve", "-", "-o", "board.csv", stdin=board)
    assert (done.returncode, "it would replace standard input" in done.stderr) == (2, True)


def test_python_refuses_too(tmp_path):
    model = tm.load(tmp_path / "model.toml")
    answer = tm.solve(model.replace(start="a1"), strategy="backtrack")
    for write in (
        lambda: tm.save(answer, tmp_path / "board.csv"),
        lambda: tm.save(answer.tour, tmp_path / "marks.txt"),
        lambda: tm.save(model, tmp_path / "link.svg"),
        lambda: tm.export(model, tmp_path / "model.toml"),
    ):
        with pytest.raises(tm.InputError, match="it would replace the input"):
            write()
