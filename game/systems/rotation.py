"""Turns every Rotor: at its motor's rate, or by the reaction of its jets."""

import math
from typing import Any

import esper
import numpy as np

from game.components import Clock, Floats, Records
from game.numerics.functions import DEGREES, exp, sin_cos_degrees
from game.numerics.integrators import exact_step, time_to_stop
from game.numerics.jit import inline, kernel
from game.storage.emitters import duties, emitter_arrays
from game.storage.world import the


class RotationSystem(esper.Processor):
    def process(self) -> None:
        emitters, rotors, _ = emitter_arrays()
        if len(rotors):
            turn_rotors(rotors, emitters, duties(), 1 / the(Clock).tick_rate)


@inline
def _driven(rotor: Any, emitter: Any, duty: float, dt: float) -> tuple[float, float]:
    """(omega, radians turned) after a tick of I·dω/dt = −ṁR(ωR + u) − friction.

    Water enters at the hub with no angular momentum, and leaves at R with the arm's speed ωR plus
    the jet's speed u along the tangent.
    """
    flow = duty * emitter.rate * emitter.outlets * emitter.mass if emitter.on else 0.0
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
def turn_rotors(rotors: Records, emitters: Records, duty: Floats, dt: float) -> None:
    for index in range(len(rotors)):
        rotor = rotors[index]
        turned = rotor.omega * dt
        if rotor.jets:
            rotor.omega, turned = _driven(rotor, emitters[rotor.emitter], duty[rotor.emitter], dt)
        rotor.start, rotor.turn = rotor.angle, turned * DEGREES
        angle = rotor.start + rotor.turn
        angle -= 360 * np.floor(angle / 360)
        rotor.angle = angle if 0 <= angle < 360 else 0.0
