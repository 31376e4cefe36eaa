import copy
import gc
import os
import pickle
import subprocess
import sys
import weakref
from pathlib import Path

import esper
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import game
from game.components import ASLEEP
from game.engine import queries
from game.lab import reading
from game.scene.edits import Move
from tests.worlds import G, drop, floor, state, wall, world


def busy():
    """Something of everything, with enough droplets for two threads."""
    spread = {"speed_spread": 1, "angle_spread": 20, "jitter": 0.5, "diameter_spread": 0.002}
    return world(
        game.Spout(name="jet", position=(0, 1), rate=100_000, pool=36_000, **spread),
        game.Sprinkler(position=(2, 1), drive="jets", nozzle_angle=70, rate=900, lifetime=0.3),
        wall((-2, 0.5), (-1, 0.1), (-0.5, 0.6), name="bowl", friction=0.3),
        wall((0, 1.8), (1, 1.8), omega=3),
        game.Plane(point=(0, 0), normal=(0.1, 1)),
        game.Drain(bounds=(1, 0, 2, 0.5), bins=3),
        game.Fan(bounds=(-1, 1, 0, 2)),
        gravity=G,
        drag=0.0003,
        air=game.Air(velocity=(1, 0)),
    )


def checksum_in_a_new_process(**environment):
    code = "from tests.test_simulation import busy; s = busy(); s.step(60); print(s.checksum())"
    done = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | environment,
        cwd=Path(__file__).parent.parent,
        capture_output=True,
        text=True,
        check=True,
    )
    return done.stdout.strip()


@pytest.mark.parametrize(
    "environment",
    [
        {"NUMBA_NUM_THREADS": "1"},
        {"NUMBA_NUM_THREADS": "2"},
        {"NUMBA_CPU_NAME": "generic", "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-AVX2,-FMA4"},
    ],
    ids=["one thread", "two threads", "an old CPU"],
)
def test_one_checksum_everywhere(environment):
    sim = busy()
    sim.step(60)
    assert checksum_in_a_new_process(**environment) == sim.checksum()


def small():
    return world(
        game.Spout(name="jet", position=(0, 1), angle_spread=30, jitter=1, pool=300, speed=2),
        game.Sprinkler(name="arm", position=(2, 1), drive="jets", nozzle_angle=70, lifetime=1),
        wall((-1, 0.5), (0, 0.1), (1, 0.6), name="bowl", friction=0.3),
        floor(),
        drop(3, 1),
        game.Drain(bounds=(1, 0, 2, 0.5), bins=3),
        gravity=G,
    )


def play(sim, moves):
    for move, number in moves:
        match move:
            case 0:
                points = np.add(sim.scene["bowl"].points, 0.01 * number)
                sim.apply(Move("bowl", points, ticks=2 * number + 1))
            case 1:
                sim.set("bowl", omega=number % 3)
            case 2:
                sim.set("arm", arms=number % 4 + 1, mass=(number + 1) / 1000)
            case 3:
                sim.remove("shelf") if "shelf" in sim.scene else sim.add(
                    wall((-1, 0.8), (1, 0.8), name="shelf")
                )
            case 4:
                sim.restart()
            case 5:
                sim.set("forces", wind=(number / 1e4, 0))
        sim.step(number)


moves = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 40)), max_size=6)


@given(before=moves, detour=moves, after=moves)
def test_a_restored_run_has_the_bits_of_the_straight_one(before, detour, after):
    straight, rewound, other = small(), small(), world()
    play(straight, before + after)
    play(rewound, before)
    snapshot = rewound.snapshot()
    play(rewound, detour)
    for sim in (rewound, other, rewound):
        sim.restore(snapshot)
        play(sim, after)
        assert sim.summary() == straight.summary()
        assert sim.droplets().source.tolist() == straight.droplets().source.tolist()


def test_looking_never_changes_a_run():
    watched, alone = small(), small()
    alone.step(200)
    for _ in range(200):
        watched.step()
        droplet = watched.droplets().id[0]
        with watched.ecs():
            esper.components_for_entity(watched.entity(droplet))
        queries.columns(watched)
        (
            watched.summary(),
            queries.forces_on(watched, droplet),
            queries.trace(watched, (0, 1), (1, 1), 0.1),
        )
    assert watched.summary() == alone.summary()


def test_a_restart_runs_as_a_fresh_start_does_with_new_ids_and_later_ticks():
    restarted, fresh = small(), small()
    restarted.step(50)
    last_id = restarted.droplets().id[-1]
    restarted.restart()
    for sim in (restarted, fresh):
        sim.step(30)
    assert restarted.summary() == fresh.summary() | {"tick": 80}
    assert restarted.droplets().id[0] > last_id


