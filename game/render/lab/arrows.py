"""Arrows for a droplet's velocity and forces, and for the parts of its release."""

import math

import numpy as np

from game.lab.release import Split
from game.lab.units import fixed, quantity
from game.render import draw
from game.render.lab.view import LabView
from game.render.palette import Palette, Rgb, faded
from game.scene.params import Vec

_VELOCITY_PIXELS = 64  # for the speed that sets the scale
_FORCE_PIXELS = 56
_RELEASE_SHARE = 0.22  # of the view's shorter side, for the release velocity
_SHORTEST = 0.02  # of the longest force; a smaller one has no arrow
_FORCE_SHADES = {"gravity": 4, "wind": 5, "drag": 1, "air": 1, "fan": 3}
_FORCE_SHADES |= {"centrifugal": 4, "Coriolis": 3, "friction": 1}
_FORCE_SHADES |= {"normal": 3, "wall": 3, "water": 3}
_FORCE_SHADES |= {"weight": 4, "upthrust": 5, "contact": 1}
_OTHER_FORCES = 0  # the shade of any that is not named above


def _velocity_color(palette: Palette) -> Rgb:
    return palette.series[2]


def draw_velocity(view: LabView, at: Vec, velocity: Vec, full_speed: float) -> None:
    speed, color = math.hypot(*velocity), _velocity_color(view.palette)
    tip = view.arrow(at, velocity, _VELOCITY_PIXELS / max(full_speed, speed, 1e-9), color, 2)
    view.label(f"{fixed(speed)} m/s", tip, view.camera.direction(velocity), color)


def draw_forces(view: LabView, at: Vec, forces: dict[str, Vec], full_force: float) -> None:
    """All to one scale."""
    sizes = {name: math.hypot(*force) for name, force in forces.items()}
    longest = max([full_force, *sizes.values()])
    for name, force in forces.items():
        if sizes[name] > _SHORTEST * longest:
            draw_force(view, at, name, force, _FORCE_PIXELS / longest)


def draw_force(view: LabView, at: Vec, name: str, force: Vec, pixels_each: float) -> None:
    color = view.palette.series[_FORCE_SHADES.get(name, _OTHER_FORCES)]
    tip = view.arrow(at, force, pixels_each, color, 3.5)
    words = f"{name} {quantity(math.hypot(*force), 'N')}"
    view.label(words, tip, view.camera.direction(force), color)


def draw_split(view: LabView, nozzle: Vec, split: Split) -> None:
    """Where the arm was at the release, and the two velocities that add up to the droplet's."""
    if split.speed == 0:
        return
    surface, camera, palette, scale = view.surface, view.camera, view.palette, view.scale
    start = camera.to_pixel(nozzle)
    draw.line(surface, camera.to_pixel(split.hub), start, faded(palette.arm, 0.3), 4 * scale)
    each = _RELEASE_SHARE * min(surface.get_size()) / scale / split.speed
    ux, uy = split.outward
    radial = ux * split.radial, uy * split.radial
    across = -uy * split.tangential, ux * split.tangential
    whole = radial[0] + across[0], radial[1] + across[1]
    colors = palette.accent, palette.series[1], _velocity_color(palette)
    tips = [
        view.arrow(start, part, each, color, 2)
        for part, color in zip((radial, across, whole), colors, strict=True)
    ]
    step = each * scale / camera.scale  # metres of picture for each m/s
    corner = camera.to_pixels(np.array([radial, whole, across]) * step + nozzle)
    draw.dashed(surface, corner, faded(palette.text, 0.5), scale, 3 * scale, 4 * scale)
    away = camera.direction((-across[0], -across[1]) if split.tangential else (uy, -ux))
    middle = (start[0] + tips[0][0]) / 2, (start[1] + tips[0][1]) / 2
    view.label(f"radial {fixed(split.radial)} m/s", middle, away, colors[0])
    words = f"tangential {fixed(split.tangential)} m/s"
    view.label(words, tips[1], (-away[0], -away[1]), colors[1])
