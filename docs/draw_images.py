"""Draw the pictures in docs/images again: `python docs/draw_images.py`.

strategies.svg is not among them. It is a measurement, whose command stands beside it.
"""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).resolve().parent
GALLERY = "holy-knight pinwheel torus hidato uncrossed cat box masyu slitherlink floor-plan"
COMMANDS = {
    "tour": "solve 5x8 --symmetry half-turn --title 'Five rows are enough'",
    "proof": "solve models/four-rows.toml",
    "question": "draw models/hidato.toml",
    "puzzle": "puzzle 7x7 --piece king --open --level hard --title 'A hard Hidato'",
    "marks": "solve 6x6 --order 'a1 f6 c3' --one-way d4-e6 --sums a1+b2=20",
    "six": "solve 6x6",
    "garden-proof": "solve garden.txt",
    "garden": "solve garden.toml",
    **{name: f"solve models/{name}.toml" for name in GALLERY.split()},
}
TUTORIAL_FILE = re.compile(r"Save this as\s`([^`]+)`:\s+```\w*\n(.*?)```", re.DOTALL)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(DOCS.parent / "models", Path(folder, "models"))
        for name, text in TUTORIAL_FILE.findall((DOCS / "tutorial.md").read_text("utf-8")):
            Path(folder, name).write_text(text, "utf-8")
        for name, command in COMMANDS.items():
            image = DOCS / "images" / f"{name}.svg"
            print(image.name, flush=True)
            arguments = [*shlex.split(command), "--quiet", "-o", image]
            code = subprocess.call([sys.executable, "-m", "tourmodel", *arguments], cwd=folder)
            if code != (1 if name.endswith("proof") else 0):
                sys.exit(f"`tourmodel {command}` exited with {code}")


if __name__ == "__main__":
    main()
