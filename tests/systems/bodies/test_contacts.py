import math

import numpy as np
import pytest

import game
from tests.systems.bodies.rigs import (
    ball,
    box,
    corners,
    cup,
    history,
    inertia,
    momenta,
    placed,
    read,
)
from tests.worlds import G, floor, turned, wall, world

SURFACES = ["plane", "wall"]


def test_mass_and_inertia_are_those_of_the_shapes():
    ell = game.Body(polygons=[[(0, 0), (0, 2), (1, 2), (1, 1), (2, 1), (2, 0), (0, 0)]])
    assert ell.total_mass == pytest.approx(1500)
    assert ell.anchor == pytest.approx((5 / 6, 5 / 6))
    assert inertia(ell) == pytest.approx(500 * (6 - 3 * 2 * (5 / 6) ** 2))
    assert inertia(ball(1, 2, 0.5, mass=4)) == pytest.approx(0.5)
    rod = game.Body(lines=[[(0, 0), (1, 0), (3, 0)]])
    assert (rod.total_mass, *rod.anchor, inertia(rod)) == pytest.approx((30, 1.5, 0, 22.5))


def test_free_flight_is_exact_and_ignores_what_is_for_droplets():
    fan = game.Fan(bounds=(-9, -9, 9, 9))
    thrown = box(0, 0, 0.2, velocity=(1, 5), omega=7)
    sim = world(thrown, fan, gravity=G, wind=(9, 0), drag=5.0, air=game.Air())
    sim.step(120)
    expected = {"x": 1, "y": 5 - G / 2, "vy": 5 - G, "angle": math.degrees(7), "omega": 7}
    assert {key: read(sim)[key] for key in expected} == pytest.approx(expected, abs=1e-9)


def test_a_body_orbits_an_attractor():
    sim = world(ball(2, 0, 0.1, velocity=(0, math.sqrt(5))), game.Attractor(position=(0, 0)))
    assert np.hypot(*history(sim, 1500, "x", "y")) == pytest.approx(2, rel=1e-4)


@pytest.mark.parametrize("kind", SURFACES)
@pytest.mark.parametrize("friction", [0, 0.2, 0.55, 0.6, 1])
def test_a_box_on_a_slope_slides_by_coulombs_law_or_stays(kind, friction):
    along, up = turned((1, 0), 30), turned((0, 1), 30)
    slope = wall(turned((-50, 0), 30), turned((50, 0), 30))
    slope = game.Plane(point=(0, 0), normal=up) if kind == "plane" else slope
    sim = world(slope, box(*turned((0, 0.1), 30), 0.4, 0.2, 30, friction=friction), gravity=G)
    sim.step(240)
    body, expected = read(sim), G * max(0.5 - friction * math.sqrt(0.75), 0)
    assert -np.dot((body["vx"], body["vy"]), along) / 2 == pytest.approx(expected, abs=1e-3)
    assert -np.dot((body["x"], body["y"]), along) / 2 == pytest.approx(expected, abs=2e-3)


def test_a_disc_rolls_down_a_slope_at_two_thirds_of_a_slide():
    slope = game.Plane(point=(0, 0), normal=turned((0, 1), 20))
    sim = world(slope, ball(*turned((0, 0.1), 20), 0.1), gravity=G)
    sim.step(120)
    speed = 2 / 3 * G * math.sin(math.radians(20))
    assert math.hypot(read(sim)["vx"], read(sim)["vy"]) == pytest.approx(speed, rel=1e-3)
    assert read(sim)["omega"] == pytest.approx(speed / 0.1, rel=1e-3)


@pytest.mark.parametrize(
    ("side", "tick_rate", "seconds"), [(0.5, 120, 60), (0.02, 120, 3), (20, 10, 20), (0.2, 1000, 2)]
)
def test_a_stack_of_ten_stands(side, tick_rate, seconds):
    boxes = [
        box(0.02 * side * (at % 3), side * (at + 0.5), side, name=f"b{at}") for at in range(10)
    ]
    sim = world(floor("wall"), *boxes, gravity=G, tick_rate=tick_rate)
    sim.step(seconds * tick_rate)
    top = read(sim, "b9")
    assert (top["x"] / side, top["y"] / side) == pytest.approx((0, 9.5), abs=0.05)
    assert math.hypot(top["vx"], top["vy"]) < 1e-3 * math.sqrt(G * side)


