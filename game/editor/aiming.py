"""How an arrow on screen stands for a speed or a fan's strength, and where the water would go."""

import numpy as np
from numpy.typing import NDArray

from game.base import limits
from game.editor import geometry, proportions, snapping
from game.editor.context import EditContext
from game.editor.geometry import minus, norm, plus, polar, to_figures
from game.editor.inputs import Pointer
from game.editor.overlay import Annotation
from game.engine import queries
from game.scene.items import Droplet, Fan, Item, Plane, Spout, Sprinkler
from game.scene.params import Vec
from game.scene.scene import Scene

Aimed = Spout | Sprinkler | Fan | Plane | Droplet

_STUB = 16  # pixels: the arrow for nothing, which keeps its handle clear of the item
_ARROW = 0.1  # of the scene's size: the arrow for an ordinary speed or strength
_PATH_SECONDS = 3.0
_PATH_TICKS = 2_000  # at most, whatever the tick rate
_PATHS = 8  # at most, whatever the number of arms


def base(item: Aimed) -> Vec:
    """Where its arrow starts."""
    if isinstance(item, Fan):
        return geometry.centre(item.bounds)
    return item.point if isinstance(item, Plane) else item.position


def tip(scene: Scene, item: Aimed, scale: float) -> Vec:
    """Where its arrow ends."""
    amount, angle = _reading(item)
    if isinstance(item, Sprinkler):
        return plus(base(item), polar(max(amount / 2, _STUB * scale), angle))
    return plus(base(item), polar(_STUB * scale + amount / _per_metre(scene, item), angle))


def aimed(context: EditContext, item: Aimed, pointer: Pointer) -> Aimed:
    """The item with its arrow ending at the pointer."""
    arrow = minus(snapping.where(pointer), base(item))
    angle = snapping.angle_for(pointer, geometry.heading(arrow))
    length = max(norm(arrow) - _STUB * pointer.scale, 0)
    amount = min(to_figures(length * _per_metre(context.scene, item), 3), limits.SPEED)
    match item:
        case Spout():
            return item.changed({"angle": angle, "speed": amount})
        case Sprinkler():
            return item.changed({"angle": angle, "length": to_figures(2 * norm(arrow), 3)})
        case Fan():
            if context.state.puzzle:
                amount = min(amount, proportions.fan_strength(context.state.puzzle))
            return item.changed({"acceleration": geometry.tidy(polar(amount, angle))})
        case Plane():
            return item.changed({"normal": geometry.tidy(polar(1.0, angle))})
        case Droplet():
            return item.changed({"velocity": geometry.tidy(polar(amount, angle))})


def label(item: Aimed, at: Vec) -> Annotation:
    amount, angle = _reading(item)
    unit = {Sprinkler: "m", Fan: "m/s²"}.get(type(item), "m/s")
    size = "" if isinstance(item, Plane) else f"{amount:.3g} {unit}  "
    return Annotation(at, f"{size}{angle:.1f}°")


def paths(context: EditContext, item: Item) -> tuple[NDArray[np.float64], ...]:
    """The way that a droplet would take from each of an item's outlets, bounces included."""
    if not isinstance(item, Spout | Sprinkler | Droplet):
        return ()
    seconds = min(_PATH_SECONDS, _PATH_TICKS / context.scene.world.tick_rate)
    if not isinstance(item, Droplet) and item.lifetime is not None:
        seconds = min(seconds, item.lifetime)
    return tuple(
        queries.trace(context.sim, position, velocity, seconds, item.drop_mass)
        for position, velocity in _launches(item)
    )


def _launches(item: Spout | Sprinkler | Droplet) -> list[tuple[Vec, Vec]]:
    if isinstance(item, Droplet):
        return [(item.position, item.velocity)]
    if isinstance(item, Spout):
        return [(item.position, polar(item.speed, item.angle))]
    speed = item.speed if item.flow == "outward" else -item.speed
    launches = []
    for arm in range(min(item.arms, _PATHS)):
        angle = item.angle + 360 * arm / item.arms
        swing = polar(item.omega * item.length / 2, angle + 90)
        jet = polar(speed, angle + item.nozzle_angle)
        launches.append((plus(item.position, polar(item.length / 2, angle)), plus(swing, jet)))
    return launches


def _reading(item: Aimed) -> tuple[float, float]:
    """The amount and the direction that its arrow shows."""
    match item:
        case Spout():
            return item.speed, item.angle
        case Sprinkler():
            return item.length, item.angle
        case Fan():
            vector = item.acceleration
        case Plane():
            vector = item.unit_normal
        case Droplet():
            vector = item.velocity
    return norm(vector), geometry.heading(vector)


def _per_metre(scene: Scene, item: Aimed) -> float:
    """How much a metre of its arrow stands for."""
    arrow = _ARROW * proportions.size(scene)
    if isinstance(item, Fan):
        return 2 * proportions.fan_strength(scene) / arrow
    return 2 / arrow if isinstance(item, Plane) else proportions.jet_speed(scene) / arrow
