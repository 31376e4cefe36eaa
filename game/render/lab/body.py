"""The followed body's centre of mass, and an arrow for each force where it acts."""

import math

from game.engine.frame import Frame
from game.lab.body_tracker import BodyTracker
from game.render import draw
from game.render.lab.arrows import draw_force
from game.render.lab.view import LabView
from game.systems.bodies.readings import BodyPose

_FORCE_PIXELS = 80  # for the weight, or for the greatest force if that is over twice as much
_SHORTEST = 0.02  # of that; a smaller force has no arrow


def draw_body(view: LabView, frame: Frame, body: BodyTracker, alpha: float, arrows: bool) -> None:
    if (pose := frame.of(BodyPose).get(body.name)) is None:
        return
    x, y, _ = pose.at(alpha)
    forces = body.forces() if arrows else []
    sizes = [math.hypot(*each.force) for each in forces]
    full = max(sizes[0], max(sizes) / 2) if forces else 0
    for (name, force, arm), size in zip(forces, sizes, strict=True):
        if size > _SHORTEST * full:
            at = view.camera.to_pixel((x + arm[0], y + arm[1]))
            draw_force(view, at, name, force, _FORCE_PIXELS / full)
    centre = view.camera.to_pixel((x, y))
    draw.disc(view.surface, centre, 5 * view.scale, view.palette.outside)
    draw.disc(view.surface, centre, 3.2 * view.scale, view.palette.text)
