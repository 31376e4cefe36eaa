import copy
import pickle
import subprocess
import sys

import esper
import numpy as np
import pytest

import game
from game.scene.edits import Grab
from game.scene.reading import scene_from_text
from game.systems.bodies.decomposition import convex_pieces
from game.systems.bodies.readings import contact_forces
from tests.systems.bodies.rigs import ball, box, cup, read
from tests.worlds import G, floor, star, world


def workshop():
    """A pile, a bucket on a hinge under a tap, and a rope."""
    pile = [box(0.05 * at, 0.1 + 0.2 * at, 0.2, name=f"b{at}") for at in range(4)]
    return world(
        floor(),
        *pile,
        cup(2, 1, 0.6, 0.3, mass=0.5),
        ball(3, 1, 0.1, "bob"),
        game.Hinge(name="pin", body="it", position=(2, 1.2), damping=0.1),
        game.Spring(name="rope", body="bob", other="it", points=[(3, 1), (2.3, 1.3)], slack=True),
        game.Spout(position=(2.1, 2), angle=-90, speed=1, rate=200, lifetime=1),
        gravity=G,
    )


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("[[body]]", "needs polygons, circles or lines"),
        ("[[body]]\npolygons = [[0, 0], [1, 0], [0, 1]]", "one more pair of brackets"),
        ("[[body]]\npolygons = [[[0, 0], [1, 1], [1, 0], [0, 2]]]", "polygon 1 crosses itself"),
        ("[[body]]\npolygons = [[[0, 0], [1, 1], [2, 2]]]", "polygon 1 has no area"),
        ("[[body]]\npolygons = [[[0, 0], [0, 0], [0, 0]]]", "polygon 1 has no area"),
        ("[[body]]\nlines = [[[1, 1], [1, 1]]]", "line 1 has no length"),
        ("[[body]]\ncircles = [0, 0, 1]", r"\[\[x, y, radius\], ...\]"),
        ("[[body]]\ncircles = [[0, 0, 0]]", "out of range"),
        ("[[body]]\ncircles = [[0, 0, 1]]\nmass = 1\ndensity = 2", "mass or density"),
        ('[[slider]]\nbody = "boat"', "no body is named 'boat'"),
        ('[[slider]]\nbody = "a"\nother = "a"', "joined to itself"),
        ('[[slider]]\nbody = "a"\nlimits = [1, 0]', "the lower comes first"),
        ('[[spring]]\nbody = "a"\npoints = [[0, 0]]', "a spring has two"),
        ("[[body]]\ncircles = [[0, 0, 1]]\n" * 10_001, "bodies: the limit is 10,000"),
        ('[[slider]]\nbody = "a"\n' * 10_001, "joints: the limit is 10,000"),
        (f"[[body]]\nlines = [{[[x, 0] for x in range(50_002)]}]\n" * 2, "wall segments"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_wrong_body_or_joint_is_refused_with_its_line(table, cause):
    with pytest.raises(game.SceneError, match=rf"line \d+: .*{cause}"):
        scene_from_text(table)


@pytest.mark.parametrize("seed", range(5))
def test_convex_pieces_fill_a_concave_polygon(seed):
    def turns(points):
        (ax, ay), (bx, by) = (np.roll(points, 1, 0) - points).T, (np.roll(points, -1, 0) - points).T
        return bx * ay - by * ax

    def area(points):
        return np.sum(points[:, 0] * (np.roll(points[:, 1], -1) - np.roll(points[:, 1], 1))) / 2

    polygon = star(np.random.default_rng(seed), 5 + 30 * seed)
    pieces = [polygon[piece] for piece in convex_pieces(polygon)]
    assert min(turns(piece).min() for piece in pieces) >= 0
    assert sum(map(area, pieces)) == pytest.approx(area(polygon))


def test_a_snapshot_a_copy_and_a_restart_go_on_with_the_same_bits():
    sim = workshop()
    sim.step(60)
    sim.apply(Grab("b3", (0.15, 0.7), (0.5, 1)))
    sim.step(5)
    sim.add(ball(-1, 1, 0.1, "a"))
    snapshot, twins = sim.snapshot(), [copy.deepcopy(sim), pickle.loads(pickle.dumps(sim))]
    early = sim.summary()
    sim.step(60)
    expected = sim.summary()
    sim.restore(snapshot)
    for each in (sim, *twins):
        assert each.summary() == early
        each.step(60)
        assert each.summary() == expected
    sim.restart()
    fresh = game.Simulation(sim.scene)
    for each in (sim, fresh):
        each.step(30)
    assert sim.checksum() == fresh.checksum()


def test_the_checksum_covers_bodies():
    assert world(ball(0, 0, 1)).checksum() != world(ball(0, 0, 1, omega=1e-9)).checksum()


def test_a_recording_with_a_grab_verifies(tmp_path):
    sim = workshop()
    with sim.record(tmp_path / "throw.replay"):
        for edit in (Grab("bob", (3, 1), (4, 2)), Grab("bob")):
            sim.apply(edit)
            sim.step(20)
    game.verify(tmp_path / "throw.replay")


def test_a_body_has_a_position_and_a_velocity_that_are_read_only():
    sim = world(ball(1, 2, 0.1, velocity=(3, 0)))
    snapshot = sim.snapshot()
    sim.step(5)
    sim.restore(snapshot)
    sim.step(120)
    with sim.ecs():
        ((_, (_, position, velocity)),) = esper.get_components(
            game.Body, game.Position, game.Velocity
        )
        assert (*position.xy, *velocity.xy, position.x, velocity.y) == pytest.approx(
            (4, 2, 3, 0, 4, 0)
        )
        for key in ("x", "xy"):
            with pytest.raises(ValueError, match="read-only"):
                setattr(velocity, key, 0)


def test_joints_follow_their_body_through_a_rename_and_go_with_it():
    sim, straight = workshop(), workshop()
    for each in (sim, straight):
        each.step(30)
    sim.set("it", name="pail", color="#102030")
    for each in (sim, straight):
        each.step(30)
    assert read(sim, "pail") == pytest.approx(read(straight), rel=0.01, abs=0.01)
    sim.remove("pail")
    sim.step(120)
    assert "joints" not in sim.summary()
    assert read(sim, "bob")["y"] < 0.2


def test_new_points_put_a_body_there_and_other_changes_leave_it():
    sim = world(ball(0, 0, 0.1, velocity=(1, 0)))
    sim.step(120)
    sim.set("it", mass=3, velocity=(0, 2))
    sim.step(120)
    assert (read(sim)["x"], read(sim)["y"]) == pytest.approx((1, 2))
    sim.set("it", circles=[(5, 5, 0.1)])
    assert (read(sim)["x"], read(sim)["vy"]) == (5, 2)


def test_the_floor_bears_a_bodys_weight():
    sim = world(floor(), box(3, 0.1, 0.2, mass=2), gravity=G)
    sim.step(30)
    with sim.world:
        ((point, force),) = contact_forces("it")
    assert (*point, *force) == pytest.approx((3, 0, 0, 2 * G), abs=1e-3)


def test_a_scene_with_no_bodies_does_not_load_the_solver():
    code = (
        "import game, sys; sim = game.Simulation(game.Scene()); sim.step();"
        "assert 'bodies' not in sim.summary() and 'game.systems.bodies.shapes' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
