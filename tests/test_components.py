"""The entity-component-system is real: items are entities, and systems work through queries."""

import esper
import pytest
from pytest import approx

import game
from game.scene.edits import Move
from tests.worlds import G, drop, state, wall, world


def places(sim, kind):
    with sim.ecs():
        return sorted(tuple(at.xy) for _, (at, _) in esper.get_components(game.Position, kind))


def test_every_placed_item_has_a_position_that_follows_its_edits():
    sim = world(
        game.Spout(name="jet", position=(1, 2)),
        game.Sprinkler(position=(3, 4)),
        wall((0, 0), (2, 4)),
        wall((0, 0), (2, 4), pivot=(7, 8)),
        game.Drain(bounds=(0, 0, 4, 2)),
        game.Plane(point=(0, -9), normal=(0, 1)),
    )
    sim.set("jet", position=(2, 2))
    assert places(sim, game.Emitter) == [(2, 2), (3, 4)]
    assert places(sim, game.Wall) == [(1, 2), (7, 8)]
    assert places(sim, game.Drain) == [(2, 1)]
    assert places(sim, game.Plane) == [(0, -9)]


def test_a_dragged_walls_position_moves_with_it_and_a_snapshot_keeps_its_own():
    sim = world(wall((-1, 0), (1, 0), name="bar"))
    sim.apply(Move("bar", [(-1, 4), (1, 4)], ticks=4))
    sim.step()
    kept = sim.snapshot()
    sim.step(2)
    assert places(sim, game.Wall) == [(0, 3)]
    sim.restore(kept)
    assert places(sim, game.Wall) == [(0, 1)]


def test_an_items_position_is_read_only_and_only_the_table_has_a_velocity_too():
    sim = world(game.Spout(position=(1, 2)), wall((0, 0), (1, 1)))
    with sim.ecs():
        [(_, (position, _))] = esper.get_components(game.Position, game.Emitter)
        assert (position.x, position.y, position.xy.ndim) == (1, 2, 1)
        for member in ("x", "xy"):
            with pytest.raises(ValueError, match="read-only"):
                setattr(position, member, 3)
        with pytest.raises(ValueError, match="read-only"):
            position.xy[0] = 3
        [(_, (position, _))] = esper.get_components(game.Position, game.Velocity)
        assert position.xy.ndim == 2


def without(kind, sim):
    with sim.ecs():
        [(table, _)] = esper.get_component(game.Lifetime)
        esper.remove_component(table, kind)
    return sim


@pytest.mark.parametrize("kind", [game.Position, game.Velocity])
def test_droplets_move_only_through_position_and_velocity(kind):
    sim = without(kind, world(drop(0, 0, 1, 0), gravity=G))
    sim.step(10)
    assert state(sim) == (0, 0, 1, 0)


def test_droplets_are_born_and_expire_only_through_lifetime():
    sim = world(game.Spout(position=(0, 0), rate=120, lifetime=0.5))
    sim.step(30)
    without(game.Lifetime, sim).step(120)
    assert (sim.counts.emitted, sim.counts.alive) == (30, 30)


def test_without_the_force_system_droplets_fly_straight():
    sim = world(drop(0, 0, 1, 0), gravity=G)
    sim.step(120)
    with sim.ecs():
        esper.remove_processor(game.ForceSystem)
    sim.step(120)
    assert state(sim) == approx((2, -G / 2 - G, 1, -G))


def test_the_sweep_feels_a_force_that_a_processor_sets_after_the_force_system():
    sim = world(game.Spout(position=(0, 0), rate=180, speed=0))

    class Switch(esper.Processor):
        def process(self):
            sim.set("forces", gravity=(0, -G))

    with sim.ecs():
        esper.add_processor(Switch(), 250)
    sim.step()
    assert state(sim)[3] == approx(-G * (1 / 120 - 1 / 180))  # a newborn is always swept


def test_a_users_processor_sees_free_flight_done_from_the_force_systems_priority_down():
    seen = {}

    def watcher(priority):
        class Watch(esper.Processor):
            def process(self):
                [(_, (position, _))] = esper.get_components(game.Position, game.Lifetime)
                seen[priority] = float(position.x[0])

        return Watch()

    sim = world(drop(0, 0, 120, 0))
    with sim.ecs():
        for priority in (301, 300, 299):
            esper.add_processor(watcher(priority), priority)
    sim.step()
    assert seen == {301: 0, 300: 1, 299: 1}
