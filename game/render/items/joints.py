"""Hinges, sliders, springs, rods and ropes, and the pointer's hold on a body."""

import math
from collections.abc import Sequence

import numpy as np

from game.components import Floats
from game.engine.frame import Frame
from game.render import draw, rope
from game.render.context import DrawContext
from game.render.items.wall import draw_turn_arrow
from game.render.palette import faded, mix
from game.render.registry import Layer, drawing
from game.scene.items import Body, Hinge, Slider, Spring
from game.systems.bodies.readings import BodyPose, JointEnds

_COIL_PIXELS = 11  # along a spring at rest, for each turn
_COIL_RADIUS = 6


def _ends(
    context: DrawContext, frame: Frame, name: str, body: str, other: str | None
) -> Floats | None:
    """Where a joint holds its body and the other, in metres. None if it is yet to be placed."""
    if (ends := frame.of(JointEnds).get(name)) is None:
        return None
    poses, alpha = frame.of(BodyPose), context.alpha
    far = poses[other].point_at(ends.on_other, alpha) if other else ends.on_other
    return np.array([poses[body].point_at(ends.on_body, alpha), far])


def _draw_pins(context: DrawContext, pixels: Floats, radius: float) -> None:
    palette, size = context.palette, radius * context.scale
    draw.dots(context.surface, pixels, size + 1.3 * context.scale, palette.outside)
    draw.dots(context.surface, pixels, size, mix(palette.metal, palette.text, 0.45))
    draw.dots(context.surface, pixels, 0.4 * size, palette.outside)


@drawing(Hinge, Layer.FIXTURES)
def draw_hinges(context: DrawContext, frame: Frame, hinges: Sequence[Hinge]) -> None:
    """A load is a pair of brake shoes round the pin, and a motor an arrow."""
    places = []
    for hinge in hinges:
        ends = _ends(context, frame, hinge.name, hinge.body, hinge.other)
        x, y = hinge.position if ends is None else ends[0].tolist()
        if not context.shows((x, y, x, y)):
            continue
        places.append(pin := context.camera.to_pixel((x, y)))
        if hinge.omega:
            draw_turn_arrow(context, pin, hinge.omega)
        for start in (-50, 130) if hinge.damping or hinge.friction_torque else ():
            shoe = draw.arc_points(pin, 9 * context.scale, start, start + 100)
            draw.polyline(context.surface, shoe, context.palette.hub, 2.6 * context.scale)
    _draw_pins(context, np.array(places), 5)


@drawing(Slider, Layer.WATER)
def draw_rails(context: DrawContext, frame: Frame, sliders: Sequence[Slider]) -> None:
    """Between its stops; with none, it reaches past the body wherever that has got to."""
    rails, stops = [], []
    for slider in sliders:
        ends = _ends(context, frame, slider.name, slider.body, slider.other)
        if ends is None or (body := frame.scene.find(slider.body, Body)) is None:
            continue
        turned = frame.of(BodyPose)[slider.other].at(context.alpha)[2] if slider.other else 0
        angle = math.radians(slider.angle + turned)
        along, reach = np.array((math.cos(angle), math.sin(angle))), 2 * body.geometry.radius
        travel = float((ends[0] - ends[1]) @ along)
        span = slider.limits or (min(travel, 0) - reach, max(travel, 0) + reach)
        rails.append(tips := ends[1] + np.outer(span, along))
        across = along[::-1] * (7, -7) * context.scale / context.camera.scale
        stops += [(tip - across, tip + across) for tip in tips if slider.limits]
    context.stroke(rails, context.palette.metal, 6)
    context.stroke(rails, context.palette.solid, 3)
    context.stroke(stops, context.palette.metal, 3)


@drawing(Slider, Layer.FIXTURES)
def draw_carriages(context: DrawContext, frame: Frame, sliders: Sequence[Slider]) -> None:
    """Two pins along the rail, since the body cannot turn."""
    pins = []
    for slider in sliders:
        if (ends := _ends(context, frame, slider.name, slider.body, slider.other)) is not None:
            turned = frame.of(BodyPose)[slider.other].at(context.alpha)[2] if slider.other else 0
            angle = math.radians(slider.angle + turned)
            half = np.array((math.cos(angle), math.sin(angle))) * 5 * context.scale
            pins += [ends[0] + side * half / context.camera.scale for side in (1, -1)]
    _draw_pins(context, context.camera.to_pixels(pins), 3.2)


@drawing(Spring, Layer.GAUGES)
def draw_springs(context: DrawContext, frame: Frame, springs: Sequence[Spring]) -> None:
    palette, pins = context.palette, []
    ropes, rods, coils = [], [], [np.zeros((0, 4))]
    for spring in springs:
        found = _ends(context, frame, spring.name, spring.body, spring.other)
        pins.append(ends := np.array(spring.points) if found is None else found)
        length = math.dist(*spring.points) if spring.length is None else spring.length
        if spring.slack:
            ropes.append(rope.hanging(ends, length, frame.scene.forces.gravity))
        elif spring.stiffness is None:
            rods.append(ends)
        else:
            coils.append(draw.joined(_coiled(ends, length, context.scale / context.camera.scale)))
    rope.draw_ropes(context, ropes)
    context.stroke(rods, palette.outside, 6)
    context.stroke(rods, palette.metal, 3.6)
    context.stroke(np.vstack(coils), mix(palette.metal, palette.text, 0.45), 1.8)
    _draw_pins(context, context.camera.to_pixels(pins), 3.2)


def _coiled(ends: Floats, length: float, pixel: float) -> Floats:
    """A zigzag whose turns are set by its length at rest, so that they open as it stretches."""
    turns = min(max(round(length / pixel / _COIL_PIXELS), 4), 40)
    step = ends[1] - ends[0]
    across = step[::-1] * (1, -1) / (math.hypot(*step) or 1) * _COIL_RADIUS * pixel
    corners = 0.12 + 0.76 * (np.arange(2 * turns) + 0.5) / (2 * turns)
    shares, sides = [0, 0.12, *corners, 0.88, 1], [0, 0, *(1, -1) * turns, 0, 0]
    points: Floats = ends[0] + np.outer(shares, step) + np.outer(sides, across)
    return points


@drawing(Body, Layer.FIXTURES)
def draw_grips(context: DrawContext, frame: Frame, bodies: Sequence[Body]) -> None:
    """From the point that is held to the pointer. A grip goes by its body's name."""
    for name in frame.of(JointEnds).keys() & frame.of(BodyPose).keys():
        if (ends := _ends(context, frame, name, name, None)) is not None:
            accent = context.palette.accent
            context.stroke(ends, faded(accent, 0.8), 2)
            draw.dots(context.surface, context.camera.to_pixels(ends), 4 * context.scale, accent)
