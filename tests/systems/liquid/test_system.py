"""Liquid with the rest of the engine: spray, emitters, fans, drains, edits and the same bits."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from game.base.errors import SceneError
from game.engine import queries
from game.engine.simulation import Simulation
from game.numerics import threads
from game.scene.items import Drain, Fan, Spout, Wall, Water
from game.scene.scene import Scene
from game.scene.settings import Air, Forces, Liquid, World
from tests.data.dam_break import planes
from tests.systems.liquid.tanks import G, bowl, level, liquid, run, tank, wet


def busy():
    paddle = Wall(points=[(0.6, 0.5), (1.4, 0.5)], omega=3)
    tap = Spout(position=(0.5, 2), angle=-80, angle_spread=5, rate=200, lifetime=1)
    return liquid(
        tank(2), paddle, tap, Drain(bounds=(1.9, 0, 2, 0.1)), Water(bounds=(0, 0, 2, 0.7))
    )


def in_a_new_process(code, **environment):
    root = Path(__file__).parents[3]
    command = [sys.executable, "-c", code]
    return subprocess.check_output(
        command, cwd=root, env=os.environ | environment, text=True
    ).strip()


def test_lone_droplets_fly_exactly_as_spray():
    sim = liquid(*planes(6, 6), Spout(position=(1, 1), angle=60, rate=10, lifetime=1.2), air=Air())
    spray = Simulation(sim.scene)
    spray.remove("liquid")
    for each in (sim, spray):
        run(each, 3)
    assert sim.counts.expired > 0
    assert sim.checksum() == spray.checksum()


def test_a_block_falls_freely():
    drops = run(liquid(Water(bounds=(0, 4, 1, 5))), 0.5)
    assert drops.vy == pytest.approx(-G * 0.5, rel=1e-3)


@pytest.mark.parametrize("vessel", [bowl(1, 1, 1), tank(2)], ids=["round", "flat"])
@pytest.mark.parametrize("rate", [15, 100])
def test_a_bowl_under_a_fountain_fills_though_its_droplets_are_short_lived(vessel, rate):
    tap = Spout(position=(1, 0.8), angle=-90, speed=1, angle_spread=5, rate=rate, lifetime=1)
    sim = liquid(vessel, tap)
    run(sim, 300 / rate)
    assert sim.counts.alive > 0.8 * 300


def test_a_full_pool_pauses_its_emitter_until_a_drain_makes_room():
    sim = liquid(
        tank(1), Spout(name="tap", position=(0.5, 1), angle=-90, speed=1, rate=200, pool=150)
    )
    run(sim, 2)
    assert (sim.counts.emitted, sim.counts.reused, queries.full_pools(sim)) == (150, 0, ["tap"])
    sim.add(Drain(bounds=(0, 0, 0.2, 0.1)))
    run(sim, 1)
    assert sim.counts.emitted > 150 and sim.counts.reused == 0


def test_a_drain_empties_a_tank_and_counts_every_droplet():
    sim = liquid(
        tank(1), Drain(name="plug", bounds=(0.3, -0.1, 0.7, 0.1)), Water(bounds=(0, 0.1, 1, 0.6))
    )
    run(sim, 6)
    assert sim.counts.alive < 20
    assert sim.summary()["drains"]["plug"]["count"] == 200 - sim.counts.alive


def test_a_fan_tilts_the_surface_as_a_tilted_gravity_would():
    fan = Fan(bounds=(-1, -1, 3, 3), acceleration=(2, 0))
    sim = liquid(tank(2), fan, Water(bounds=(0, 0, 2, 0.5)))
    run(sim, 2)
    centre = np.mean([run(sim, 0.1).x.mean() for _ in range(100)])  # it sloshes about that
    # A surface of slope s moves the centre of a pool L long and d deep by s L² / 12 d.
    assert centre - 1 == pytest.approx(2 / G * 4 / 6, rel=0.06)


def test_heavy_drag_gives_a_block_the_terminal_speed_of_its_droplets():
    drops = run(liquid(Water(bounds=(0, 4, 1, 5)), forces=Forces(drag=1)), 0.2)
    assert drops.vy == pytest.approx(-G * 0.001, rel=0.01)


def test_switching_it_off_lets_the_pool_collapse_and_on_again_restores_it():
    sim = liquid(*planes(2, 3), Water(bounds=(0, 0, 2, 0.5)))
    run(sim, 0.1)
    assert wet(sim).all() and "LiquidSystem" in sim.timings and not sim.has_user_systems
    sim.remove("liquid")
    assert run(sim, 2).y.max() < 1e-6
    assert not wet(sim).any() and "LiquidSystem" not in sim.timings and not sim.has_user_systems
    sim.add(Liquid())
    assert level(run(sim, 6).y) == pytest.approx(0.5, rel=0.05)


def test_a_new_spacing_gives_the_same_droplets_a_new_volume():
    sim = liquid(*planes(2, 3), Water(bounds=(0, 0, 2, 0.5)))
    sim.step()
    sim.set("liquid", spacing=0.06)
    assert level(run(sim, 5).y) == pytest.approx(400 * 0.06**2 / 2, rel=0.05)


def test_a_scene_without_liquid_imports_none_of_its_kernels():
    code = (
        "import sys, game; game.Simulation(game.load_scene('sprinkler')).step();"
        "print([name for name in sys.modules if name.startswith('game.systems.liquid.')])"
    )
    assert in_a_new_process(code) == "['game.systems.liquid.system']"


def test_a_restored_run_has_the_bits_of_the_straight_one():
    sim, other = busy(), Simulation(Scene())
    run(sim, 0.6)
    snapshot = sim.snapshot()
    run(sim, 0.6)
    straight = sim.checksum()
    for each in (sim, other):
        each.restore(snapshot)
        run(each, 0.6)
        assert each.checksum() == straight


def test_a_restart_repeats_the_run():
    sim = busy()
    first = run(sim, 0.6).x.copy()
    sim.restart()
    assert (run(sim, 0.6).x == first).all()


def test_any_number_of_threads_gives_the_same_bits(monkeypatch):
    monkeypatch.setattr(threads, "ROWS_PER_THREAD", 64)
    checksums = set()
    for count in (1, 2, 5):
        monkeypatch.setattr(threads, "available", lambda count=count: count)
        run(sim := busy(), 0.6)
        checksums.add(sim.checksum())
    assert len(checksums) == 1


def test_water_is_poured_at_the_start_when_added_and_when_given_new_bounds():
    sim = liquid(Water(name="pond", bounds=(0, 0, 1, 0.5)))
    assert sim.counts.emitted == 200 and set(sim.droplets().source) == {"pond"}
    sim.set("pond", bounds=(0, 0, 1, 1))
    sim.add(Water(bounds=(2, 0, 2.5, 0.5)))
    assert (sim.counts.alive, sim.counts.expired) == (500, 200)
    sim.restart()
    assert sim.counts.emitted == 500


def test_water_without_liquid_falls_as_spray():
    sim = Simulation(Scene(items=[*planes(2, 3), Water(bounds=(0, 0, 1, 0.5))]))
    assert sim.counts.alive == 200
    assert run(sim, 2).y.max() < 1e-6


@pytest.mark.parametrize(
    ("target", "values", "message"),
    [
        ("liquid", {"spacing": 0.001}, r"limit is 8,192 spacings, so use 0\.00146484375 m or more"),
        ("world", {"bounds": (0, 0, 1000, 10)}, "too fine for a world 1,000 m across"),
        ("pond", {"bounds": (0, 0, 300, 300)}, "36,000,000 droplets.*limit is 20,000,000"),
    ],
)
def test_an_edit_past_a_limit_is_refused_with_the_limit(target, values, message):
    sim = liquid(Water(name="pond", bounds=(0, 0, 1, 1)))
    before = sim.scene
    with pytest.raises(SceneError, match=message):
        sim.set(target, **values)
    assert sim.scene is before


def test_a_scene_past_the_limit_is_refused_and_one_at_it_runs():
    with pytest.raises(SceneError, match="8,192"):
        Scene(liquid=Liquid(spacing=0.0019))
    corner = Water(bounds=(7.95, 8.95, 8, 9))
    sim = Simulation(Scene(liquid=Liquid(spacing=16 / 8192), items=[corner]))
    sim.step()
    assert wet(sim).all()


@pytest.mark.parametrize(("side", "spacing"), [(1e-3, 1e-5), (1e-3, 1e4), (1e6, 1e4)])
def test_extreme_sizes_stay_finite(side, spacing):
    items = [*planes(side, side), Water(bounds=(0, 0, side / 4, side / 4))]
    world = World(bounds=(0, 0, side, side))
    sim = Simulation(Scene(world=world, liquid=Liquid(spacing=spacing), items=items))
    run(sim, 0.2)
    assert sim.counts.alive == sim.counts.emitted
    assert np.isfinite(sim.droplets().velocity).all()
