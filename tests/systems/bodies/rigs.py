"""Bodies for tests, and what to read from them."""

import math

import numpy as np

import game
from tests.worlds import turned


def corners(x, y, width, height=None, degrees=0.0):
    half_x, half_y = width / 2, (height or width) / 2
    signs = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    offsets = (turned((sx * half_x, sy * half_y), degrees) for sx, sy in signs)
    return [(x + dx, y + dy) for dx, dy in offsets]


def box(x, y, width, height=None, degrees=0.0, name="it", **values):
    return game.Body(name=name, polygons=[corners(x, y, width, height, degrees)], **values)


def ball(x, y, radius, name="it", **values):
    return game.Body(name=name, circles=[(x, y, radius)], **values)


def cup(x, bottom, width, height, name="it", **values):
    left, right, top = x - width / 2, x + width / 2, bottom + height
    line = [(left, top), (left, bottom), (right, bottom), (right, top)]
    return game.Body(name=name, lines=[line], **values)


def read(sim, name="it"):
    return sim.summary()["bodies"][name]


def history(sim, ticks, *keys, name="it"):
    """An array for each key, with its value after each tick."""
    paths = [f"bodies.{name}.{key}" for key in keys]
    track = sim.track(*paths, seconds=ticks / sim.scene.world.tick_rate)
    return np.array([track[path][-ticks:] for path in paths])


def placed(sim, points, name="it"):
    """Where these points of a body, given as at the start, are now."""
    body, centre = read(sim, name), sim.scene[name].anchor
    offsets = (np.array(points) - centre).T
    return np.add(np.transpose(turned(offsets, body["angle"])), (body["x"], body["y"]))


def inertia(body):
    return body.total_mass * body.geometry.gyration


def momenta(sim):
    """Momentum along x and y, angular momentum about the origin, and kinetic energy."""
    drops = sim.droplets()
    (x, y), (vx, vy), mass = drops.position.T, drops.velocity.T, drops.mass
    total = np.array([mass @ vx, mass @ vy, mass @ (x * vy - y * vx), mass @ (vx**2 + vy**2) / 2])
    for name, each in sim.summary()["bodies"].items():
        body, (x, y, vx, vy) = sim.scene[name], (each[key] for key in ("x", "y", "vx", "vy"))
        total += body.total_mass * np.array([vx, vy, x * vy - y * vx, (vx**2 + vy**2) / 2])
        total[2:] += inertia(body) * each["omega"] * np.array([1, each["omega"] / 2])
    return total


def period(values, tick_rate=120):
    """The mean time between upward crossings of the mean."""
    values = values - (values.max() + values.min()) / 2
    at = np.flatnonzero((values[:-1] < 0) & (values[1:] >= 0))
    times = at + values[at] / (values[at] - values[at + 1])
    return (times[-1] - times[0]) / (len(times) - 1) / tick_rate


def paddle_wheel(radius, paddles, **values):
    """Flat paddles on the outer half of each spoke, about the origin."""
    angles = [2 * math.pi * at / paddles for at in range(paddles)]
    spokes = [[(r * math.cos(a), r * math.sin(a)) for r in (radius / 2, radius)] for a in angles]
    return game.Body(name="it", lines=spokes, **values)
