"""Small simulations for tests: no gravity, drag or friction unless said, at 120 ticks a second."""

import math

import numpy as np

import game

G = 9.81


def world(*items, gravity=0.0, tick_rate=120, integrator="exact", seed=0, air=None, **forces):
    return game.Simulation(
        game.Scene(
            seed=seed,
            world=game.World(
                bounds=(-1e4, -1e4, 1e4, 1e4), tick_rate=tick_rate, integrator=integrator
            ),
            forces=game.Forces(gravity=(0, -gravity), **forces),
            air=air,
            items=items,
        )
    )


def drop(x, y, vx=0.0, vy=0.0, **values):
    return game.Droplet(position=(x, y), velocity=(vx, vy), **values)


def wall(*points, **values):
    return game.Wall(points=points, **values)


def floor(kind="plane", **values):
    """A level surface through the origin."""
    if kind == "plane":
        return game.Plane(point=(0, 0), normal=(0, 1), **values)
    return wall((-1000, 0), (1000, 0), **values)


def state(sim):
    """(x, y, vx, vy) of the only droplet."""
    drops = sim.droplets()
    assert len(drops) == 1
    return (*drops.position[0], *drops.velocity[0])


def turned(point, degrees):
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return cosine * point[0] - sine * point[1], sine * point[0] + cosine * point[1]


def inside(polygon, positions):
    """By the even-odd rule."""
    x, y = np.asarray(positions).T
    result = np.zeros(len(x), bool)
    for (ax, ay), (bx, by) in zip(polygon, np.roll(polygon, -1, axis=0), strict=True):
        if ay != by:
            result ^= ((ay > y) != (by > y)) & (x < ax + (y - ay) * (bx - ax) / (by - ay))
    return result


def star(random, corners):
    """A random closed polygon around the origin, with spikes and notches."""
    angles = (np.arange(corners) + random.uniform(0.3, 0.7, corners)) * 2 * math.pi / corners
    radii = np.exp(random.uniform(math.log(0.1), math.log(3), corners))
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


def throws(random, polygon, count, speed):
    """Droplets inside a polygon. Half are aimed exactly at its joints."""
    positions = random.uniform(polygon.min(axis=0), polygon.max(axis=0), (200 * count, 2))
    positions = positions[inside(polygon, positions)][:count]
    aims = random.normal(size=positions.shape)
    aims[::2] = polygon[random.integers(len(polygon), size=len(aims[::2]))] - positions[::2]
    return positions, aims * speed / np.linalg.norm(aims, axis=1, keepdims=True)
