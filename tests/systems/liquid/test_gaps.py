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
    [(0.5, 0.75, 0.2), (1, 0.35, 0.15), (2, 0.35, 0.15), (4, 0.3, 0.15)],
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


@pytest.mark.parametrize("floor", [0.0, 0.02, 0.04, 0.06, 0.08])
def test_where_the_floor_lies_in_its_cell_matters_little(floor):
    assert poured(0.1, floor) == pytest.approx(SLOT, rel=0.2)


@pytest.mark.parametrize("gap", [0.025, 0.05])
@pytest.mark.parametrize("form", [{"lips": True}, {"copies": 2}], ids=str)
def test_so_does_one_between_two_corners_or_between_walls_drawn_twice(gap, form):
    assert poured(gap, 0.04, **form) == pytest.approx(SLOT, rel=0.35 if gap >= SPACING else 0.5)


@pytest.mark.parametrize("floor", [0.0, 0.04], ids=["along an edge", "inside a cell"])
def test_droplets_find_a_gap_of_a_quarter_spacing(floor):
    """It is far finer than the mesh. docs/liquid.md lists the limit."""
    assert 0.65 * SLOT < poured(0.0125, floor) < 2.5 * SLOT


def test_a_slit_along_the_floor_lower_than_a_spacing_levels_two_tanks():
    sim = liquid(tank(1), Wall(points=[(0.5, 0.03), (0.5, 3)]), Water(bounds=(0, 0, 0.5, 1)))
    assert np.mean(run(sim, 12).x < 0.5) == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("slope", [0, 0.4, -1])
def test_still_water_does_not_circle_through_a_gap_in_a_sunken_wall(slope):
    halves = [[(0.55 + x, 0.44 + slope * x) for x in (0.04 * way, 0.3 * way)] for way in (-1, 1)]
    sim = liquid(tank(1.1), *(Wall(points=half) for half in halves), Water(bounds=(0, 0, 1.1, 0.9)))
    run(sim, 3)
    assert rms_speed(sim) < 0.02


@pytest.mark.parametrize(
    ("tick_rate", "left", "floor"),
    [(60, 0.5, 0), (60, 0.513, 0.017), (120, 0.52, 0.03), (480, 0.513, 0.017), (960, 0.5, 0)],
)
def test_a_slot_of_six_spacings_has_its_coefficient_at_any_tick_rate(tick_rate, left, floor):
    sides = [(0, 3), (0, floor), (left, floor)], [(left + 0.12, floor), (1.2, floor), (1.2, 3)]
    items = *(Wall(points=side) for side in sides), Water(bounds=(0, floor, 1.2, floor + 1))
    sim = liquid(*items, spacing=0.02, tick_rate=tick_rate, bounds=(-1, -0.4, 2, 3))
    first, last = (np.sum(run(sim, seconds).y > floor) / 3000 for seconds in (0.4, 0.6))
    # The root of the depth falls steadily, at C · gap · √(g / 2) / width.
    coefficient = (np.sqrt(first) - np.sqrt(last)) / 0.6 * 1.2 / (0.12 * np.sqrt(G / 2))
    assert coefficient == pytest.approx(0.61, abs=0.08)


def jet_range(height, depth=0.6):
    """Where the jet from a hole in a tank's side meets the level of its floor, and Torricelli's."""
    lower = Wall(points=[(-1.2, 1.2), (-1.2, 0), (0, 0), (0, height - 0.02)])
    items = lower, Wall(points=[(0, height + 0.02), (0, 1.2)]), Water(bounds=(-1.2, 0, 0, depth))
    sim, found, ideal = liquid(*items, spacing=0.01, bounds=(-1.3, -0.1, 1.3, 1.3)), [], []
    run(sim, 0.5)
    for _ in range(10):
        drops = run(sim, 1 / 40)
        found += drops.x[(drops.x > 0) & (np.abs(drops.y) < 0.02)].tolist()
        ideal.append(2 * np.sqrt(height * (np.sum(drops.x < 0) * 1e-4 / 1.2 - height)))
    return np.mean(found), np.mean(ideal)


def test_jets_from_side_holes_have_torricellis_ranges():
    found, ideal = np.transpose([jet_range(0.6 * share) for share in (0.25, 0.5, 0.75)])
    assert found == pytest.approx(ideal, rel=0.12)
    assert found.argmax() == 1
