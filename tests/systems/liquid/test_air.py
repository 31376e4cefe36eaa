"""Pressure, suction and trapped air."""

import numpy as np
import pytest

from game.engine.simulation import Simulation
from game.scene.items import Drain, Probe, Spout, Wall, Water
from game.scene.scene import Scene
from tests.data.dam_break import planes
from tests.systems.liquid.tanks import SPACING, G, add, lattice, liquid, run, tank

ATMOSPHERE = 101_325


@pytest.mark.parametrize(("bottom", "density", "tick_rate"), [(0, 1000, 120), (0.037, 13_500, 480)])
def test_a_probe_reads_the_weight_of_the_liquid_above_it(bottom, density, tick_rate):
    probe = Probe(name="gauge", bounds=(0.3, bottom + 0.45, 0.7, bottom + 0.55))
    pool = tank(1, 0, bottom), Water(bounds=(0, bottom, 1, bottom + 1))
    sim = liquid(*pool, probe, density=density, tick_rate=tick_rate)
    run(sim, 0.5)
    reading = sim.summary()["probes"]["gauge"]["pressure"]
    assert reading == pytest.approx(density * G * 0.5, rel=0.02)


def siphoned(shift, **values):
    """The depth left in a tank by a full siphon of 6 spacings' bore, with its inlet at 0.3 m."""
    outlines = (
        [(-1, 1.4), (-1, 0), (1.8, 0), (1.8, 1.4)],
        [(1.1, 0.3), (1.1, 1.8), (2.3, 1.8), (2.3, -1)],
        [(1.4, 0.3), (1.4, 1.5), (2, 1.5), (2, -1)],
    )
    sim = liquid(*(Wall(points=np.add(points, shift).tolist()) for points in outlines), **values)
    x, y = (points := lattice(-1, -1, 2.3, 1.8)).T
    pipe = (x > 1.1) & ((y > 1.5) | ((x < 1.4) & (y > 0)) | (x > 2))
    add(sim, points[pipe | ((x < 1.8) & (y > 0) & (y < 1.2))] + shift)
    return [np.sum(run(sim, seconds).x < 1.8 + shift) * SPACING**2 / 2.8 for seconds in (5.5, 1)]


@pytest.mark.parametrize("shift", [0, 0.03, 0.05])
def test_a_primed_siphon_empties_a_tank_to_its_inlet_and_stops(shift):
    first, later = siphoned(shift)
    assert first == pytest.approx(0.3, abs=1.5 * SPACING)
    assert later == pytest.approx(first, abs=0.01)


def test_with_no_atmosphere_it_does_not_run():
    assert siphoned(0, atmosphere=0)[1] > 1.1


def test_a_barometer_swings_about_ten_metres():
    tube = Wall(points=[(1.7, 0.5), (1.7, 12), (2.3, 12), (2.3, 0.5)])
    water = Water(bounds=(0, 0, 4, 1)), Water(bounds=(1.7, 1, 2.3, 12))
    sim = liquid(tank(4), tube, *water, spacing=0.1, bounds=(-1, -1, 5, 13))
    inside = np.mean([np.mean(np.abs(run(sim, 0.25).x - 2) < 0.3) for _ in range(52)])  # 2 swings
    height = sim.counts.alive * 0.1**2 * (inside / 0.6 - (1 - inside) / 3.4)
    assert height == pytest.approx(ATMOSPHERE / (1000 * G), rel=0.02)


def bell_at(rim):
    return [(0.7, rim), (0.7, rim + 0.6), (1.3, rim + 0.6), (1.3, rim)]


def sunk_bell(**values):
    """Its rim ends 1 m under the surface, which its air raises to 1.66 m."""
    bell = Wall(name="bell", points=bell_at(1.55))
    sim = liquid(tank(2), Water(bounds=(0, 0, 2, 1.5)), bell, **values)
    for rim in np.linspace(1.55, 0.66, 240):
        sim.move("bell", bell_at(rim))
        sim.step()
    return sim


def air_in_bell(drops):
    inside = (np.abs(drops.x - 1) < 0.3) & (np.abs(drops.y - 0.96) < 0.3)
    return 1 - inside.sum() * SPACING**2 / 0.36


@pytest.mark.parametrize("atmosphere", [ATMOSPHERE, 20_000, 5000])
def test_a_diving_bell_keeps_its_air_as_boyle_says(atmosphere):
    air = air_in_bell(run(sunk_bell(atmosphere=atmosphere), 10))
    depth = 1.5 + 0.18 * air - (1.26 - 0.6 * air)
    assert air == pytest.approx(atmosphere / (atmosphere + 1000 * G * depth), abs=0.04)
    assert air >= 0.85 or atmosphere != ATMOSPHERE


def test_with_no_atmosphere_it_fills():
    assert air_in_bell(run(sunk_bell(atmosphere=0), 1)) < 0.1


def test_trapped_air_is_in_a_snapshot():
    sim, other = sunk_bell(), Simulation(Scene())
    other.restore(sim.snapshot())
    for each in (sim, other):
        run(each, 0.2)
    assert sim.checksum() == other.checksum()


def box():
    return Wall(points=[(0, 0), (1, 0), (1, 1), (0, 1)], closed=True)


def test_a_closed_box_drains_as_an_open_one_does():
    drained = []
    for vessel in (box(), tank(1)):
        sim = liquid(vessel, Water(bounds=(0, 0, 1, 0.8)), Drain(bounds=(0.5, 0, 0.55, 0.05)))
        run(sim, 1)
        drained.append(sim.counts.drained)
    assert drained[0] == pytest.approx(drained[1], rel=0.1)


def test_a_sunken_spout_builds_no_pressure_in_a_closed_box():
    probe = Probe(name="floor", bounds=(0, 0, 0.3, 0.1))
    spout = Spout(position=(0.7, 0.1), speed=0.5, width=0.2, rate=40)
    sim = liquid(box(), Water(bounds=(0, 0, 1, 0.4)), spout, probe)
    run(sim, 3)
    assert sim.summary()["probes"]["floor"]["pressure"] == pytest.approx(650 * G, rel=0.15)


def test_water_falls_freely_from_a_ceiling_that_is_a_plane():
    sim = liquid(*planes(1, 3), Water(bounds=(0, 2.5, 1, 3)))
    assert run(sim, 0.5).y.mean() == pytest.approx(2.75 - G * 0.5**2 / 2, abs=0.05)


@pytest.mark.parametrize("height", [2, 2.03, 2.07])
def test_nothing_stays_on_a_ceiling_once_a_jet_is_off(height):
    jet = Spout(name="jet", position=(0, 1), speed=7, width=0.15, rate=400)
    sim = liquid(Wall(points=[(-2, height), (2, height)]), jet)
    assert np.sum(run(sim, 1).y > 1.8) > 50
    sim.set("jet", on=False)
    assert not (run(sim, 2.5).y > 1).any()


def test_an_upturned_cup_with_a_corner_of_air_empties():
    points = lattice(0, 2, 0.6, 3)
    cup = Wall(points=[(0, 2), (0, 3), (0.6, 3), (0.6, 2)])
    sim = add(liquid(cup), points[(points[:, 0] > 0.1) | (points[:, 1] < 2.9)])
    assert not (run(sim, 4).y > 1.9).any()
