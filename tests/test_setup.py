"""A user's own processors and components, added by a setup, are part of the run."""

import copy
import pickle
import threading
from dataclasses import dataclass, field

import esper
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import game
from game.engine import queries
from tests.worlds import G, drop, floor, state, world


@dataclass
class Gust:
    """It grows with time, so the run depends on the component's state."""

    strength: float = 0.0
    seen: list = field(default_factory=list)


@dataclass
class Tag:
    ticks: int = 0


@dataclass
class Follower:
    target: int  # an entity


class Blow(esper.Processor):
    def __init__(self, sim, gust):
        self.sim, self.gust, self.calls = sim, gust, 0

    def process(self, dt):
        self.calls += 1
        self.gust.strength += dt
        self.gust.seen.append(self.sim.time)
        if self.calls % 7 == 0:  # entities come and go
            for entity, _ in esper.get_component(Follower):
                esper.delete_entity(entity)
            esper.create_entity(Follower(esper.get_component(game.Emitter)[0][0]))
        push = self.gust.strength + self.calls / 100 + self.sim.time
        for _, follower in esper.get_component(Follower):
            push += esper.component_for_entity(follower.target, game.Position).y
        for _, (_, tag) in esper.get_components(game.Emitter, Tag):
            tag.ticks += 1
            push += tag.ticks / 50
        for _, acceleration in esper.get_component(game.Acceleration):
            acceleration.x += push


def gusty(sim):
    gust = Gust()
    esper.create_entity(gust)
    esper.add_component(esper.get_component(game.Emitter)[0][0], Tag())
    esper.add_processor(Blow(sim, gust), 375)


SCENE = game.Scene(items=[game.Spout(name="jet", position=(0, 1), rate=200, lifetime=0.3)])


def after(ticks, sim):
    sim.step(ticks)
    return sim.checksum()


@given(first=st.integers(0, 40), later=st.integers(1, 30))
def test_a_snapshot_a_copy_and_a_pickle_go_on_with_the_same_bits(first, later):
    sim = game.Simulation(SCENE, setup=gusty)
    sim.step(first)
    sim.set("jet", color="#ff0000")  # an edit keeps the components that a user put on the item
    kept, twins = sim.snapshot(), [copy.deepcopy(sim), pickle.loads(pickle.dumps(sim))]
    straight = after(later, sim)
    assert [after(later, twin) for twin in twins] == [straight, straight]
    for _ in range(2):
        sim.restore(kept)
        assert after(later, sim) == straight
    with sim.ecs():
        assert len(esper.get_component(Gust)[0][1].seen) == first + later
        assert esper.get_component(Tag)[0][1].ticks == first + later


def test_a_restart_puts_the_users_state_back_as_the_setup_left_it():
    sim = game.Simulation(SCENE, setup=gusty)
    first = after(30, sim)
    sim.restart()
    assert after(30, sim) == first != after(30, game.Simulation(SCENE))


def test_a_closure_keeps_its_component_through_a_rewind():
    def setup(sim):
        tag = Tag()

        class Count(esper.Processor):
            def process(self):
                tag.ticks += 1

        esper.add_component(sim.entity(0), tag)
        esper.add_processor(Count())

    sim = game.Simulation(game.Scene(items=[drop(0, 5)]), setup=setup)
    sim.step(3)
    kept = sim.snapshot()
    sim.step(5)
    sim.restore(kept)
    sim.step(1)
    with sim.ecs():
        assert esper.component_for_entity(sim.entity(0), Tag).ticks == 4


@pytest.mark.parametrize("misuse", [lambda sim: sim.step(), lambda sim: sim.set("jet", rate=1)])
def test_a_setup_may_not_edit_or_step(misuse):
    with pytest.raises(ValueError, match="may not edit or step"):
        game.Simulation(SCENE, setup=misuse)


def test_state_that_cannot_be_copied_is_named_at_once():
    with pytest.raises(TypeError, match="cannot copy your Gust"):
        game.Simulation(SCENE, setup=lambda sim: esper.create_entity(Gust(seen=threading.Lock())))


def pushed(sim, ax, ay=0.0, priority=375):
    class Push(esper.Processor):
        def process(self):
            for _, acceleration in esper.get_component(game.Acceleration):
                assert not acceleration.xy.any()
                acceleration.xy += (ax, ay)

    with sim.ecs():
        esper.add_processor(Push(), priority)
    return sim


def test_an_acceleration_flies_as_gravity_does_and_the_lab_names_it():
    sim = pushed(world(drop(0, 0), gravity=G), 3.0)
    sim.step(120)
    assert state(sim) == approx((1.5, -G / 2, 3, -G))
    assert queries.forces_on(sim, 0)["yours"] == approx((0.003, 0))


@pytest.mark.parametrize("kind", ["plane", "wall"])
@pytest.mark.parametrize(("push", "speed"), [(3, 0), (12, 10 * (12 - G))])
def test_friction_holds_against_an_acceleration(kind, push, speed):
    sim = pushed(world(floor(kind, friction=1), drop(0, 0), gravity=G), push)
    sim.step(1200)
    assert state(sim)[::2] == approx((speed * 5, speed), rel=1e-3, abs=1e-6)


@pytest.mark.parametrize("push", [np.nan, np.inf])
def test_an_acceleration_that_is_no_number_is_refused_before_it_moves_anything(push):
    sim = pushed(world(drop(1, 2)), push)
    with pytest.raises(ValueError, match="Acceleration of droplet 0 is not a finite"):
        sim.step()
    assert state(sim) == (1, 2, 0, 0)


def test_liquid_feels_an_acceleration():
    water = game.Water(bounds=(-0.5, 4, 0.5, 5))
    scene = game.Scene(forces=game.Forces(gravity=(0, 0)), liquid=game.Liquid(), items=[water])
    sim = pushed(game.Simulation(scene), 4.0)
    sim.step(60)
    assert sim.droplets().velocity.mean(axis=0) == approx((2, 0), abs=0.04)


def test_an_acceleration_written_before_births_stays_with_its_droplet():
    """A newborn takes the row of the droplet that it replaces, but not its push."""
    jet = game.Spout(position=(0, 0), rate=120, speed=0, pool=5)
    sim = pushed(world(jet), 120.0, priority=450)
    sim.step(20)
    assert np.sort(sim.droplets().velocity[:, 0]) == approx([0, 1, 2, 3, 4])


def test_an_edit_leaves_alone_what_a_program_wrote_in_an_emitter():
    sim = game.Simulation(SCENE)
    with sim.ecs():
        [(_, emitter)] = esper.get_component(game.Emitter)
        emitter.rate = 24
    sim.set("jet", color="#ff0000")
    sim.step(120)
    assert sim.counts.emitted == 24
    sim.set("jet", rate=240)
    sim.step(120)
    assert sim.counts.emitted == 264


@pytest.mark.parametrize("priority", [375, 320])
@pytest.mark.parametrize("name", ["ball", "liquid"])
def test_a_processor_may_remove_the_last_body_or_the_liquid_within_a_tick(name, priority):
    def setup(sim):
        class Pop(esper.Processor):
            def process(self):
                if sim.tick == 2:
                    sim.remove(name)

        esper.add_processor(Pop(), priority)

    ball = game.Body(name="ball", circles=[(0, 1.1, 0.2)], velocity=(0, -3))
    water = game.Water(bounds=(-0.5, 0.5, 0.5, 1))
    sim = game.Simulation(game.Scene(liquid=game.Liquid(), items=[ball, water]), setup=setup)
    alive = sim.counts.alive
    sim.step(5)
    assert not sim.scene.parts_named(name)
    assert sim.counts.alive == alive
