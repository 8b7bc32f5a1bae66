"""The examples in the README, the docs, the docstrings and the help are true.

A page's blocks run in order, in a scratch folder that holds models/ and the files of `OWN_FILES`.

- A `pycon` block is a doctest.
- In a block with `$ ` prompts, each command runs as written, and must print what is shown. `...` marks
  an excerpt.
- An `sh` block, or any other that calls a program, is run by bash with the stand-ins of documented.py. Long
  commands belong there: compare, batch and those with an --objective or a --time-limit are cut short.
- A block that follows "Save this as `NAME`" becomes that file.
- A command inside a sentence, or in a command's help, must name a command and flags that exist.
"""

import doctest
import importlib
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import tourmodel as tm
from tests import documented
from tourmodel.cli.commands import COMMANDS, EXAMPLES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OWN_FILES = ["answer.json", "my-tour.txt", "my-tour.csv"]  # which the docs suppose the reader to have
SHELLS = ("sh", "bash", "shell", "console")
PLAIN_TOOLS = ["cat", "cut", "grep", "gzip", "head", "mkdir", "sort", "tail", "wc"]
STAND_IN = [sys.executable, documented.__file__]
CALL = rf"(?:{'|'.join(documented.PROGRAMS)}) +[^ ]"

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(text):
    return MarkdownIt().parse(text)


@pytest.fixture
def scratch(tmp_path, monkeypatch, warm_server):
    shutil.copytree(ROOT / "models", tmp_path / "models")
    for folder in ("docs/images", "bin"):
        (tmp_path / folder).mkdir(parents=True)
    for tool in PLAIN_TOOLS:
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))
    answer = tm.solve(tm.Model("8x8"), time_limit=None)
    for name in OWN_FILES:
        tm.save(answer, tmp_path / name)
    monkeypatch.chdir(tmp_path)


def shell(script, manner):
    """Any program but the stand-ins and the plain tools is not found, so no command goes unchecked."""
    call = shlex.join([*STAND_IN, manner])
    functions = [f'{name}() {{ {call} {name} "$@"; }}' for name in documented.PROGRAMS]
    whole = "\n".join(["set -e -o pipefail", "PATH=$PWD/bin", *functions, script])
    return subprocess.run(["bash", "-c", whole], input="", capture_output=True, encoding="utf-8", timeout=900)


def without_choices(text):
    """Which tour is found, and how soon, may change with the solver's version."""
    text = re.sub(r"(?m)(?<=\|)[ \d]+$", lambda row: str(len(row[0].split())), text)
    return " ".join(re.sub(r"from \S+ to \S+|has \w+-\w+|[\d.]+ m?s\b|─+", "", text).split())


def check_session(block):
    for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        done = shell(command, "run")
        assert done.returncode in (0, 1, 2, 3) and "Traceback" not in done.stderr, (command, done.stderr)
        printed = done.stdout + done.stderr * (done.returncode == 2)
        assert shown or done.returncode < 2, (command, done.stderr)
        pattern = ".*".join(re.escape(part.strip()) for part in without_choices(shown).split("..."))
        pattern += ".*" * ("..." in shown)
        assert re.fullmatch(pattern, without_choices(printed)), f"$ {command}\n{printed}"


def check_blocks(text):
    names, sentence = {}, ""
    for token in tokens(text):
        language, block = token.info.strip(), token.content
        if token.type == "inline":
            sentence = block
        elif token.type not in ("fence", "code_block"):
            continue
        elif saved := re.search(r"[Ss]ave this as\s`([^`]+)`:$", sentence):
            Path(saved[1]).write_text(block, encoding="utf-8")
            sentence = ""
        elif block.startswith(">>>"):
            examples = doctest.DocTestParser().get_doctest(block, names, "the page", None, 0)
            assert doctest.DocTestRunner().run(examples, clear_globs=False).failed == 0
            names = examples.globs
        elif re.search(r"(?m)^\$ ", block):
            check_session(block)
        elif language in SHELLS or re.search(rf"(?m)^ *{CALL}", block):
            script = re.sub(r"(?m)^(tourmodel .* \[.*)", lambda line: shlex.join(line[1].split()), block)
            done = shell(script, "brief")
            assert done.returncode == 0, f"{block}\n{done.stderr}"
        elif language == "python":
            compile(block, "the page", "exec")


@every_page
def test_every_block(page, scratch):
    check_blocks(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "page",
    [
        "```\ntourmodel solve 6x6 --unheard-of\n```",
        "    tourmodel solve missing.toml",
        "- item\n  ```text\n  $ tourmodel count 3x3 --json\n  {}\n  ```",
        "```sh\nunheard-of 6x6\n```",
        "```console\n$ unheard-of\n```",
        "```sh\ntourmodel verify ANSWER [--unheard-of]\n```",
        "```sh\npython -m benchmarks.random_models --unheard-of\n```",
        "```sh\npip install '.[unheard-of]'\n```",
        "```\nmake unheard-of\n```",
        "```\n>>> 1\n2\n```",
    ],
)
def test_a_false_block_fails_wherever_it_stands(page, scratch):
    with pytest.raises(AssertionError):
        check_blocks(page)


def check_mention(command):
    program, *arguments = shlex.split(command.rpartition("| ")[2])
    if program == "tourmodel":
        documented.parse_tourmodel(arguments)
    else:
        assert subprocess.call([*STAND_IN, "parse", program, *arguments]) == 0, command


@every_page
def test_commands_inside_sentences(page):
    for token in tokens(page.read_text(encoding="utf-8")):
        for span in token.children or []:
            if span.type == "code_inline" and re.match(CALL, span.content):
                check_mention(span.content)


def test_the_examples_in_the_help():
    modules = [importlib.import_module(f"tourmodel.cli.{name}") for name in COMMANDS]
    for examples in [EXAMPLES, *(module.EXAMPLES for module in modules)]:
        for command in examples.splitlines():
            check_mention(command)


@pytest.mark.parametrize("name", ["Model", "batch", "compare", "count", "load", "solve", "starts", "verify"])
def test_docstring_examples(name, scratch):
    outcome = doctest.testmod(importlib.import_module(getattr(tm, name).__module__))
    assert outcome.attempted and not outcome.failed


@every_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
