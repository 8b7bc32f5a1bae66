import base64
import io
import os
import subprocess
import sys
from pathlib import Path

import nbformat
import networkx as nx
from nbclient import NotebookClient
from PIL import Image

import tourmodel as tm

ROOT = Path(__file__).parents[2]


def picture(data):
    return Image.open(io.BytesIO(base64.b64decode(data["image/png"])))


def test_the_example_runs_in_a_real_kernel(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    notebook = nbformat.read(ROOT / "examples" / "tours.ipynb", 4)
    client = NotebookClient(
        notebook, timeout=600, startup_timeout=600, resources={"metadata": {"path": tmp_path}}
    )
    outputs = [output for cell in client.execute().cells for output in cell.get("outputs", ())]
    assert "error" not in {output.output_type for output in outputs}
    model, answer, proof, starts, count, huge = (o for o in outputs if o.output_type == "execute_result")
    for output, words in (
        (model, "Find a closed tour of 6x6"),
        (answer, "A closed tour of 6x6"),
        (proof, "No closed tour on 4x8"),
        (starts, "13 of its 25"),
        (huge, "1,000,000 squares"),
    ):
        assert words in output.metadata["image/png"]["alt"]
        assert output.metadata["image/png"]["width"] < 800
        assert max(picture(output.data).size) < 1600
        assert "text/plain" in output.data
    assert ">64</td>" in count.data["text/html"]
    assert count.data["text/html"].count("<img") == 6
    assert (tmp_path / "plot.svg").exists()


def test_every_answer_shows(answer):
    data, metadata = answer._repr_mimebundle_()
    assert abs(picture(data).width - 2 * metadata["image/png"]["width"]) <= 1


def test_a_huge_tour_shows_without_listing_its_squares():
    tour = tm.solve(tm.Model("3000x3000")).tour
    assert len(tour._repr_mimebundle_()[0]["image/png"]) < 1_500_000
    assert not tour.is_listed


def test_what_is_too_large_to_draw_is_left_to_its_repr():
    assert tm.Model(nx.empty_graph(50_001))._repr_mimebundle_() == ({}, {})


def test_solving_imports_neither_pictures_nor_a_notebook_library():
    program = "import sys, tourmodel as tm; tm.solve(tm.Model('3x3')); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True, cwd=ROOT).split()
    assert not {"tourmodel.pictures", "IPython", "matplotlib"} & set(modules)
