"""From an item of a scene to the components of its entity.

Every entity has its item and, if that has a place, a Position. Only a kind that needs more
registers a function here. It takes the components that the entity has so far, none if it is new,
and carries over what the run has built up, such as an arm's angle.
"""

import functools
import itertools
import math
from collections.abc import Container
from dataclasses import dataclass
from typing import Any

import numpy as np

from game.base import limits
from game.components import (
    Anchor,
    DrainCounts,
    Emitter,
    Floats,
    KinematicMove,
    Position,
    Rotor,
    RunState,
    WallOutline,
)
from game.numerics.functions import log
from game.numerics.rng import stream_key
from game.scene.items import (
    Body,
    Drain,
    Droplet,
    Item,
    Joint,
    Rule,
    Source,
    Spout,
    Sprinkler,
    Wall,
    Water,
)
from game.scene.scene import Scene
from game.storage.bodies import Grip, JointState, RigidBody, rigid_body, suited
from game.storage.droplets import DropletTable
from game.storage.emitters import FlowLimit
from game.storage.pouring import pour
from game.storage.tints import Tint

Components = dict[type, Any]

_ENDLESS = 2**56  # releases; times the most outlets, it still fits 64 bits


@dataclass(frozen=True)
class BuildContext:
    """What building an entity may draw on."""

    scene: Scene
    table: DropletTable
    had: Components
    changed: Container[str]  # the parameters being set; all of them for a new item
    move_ticks: int = 0  # above 0 when it is moved and not set


def components_of(item: Item, context: BuildContext) -> list[Any]:
    anchor, built = item.anchor, build(item, context)
    if anchor is None or any(isinstance(component, Position) for component in built):
        return [item, *built]
    return [item, Position(Anchor(*anchor)), *built]


@functools.singledispatch
def build(item: Item, context: BuildContext) -> list[Any]:
    return []


def _emitter(item: Source, context: BuildContext, **own: float) -> Emitter:
    emitter: Emitter | None = context.had.get(Emitter)
    if emitter is None:
        emitter = Emitter(item.name, np.zeros(1, Emitter.dtype))
        emitter.record["pools"], emitter.record["full_at"] = -1, np.iinfo(np.int64).min
    emitter.name = item.name
    record = emitter.record[0]
    if "rate" in context.changed and record["level"] < 0 and item.rate < record["rate"]:
        # Jitter can leave the accumulator in debt. Keep the wait that it means, in seconds.
        record["level"] *= item.rate / record["rate"]

    variation = item.diameter_spread / item.drop_diameter
    values = {
        "x": item.position[0],
        "y": item.position[1],
        "moved_x": 0.0,
        "moved_y": 0.0,
        "lifetime": math.inf if item.lifetime is None else item.lifetime,
        "mass": item.drop_mass,
        "diameter": item.drop_diameter,
        "size_spread": math.sqrt(log(1 + variation * variation)),
        "key": stream_key(context.scene.seed, item.name),
        "limit": item.pool if item.supply is None else limits.POOL_SLOTS,  # a pump adds no water
    }
    same = ("speed_spread", "angle_spread", "jitter", "lifetime_spread")
    for key, value in (values | own).items():
        record[key] = value
    # A program may have written these in the Emitter, so only an edit of them overwrites them.
    writable = [key for key in ("rate", "speed", "on") if key in context.changed]
    for key in (*same, "outlets", *writable):
        record[key] = getattr(item, key)

    pools = context.table.pools
    for outlet, pool in enumerate(record["pools"].tolist()):
        if pool >= 0:
            pools.label(pool, item.name, item.color)
        elif outlet < item.outlets:
            record["pools"][outlet] = pools.open(item.name, item.color)
    context.table.expect(math.nan if variation else item.drop_mass, item.lifetime is not None)
    return emitter


def _meter(item: Source, context: BuildContext) -> list[FlowLimit]:
    if item.supply is None and item.amount is None:
        return []
    meter: FlowLimit | None = context.had.get(FlowLimit)
    if meter is None:
        meter = FlowLimit(item.name, np.zeros(1, FlowLimit.dtype))
        meter.record["duty"] = item.supply is None and item.amount != 0
    meter.name, meter.supply = item.name, item.supply
    meter.record["pump"] = item.supply is not None
    meter.record["amount"] = _ENDLESS if item.amount is None else item.amount
    return [meter]


