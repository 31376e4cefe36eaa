"""Scenes and measures that the liquid's tests share."""

import numpy as np

from game.components import WET
from game.engine import queries
from game.engine.simulation import Simulation
from game.scene.items import Wall
from game.scene.scene import Scene
from game.scene.settings import Liquid, World

SPACING = 0.05
G = 9.81


def liquid(*items, spacing=SPACING, tick_rate=120, bounds=(-4, -2, 8, 6), **values):
    """`values` are other tables of the scene, or keys of its [liquid]."""
    keys = {key: values.pop(key) for key in ("viscosity", "density", "atmosphere") if key in values}
    world = World(bounds=bounds, tick_rate=tick_rate)
    return Simulation(
        Scene(world=world, liquid=Liquid(spacing=spacing, **keys), items=items, **values)
    )


def tank(width, left=0.0, bottom=0.0, **values):
    right, top = left + width, bottom + 3
    return Wall(points=[(left, top), (left, bottom), (right, bottom), (right, top)], **values)


def bowl(x, y, radius, segments=60):
    """A half circle about (x, y)."""
    angles = np.linspace(np.pi, 2 * np.pi, segments + 1)
    return Wall(
        points=np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)]).tolist()
    )


def run(sim, seconds):
    sim.step(round(seconds * sim.scene.world.tick_rate))
    return queries.columns(sim)


def level(heights):
    """Of a pool with upright sides on a floor at 0: its centre is half way up."""
    return 2 * heights.mean()


def rms_speed(sim):
    drops = queries.columns(sim)
    return np.sqrt(np.mean(drops.vx**2 + drops.vy**2))


def wet(sim):
    return queries.columns(sim).state & WET != 0


def lattice(left, bottom, right, top, spacing=SPACING):
    """Rows of (x, y): droplets that fill a box."""
    half = spacing / 2
    return np.mgrid[left + half : right : spacing, bottom + half : top : spacing].reshape(2, -1).T


def add(sim, points):
    sim.add_droplets(points, np.zeros_like(points))
    return sim


def energy(drops):
    """Of a kilogram, in joules above the height 0."""
    return np.mean(G * drops.y + (drops.vx**2 + drops.vy**2) / 2)
