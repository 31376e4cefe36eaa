"""Water in motion keeps its energy, gains none, and does not care how the world's frame moves."""

import numpy as np
import pytest

from game.scene.items import Plane, Wall, Water
from game.scene.settings import Forces
from tests.data import impact, sloshing
from tests.data.dam_break import front, planes
from tests.data.published import table
from tests.systems.liquid.tanks import G, add, bowl, energy, lattice, liquid, rms_speed, run, tank


@pytest.mark.parametrize("height", [0.01, 0.1])
def test_the_lowest_standing_wave_has_its_period_and_lasts(height):
    x, y = lattice(0, 0, 1, 0.5, 0.01).T
    size = height / 2 / np.sinh(np.pi / 2)  # linear theory's displacement, with k = π
    across, up = np.cosh(np.pi * y) * np.sin(np.pi * x), np.sinh(np.pi * y) * np.cos(np.pi * x)
    sim = add(liquid(tank(1), spacing=0.01), np.column_stack([x - size * across, y + size * up]))
    offsets = np.array([run(sim, 1 / 120).x.mean() - 0.5 for _ in range(400)])
    crossings = np.flatnonzero(np.diff(np.sign(offsets)))
    peaks = np.maximum.reduceat(np.abs(offsets), crossings)
    assert (crossings[4] - crossings[0]) / 240 == pytest.approx(1.182, rel=0.03)
    assert 0.93 <= np.sqrt(peaks[4] / peaks[0]) <= 1.01


def test_a_hump_crosses_a_tray_at_the_speed_of_a_long_wave_and_comes_back():
    def crest():
        counts, edges = np.histogram(sim.droplets().position[:, 0], 80, (0, 8))
        raised = np.maximum(np.convolve(counts - 50, np.ones(5) / 5, "same") - 2, 0)
        return np.average(edges[1:] - 0.05, weights=raised**2), raised.max() + 2

    sim = liquid(
        tank(8), Water(bounds=(0, 0, 8, 0.2)), Water(bounds=(0, 0.2, 0.6, 0.24)), spacing=0.02
    )
    places = [(run(sim, seconds), crest())[1] for seconds in (1.5, 2.5, 4.5)]
    assert 1.4 <= (places[1][0] - places[0][0]) / 2.5 <= 1.6
    assert places[2][0] == pytest.approx(16 - 8.5 * 1.5, abs=0.85)
    assert places[2][1] * 0.02**2 / 0.1 > 0.012  # m; it split into two halves of 0.02


@pytest.mark.parametrize(("x", "y"), [(0, 0), (0.04, 0.05)])
def test_water_dropped_in_a_round_bowl_never_gains_energy_and_calms(x, y):
    sides = [Wall(points=[(x + side, 2), (x + side, y)]) for side in (-0.5, 0.5)]
    sim = liquid(bowl(x, y, 0.5, segments=24), *sides, Water(bounds=(-0.35, 0, 0.15, 0.4)))
    energies = np.array([energy(run(sim, seconds)) for seconds in [0] + [0.25] * 120])
    assert energies.argmax() == 0
    assert (energies - np.minimum.accumulate(energies)).max() < 0.01 * np.ptp(energies)
    assert rms_speed(sim) < 0.1


@pytest.mark.parametrize("speed", [1, 10])
def test_a_tank_at_a_steady_speed_is_level(speed):
    sim = liquid(tank(1, name="cup"), Water(bounds=(0, 0, 1, 0.5)), bounds=(-1, -1, 70, 4))
    x, offsets = 0.0, []
    for tick in range(1080):
        x += speed * (1 - np.cos(min(tick / 720, 1) * np.pi)) / 2 / 120
        sim.move("cup", tank(1, x).points)
        offsets.append(run(sim, 1 / 120).x.mean() - x - 0.5)
    # A surface of slope s moves the centre of a pool L long and d deep by s L² / 12 d.
    assert abs(np.degrees(6 * np.mean(offsets[-285:]))) < 0.5


