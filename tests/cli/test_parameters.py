import sys
from typing import Annotated

import pytest

from tourmodel.cli.parameters import Argument, Command, Option


def parsed(*words):
    found = []

    def command(
        files: Annotated[list[str], Argument(metavar="FILE...", help="")],
        rules: Annotated[list[str] | None, Option("--rule", help="")] = None,
        closed: Annotated[bool | None, Option("--closed/--open", help="")] = None,
        time_limit: Annotated[float, Option(help="")] = 60,
    ):
        found.extend([files, rules, closed, time_limit])

    Command("test", command, "").main(words, standalone_mode=False, obj=lambda: None)
    return found


def test_what_is_not_typed_keeps_its_default():
    assert parsed("a") == [["a"], None, None, 60]


def test_flags_may_stand_among_the_arguments_and_take_any_value():
    words = ["a", "--rule", "-x", "b", "--open", "--rule=y", "--time-limit", "0.5"]
    assert parsed(*words) == [["a", "b"], ["-x", "y"], False, 0.5]


@pytest.mark.parametrize(("platform", "files"), [("win32", ["a.toml", "b.toml"]), ("linux", ["*.toml"])])
def test_windows_expands_a_star_only_in_a_list_of_files(tmp_path, monkeypatch, platform, files):
    for name in ("b.toml", "a.toml"):
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "platform", platform)
    assert parsed("*.toml", "8x8", "--rule", "*")[:2] == [[*files, "8x8"], ["*"]]
