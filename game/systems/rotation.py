"""Turns sprinklers and walls, and carries dragged walls along."""

import math
from typing import Any

import esper
import numpy as np

from game.components import Glide, Polyline, Records
from game.numerics.functions import DEGREES, exp, sin_cos_degrees
from game.numerics.integrators import exact_step, time_to_stop
from game.numerics.jit import inline, kernel
from game.storage.parts import Parts
from game.storage.world import the
from game.systems.collision.grid import build_grid
from game.systems.collision.kinematic import NO_MOVERS, Movers, pose

_STAGE_DEGREES = 6.0  # the most a wall turns in a stage; its chords then sag by 0.14% of the radius
_MOST_POSES = 2_000_000  # past this many segments × stages, stages grow to the next size
_LONGEST_STAGE_DEGREES = 45.0
_CELLS = 2_048  # the moving walls' grid is built every tick


class RotationSystem(esper.Processor):
    def process(self) -> None:
        parts = the(Parts)
        dt = parts.field.dt
        if len(parts.rotors):
            turn_rotors(parts.rotors, parts.emitters, dt)
        _glide(parts)
        parts.movers = posed(parts, parts.moving, parts.rotors)


@inline
def _driven(rotor: Any, emitter: Any, dt: float) -> tuple[float, float]:
    """(omega, radians turned) after a tick of I·dω/dt = −ṁR(ωR + u) − friction.

    Water enters at the hub with no angular momentum, and leaves at R with the arm's speed ωR plus
    the jet's speed u along the tangent.
    """
    flow = emitter.rate * emitter.outlets * emitter.mass if emitter.on else 0.0
    flow *= exp(3 * emitter.size_spread * emitter.size_spread)  # mean of a log-normal's cube
    tangential = emitter.flow * emitter.speed * sin_cos_degrees(emitter.angle)[0]
    drive = -flow * emitter.radius * tangential / rotor.inertia
    k = flow * emitter.radius * emitter.radius / rotor.inertia
    grip = rotor.friction / rotor.inertia

    omega, turned, left = rotor.omega, 0.0, dt
    for _ in range(2):  # until it stops, and then from rest
        if omega == 0 and abs(drive) <= grip:
            break
        net = drive - math.copysign(grip, omega if omega != 0 else drive)
        stops_in = time_to_stop(omega, net, k)
        step = exact_step(k, min(left, stops_in))
        turned += step.glide * omega + step.fall * net
        if stops_in > left:
            return step.keep * omega + step.gain * net, turned
        omega, left = 0.0, left - stops_in
    return omega, turned


@kernel
def turn_rotors(rotors: Records, emitters: Records, dt: float) -> None:
    for index in range(len(rotors)):
        rotor = rotors[index]
        turned = rotor.omega * dt
        if rotor.jets:
            rotor.omega, turned = _driven(rotor, emitters[rotor.emitter], dt)
        rotor.start, rotor.turn = rotor.angle, turned * DEGREES
        angle = rotor.start + rotor.turn
        angle -= 360 * np.floor(angle / 360)
        rotor.angle = angle if 0 <= angle < 360 else 0.0


def _glide(parts: Parts) -> None:
    for entity, (wall, glide) in esper.get_components(Polyline, Glide):
        if glide.ticks_left == 0:
            esper.remove_component(entity, Glide)
            parts.forget_wall(wall.name)
            parts.file_wall(entity)
            continue
        share = (wall.outline - glide.now) / glide.ticks_left
        glide.ticks_left -= 1
        glide.before = glide.now
        glide.now = glide.now + share if glide.ticks_left else wall.outline
        parts.changed(Glide)


def posed(parts: Parts, segments: Records, rotors: Records) -> Movers:
    """The moving walls through the tick that the rotors have just made."""
    if not len(segments):
        return NO_MOVERS
    turn = float(np.abs(rotors["turn"][rotors["emitter"] < 0]).max(initial=0))
    stages = min(math.ceil(turn / _STAGE_DEGREES), _MOST_POSES // len(segments))
    stages = max(stages, math.ceil(turn / _LONGEST_STAGE_DEGREES), 1)
    poses, capsules = np.empty((stages + 1, len(segments), 4)), np.empty((len(segments), 5))
    pose(segments, rotors, parts.field.dt, poses, capsules)
    cells = max(_CELLS, 4 * len(segments))
    return Movers(segments, poses, capsules, build_grid(capsules, parts.scene.world.bounds, cells))
