"""No output replaces an input, whichever function writes it."""

import os

import pytest

import tourmodel as tm

BOARD = "1,1,1\n1,0,1\n1,1,1\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "board.csv").write_text(BOARD)
    (tmp_path / "model.toml").write_text('board = "board.csv"')
    (tmp_path / "mapped.toml").write_text(
        'board = "3x3"\nconstraints = ["where(m) != []"]\nmaps.m = "board.csv"'
    )
    (tmp_path / "broken.toml").write_text('board = "board.csv"\nstart = "z9"')
    (tmp_path / "soft.csv").symlink_to("board.csv")
    os.link("board.csv", "hard.csv")
    yield
    assert (tmp_path / "board.csv").read_text() == BOARD


@pytest.mark.parametrize("function", [tm.batch, tm.compare])
@pytest.mark.parametrize("model", ["board.csv", "model.toml", "mapped.toml", tm.load])
@pytest.mark.parametrize("output", ["board.csv", "soft.csv", "hard.csv"])
def test_an_output_that_is_an_input_is_refused(function, model, output):
    last = model("model.toml") if callable(model) else model
    with pytest.raises(tm.InputError, match="it would replace the input"):
        function(["3x3", last], outputs=[output], afresh=True, progress=pytest.fail)


def test_the_board_of_a_broken_model_is_safe_too():
    with pytest.raises(tm.InputError, match="may belong to a model that cannot be read"):
        tm.batch(["3x3", "broken.toml"], outputs=["board.csv"], afresh=True, progress=pytest.fail)


@pytest.mark.parametrize("function", [tm.batch, tm.compare])
def test_a_file_of_another_kind_is_not_replaced_unasked(function):
    with pytest.raises(tm.InputError, match="board.csv: there is no header.*--afresh"):
        function("3x3", outputs=["board.csv"], progress=pytest.fail)
