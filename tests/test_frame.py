import dataclasses

import esper
import numpy as np
import pytest

from game.components import Position
from game.engine import queries
from game.engine.frame import Catch, RotorPose, WallPose, take_frame
from game.engine.simulation import Simulation
from game.render.camera import Camera
from game.render.commands import queueing
from game.render.pixels import new_surface
from game.render.renderer import Renderer
from game.scene.items import Drain, Droplet, Sprinkler, Wall
from game.scene.scene import Scene
from game.storage.droplets import DropletTable

SCENE = Scene(
    items=[
        Droplet(name="first", position=(0, 8)),
        Sprinkler(name="arm", position=(0, 3), rate=200),
        Wall(name="paddle", points=[(3, 1), (4, 1)], omega=2),
        Drain(name="tray", bounds=(-8, 0, 8, 2), bins=3),
    ]
)


@pytest.fixture
def sim():
    sim = Simulation(SCENE)
    sim.step(60)
    return sim


def contents(frame):
    poses = frame.of(WallPose)["paddle"].points(0.5), frame.of(RotorPose)["arm"]
    parts = (*frame.droplets, *poses, frame.of(Catch)["tray"].counts, frame.pool_colors)
    return [np.array(part).tolist() for part in parts]


def shift_by_hand(sim):
    with sim.ecs():
        for _, (_, position) in esper.get_components(DropletTable, Position):
            position.x += 1


CHANGES = [
    lambda sim: sim.step(5),
    lambda sim: sim.remove("first"),
    lambda sim: sim.set("arm", color="#ff0000"),
    Simulation.restart,
    shift_by_hand,
]


@pytest.mark.parametrize("change", CHANGES)
def test_a_kept_frame_stays_as_it_was_and_leaves_the_run_alone(sim, change):
    twin = Simulation(SCENE)
    twin.step(60)
    frame = take_frame(sim)
    before = contents(frame)
    change(sim)
    change(twin)
    assert contents(frame) == before
    assert sim.summary() == twin.summary()


def test_a_slice_that_outlives_its_frame_stays_too(sim):
    kept = take_frame(sim).droplets.y[1:]
    before = kept.copy()
    sim.step()
    assert (kept == before).all()


def test_a_frame_taken_inside_ecs_misses_the_writes_that_follow(sim):
    with sim.ecs():
        frame = take_frame(sim)
        before = contents(frame)
        queries.columns(sim).x[:] = 0
    assert contents(frame) == before


def test_a_frame_cannot_be_written(sim):
    frame = take_frame(sim)
    for array in (
        *frame.droplets,
        frame.of(Catch)["tray"].counts,
        frame.of(WallPose)["paddle"].now,
    ):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    with pytest.raises(dataclasses.FrozenInstanceError):
        frame.time = 0
    with pytest.raises(TypeError):
        frame.of(RotorPose)["arm"] = None


def test_drawing_a_frame_and_dropping_it_copies_no_droplet(sim):
    columns, renderer = queries.columns(sim), Renderer()
    frame = take_frame(sim)
    assert np.shares_memory(frame.droplets.x, columns.x)
    renderer.draw(new_surface((64, 36)), frame, Camera.fit(SCENE.world.bounds, (64, 36)))
    del frame
    sim.step()
    assert np.shares_memory(queries.columns(sim).x, columns.x)


def test_spray_is_not_copied_for_a_picture_that_is_finished_after_the_next_tick(sim):
    columns, camera = queries.columns(sim), Camera.fit(SCENE.world.bounds, (160, 90))
    early, late = new_surface(camera.size), new_surface(camera.size)
    Renderer().draw(early, take_frame(sim), camera)
    commands = []
    with queueing(commands.append):
        Renderer().draw(late, take_frame(sim), camera)
    sim.step(5)
    for command in commands:
        command()
    assert np.shares_memory(queries.columns(sim).x, columns.x)
    assert early.get_buffer().raw == late.get_buffer().raw