@pytest.mark.parametrize("omega", [0.5, 2])
def test_water_turning_in_a_smooth_drum_keeps_its_spin(omega):
    angles = np.radians(np.arange(0, 360, 4))
    drum = Wall(points=np.column_stack([np.cos(angles), np.sin(angles)]).tolist(), closed=True)
    sim, points = liquid(drum, forces=Forces(gravity=(0, 0))), lattice(-1, -1, 1, 1)
    points = points[np.hypot(*points.T) < 0.995]
    sim.add_droplets(points, omega * points[:, ::-1] * (-1, 1))
    drops = run(sim, 5)
    spin = np.sum(drops.x * drops.vy - drops.y * drops.vx) / (omega * np.sum(points**2))
    assert 0.8 <= spin <= 1


def test_a_dam_break_is_the_same_at_any_size():
    fronts, splashes = [], []
    for size in (0.02, 1, 100):
        items = *planes(4 * size, 8 * size), Water(bounds=(0, 0, size, 2 * size))
        rate = round(120 / np.sqrt(size))
        sim = liquid(*items, spacing=size / 20, tick_rate=rate, bounds=(0, 0, 4 * size, 8 * size))
        sim.step(60)
        fronts.append(sim.droplets().position[:, 0].max() / size)
        sim.step(40)
        heights = [np.quantile(run(sim, 10 / rate).y, 0.99) for _ in range(10)]
        splashes.append(max(heights) / size)
    assert max(fronts) / min(fronts) < 1.05
    assert max(splashes) / min(splashes) < 1.25


@pytest.mark.parametrize("tick_rate", [60, 480, 2000])
def test_a_dam_break_gains_no_energy_at_any_tick_rate(tick_rate):
    sim = liquid(*planes(4, 4), Water(bounds=(0, 0, 1, 2)), tick_rate=tick_rate)
    assert max(energy(run(sim, 0.05)) for _ in range(40)) < 1.05 * G


def slide(friction, degrees=20):
    sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    slope = Plane(point=(0, 3), normal=(sine, cosine), friction=friction)
    points = lattice(0, 0, 1, 0.5) @ [[cosine, -sine], [sine, cosine]] + (0, 3)
    sim = add(liquid(slope, bounds=(-6, -6, 16, 6)), points)
    run(sim, 2)
    return (sim.droplets().position - points).mean(axis=0) @ (cosine, -sine)


def test_a_block_slides_freely_down_a_smooth_slope_and_less_far_the_rougher_it_is():
    distances = [slide(friction) for friction in (0, 0.05, 0.1, 0.3, 1)]
    assert distances[0] == pytest.approx(G * np.sin(np.radians(20)) * 2, rel=0.05)
    assert (np.diff(distances) < -0.3).all()


def test_friction_acts_against_the_wall_and_not_the_world():
    speeds = []
    for friction in (0, 0.3):
        belt = Wall(name="belt", points=[(-9, 0), (9, 0)], friction=friction)
        sim = liquid(belt, Water(bounds=(0, 0, 1, 0.2)))
        for tick in range(1, 121):
            sim.move("belt", [(tick / 60 - 9, 0), (tick / 60 + 9, 0)])
            sim.step()
        speeds.append(sim.droplets().velocity[:, 0].mean())
    assert abs(speeds[0]) < 0.05 and 1 < speeds[1] <= 2.1


@pytest.mark.parametrize("spacing", [0.01, 0.05])
def test_the_front_follows_martin_and_moyce(spacing):
    """With no gate to lift and no friction, it leads them."""
    times, measured = table("martin_moyce_1952").T
    ratios = front(spacing, times) / measured
    assert ratios.min() >= 0.9 and ratios.max() <= 1.25


def test_a_swayed_tank_sloshes_as_faltinsens_did():
    assert sloshing.correlation(*sloshing.elevations(0.025)) >= 0.93


def test_a_dam_break_strikes_a_wall_as_lobovskys_did():
    figures = impact.figures(*impact.pressures(0.01))
    assert figures.arrival == pytest.approx(impact.MEASURED.arrival, rel=0.05)
    assert figures.peak == pytest.approx(impact.MEASURED.peak, rel=0.3)
