import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import game
from game import Droplet, Forces, Liquid, Plane, Probe, Scene, Simulation, Spout, Wall, Water
from game.engine.level import flat_level
from game.storage.walls import segment_ends

WEIGHTLESS = Forces(gravity=(0, 0))
BOX = (-2.0, -0.3, 3.0, 2.0)
CUP = [(0, 1.5), (0, 0), (1, 0), (1, 1.5)]
VEE = [(-1, 1), (0, 0), (1, 1)]
BOWL = [(math.cos(a), 1 + math.sin(a)) for a in np.linspace(math.pi, 2 * math.pi, 200)]


def reading(sim, name="p"):
    return sim.summary()["probes"][name]


def level(walls, wet, box=BOX, step=0.01):
    """Of a lattice of droplets wherever `wet` holds."""
    x, y = (each.ravel() for each in np.mgrid[-2:3:step, -0.3:2:step] + step / 2)
    kept = wet(x, y)
    ends = np.vstack([segment_ends(np.array(wall, float), False) for wall in walls])
    return flat_level(box, ends, x[kept], y[kept], np.full(kept.sum(), step * step))


def in_cup(x, y, depth=0.8):
    return (x > 0) & (x < 1) & (y > 0) & (y < depth)


def test_only_a_scene_with_a_probe_reports_probes_and_an_empty_one_reads_its_bottom():
    sim = Simulation(Scene())
    assert "probes" not in sim.summary()
    sim.add(Probe(name="p", bounds=(0, 2, 1, 3)))
    zeros = dict.fromkeys(("count", "volume", "vx", "vy", "flow_x", "flow_y", "pressure"), 0)
    assert reading(sim) == zeros | {"level": 2}


def test_a_probe_changes_nothing():
    sims = [Simulation(game.load_scene("fountain")) for _ in range(2)]
    sims[1].add(Probe(bounds=(-1, 0, 1, 3)))
    for sim in sims * 3:
        sim.step(20)
        sim.summary()
    assert sims[0].checksum() == sims[1].checksum()


def test_spray_has_the_volume_of_its_mass():
    drops = [
        Droplet(position=(0.5, 1), mass=mass, velocity=(vx, 1)) for mass, vx in ((2, 3), (6, 1))
    ]
    sim = Simulation(Scene(items=[*drops, Probe(name="p", bounds=(0, 1, 2, 5))]))
    expected = {"count": 2, "volume": 0.008, "level": 1.004, "vx": 2, "vy": 1, "pressure": 0}
    assert reading(sim) == approx(expected | {"flow_x": 0.012 / 2, "flow_y": 0.008 / 4})


@pytest.mark.parametrize(("angle", "key", "sign"), [(20, "flow_x", 1), (-100, "flow_y", -1)])
@pytest.mark.parametrize("speed", [2, 7])
def test_the_flow_of_a_jet_is_its_rate_times_a_droplets_volume(angle, key, sign, speed):
    jet = Spout(position=(0, 5), angle=angle, speed=speed, rate=3000, mass=0.002)
    probe = Probe(name="p", bounds=(1, 4, 1.5, 7) if sign > 0 else (-2, 3.5, 2, 4))
    sim = Simulation(Scene(forces=WEIGHTLESS, items=[jet, probe]))
    sim.step(120)
    assert reading(sim)[key] == approx(sign * 3000 * 0.002 / 1000, rel=0.01)


def test_liquid_has_the_volume_of_its_spacing_and_a_wide_probe_reads_the_tanks_level():
    items = [Wall(points=CUP), Water(bounds=(0, 0, 1, 0.6)), Probe(name="p", bounds=BOX)]
    sim = Simulation(Scene(liquid=Liquid(), items=items))
    assert (reading(sim)["volume"], reading(sim)["level"]) == approx((0.6, 0.6))


def test_a_sloping_plane_and_a_wall_that_has_turned_bound_the_level():
    gate = Wall(points=[(-2, 0), (2, 0)], omega=math.pi / 2)
    items = [gate, Plane(point=(0, 0), normal=(-1, 1)), Probe(name="p", bounds=BOX)]
    sim = Simulation(Scene(forces=WEIGHTLESS, items=items))
    sim.step(120)  # a quarter turn leaves a wedge, in which a depth h holds h² / 2
    sim.add(Droplet(position=(0.2, 0.5), mass=1000 * 0.9**2 / 2))
    assert reading(sim)["level"] == approx(0.9, abs=0.005)


@pytest.mark.parametrize(
    ("walls", "wet", "expected"),
    [
        ([VEE], lambda x, y: (y > abs(x) + 1e-9) & (y < 0.7), math.sqrt(0.7 * 0.69)),
        ([BOWL], lambda x, y: (np.hypot(x, y - 1) < 1) & (y < 0.4), 0.4),
        ([CUP], lambda x, y: in_cup(x, y, 1.2) & (x < 0.5), 0.6),  # a dam about to break
        ([CUP], lambda x, y: in_cup(x, y) | ((x > 2.9) & (y < -0.28)), 0.8),  # and a splash
        ([CUP], lambda x, y: y < 1.7, 1.7),  # drowned
        ([CUP], lambda x, y: (y < 1) & ~in_cup(x, y, 1), 1),  # a dry hull
        ([CUP, [(0.5, 0.2), (0.5, 1.9)]], lambda x, y: in_cup(x, y, 1) & (x < 0.5), 0.5),  # a U
    ],
)
def test_the_level_is_that_of_the_vessel_which_holds_the_water(walls, wet, expected):
    assert level(walls, wet) == approx(expected, abs=0.002)


@settings(max_examples=30)
@given(st.tuples(*[st.floats(0, 3)] * 4), st.integers(1, 140))
def test_a_tanks_level_does_not_depend_on_the_box_round_it(margins, centimetres):
    box = tuple(np.add((0, 0, 1, 1.5), np.multiply(margins, (-1, -1, 1, 1))).tolist())
    depth = centimetres / 100
    assert level([CUP], lambda x, y: in_cup(x, y, depth), box) == approx(depth, abs=1e-6)


def test_a_body_in_the_water_raises_the_level_by_its_own_volume():
    rock = game.Body(circles=[(0.5, 0.5, 0.3)], fixed=True)
    items = [Wall(points=CUP), rock, Droplet(position=(0.1, 0.1), mass=800)]
    sim = Simulation(Scene(items=[*items, Probe(name="p", bounds=BOX)]))
    assert reading(sim)["level"] == approx(0.8 + math.pi * 0.3**2, abs=0.003)


def test_a_thousand_probes_are_the_limit():
    with pytest.raises(game.SceneError, match="1,001 probes"):
        Scene(items=[Probe(bounds=(0, 0, 1, 1))] * 1001)