def _move(context: BuildContext, key: str, start: Floats, target: Floats) -> list[Any]:
    """A move goes on through other edits. One that sets `key` is a jump, and ends it."""
    move: KinematicMove | None = context.had.get(KinematicMove)
    if context.move_ticks:
        move = move or KinematicMove(start, start, target, 0)
        move.ticks_left = context.move_ticks
    elif move is None or key in context.changed:
        return []
    move.target = target
    return [move, Position(Anchor(*move.now[-1].tolist()))]


def _nozzle(item: Source, context: BuildContext) -> list[Any]:
    """What a spout or a sprinkler has beside its Emitter."""
    start = np.array([context.had.get(type(item), item).position])
    return [*_meter(item, context), *_move(context, "position", start, np.array([item.position]))]


def _rotor(item: Sprinkler | Wall, context: BuildContext) -> Rotor:
    rotor: Rotor = context.had.get(Rotor) or Rotor(item.name, np.zeros(1, Rotor.dtype))
    rotor.name = item.name
    return rotor


@build.register
def _(item: Spout, context: BuildContext) -> list[Any]:
    emitter = _emitter(item, context, angle=item.angle, width=item.width, flow=1.0)
    return [emitter, *_nozzle(item, context)]


@build.register
def _(item: Sprinkler, context: BuildContext) -> list[Any]:
    rotor, jets = _rotor(item, context), item.drive == "jets"
    if "angle" in context.changed:
        rotor.angle, rotor.turn = item.angle % 360 % 360, 0.0  # a tiny negative gives 360 at first
    if "omega" in context.changed or not jets:
        rotor.omega = item.omega
    record = rotor.record[0]
    record["jets"], record["inertia"], record["friction"] = jets, item.inertia, item.friction_torque
    flow = 1.0 if item.flow == "outward" else -1.0
    return [
        rotor,
        _emitter(item, context, angle=item.nozzle_angle, radius=item.length / 2, flow=flow),
        *_nozzle(item, context),
    ]


@build.register
def _(item: Wall, context: BuildContext) -> list[Any]:
    coordinates = itertools.chain(*item.points, item.hub)
    outline = np.fromiter(coordinates, float).reshape(-1, 2)
    components: list[Any] = [
        WallOutline(item.name, outline, item.closed, item.elasticity, item.friction)
    ]
    if item.omega or Rotor in context.had:  # a wall that is stopped stays at the angle it reached
        components.append(rotor := _rotor(item, context))
        rotor.omega = item.omega
    start = context.had[WallOutline].outline if WallOutline in context.had else outline
    return components + _move(context, "points", start, outline)


@build.register
def _(item: Drain, context: BuildContext) -> list[Any]:
    counts, masses = np.zeros(item.bins, np.int64), np.zeros(item.bins)
    if caught := context.had.get(DrainCounts):
        # With a new number of bins, each old one pours into the bin that holds its middle.
        old = len(caught.counts)
        into = (2 * np.arange(old) + 1) * item.bins // (2 * old)
        np.add.at(counts, into, caught.counts)
        np.add.at(masses, into, caught.masses)
    return [DrainCounts(counts, masses), context.had.get(Tint) or Tint()]


@build.register
def _(item: Body, context: BuildContext) -> list[Any]:
    had, grip = context.had.get(RigidBody), context.had.get(Grip)
    body = rigid_body(item, had, context.changed, context.table.clock.elapsed)
    return [body, *body.views(), *([suited(grip, item)] if grip and body is had else [])]


@build.register
def _(item: Joint, context: BuildContext) -> list[Any]:
    return [JointState(item.name, np.zeros(1, JointState.dtype))]


def _new_pool(item: Droplet | Water, context: BuildContext) -> int | None:
    """A pool for the item to fill, or None if its water is already out."""
    pools = context.table.pools
    if item.name in pools.placed:
        pools.label(pools.placed[item.name], item.name, item.color)
        return None
    pools.placed[item.name] = pools.open(item.name, item.color)
    return pools.placed[item.name]


@build.register
def _(item: Droplet, context: BuildContext) -> list[Any]:
    if (pool := _new_pool(item, context)) is not None:
        position, velocity = np.array([item.position]), np.array([item.velocity])
        context.table.release(pool, position, velocity, item.drop_mass, item.drop_diameter)
    return []


@build.register
def _(item: Water, context: BuildContext) -> list[Any]:
    if (pool := _new_pool(item, context)) is not None:
        pour(item, context.scene, context.table, pool)
    return []


class RuleState(RunState):
    holds = False  # as of the last tick


@build.register
def _(item: Rule, context: BuildContext) -> list[Any]:
    """One whose `then` is changed while it holds applies it again."""
    kept = "then" not in context.changed and context.had.get(RuleState)
    return [kept or RuleState()]
