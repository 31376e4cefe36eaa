"""A slack rope is drawn hanging, and lying on what is under it. The solver knows of neither."""

import math
from collections.abc import Sequence

import numpy as np

from game.components import Floats
from game.render import draw
from game.render.context import DrawContext
from game.render.palette import mix
from game.scene.params import Vec

_ROPE_CHORDS = 24
_WIDTH = 2.4  # pixels
_TOUCHING = 0.5  # pixels; an edge this little above a rope still bears it


def hanging(ends: Floats, length: float, gravity: Vec) -> Floats:
    """A parabola of about the rope's length L: over a chord c, it sags by s with
    L² = c² + 16 s² / 3 when shallow, and by L / 2 when its ends meet.
    """
    chord, weight = math.dist(*ends), math.hypot(*gravity)
    if chord >= length:
        return ends
    down = np.array(gravity) / weight if weight else np.array((0.0, -1.0))
    sag = math.sqrt((length**2 - chord**2) / (4 + 4 / 3 * chord / length))
    share = np.linspace(0, 1, _ROPE_CHORDS + 1)[:, None]
    points: Floats = ends[0] + (ends[1] - ends[0]) * share + down * sag * 4 * share * (1 - share)
    return points


def draw_ropes(context: DrawContext, ropes: Sequence[Floats]) -> None:
    """Each is the points that `hanging` gave."""
    lines = [context.camera.to_pixels(points) for points in ropes]
    if context.barriers and any(len(line) > 2 for line in lines):
        edges = context.barriers()
        lines = [_resting(line, edges, _WIDTH * context.scale) for line in lines]
    ends = np.vstack([np.zeros((0, 4)), *map(draw.joined, lines)])
    color = mix(context.palette.goal, context.palette.metal, 0.45)
    draw.segments(context.surface, ends, color, _WIDTH * context.scale)


def _resting(line: Floats, edges: Floats, clearance: float) -> Floats:
    """Each point falls from the chord only as far as the first edge. All is in pixels."""
    chord = np.linspace(line[0], line[-1], len(line))
    sags = np.linalg.norm(line - chord, axis=1)
    if sags.max() < 1:
        return line
    down = (line - chord)[sags.argmax()] / sags.max()
    a, b = edges[:, :2], edges[:, 2:]
    low, high = np.minimum(line, chord).min(axis=0) - 1, np.maximum(line, chord).max(axis=0) + 1
    near = ((np.minimum(a, b) <= high) & (np.maximum(a, b) >= low)).all(axis=1)
    axes = np.column_stack([(down[1], -down[0]), down])  # across the fall, and along it
    (ax, ay), (bx, by), (x, y) = ((points @ axes).T for points in (a[near], b[near], chord))
    with np.errstate(divide="ignore", invalid="ignore"):
        share = (x[:, None] - ax) / (bx - ax)
        depths = ay + share * (by - ay) - y[:, None]
    under = (share >= 0) & (share <= 1) & (depths > -_TOUCHING)
    free = np.maximum(np.where(under, depths, np.inf).min(axis=1, initial=np.inf) - clearance, 0)
    # It leaves an edge no more steeply than it leaves its ends, or it would stand up in spikes.
    steps = np.arange(len(line))
    free = (free + sags[1] * abs(steps[:, None] - steps)).min(axis=1)
    points: Floats = chord + np.outer(np.minimum(sags, free), down)
    return points
