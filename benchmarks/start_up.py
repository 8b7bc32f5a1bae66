"""Short commands as whole processes, beside a Python that only imports numpy."""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import time

BASELINE = 'python -c "import numpy"'
COMMANDS = [
    "--help",
    "solve 8x8",
    "solve 8x8 --json",
    "solve 5x7",
    "solve 8x8 --strategy cpsat",
    "solve 100x100",
]
CALLS = {BASELINE: ["-c", "import numpy"]}
CALLS |= {f"tourmodel {command}": ["-m", "tourmodel", *command.split()] for command in COMMANDS}


def processor_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def measured(arguments: list[str]) -> tuple[float, float]:
    """Seconds on the clock and of the processor. Bytecode is kept, as it is in an installed package."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    began, used = time.perf_counter(), processor_seconds()
    done = subprocess.run([sys.executable, *arguments], capture_output=True, env=environment, text=True)
    if done.returncode not in (0, 1) or done.stderr:
        sys.exit(f"{' '.join(arguments)} failed: {done.stderr}")
    return time.perf_counter() - began, processor_seconds() - used


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=15)
    repeats = parser.parse_args().repeats
    for arguments in CALLS.values():  # writes bytecode, and compiles kernels
        measured(arguments)
    rounds = [{name: measured(arguments) for name, arguments in CALLS.items()} for _ in range(repeats)]
    clock = {name: statistics.median(times[name][0] for times in rounds) for name in CALLS}
    processor = {name: statistics.median(times[name][1] for times in rounds) for name in CALLS}
    print(f"The median of {repeats} rounds")
    print(f"{'':38}{'clock':>9}{'ratio':>7}{'processor':>12}{'ratio':>7}")
    for name in CALLS:
        print(
            f"{name:38}{clock[name]:7.3f} s{clock[name] / clock[BASELINE]:7.2f}"
            f"{processor[name]:10.3f} s{processor[name] / processor[BASELINE]:7.2f}"
        )


if __name__ == "__main__":
    main()
