"""Everything that is drawn for the watched droplets, from the ground or from the arm."""

import math

from game.lab.closed_form import Motion
from game.lab.flight import Flight, Samples, before_bounce, speeds
from game.lab.frame import Frame
from game.lab.instruments import Instruments
from game.render import draw
from game.render.lab import arrows, trails
from game.render.lab.view import View, color_of, flight_colors
from game.render.palette import Rgb
from game.scene.params import Vec


def draw_flights(view: View, lab: Instruments, alpha: float, frame: Frame | None = None) -> None:
    """`frame` is the arm's at the instant drawn, for the view that turns with it."""
    sim, tracker = lab.sim, lab.tracker
    now = sim.time - (1 - alpha) / sim.scene.world.tick_rate
    colors = flight_colors(tracker.followed, tracker.pinned, view.palette)
    for flight, samples in reversed(lab.shown()):
        if frame and flight.sprinkler != frame.sprinkler:
            continue
        live = samples["tick"][-1] == sim.tick and sim.row_of(flight.droplet) is not None
        ages, points = trails.path_until(samples, now if live else math.inf, frame)
        color, followed = color_of(flight, colors, view.palette), flight is tracker.followed
        trails.draw_trail(view, ages, points, color, followed)
        if not frame and (landing := flight.landed_by(int(samples["tick"][-1]))):
            trails.draw_landing(view, landing, color)
        if not frame and flight in tracker.pinned:
            _name_pin(view, flight, samples, color)
        if followed and not frame:
            _draw_start(view, lab, flight, samples, float(ages[-1]))
        if followed and live:
            _draw_droplet(view, lab, flight, samples, tuple(points[-1]), frame)


def _name_pin(view: View, flight: Flight, samples: Samples, color: Rgb) -> None:
    words = flight.launch or flight.name
    free = before_bounce(samples)
    if len(free):
        view.label(words, view.camera.to_pixel(free["position"][len(free) // 2]), (0, -1), color)


def _draw_start(view: View, lab: Instruments, flight: Flight, samples: Samples, age: float) -> None:
    if lab.switches.theory:
        trails.draw_theory(view, flight, samples, age)
    if lab.switches.arrows and flight.split and flight.release:
        arrows.draw_split(view, flight.release.position, flight.split)


def _draw_droplet(
    view: View, lab: Instruments, flight: Flight, samples: Samples, at: Vec, frame: Frame | None
) -> None:
    pixel, scale = view.camera.to_pixel(at), view.scale
    radius = max(flight.size.diameter / 2 * view.camera.scale, 3 * scale) + 5 * scale
    draw.ring(view.surface, pixel, radius, view.palette.text, 2 * scale)
    if not lab.switches.arrows:
        return
    scene = lab.sim.scene
    left, bottom, right, top = scene.world.bounds
    gravity = math.hypot(*scene.forces.gravity)
    # The scales hold still during a flight, so that an arrow grows when its quantity does.
    full_speed = max(float(speeds(samples).max()), math.sqrt(gravity * (top - bottom)))
    full_force = flight.size.mass * gravity
    velocity = tuple(samples["velocity"][-1])
    forces = lab.sim.forces_on(flight.droplet)
    if frame:
        motion = Motion(tuple(samples["position"][-1]), velocity)
        velocity = frame.velocity(motion)
        forces |= frame.apparent_forces(motion, flight.size.mass)
        spin = abs(frame.omega)
        rim_speed = spin * min(right - left, top - bottom) / 2
        full_force = max(
            full_force, 2 * flight.size.mass * spin * math.hypot(full_speed, rim_speed)
        )
    arrows.draw_velocity(view, pixel, velocity, full_speed)
    arrows.draw_forces(view, pixel, forces, full_force)
