"""Everything that is drawn for the watched droplets, from the ground or from the arm."""

import math

from game.engine.frame import Frame
from game.lab.captions import trail_caption
from game.lab.closed_form import DropletState
from game.lab.flight import Flight, Samples, before_bounce, speeds
from game.lab.instruments import Instruments
from game.lab.rotating_frame import RotatingFrame
from game.render import draw
from game.render.lab import arrows, trails
from game.render.lab.view import LabView, color_of, flight_colors
from game.render.palette import Rgb
from game.scene.params import Vec
from game.scene.scene import Scene


def draw_flights(
    view: LabView, frame: Frame, lab: Instruments, alpha: float, arm: RotatingFrame | None = None
) -> None:
    """`arm` is as it stands at the instant drawn, for the view that turns with it."""
    tracker, shown = lab.tracker, lab.shown(frame.tick)
    if not shown:
        return
    strobe = trails.strobe_for(view, max(_full_speed(frame.scene, each) for _, each in shown))
    if not arm:
        _name_strobe(view, strobe)
    now = frame.time_at(alpha)
    colors = flight_colors(tracker.followed, tracker.pinned, view.palette)
    for flight, samples in reversed(shown):
        if arm and flight.sprinkler != arm.sprinkler:
            continue
        live = samples["tick"][-1] == frame.tick and lab.is_alive(flight)
        ages, points = trails.path_until(samples, now if live else math.inf, arm)
        color, followed = color_of(flight, colors, view.palette), flight is tracker.followed
        if followed and not arm and lab.switches.arrows and flight.split and flight.release:
            arrows.draw_split(view, flight.release.position, flight.split)
        trails.draw_trail(view, ages, points, color, strobe, followed)
        if not arm:
            _annotate(view, frame, lab, flight, samples, float(ages[-1]), color)
        if followed and live:
            _draw_droplet(view, frame, lab, flight, samples, tuple(points[-1]), arm)


def _annotate(
    view: LabView,
    frame: Frame,
    lab: Instruments,
    flight: Flight,
    samples: Samples,
    age: float,
    color: Rgb,
) -> None:
    """A trail's landing, name and closed form, on the ground."""
    tracker = lab.tracker
    of_source = lab.switches.trails and flight in tracker.trails.values()
    if landing := flight.landed_by(int(samples["tick"][-1])):
        trails.draw_landing(view, landing, color)
    if of_source or flight in tracker.pinned:
        _name_trail(view, flight, samples, frame.scene, color)
    if lab.switches.theory and (
        flight is tracker.followed or (of_source and trails.strays(samples))
    ):
        trails.draw_theory(view, flight, samples, age, color)


def _full_speed(scene: Scene, samples: Samples) -> float:
    """Sets scales that seldom change in a flight, so that an arrow grows when its speed does."""
    _, bottom, _, top = scene.world.bounds
    falling = math.sqrt(math.hypot(*scene.forces.gravity) * (top - bottom))
    return max(float(speeds(samples).max()), falling)


def _name_strobe(view: LabView, strobe: float) -> None:
    width, height = view.surface.get_size()
    corner = width - 6 * view.scale, height - 4 * view.scale
    view.caption(f"a dot every {strobe:g} s", corner, "bottomright", view.palette.muted, 12)


def _name_trail(view: LabView, flight: Flight, samples: Samples, scene: Scene, color: Rgb) -> None:
    free = before_bounce(samples)
    if not len(free):
        return
    at, side = (len(free) // 2, (0, -1)) if flight.thrown else (-1, (1, -1))
    pixel = view.camera.to_pixel(free["position"][at])
    view.label(trail_caption(flight, free, scene), pixel, side, color)


def _draw_droplet(
    view: LabView,
    frame: Frame,
    lab: Instruments,
    flight: Flight,
    samples: Samples,
    at: Vec,
    arm: RotatingFrame | None,
) -> None:
    pixel, scale = view.camera.to_pixel(at), view.scale
    radius = max(flight.size.diameter / 2 * view.camera.scale, 3 * scale) + 5 * scale
    draw.ring(view.surface, pixel, radius, view.palette.text, 2 * scale)
    if not lab.switches.arrows:
        return
    full_speed = _full_speed(frame.scene, samples)
    full_force = flight.size.mass * math.hypot(*frame.scene.forces.gravity)
    velocity = tuple(samples["velocity"][-1])
    forces = lab.forces(flight)
    if arm:
        motion = DropletState(tuple(samples["position"][-1]), velocity)
        velocity = arm.velocity(motion)
        forces |= arm.apparent_forces(motion, flight.size.mass)
        full_force = max(full_force, 2 * flight.size.mass * abs(arm.omega) * full_speed)
    arrows.draw_forces(view, pixel, forces, full_force)
    arrows.draw_velocity(view, pixel, velocity, full_speed)
