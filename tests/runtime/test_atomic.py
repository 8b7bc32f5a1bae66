import pytest

import tourmodel as tm
from tourmodel.runtime.atomic import check_not_input, replacing


@pytest.mark.parametrize(
    ("failure", "raised"), [(KeyboardInterrupt, KeyboardInterrupt), (OSError, tm.InputError)]
)
def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path, failure, raised):
    path = tmp_path / "tour.txt"
    path.write_text("old")
    with pytest.raises(raised), replacing(path) as file:
        file.write(b"half")
        raise failure
    assert [(found.name, found.read_text()) for found in tmp_path.iterdir()] == [("tour.txt", "old")]


def test_a_link_and_a_mode_survive(tmp_path):
    target, link = tmp_path / "target.txt", tmp_path / "link.txt"
    target.touch(0o600)
    link.symlink_to(target)
    with replacing(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_an_input_is_known_under_every_name(tmp_path):
    board, copy = tmp_path / "board.csv", tmp_path / "copy.csv"
    board.write_text("1,1")
    copy.write_text("1,1")
    (tmp_path / "soft.csv").symlink_to(board)
    (tmp_path / "hard.csv").hardlink_to(board)
    (tmp_path / "folder").mkdir()
    for name in ("board.csv", "soft.csv", "hard.csv", "folder/../board.csv"):
        with pytest.raises(tm.InputError, match="it would replace the input .*board.csv"):
            check_not_input(tmp_path / name, ["8x8", board])
        with pytest.raises(tm.InputError, match="it would replace the input"):
            check_not_input(board, [str(tmp_path / name)])
    for other in (copy, tmp_path / "new.csv"):
        check_not_input(other, [board, "8x8", "#\0#", "#" * 5000, tmp_path / "new.csv"])