@pytest.mark.parametrize(
    ("target", "values"), [("scene", {"seed": 4}), ("world", {"tick_rate": 50})]
)
def test_a_new_seed_or_tick_rate_restarts(target, values):
    sim = small()
    sim.step(10)
    sim.set(target, **values)
    fresh = game.Simulation(sim.scene)
    assert sim.time == 0
    sim.step(10), fresh.step(10)
    assert sim.checksum() == fresh.checksum()


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda sim: sim.set("jet", speed=1, rate=-1), "jet.rate"),
        (lambda sim: sim.set("jet", sped=1), "speed"),
        (lambda sim: sim.set("jte", speed=1), "jet"),
        (lambda sim: sim.remove("forces"), "cannot be removed"),
        (lambda sim: sim.add(wall((0, 0), (1, 1), name="jet")), "two items"),
        (lambda sim: sim.add("wall"), "expected an item"),
        (lambda sim: sim.move("bowl", [(0, 0), (1, 1)]), "3 points"),
        (lambda sim: sim.add_droplets([(0, 0)], [(0, np.nan)]), "velocities: row 0"),
        (lambda sim: sim.add_droplets([(0, 0), (2e6, 0)], [(0, 0)] * 2), "positions: row 1"),
        (lambda sim: sim.add_droplets([(0, 0)], [(0, 0)] * 2), "1 positions but 2"),
        (lambda sim: sim.add_droplets([0, 0], [0, 0]), "shape"),
    ],
)
def test_a_refused_edit_changes_nothing(edit, cause):
    sim, twin = small(), small()
    with pytest.raises(game.SceneError, match=cause):
        edit(sim)
    sim.step(20), twin.step(20)
    assert (sim.scene, sim.summary()) == (twin.scene, twin.summary())


def test_removing_an_emitter_leaves_its_droplets_in_flight():
    sim = world(game.Spout(name="jet", position=(0, 0), rate=120))
    sim.step(10)
    sim.remove("jet")
    sim.step(10)
    assert sim.droplets().source.tolist() == ["jet"] * 10
    assert sim.droplets().position[:, 1] == approx(np.arange(19, 9, -1) * 5 / 120)


def test_a_droplets_entity_is_a_live_read_only_view_that_ends_with_it():
    sim = world(game.Spout(position=(0, 0), rate=120, lifetime=0.1))
    sim.step(10)
    entity = sim.entity(np.int64(9))
    with sim.ecs():
        position, velocity, lifetime = esper.try_components(
            entity, game.Position, game.Velocity, game.Lifetime
        )
    sim.step(6)
    assert sim.entity(9) == entity
    assert (*position.xy, velocity.y, lifetime.age) == approx((0, 0.25, 5, 0.05))
    with pytest.raises(ValueError, match="read-only"):
        position.xy[0] = 1
    with pytest.raises(ValueError, match="read-only"):
        velocity.x = 1
    sim.step(10)
    with sim.ecs():
        assert not esper.entity_exists(entity)
    with pytest.raises(KeyError):
        sim.entity(9)


class Updraught(esper.Processor):
    def __init__(self, sim):
        self.sim = sim

    def process(self):
        for _, velocity in esper.get_component(game.Velocity):
            velocity.xy += (0, 0.5)


def test_a_users_processor_runs_each_tick_and_may_write_the_columns():
    sim = world(floor(), drop(0, 0), gravity=G)
    sim.step(5)
    with sim.ecs():
        esper.add_processor(Updraught(sim))
    sim.step(4)
    assert state(sim)[3] == approx(2 - 3 * G / 120)


def test_a_processor_that_takes_an_argument_gets_the_ticks_length():
    class Stopwatch(esper.Processor):
        total = 0

        def process(self, dt):
            self.total += dt

    sim, watch = world(), Stopwatch()
    with sim.ecs():
        esper.add_processor(watch)
    sim.step(60)
    assert watch.total == approx(0.5)


def test_the_systems_run_in_order_over_entities():
    sim = small()
    sim.step()
    five = ["RotationSystem", "EmissionSystem", "ForceSystem", "CollisionSystem", "RecycleSystem"]
    assert [name for name in sim.timings if name in game.__all__] == five
    with sim.ecs():
        assert {emitter.name: emitter.rate for _, emitter in esper.get_component(game.Emitter)} == {
            "jet": 500,
            "arm": 15,
        }


def test_simulations_share_a_process_and_a_dropped_one_is_freed():
    worlds = esper.list_worlds()
    one, other = world(drop(0, 0, 1)), world(drop(0, 0, 2))
    with one.ecs():
        esper.add_processor(Updraught(one))
        other.step(120)
        assert esper.get_component(game.Position)[0][1].x.tolist() == [0]
    assert state(other)[0] == approx(2)
    assert (esper.list_worlds(), esper.current_world) == (worlds, "default")
    memory = weakref.ref(queries.columns(one).id.base)
    del one
    gc.collect()
    assert memory() is None


