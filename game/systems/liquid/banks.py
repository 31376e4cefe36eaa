"""What a droplet beside a wall needs that the mesh is too coarse to give. Lengths are in cells."""

import math
from typing import Any, NamedTuple

import numpy as np

from game.components import Records
from game.numerics.jit import routine
from game.systems.liquid.mesh import NONE, SAMPLES

_CLEARANCE = 0.2  # cells that droplets keep from a wall: a little under half a spacing
_ELBOW_ROOM = 0.35  # cells that droplets beside a wall keep from each other
_MOST_NEIGHBOURS = 8


class Contact(NamedTuple):
    """A droplet and the walls near it."""

    out_x: float  # the way to where it is clear of them
    out_y: float
    height: float  # above the nearest
    u: float  # that one's velocity
    v: float


@routine
def contact(entry: int, entries: Records, segments: Records, x: float, y: float) -> Contact:
    """Only the faces of walls count, not their ends, so that a small gap stays open."""
    out_x, out_y, nearest, u, v = 0.0, 0.0, math.inf, 0.0, 0.0
    while entry != NONE:
        wall = segments[entries[entry].segment]
        entry = entries[entry].next
        squared = wall.dx * wall.dx + wall.dy * wall.dy
        along = ((x - wall.x) * wall.dx + (y - wall.y) * wall.dy) / squared
        if 0 <= along <= 1 and not wall.gate:
            length = math.sqrt(squared)
            height = (wall.dx * (y - wall.y) - wall.dy * (x - wall.x)) / length
            up_x, up_y = -wall.dy / length, wall.dx / length
            if height < 0:
                height, up_x, up_y = -height, -up_x, -up_y
            short = max(_CLEARANCE - height - out_x * up_x - out_y * up_y, 0.0)
            out_x, out_y = out_x + short * up_x, out_y + short * up_y
            if height < nearest:
                nearest = height
                u, v = (
                    wall.u + along * (wall.end_u - wall.u),
                    wall.v + along * (wall.end_v - wall.v),
                )
    return Contact(out_x, out_y, nearest, u, v)


@routine
def apart(places: Records, drop: int, other: int) -> tuple[float, float]:
    """The way out from the droplets listed from `other` on. Walls press droplets into clumps."""
    out_x = out_y = 0.0
    for _ in range(_MOST_NEIGHBOURS):
        if other == NONE:
            break
        x = np.float64(places[drop].x) - places[other].x
        y = np.float64(places[drop].y) - places[other].y
        if x == 0 and y == 0:
            x = y = (drop - other) * 1e-12
        distance = math.sqrt(x * x + y * y)
        if 0 < distance < _ELBOW_ROOM:
            push = (_ELBOW_ROOM - distance) / (2 * distance)
            out_x, out_y = out_x + push * x, out_y + push * y
        other = places[other].next
    return out_x, out_y


@routine
def funnel(piece: Any, sides: Records, axis: int, along: float, across: float) -> float:
    """The speed sideways to a gap, for a droplet that the flow along `axis` takes to a wall.

    The mesh spreads a gap's flow over the piece's whole side, so few droplets would find it.
    """
    speed, lane = 0.0, min(int(across * SAMPLES), SAMPLES - 1)
    for end in range(2):
        lanes = piece.lanes >> (2 * axis + end) * SAMPLES & 255
        edge = end * (SAMPLES - 1)
        sample = edge * SAMPLES + lane if axis else lane * SAMPLES + edge
        if lanes == 0 or lanes >> lane & 1 or not piece.samples >> sample & 1:
            continue
        way = math.inf
        for other in range(SAMPLES):
            to = (other + 0.5) / SAMPLES - across
            if lanes >> other & 1 and abs(to) < abs(way):
                way = to
        flow = sides[2 * axis + end].flow - (piece.wall_v if axis else piece.wall_u)
        outflow = max(flow if end else -flow, 0.0)
        speed += outflow * way / max(abs(end - along), abs(way))
    return speed
