"""Liquid pouring through gaps in walls."""

import numpy as np
import pytest

from game.scene.items import Wall, Water
from tests.systems.liquid.tanks import SPACING, G, liquid, rms_speed, run, tank

# The share of Torricelli's ideal flow that passes a sharp slot, from Kirchhoff's free streamlines:
# Lamb, Hydrodynamics (1932), section 75.
SLOT = np.pi / (np.pi + 2)


def discharge(gap, middle, degrees):
    """That share, for a gap in a slanted part of a tank's floor, under 1 m of water."""
    along = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    low, start, stop, high = (tuple(middle + way * along) for way in (-0.3, -gap / 2, gap / 2, 0.3))
    right = high[0] if degrees == 90 else 2.0
    sim = liquid(
        Wall(points=[(0, 3), (0, low[1]), low, start]),
        Wall(points=[stop, high, (right, high[1]), (right, 3)]),
    )

    def inside(x, y):
        return (y >= np.interp(x, [low[0], high[0] + 1e-9], [low[1], high[1]])) & (x <= right)

    points = np.mgrid[0.025:2:SPACING, -0.975:1:SPACING].reshape(2, -1).T + np.array([0, middle[1]])
    points = points[inside(points[:, 0], points[:, 1] - 1e-3)]
    sim.add_droplets(points, np.zeros_like(points))
    run(sim, 0.2)  # for the flow to get going
    lost = []
    while len(lost) < 15 and max(lost, default=0) < 0.35 * right:
        drops = run(sim, 0.1)
        lost.append((len(points) - inside(drops.x, drops.y).sum()) * SPACING**2)
    heads = 1 - np.convolve(lost, [0.5, 0.5], "valid") / right
    return (lost[-1] - lost[0]) / (gap * np.sqrt(2 * G * heads).sum() * 0.1)


@pytest.mark.parametrize(
    ("spacings", "each", "mean"),
    [(2, 0.3, 0.15), (4, 0.3, 0.15)],
)
def test_a_gap_pours_like_a_sharp_slot_wherever_it_lies_on_the_grid(spacings, each, mean):
    places = [(1.05, 0.0), (1.013, 0.04), (1.078, 0.067)]
    shares = [
        discharge(spacings * SPACING, np.array(middle), degrees)
        for middle in places
        for degrees in (0, 20, 45, 90)
    ]
    assert shares == pytest.approx([SLOT] * len(shares), rel=each)
    assert np.mean(shares) == pytest.approx(SLOT, rel=mean)


def poured(gap, floor, lips=False, copies=1):
    """The share of Torricelli's ideal flow that leaves a tank by a gap in its level floor."""
    left = [(0, 3), (0, floor), (1.03, floor)] + [(0.73, floor - 0.3)] * lips
    right = [(1.33 + gap, floor - 0.3)] * lips + [(1.03 + gap, floor), (2, floor), (2, 3)]
    walls = [Wall(points=points) for points in [left, right] * copies]
    sim = liquid(*walls, Water(bounds=(0, floor, 2, floor + 1)))
    heads = [np.count_nonzero(run(sim, 0.1).y > floor) / 800 for _ in range(15)]
    ideal = gap * np.sqrt(2 * G * np.array(heads)).sum() * 0.1
    return 2 * (1 - heads[-1]) / ideal


@pytest.mark.parametrize("gap", [0.025, 0.05, 0.1, 0.2])
@pytest.mark.parametrize("floor", [0.0, 0.04], ids=["along an edge", "inside a cell"])
def test_a_tank_drains_through_a_slot_in_its_floor_at_torricellis_rate(gap, floor):
    assert poured(gap, floor) == pytest.approx(SLOT, rel=0.35)


@pytest.mark.parametrize("gap", [0.025, 0.05])
@pytest.mark.parametrize("form", [{"lips": True}, {"copies": 2}], ids=str)
def test_so_does_one_between_two_corners_or_between_walls_drawn_twice(gap, form):
    assert poured(gap, 0.04, **form) == pytest.approx(SLOT, rel=0.35)


def test_droplets_find_a_gap_of_a_quarter_spacing_along_the_edge_of_a_cell():
    assert poured(0.0125, 0.0) == pytest.approx(SLOT, rel=0.35)


def test_a_slit_along_the_floor_lower_than_a_spacing_levels_two_tanks():
    sim = liquid(tank(1), Wall(points=[(0.5, 0.03), (0.5, 3)]), Water(bounds=(0, 0, 0.5, 1)))
    assert np.mean(run(sim, 12).x < 0.5) == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("slope", [0, 0.4, -1])
def test_still_water_does_not_circle_through_a_gap_in_a_sunken_wall(slope):
    halves = [[(0.55 + x, 0.44 + slope * x) for x in (0.04 * way, 0.3 * way)] for way in (-1, 1)]
    sim = liquid(tank(1.1), *(Wall(points=half) for half in halves), Water(bounds=(0, 0, 1.1, 0.9)))
    run(sim, 3)
    assert rms_speed(sim) < 0.02
