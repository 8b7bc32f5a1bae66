"""The examples in the README, the docs and the docstrings are true."""

import doctest
import importlib
import re
import shlex
import shutil
from pathlib import Path

import pytest

import tourmodel as tm

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda p: p.name
    )


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "models", tmp_path / "models")
    monkeypatch.chdir(tmp_path)


@pages_with("pycon")
def test_python_examples(page, scratch):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, None, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


def without_choices(text):
    """Which tour is found, and how soon, may change with the solver's version."""
    text = re.sub(r"(?m)(?<=\|)[ \d]+$", lambda row: str(len(row[0].split())), text)
    return re.sub(r"from \S+ to \S+|in [\d.]+ s", "", text).split()


@pages_with("console")
def test_command_examples(page, scratch, run):
    for command, shown in re.findall(
        r"^\$ tourmodel (.*)\n((?:[^$].*\n)*)", "".join(blocks(page, "console")), re.M
    ):
        done = run(*shlex.split(command, comments=True))
        assert done.returncode in (0, 1), command
        assert without_choices(done.stdout) == without_choices(shown), command


@pytest.mark.parametrize("name", ["Model", "count", "load", "solve", "starts", "verify"])
def test_docstring_examples(name, scratch):
    outcome = doctest.testmod(importlib.import_module(getattr(tm, name).__module__))
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
