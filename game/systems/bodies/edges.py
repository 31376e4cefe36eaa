"""Bodies as water meets them: their edges are kinematic segments, as a moving wall's are."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from game.components import Floats, Records, Rotor
from game.numerics.functions import sin_cos_degrees
from game.numerics.jit import kernel
from game.scene.body_geometry import edges
from game.scene.items import Body
from game.storage.bodies import RigidBody
from game.storage.emitters import emitter_arrays
from game.storage.packing import packed, pairs_by_name
from game.systems.collision.kinematic_walls import KINEMATIC_SEGMENT, KinematicWalls
from game.systems.kinematics import posed

_SIDES = 48  # of the polygon that stands for a circle, which has the circle's area
_CORNER_RADIUS = math.sqrt(2 * math.pi / (_SIDES * sin_cos_degrees(360 / _SIDES)[0]))
_RING = _CORNER_RADIUS * np.array(
    [sin_cos_degrees(360 * at / _SIDES)[::-1] for at in range(_SIDES)]
)
_RING_EDGES = np.hstack([_RING, np.roll(_RING, -1, axis=0)])


class Edges(NamedTuple):
    segments: Records
    ends: Floats  # ax, ay, bx, by of each, about its body's centre
    turns: Records  # a Rotor's record for each body


def _edges_of(body: Body) -> Floats:
    """Rows of ax, ay, bx, by, and 1 if it has a solid on its left."""
    geometry = body.geometry
    rows = [(*a, *b, 1.0) for polygon in geometry.polygons for a, b in edges(polygon)]
    rows += [(*a, *b, 0.0) for line in geometry.lines for a, b in itertools.pairwise(line)]
    rings = [
        np.hstack([_RING_EDGES * radius + (x, y, x, y), np.ones((_SIDES, 1))])
        for x, y, radius in geometry.circles
    ]
    return np.vstack([np.array(rows).reshape(-1, 5), *rings])


@packed(RigidBody)
def packed_edges() -> Edges:
    pairs = pairs_by_name(RigidBody, Body)
    for body, item in pairs:
        body.edges = body.edges or _edges_of(item).tobytes()
    rows = np.frombuffer(b"".join(body.edges for body, _ in pairs)).reshape(-1, 5)
    owners = np.repeat(
        np.arange(len(pairs)), [len(body.edges) // rows[0].nbytes for body, _ in pairs]
    )
    segments = np.zeros(len(rows), KINEMATIC_SEGMENT)
    segments["body"], segments["wall"], segments["solid"] = owners, -2 - owners, rows[:, 4]
    for key in ("elasticity", "friction"):
        segments[key] = np.array([getattr(item, key) for _, item in pairs])[owners]
    turns = np.zeros(len(pairs), Rotor.dtype)
    turns["emitter"] = -1
    return Edges(segments, rows[:, :4].copy(), turns)


@kernel
def _follow(edges: Edges, bodies: Records, first_rotor: int, moving: bool) -> None:
    for index in range(len(edges.turns)):
        body, rotor = bodies[index], edges.turns[index]
        start = body.start_angle if moving else body.angle
        rotor.start, rotor.turn = (0.0, 0.0) if body.round else (start, body.angle - start)
    for index in range(len(edges.segments)):
        segment, ends = edges.segments[index], edges.ends[index]
        body, segment.rotor = bodies[segment.body], first_rotor + segment.body
        x, y = (body.start_x, body.start_y) if moving else (body.x, body.y)
        for at in range(0, 6, 2):  # the two ends, then the pivot
            dx, dy = (ends[at], ends[at + 1]) if at < 4 else (0.0, 0.0)
            segment.before[at], segment.before[at + 1] = x + dx, y + dy
            segment.after[at], segment.after[at + 1] = body.x + dx, body.y + dy


def with_bodies(walls: KinematicWalls, bodies: Records, *, moving: bool) -> KinematicWalls:
    """The walls and the bodies' edges: moving as in the tick just made, or where they are now."""
    edges = packed_edges()
    if not len(walls.records):
        _follow(edges, bodies, 0, moving)
        return posed(edges.segments, edges.turns)
    rotors = emitter_arrays().rotors
    _follow(edges, bodies, len(rotors), moving)
    return posed(
        np.concatenate([walls.records, edges.segments], dtype=KINEMATIC_SEGMENT),
        np.concatenate([rotors, edges.turns], dtype=Rotor.dtype),
    )
