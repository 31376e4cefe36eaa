"""Liquid against thin walls, gaps and walls that move."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.engine import queries
from game.scene.items import Wall, Water
from game.scene.settings import Forces
from tests.data.dam_break import planes
from tests.systems.liquid.tanks import level, liquid, rms_speed, run, tank


def lattice(width, height):
    x, y = np.meshgrid(np.arange(0.025, width, 0.05), np.arange(0.025, height, 0.05))
    return np.column_stack([x.ravel(), y.ravel()])


@settings(max_examples=12)
@given(st.floats(1.2, 1.8), st.floats(-1.2, 1.2))
def test_a_wave_on_one_side_of_a_thin_wall_is_not_felt_on_the_other(foot, slope):
    def beyond(points):
        return points[:, 0] - foot - slope * points[:, 1]

    pool, column = lattice(3, 0.4), lattice(0.6, 0.9)
    pool, column = pool[beyond(pool) > 0.01], column[beyond(column) < -0.01]
    wall = Wall(points=[(foot, 0), (foot + 3 * slope, 3)])
    alone, beside = (liquid(*planes(3, 3), wall) for _ in range(2))
    for sim, points in ((alone, pool), (beside, np.vstack([pool, column]))):
        sim.add_droplets(points, np.zeros_like(points))
        run(sim, 0.75)
    calm, rough = np.split(beside.droplets().position, [len(pool)])
    assert (beyond(calm) > 0).all() and (beyond(rough) < 0).all()
    assert np.abs(rough - column).max() > 0.3
    # The two sides share only the solver's stopping rule.
    assert np.sqrt(np.mean((calm - alone.droplets().position) ** 2)) < 0.003


@pytest.mark.parametrize("slope", [0, 0.37, 1, -0.8])
def test_a_thin_wall_holds_two_levels_apart(slope):
    points = lattice(3, 1)
    side = points[:, 0] - 1.41 - slope * points[:, 1]
    points = points[(side < 0) | (points[:, 1] < 0.4)]
    sim = liquid(*planes(3, 3), Wall(points=[(1.41, 0), (1.41 + 1.5 * slope, 1.5)]))
    sim.add_droplets(points, np.zeros_like(points))
    run(sim, 5)
    high, now = points[:, 0] - 1.41 - slope * points[:, 1] < 0, sim.droplets().position
    for part in (high, ~high):
        assert now[part, 1].mean() == pytest.approx(points[part, 1].mean(), rel=0.04)
    assert rms_speed(sim) < 0.02


def test_a_piston_raises_the_level_to_keep_the_volume():
    sim = liquid(
        *planes(2, 3), Wall(name="piston", points=[(0, -1), (0, 4)]), Water(bounds=(0, 0, 2, 0.5))
    )
    for x in np.linspace(0, 1, 241)[1:]:
        sim.move("piston", [(x, -1), (x, 4)])
        sim.step()
    drops = run(sim, 4)
    assert drops.x.min() > 1
    assert level(drops.y) == pytest.approx(1, rel=0.03)


def test_a_carried_tank_keeps_its_water_and_hands_on_its_velocity():
    sim = liquid(tank(1, name="cup"), Water(bounds=(0, 0, 1, 0.5)))
    x = y = 0.0
    for tick in range(600):
        speed = min(tick / 240, 1.0)
        x, y = x + speed / 120, y + 0.4 * speed / 120
        sim.move("cup", tank(1, x, y).points)
        sim.step()
    drops = queries.columns(sim)
    assert len(drops.x) == 200 and x < drops.x.min() and drops.x.max() < x + 1
    assert level(drops.y - y) == pytest.approx(0.5, rel=0.04)
    assert (drops.vx.mean(), drops.vy.mean()) == pytest.approx((1, 0.4), abs=0.05)


def test_a_paddle_turns_the_water_in_a_drum_at_its_own_rate():
    angles = np.radians(np.arange(0, 360, 6))
    drum = Wall(points=np.column_stack([np.cos(angles), np.sin(angles)]).tolist(), closed=True)
    blades = [Wall(points=ends, omega=1) for ends in ([(-2, 0), (2, 0)], [(0, -2), (0, 2)])]
    sim = liquid(drum, *blades, forces=Forces(gravity=(0, 0)))
    points = lattice(2, 2) - 1
    points = points[np.hypot(*points.T) < 0.995]
    sim.add_droplets(points, np.zeros_like(points))
    drops = run(sim, 2)
    assert len(drops.x) == len(points) and np.hypot(drops.x, drops.y).max() < 1
    # The water in each quarter swirls, but its centre must go round with the blades.
    now = sim.droplets()
    quarter = (points > 0).all(axis=1)
    (x, y), (vx, vy) = now.position[quarter].mean(axis=0), now.velocity[quarter].mean(axis=0)
    assert np.arctan2(y, x) == pytest.approx(np.pi / 4 + 2, abs=0.02)
    assert (x * vy - y * vx) / (x * x + y * y) == pytest.approx(1, rel=0.1)


def test_water_crushed_against_a_fixed_wall_stays_finite_and_inside():
    box = Wall(points=[(0, 0), (1, 0), (1, 1), (0, 1)], closed=True)
    sim = liquid(
        box, Wall(name="press", points=[(-1, 0.9), (2, 0.9)]), Water(bounds=(0, 0, 1, 0.5))
    )
    for y in np.linspace(0.9, -0.1, 40):
        sim.move("press", [(-1, y), (2, y)])
        sim.step()
    run(sim, 1)
    drops = sim.droplets()
    assert len(drops.id) == 200 and np.isfinite(drops.velocity).all()
    assert ((drops.position > 0) & (drops.position < 1)).all()


@settings(max_examples=15)
@given(st.lists(st.floats(0.8, 2), min_size=5, max_size=12), st.floats(-30, 30))
def test_nothing_leaks_from_any_closed_shape_with_a_paddle_in_it(radii, omega):
    angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    corners = np.column_stack([np.cos(angles), np.sin(angles)]) * np.array(radii)[:, None]
    paddle = Wall(points=[(-0.55, 0), (0.55, 0)], omega=omega)
    sim = liquid(
        Wall(points=corners.tolist(), closed=True), paddle, Water(bounds=(-0.4, -0.4, 0.4, 0.4))
    )
    drops = run(sim, 1)
    assert len(drops.x) == 256
    sector = (np.arctan2(drops.y, drops.x) % (2 * np.pi) // angles[1]).astype(int) % len(radii)
    (ax, ay), (bx, by) = corners[sector].T, np.roll(corners, -1, axis=0)[sector].T
    assert ((bx - ax) * (drops.y - ay) - (by - ay) * (drops.x - ax) > 0).all()