@pytest.mark.parametrize("elasticity", [0.5, 1])
@pytest.mark.parametrize("body", [ball(0, 1.1, 0.1), box(0, 1.1, 0.2)], ids=["ball", "box"])
def test_a_bounce_keeps_the_square_of_its_elasticity(body, elasticity):
    sim = world(floor(), body.changed({"elasticity": elasticity}), gravity=G)
    sim.step(60)
    (heights,) = history(sim, 70, "y")
    assert heights.max() - 0.1 == pytest.approx(elasticity**2, abs=0.008)
    assert read(sim)["omega"] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("way", [1, -1])
def test_a_blow_passes_along_a_row_of_elastic_balls(way):
    row = [ball(0.2 * at * way, 0, 0.1, f"b{at}", elasticity=1) for at in range(4)]
    sim = world(*row, ball(-0.5 * way, 0, 0.1, "a", elasticity=1, velocity=(way, 0)))
    sim.step(60)
    speeds = [way * each["vx"] for each in sim.summary()["bodies"].values()]
    assert speeds == pytest.approx([0, 0, 0, 0, 1], abs=1e-6)


def test_collisions_keep_momentum_and_angular_momentum_and_add_no_energy():
    random = np.random.default_rng(1)
    bodies = []
    for at in range(12):
        x, y = turned((1.5, 0), 30 * at)
        values = {"name": f"b{at}", "velocity": (1 - 2 * x, -2 * y), "omega": random.normal(0, 5)}
        values |= {"mass": random.uniform(1, 10), "elasticity": random.uniform()}
        bodies.append(
            [box(x, y, 0.4, **values), ball(x, y, 0.2, **values), cup(x, y, 0.4, 0.2, **values)][
                at % 3
            ]
        )
    sim = world(*bodies)
    before = momenta(sim)
    sim.step(240)
    assert momenta(sim)[:3] == pytest.approx(before[:3], rel=1e-9, abs=1e-9)
    assert momenta(sim)[3] < 0.9 * before[3]


SHAPES = {
    "box": box(0, 0.1, 0.2),
    "ball": ball(0, 0.1, 0.1),
    "cup": cup(0, 0.001, 0.4, 0.2),
    "arch": game.Body(
        name="it",
        polygons=[
            [(0, 0), (0.1, 0), (0.1, 0.1), (0.3, 0.1), (0.3, 0), (0.4, 0), (0.4, 0.2), (0, 0.2)]
        ],
    ),
}
JOINTED_FLOORS = {
    "one wall": [wall(*[(x / 7, 0) for x in range(-7, 70)])],
    "many walls": [wall((x / 7, 0), ((x + 1) / 7, 0)) for x in range(-7, 70)],
    "a comb": [
        game.Body(
            polygons=[
                [
                    (10, 0),
                    *[(x / 7, 0) for x in range(69, -8, -1)],
                    *[(x / 7, -1 + x % 2 / 2) for x in range(-7, 71)],
                ]
            ],
            fixed=True,
            friction=0,
        )
    ],
}


@pytest.mark.parametrize("speed", [0.3, 8])
@pytest.mark.parametrize("ground", JOINTED_FLOORS)
@pytest.mark.parametrize("shape", SHAPES)
def test_nothing_snags_at_a_joint_in_a_floor(shape, ground, speed):
    body = SHAPES[shape].changed({"friction": 0, "velocity": (speed, 0)})
    sim = world(*JOINTED_FLOORS[ground], body, gravity=G)
    sim.step(10)
    vx, vy = history(sim, 110, "vx", "vy")
    assert vx == pytest.approx(speed, rel=1e-3)
    assert np.abs(vy).max() < 0.01


@pytest.mark.parametrize("tick_rate", [10, 120])
@pytest.mark.parametrize("speed", [100, 5_000])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_fast_body_does_not_pass_a_wall(shape, speed, tick_rate):
    body = SHAPES[shape].changed({"velocity": (speed, 0.1 * speed), "omega": 30})
    sim = world(wall((3, -9e3), (3, 0.4), (3, 9e3)), body, tick_rate=tick_rate)
    (xs,) = history(sim, 12, "x")
    assert xs.max() < 3
    assert read(sim)["vx"] < 0.01 * speed


