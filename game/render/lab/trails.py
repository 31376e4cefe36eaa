"""Trails, and the closed form over them."""

import math

import numpy as np

from game.components import Floats
from game.lab.flight import Flight, Samples, before_bounce, gaps
from game.lab.plots import thinned
from game.lab.rotating_frame import RotatingFrame
from game.lab.units import millimetres
from game.render import draw
from game.render.lab.axes import round_step
from game.render.lab.view import LabView
from game.render.palette import Rgb, faded
from game.scene.params import Vec

_MOST_POINTS = 2_000
_DOTS_APART = 18  # pixels, at the least, at full speed
_THEORY_CHORDS = 64
_GAP_SHOWN = 5e-5  # m; a smaller one would read 0.0 mm


def path_until(samples: Samples, time: float, arm: RotatingFrame | None) -> tuple[Floats, Floats]:
    """Ages and points up to `time`, which may lie within the last tick.

    With an arm, the points are the path as drawn on a table that turns with the arm.
    """
    samples = thinned(samples, _MOST_POINTS)
    points = arm.to_ground(samples["from_arm"]) if arm else samples["position"]
    times, ages = samples["time"], samples["age"]
    whole = int(np.searchsorted(times, time, side="right"))
    if whole == len(times):
        return ages, points
    age, x, y = (np.interp(time, times, column) for column in (ages, *points.T))
    return np.append(ages[:whole], age), np.vstack([points[:whole], (x, y)])


def strobe_for(view: LabView, speed: float) -> float:
    """The seconds between dots. One view has one, so that its trails can be compared."""
    return round_step(_DOTS_APART * view.scale / view.camera.scale / max(speed, 1e-6))


def draw_trail(
    view: LabView, ages: Floats, points: Floats, color: Rgb, strobe: float, bold: bool
) -> None:
    """With a dot at equal steps of time, so that a change of speed shows."""
    pixels = view.camera.to_pixels(points)
    width = (2.5 if bold else 1.5) * view.scale
    if bold:
        view.outline(pixels, width)
    draw.polyline(view.surface, pixels, faded(color, 0.9 if bold else 0.75), width)
    steps = range(math.ceil(ages[0] / strobe), math.floor(ages[-1] / strobe) + 1)
    if 0 < len(steps) < _MOST_POINTS:
        flashes = np.array(steps) * strobe
        dots = np.column_stack([np.interp(flashes, ages, axis) for axis in pixels.T])
        draw.dots(view.surface, dots, width / 2 + 1.4 * view.scale, color)


def draw_landing(view: LabView, point: Vec, color: Rgb) -> None:
    x, y = view.camera.to_pixel(point)
    arm = 4 * view.scale
    cross = [(x - arm, y - arm, x + arm, y + arm), (x - arm, y + arm, x + arm, y - arm)]
    draw.segments(view.surface, cross, color, 2 * view.scale)


def strays(samples: Samples) -> bool:
    """Whether the path can be told from the closed form."""
    return bool(np.any(gaps(samples) >= _GAP_SHOWN))


def draw_theory(view: LabView, flight: Flight, samples: Samples, age: float, shade: Rgb) -> None:
    """Dashed, up to `age` or the first bounce, with any gap named in the trail's `shade`."""
    free = before_bounce(samples)
    if not len(free):
        return
    last = free[-1]
    ages = np.linspace(free["age"][0], min(age, last["age"]), _THEORY_CHORDS + 1).tolist()
    pixels = view.camera.to_pixels([flight.prediction.at(each).position for each in ages])
    scale, color = view.scale, view.palette.warning
    draw.dashed(view.surface, pixels, color, 2 * scale, 7 * scale, 9 * scale)
    if (gap := float(gaps(free)[-1])) >= _GAP_SHOWN:
        x, y = (float(np.interp(ages[-1], free["age"], axis)) for axis in free["position"].T)
        actual, predicted = view.camera.to_pixel((x, y)), tuple(pixels[-1])
        draw.line(view.surface, actual, predicted, shade, scale)
        draw.ring(view.surface, predicted, 4 * scale, color, 1.5 * scale)
        at = predicted if view.shows(predicted) else actual
        view.label(f"gap {millimetres(gap)}", at, (1, -1), shade)