def test_forces_on_a_droplet():
    fan = game.Fan(bounds=(-1, -1, 1, 1), acceleration=(3, 0))
    sim = world(fan, drop(0, 0, 2, mass=0.5), gravity=10, wind=(0, 1), drag=0.25)
    assert queries.forces_on(sim, 0) == {
        "gravity": (0, -5),
        "wind": (0, 1),
        "drag": (-0.5, 0),
        "fan": (1.5, 0),
    }


def test_a_trace_shows_where_water_will_go():
    sim = world(floor(elasticity=1), wall((3, 0), (3, 9), omega=1e-9, elasticity=1), gravity=10)
    assert queries.trace(sim, (0, 0), (2, 5), 2.5)[-1] == approx((1, 1.25), abs=1e-5)


def test_importing_the_package_loads_no_pygame_and_every_public_name_exists():
    code = "from game import *; import sys; assert 'pygame' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parent.parent, check=True)


@pytest.mark.parametrize(
    "twin_of", [copy.copy, copy.deepcopy, lambda sim: pickle.loads(pickle.dumps(sim))]
)
def test_a_copied_simulation_goes_on_by_itself_with_the_same_bits(twin_of):
    sim = busy()
    sim.step(3)
    twin = twin_of(sim)
    sim.step(3)
    assert twin.tick == 3
    twin.step(3)
    assert twin.summary() == sim.summary()


def test_a_users_processor_sees_a_finished_tick():
    sim, seen = world(game.Spout(position=(0, 0), rate=240, lifetime=0.01)), []

    class Watch(esper.Processor):
        def process(self, dt=None):
            ages = [np.min(life.age) for _, life in esper.get_component(game.Lifetime)]
            seen.append((dt, sim.tick, sim.time, min(ages)))

    with sim.ecs():
        esper.add_processor(Watch())
    sim.step()
    sim.entity(0)  # it ends in the next tick, and its entity must go first
    sim.step()
    assert seen == [(1 / 120, 1, 1 / 120, 0), (1 / 120, 2, 2 / 120, 0)]
    with pytest.raises(TypeError, match="processors of your own"):
        copy.deepcopy(sim)


def test_reading_a_droplet_for_the_lab_leaves_resting_water_asleep(monkeypatch):
    sim = world(floor("wall"), drop(0, 0), gravity=G, air=game.Air())
    sim.step(5)
    reading.held_law(sim, reading.read(sim, 0), reading.Size(0.001, 0.01))
    monkeypatch.setattr(game.CollisionSystem, "process", lambda _: None)  # it would put it back
    sim.step()
    assert queries.columns(sim).state[0] == ASLEEP


def test_edited_walls_act_as_the_same_walls_in_a_fresh_scene():
    shelves = [wall((x, 1), (x + 1, 1), name=f"shelf {x}") for x in range(4)]
    sim = world(*shelves)
    sim.set("shelf 0", name="top", points=[(0, 2), (1, 2)])
    sim.remove("shelf 1")
    sim.move("shelf 2", [(2, 3), (3, 3)])
    sim.step(3)
    sim.set("forces", gravity=(0, -G))
    sim.add_droplets([(x + 0.5, 4) for x in range(4)], np.zeros((4, 2)))
    sim.step(240)
    assert sim.droplets().position[:, 1] == approx([2, 4 - 2 * G, 3, 1], abs=1e-6)


def test_the_step_for_drawing_is_the_last_ticks_move():
    sim = world(drop(0, 0, 6), gravity=G)
    sim.step(120)
    assert queries.columns(sim).step_y == approx(
        [-G / 120]
    )  # unwatched so far, so from the velocity
    sim.step()
    assert queries.columns(sim).step_x == approx([0.05])
    assert queries.columns(sim).step_y == approx([-G / 2 * ((121 / 120) ** 2 - 1)])


def test_a_droplets_first_step_is_exact_even_if_nobody_was_watching():
    sim = world(drop(0, 0), gravity=G)
    sim.step()
    assert queries.columns(sim).step_y == approx([-G / 2 / 120**2])


def test_esper_s_own_loop_is_refused_before_it_moves_anything():
    sim = game.Simulation(game.load_scene("fountain"))
    sim.step(10)
    before = sim.checksum()
    with sim.ecs(), pytest.raises(RuntimeError, match=r"call sim\.step\(\)"):
        esper.process(1 / 60)
    assert sim.checksum() == before
