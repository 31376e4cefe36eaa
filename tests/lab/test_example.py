import runpy
from pathlib import Path

import numpy as np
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
