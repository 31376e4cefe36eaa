import csv

import numpy as np
import pytest

from game.lab.export import write_csv
from game.lab.units import fixed, quantity
from game.scene.items import Drain
from game.scene.lab import Lab
from tests.lab.rig import G, Rig, throw


def exported(rig, path, semicolons=False):
    write_csv(path, rig.lab.figures(), semicolons=semicolons)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=";" if semicolons else ","))


@pytest.mark.parametrize("semicolons", [False, True])
def test_an_exported_flight_is_the_parabola(tmp_path, semicolons):
    rig = Rig(throw())
    rig.run(1)
    rig.follow_oldest()
    rows = exported(rig, tmp_path / "flight.csv", semicolons)
    assert ("," in rows[5]["y (m)"]) == semicolons
    age, y = ([float(row[key].replace(",", ".")) for row in rows] for key in ("age (s)", "y (m)"))
    assert np.polyfit(age, y, 2) == pytest.approx([-G / 2, 5, 0], abs=1e-9)
    assert (age[0], rows[0]["source"], rows[0]["x from arm (m)"]) == (0, "jet", "")


def test_a_name_that_looks_like_a_formula_stays_text(tmp_path):
    rig = Rig(
        throw(others=[Drain(name="=1+é;", bounds=(8, 0, 10, 0.01), bins=2)], lab=Lab(plots="drain"))
    )
    rig.run(2)
    rows = exported(rig, tmp_path / "drain.csv", semicolons=True)
    assert {row["drain"] for row in rows} == {"'=1+é;"}
    assert (tmp_path / "drain.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert [row["in gauge"] for row in rows[:3]] == ["6", "0", ""]  # born by 2 − 1.02 s, 7 a second
    assert (len(rows), rows[-1]["time (s)"], rows[-1]["caught"]) == (20, "2,0", "6")


def test_figures_are_written_as_a_teacher_would():
    assert (fixed(-1e-9), fixed(-1.5)) == ("0.000", "−1.500")
    assert quantity(0.00981, "N") == "9.810 mN"
    assert quantity(0.99999999, "J") == "1.000 J"
    assert quantity(0.0002, "J", like=0.05) == "0.20 mJ"
    assert quantity(0, "J") == "0.000 J"


def test_round_numbers_are_written_round(tmp_path):
    rig = Rig(throw(tick_rate=10))
    rig.run(3)
    rig.follow_oldest()
    release = exported(rig, tmp_path / "flight.csv")[0]
    assert [release[key] for key in ("x (m)", "y (m)", "vy (m/s)")] == ["0.0", "0.0", "5.0"]
