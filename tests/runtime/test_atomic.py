import pytest

import tourmodel as tm
from tourmodel.runtime.atomic import replacing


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
