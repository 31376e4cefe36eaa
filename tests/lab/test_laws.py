"""The laws as instruments, in scenes that were not made for them."""

import numpy as np
import pytest
from pytest import approx

from game.lab.instruments import LAW_METERS
from game.lab.laws.outlines import area_under, encloses
from game.scene.items import Body, Hinge, Probe, Spout, Wall, Water
from game.scene.lab import LAWS, Lab
from game.scene.scene import Scene
from game.scene.settings import Liquid
from tests.lab.rig import Rig
from tests.render.lab.test_compositor import drawn

EVERYTHING = [
    Wall(points=[(0, 2), (0, 0), (2, 0), (2, 2)]),
    Water(name="pool", bounds=(0, 0, 2, 1)),
    Probe(name="surface", bounds=(0, 0, 2, 2)),
    Probe(bounds=(0.2, 0.2, 0.4, 0.4), shows="pressure"),
    Probe(bounds=(2, 0.2, 2.1, 0.5), shows="velocity"),
    Probe(bounds=(3, 0.2, 3.5, 0.3), shows="velocity"),
    Body(name="bell", lines=[[(1, 1.1), (1, 1.6), (1.6, 1.6), (1.6, 1.1)]]),
    Body(name="ball", circles=[(4, 2, 0.5)]),
    Hinge(body="ball", position=(4, 2)),
    Spout(name="jet", position=(3, 1.8), angle=0, rate=20),
]


def rig_with(law):
    return Rig(Scene(liquid=Liquid(spacing=0.1), lab=Lab(law=law), items=EVERYTHING))


def test_every_law_that_a_file_may_name_has_a_meter():
    assert ("none", *LAW_METERS) == LAWS


@pytest.mark.parametrize("law", LAW_METERS)
def test_a_law_stays_finite_whatever_is_taken_away(law):
    rig = rig_with(law)
    changes = [
        ("jet", "speed", 0),
        ("liquid", "atmosphere", 0),
        ("pool", "bounds", (5, 5, 5.1, 5.1)),
        ("jet", "on", False),
        ("forces", "gravity", (0, 0)),
        ("forces", "gravity", (1, 5)),
    ]
    for change in changes:
        drawn(rig, (500, 300))
        rig.change(*change)
        rig.run(0.1)
        header, rows = rig.lab.figures()
        assert len(header) == len(rows[-1]) and np.isfinite([row[1:] for row in rows]).all()
        assert rig.lab.law.readouts(rig.lab.switches)


@pytest.mark.parametrize("box", [(2.2, 1, 2.4, 1.2), (1.6, 0.2, 1.9, 0.5)], ids=["dry", "sunk"])
def test_a_nearer_probe_that_holds_no_surface_is_not_taken_for_the_tanks(box):
    rig = Rig(Scene(liquid=Liquid(spacing=0.1), lab=Lab(law="torricelli"), items=EVERYTHING[:5]))
    rig.sim.add(Probe(bounds=box))
    rig.run(0.1)
    [outflow] = rig.lab.law.read().values()
    assert outflow.head == approx(1 - 0.35, abs=0.02)


@pytest.mark.parametrize("law", LAW_METERS)
def test_a_law_with_nothing_to_watch_shows_nothing(law):
    rig = Rig(Scene(lab=Lab(law=law)))
    rig.run(0.1)
    assert (rig.lab.is_plotting, rig.lab.plots(), rig.lab.guides()) == (False, [], [])


def test_theory_can_be_hidden_until_a_class_has_guessed():
    rig = rig_with("hydrostatics")
    rig.lab.switch(theory=False)
    assert not rig.lab.guides()
    assert [curve.stroke for curve in rig.lab.plots()[0].curves] == ["dots"]


def test_a_rewind_shows_the_wave_as_it_was():
    rig = rig_with("wave")
    rig.run(0.2)
    then = rig.lab.plots()[0].curves[0].y
    rig.run(0.2)
    rig.seek(24)
    assert rig.lab.plots()[0].curves[0].y == approx(then)


@pytest.mark.parametrize("way", [1, -1])
def test_the_area_under_a_level_of_a_concave_outline(way):
    notched = np.array([(3, 0), (7, 0), (7, 2), (5, 1), (3, 2)], float)[::way]
    assert area_under([notched], [-1, 0.5, 1.5, 9]) == approx([0, 2, 5.5, 6])
    inside = encloses(notched, np.array([5, 5, 3.2, 2]), np.array([0.5, 1.5, 1.5, 1]))
    assert inside.tolist() == [True, False, True, False]