def test_a_fast_body_does_not_pass_another_and_flies_past_a_near_miss():
    sim = world(ball(0, 0, 0.02, velocity=(100, 0)), game.Body(lines=[[(2, -1), (2, 1)]]))
    sim.step(12)
    assert read(sim)["x"] < read(sim, "body-1")["x"]
    sim = world(box(0, 0, 0.2, velocity=(100, 0)), wall((2, 0.11), (2, 1)))
    sim.step(12)
    assert (read(sim)["vx"], read(sim)["vy"]) == (100, 0)


def test_a_ball_rests_in_the_hollow_of_a_concave_body():
    vee = game.Body(polygons=[[(-1, 0), (1, 0), (1, 1.5), (0, 0.5), (-1, 1.5)]])
    sim = world(floor(), vee, ball(0.5, 2, 0.2), gravity=G)
    sim.step(720)
    assert (read(sim)["x"], read(sim)["y"]) == pytest.approx((0, 0.5 + 0.2 * 2**0.5), abs=0.003)


def test_a_heavy_load_does_not_press_a_thin_hull_through_a_wall():
    sim = world(
        floor("wall"), cup(0, 0, 1, 0.5, mass=2), box(0, 1, 0.5, name="load", mass=400), gravity=G
    )
    sim.step(240)
    assert placed(sim, [(0, 0)])[0, 1] == pytest.approx(0, abs=0.005)
    assert read(sim, "load")["y"] == pytest.approx(0.25, abs=0.02)


@pytest.mark.parametrize(("mass", "tick_rate"), [(3, 120), (10, 60), (100, 120)])
def test_heavy_crates_come_to_rest_on_a_light_pallet(mass, tick_rate):
    crates = [box(0.5 * at - 1.75, 0.35, 0.3, name=f"c{at}", mass=mass) for at in range(8)]
    sim = world(floor(), box(0, 0.1, 4, 0.2, mass=1), *crates, gravity=G, tick_rate=tick_rate)
    sim.step(4 * tick_rate)
    assert momenta(sim)[3] < 1e-9
    assert read(sim, "c0")["y"] == pytest.approx(0.35, abs=0.02)


def test_bodies_that_start_overlapping_part_gently():
    sim = world(box(0, 0, 0.4), box(0.1, 0, 0.4, name="other"))
    sim.step(120)
    assert read(sim, "other")["x"] - read(sim)["x"] == pytest.approx(0.4, abs=0.02)
    assert abs(read(sim)["vx"]) < 0.01


def test_a_dragged_floor_carries_a_box_and_a_paddle_bats_a_ball():
    sim = world(wall((-1, 0), (1, 0), name="lift"), box(0, 0.1, 0.2), gravity=G)
    for tick in range(1, 121):
        shift = (tick / 120) ** 2
        sim.move("lift", [(shift - 1, shift), (shift + 1, shift)])
        sim.step()
    assert (read(sim)["x"], read(sim)["y"]) == pytest.approx((1, 1.1), abs=0.005)
    paddle = wall(turned((2, 0), -20), (0, 0), omega=5, pivot=(0, 0), elasticity=1)
    sim = world(paddle, ball(1, 0.05, 0.05, friction=0))
    sim.step(20)
    assert read(sim)["vy"] == pytest.approx(10, rel=0.01)


def test_a_fixed_body_is_scenery():
    sim = world(box(0, 0, 2, name="rock", fixed=True, velocity=(1, 0)), ball(0, 2, 0.1), gravity=G)
    sim.step(240)
    assert (read(sim, "rock")["x"], read(sim, "rock")["y"]) == (0, 0)
    assert read(sim)["y"] == pytest.approx(1.1, abs=1e-3)


def test_a_body_that_leaves_for_good_stops_and_one_thrown_up_comes_back():
    thrown = game.Body(name="up", polygons=[corners(0, 0, 0.2)], velocity=(0, 10))
    items = [box(0.5, 0, 0.2), thrown]
    sim = game.Simulation(game.Scene(world=game.World(bounds=(-1, -1, 1, 1)), items=items))
    sim.step(240)
    assert -1.3 < read(sim)["y"] < -1.1
    assert read(sim, "up")["y"] == pytest.approx(20 - 2 * G)
