"""From an item of a scene to the components of its entity.

Each function takes the components that the entity has so far, none if it is new, and returns all
that it should have. What the run has built up, such as an arm's angle, is carried over.
"""

import functools
import itertools
import math
from collections.abc import Container
from dataclasses import dataclass
from typing import Any

import numpy as np

from game.components import Blower, Boundary, Emitter, Gauge, Glide, Polyline, Rotor
from game.numerics.functions import log
from game.numerics.rng import stream_key
from game.scene.items import Drain, Droplet, Fan, Item, Plane, Source, Spout, Sprinkler, Wall, Water
from game.scene.scene import Scene
from game.storage.droplets import DropletTable
from game.storage.pouring import pour

Components = dict[type, Any]


@dataclass(frozen=True)
class Site:
    """What building an entity may draw on."""

    scene: Scene
    table: DropletTable
    had: Components
    changed: Container[str]  # the parameters being set; all of them for a new item
    glide_ticks: int = 0  # above 0 when a wall is moved and not set


@functools.singledispatch
def build(item: Item, site: Site) -> list[Any]:
    return []


def _emitter(item: Source, site: Site, **own: float) -> Emitter:
    emitter: Emitter | None = site.had.get(Emitter)
    if emitter is None:
        emitter = Emitter(item.name, np.zeros(1, Emitter.dtype))
        emitter.record["pools"], emitter.record["full_at"] = -1, np.iinfo(np.int64).min
    emitter.name = item.name
    record = emitter.record[0]
    if record["level"] < 0 and item.rate < record["rate"]:
        # Jitter can leave the accumulator in debt. Keep the wait that it means, in seconds.
        record["level"] *= item.rate / record["rate"]

    variation = item.diameter_spread / item.drop_diameter
    values = {
        "x": item.position[0],
        "y": item.position[1],
        "lifetime": math.inf if item.lifetime is None else item.lifetime,
        "mass": item.drop_mass,
        "diameter": item.drop_diameter,
        "size_spread": math.sqrt(log(1 + variation * variation)),
        "key": stream_key(site.scene.seed, item.name),
        "limit": item.pool,
    }
    same = ("rate", "speed", "speed_spread", "angle_spread", "jitter", "lifetime_spread")
    for key, value in (values | own).items():
        record[key] = value
    for key in (*same, "outlets", "on"):
        record[key] = getattr(item, key)

    pools = site.table.pools
    for outlet, pool in enumerate(record["pools"].tolist()):
        if pool >= 0:
            pools.label(pool, item.name, item.color)
        elif outlet < item.outlets:
            record["pools"][outlet] = pools.open(item.name, item.color)
    site.table.expect(math.nan if variation else item.drop_mass, item.lifetime is not None)
    return emitter


def _rotor(item: Sprinkler | Wall, site: Site) -> Rotor:
    rotor: Rotor = site.had.get(Rotor) or Rotor(item.name, np.zeros(1, Rotor.dtype))
    rotor.name = item.name
    return rotor


@build.register
def _(item: Spout, site: Site) -> list[Any]:
    return [_emitter(item, site, angle=item.angle, width=item.width, flow=1.0)]


@build.register
def _(item: Sprinkler, site: Site) -> list[Any]:
    rotor, jets = _rotor(item, site), item.drive == "jets"
    if "angle" in site.changed:
        rotor.angle, rotor.turn = item.angle % 360 % 360, 0.0  # a tiny negative gives 360 at first
    if "omega" in site.changed or not jets:
        rotor.omega = item.omega
    record = rotor.record[0]
    record["jets"], record["inertia"], record["friction"] = jets, item.inertia, item.friction_torque
    flow = 1.0 if item.flow == "outward" else -1.0
    return [rotor, _emitter(item, site, angle=item.nozzle_angle, radius=item.length / 2, flow=flow)]


@build.register
def _(item: Wall, site: Site) -> list[Any]:
    coordinates = itertools.chain(*item.points, item.hub)
    outline = np.fromiter(coordinates, float).reshape(-1, 2)
    components: list[Any] = [
        Polyline(item.name, outline, item.closed, item.elasticity, item.friction)
    ]
    if item.omega or Rotor in site.had:  # a wall that is stopped stays at the angle it reached
        components.append(rotor := _rotor(item, site))
        rotor.omega = item.omega
    glide: Glide | None = site.had.get(Glide)
    if site.glide_ticks:
        start = site.had[Polyline].outline
        glide = glide or Glide(start, start, 0)
        glide.ticks_left = site.glide_ticks
    if glide and (site.glide_ticks or "points" not in site.changed):
        components.append(glide)
    return components


@build.register
def _(item: Plane, site: Site) -> list[Any]:
    return [Boundary(item.name, item.point, item.unit_normal, item.elasticity, item.friction)]


@build.register
def _(item: Fan, site: Site) -> list[Any]:
    return [Blower(item.name, item.bounds, item.acceleration)]


@build.register
def _(item: Drain, site: Site) -> list[Any]:
    counts = np.zeros(item.bins, np.int64)
    if gauge := site.had.get(Gauge):
        # With a new number of bins, each old one pours into the bin that holds its middle.
        old = len(gauge.counts)
        np.add.at(counts, (2 * np.arange(old) + 1) * item.bins // (2 * old), gauge.counts)
    return [Gauge(item.name, item.bounds, item.goal, counts)]


def _new_pool(item: Droplet | Water, site: Site) -> int | None:
    """A pool for the item to fill, or None if its water is already out."""
    pools = site.table.pools
    if item.name in pools.placed:
        pools.label(pools.placed[item.name], item.name, item.color)
        return None
    pools.placed[item.name] = pools.open(item.name, item.color)
    return pools.placed[item.name]


@build.register
def _(item: Droplet, site: Site) -> list[Any]:
    if (pool := _new_pool(item, site)) is not None:
        position, velocity = np.array([item.position]), np.array([item.velocity])
        site.table.release(pool, position, velocity, item.drop_mass, item.drop_diameter)
    return []


@build.register
def _(item: Water, site: Site) -> list[Any]:
    if (pool := _new_pool(item, site)) is not None:
        pour(item, site.scene, site.table, pool)
    return []
