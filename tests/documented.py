"""Stands in for each program that the docs call: `python documented.py run|brief|parse PROGRAM ARGUMENT...`

`run` runs tourmodel as written. `brief` cuts its long runs short, and takes any verdict for a success.
`parse` only hands the arguments to the real parser. Programs that install, serve or measure are always
just parsed.
"""

import argparse
import importlib.util
import re
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
run_command = runpy.run_path(f"{ROOT}/tests/warm_command.py")["call"]  # this script is in no package
BRIEFLY = {"compare": ["--time-limit", "0.05", "--seeds", "1"], "batch": ["--time-limit", "0.05"]}
PLACEHOLDER = re.compile(r"^[A-Z]{4,}\b|^N$|^\[[-A-Za-z]|\.\.\.$")  # as in a synopsis


def tourmodel(manner, arguments):
    if manner == "parse" or any(map(PLACEHOLDER.search, arguments)):
        return parse_tourmodel(arguments)
    if manner == "run":
        return run_command(arguments)
    brief = cut_short(arguments)
    code = run_command(brief)
    return 0 if code == 1 or (code == 3 and brief != arguments) else code


def cut_short(arguments):
    if "--scheduler" in arguments:  # nothing listens at the address; the cluster has tests of its own
        parse_tourmodel(arguments)
        at = arguments.index("--scheduler")
        arguments = arguments[:at] + arguments[at + 2 :]
    if arguments[0] == "compare":
        arguments = list(map(first_size, arguments))
    if arguments[0] in BRIEFLY:
        return arguments + BRIEFLY[arguments[0]]
    is_long = "--time-limit" in arguments or (arguments[0] == "solve" and "--objective" in arguments)
    return [*arguments, "--time-limit", "1"] if is_long else arguments


def first_size(word):
    """Of a range. Each run of a comparison that is stopped costs a new process."""
    if not re.fullmatch(r"[\dx:]+\.\.[\dx.:]+", word):
        return word
    from tourmodel.experiments.ranges import sizes_in

    return sizes_in(word)[0]


def parse_tourmodel(arguments):
    """A synopsis, or a mention in a sentence, need only name a command and flags that exist."""
    from tourmodel.cli.commands import COMMANDS
    from tourmodel.cli.commands import tourmodel as command

    if arguments and not arguments[0].startswith("-"):
        assert arguments[0] in COMMANDS, f"no such command: {arguments[0]}"
        command, arguments = command.get_command(None, arguments[0]), arguments[1:]
    flags = {"-h", "--help", *(flag for one in command.params for flag in one.opts + one.secondary_opts)}
    named = set(re.findall(r"(?<![^ \[|])--?[a-z][a-z-]*", " ".join(arguments)))
    assert named <= flags, f"no such flag: {named - flags}"


def python(manner, arguments):
    """A benchmark stops once its arguments are parsed. Any other code is run."""
    sys.path[:1] = ["", str(ROOT)]
    if arguments[:2] == ["-m", "tourmodel"]:
        return tourmodel(manner, arguments[2:])
    if arguments[:2] == ["-m", "pip"]:
        return pip(manner, arguments[2:])
    if arguments[0] != "-m":
        return 0 if manner == "parse" else subprocess.call([sys.executable, *arguments])
    _, module, *sys.argv[1:] = arguments
    assert module.startswith("benchmarks."), f"nothing checks python -m {module}"
    if "parse_args" not in Path(importlib.util.find_spec(module).origin).read_text("utf-8"):
        assert not sys.argv[1:], f"{module} has no parser to check its arguments with"
        importlib.import_module(module)
        return 0
    parse = argparse.ArgumentParser.parse_args

    def parse_and_stop(parser):
        parse(parser)
        sys.exit(0)

    argparse.ArgumentParser.parse_args = parse_and_stop
    runpy.run_module(module, run_name="__main__")
    return f"{module} did not parse its arguments"


def pip(_, arguments):
    verb, target = arguments
    extras = re.fullmatch(r"(?:\.|tourmodel)(?:\[(.*)\])?", target)[1]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert verb == "install"
    assert not extras or set(extras.split(",")) <= set(project["optional-dependencies"])


def make(_, targets):
    assert set(targets) <= set(re.findall(r"(?m)^([\w-]+):", (ROOT / "Makefile").read_text("utf-8")))


def dask(_, arguments):
    command = importlib.import_module(f"distributed.cli.dask_{arguments[0]}").main
    command.make_context(arguments[0], arguments[1:])


def outside_tool(manner, arguments):
    """One that is not installed with the tests. The files that it is given must have been written."""
    for name in arguments:
        if manner != "parse" and re.fullmatch(r"[\w/-]+\.[a-z]+", name):
            assert Path(name).exists() or (ROOT / name).exists(), f"there is no {name}"


PROGRAMS = {"tourmodel": tourmodel, "python": python, "pip": pip, "make": make, "dask": dask}
PROGRAMS |= dict.fromkeys(["cadical", "drat-trim", "jupyter"], outside_tool)

if __name__ == "__main__":
    _, manner, program, *arguments = sys.argv
    sys.exit(PROGRAMS[program](manner, arguments))
