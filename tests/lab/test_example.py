import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image

DOCS = Path(__file__).parents[2] / "docs"


def test_the_sweep_finds_that_air_lowers_the_best_angle_and_plots_it(tmp_path, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.chdir(tmp_path)
    found = runpy.run_path(str(DOCS / "examples/range_sweep.py"))
    angles, ranges = np.array(found["angles"]), np.array(found["ranges"])
    in_vacuum = 10**2 * np.sin(np.radians(2 * angles)) / 9.81
    assert np.all((0.4 * in_vacuum < ranges) & (ranges < 0.9 * in_vacuum))
    assert 30 <= angles[ranges.argmax()] < 45
    with Image.open("sweep.png") as picture:
        assert len(picture.getcolors(2**24)) > 10


def test_the_page_shows_the_example_that_is_run():
    page = (DOCS / "lab.md").read_text(encoding="utf-8")
    assert (DOCS / "examples/range_sweep.py").read_text(encoding="utf-8") in page


@pytest.fixture
def importable(monkeypatch):
    """Lets another process import this copy of the game."""
    monkeypatch.setenv("PYTHONPATH", str(DOCS.parent), prepend=os.pathsep)


def test_the_wheel_sweep_finds_the_best_load_in_spawned_workers(tmp_path, importable):
    spawning = (
        "import multiprocessing, os, runpy, sys;"
        "multiprocessing.set_start_method('spawn');"
        "os.cpu_count = os.process_cpu_count = lambda: 2;"
        "runpy.run_path(sys.argv[1], run_name='__main__')"
    )
    command = [sys.executable, "-c", spawning, DOCS / "examples/wheel_sweep.py"]
    environment = os.environ | {"MPLBACKEND": "agg"}
    said = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True, timeout=600)
    power, load = map(float, re.findall(r"\d+\.?\d*", said))
    assert power == pytest.approx(1 * 10**2 / 4, rel=0.15)  # 1 kg/s at 10 m/s
    assert load == pytest.approx(1 * 0.92**2, rel=0.1)
    with Image.open(tmp_path / "wheel.png") as picture:
        assert len(picture.getcolors(2**24)) > 10


def test_the_notebook_shows_a_tank_and_drains_it_as_torricelli_says(
    tmp_path, monkeypatch, importable
):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(DOCS / "examples/draining_tank.ipynb", as_version=4)
    shown = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in shown)
    notebook.cells.append(nbformat.v4.new_code_cell("print(run.simulated.iloc[-1])"))
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    assert all("image/png" in cell.outputs[-1].data for cell in shown)
    level = float(notebook.cells[-1].outputs[0].text)
    coefficient = (1 - level**0.5) / 4 / (0.15 / 1.5 * (9.81 / 2) ** 0.5)
    assert coefficient == pytest.approx(0.61, abs=0.08)
