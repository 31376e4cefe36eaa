"""Bodies as water meets them: their edges are kinematic segments, as a moving wall's are."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from game.components import Floats, Records, Rotor
from game.numerics.functions import sin_cos_degrees
from game.numerics.jit import kernel
from game.scene.body_geometry import Polyline, edges, signed_area
from game.scene.items import Body
from game.storage.bodies import RigidBody
from game.storage.emitters import emitter_arrays
from game.storage.packing import packed, pairs_by_name
from game.systems.collision.kinematic_walls import KINEMATIC_SEGMENT, KinematicWalls
from game.systems.kinematics import posed

# Spacings. An outline within one of the liquid's cells cuts nothing, so a smaller body is shown to
# the liquid at this radius, and takes its own share of the forces.
LEAST_RADIUS = 1.44
_COLUMNS = 10
_SHARPEST = 0.2  # 1 + the cosine of a corner's turn, below which its mitre is cut short
_DEEPEST = 0.2  # of a polygon's area over its perimeter
_SIDES = 48  # of the polygon that stands for a circle, which has the circle's area
_CORNER_RADIUS = math.sqrt(2 * math.pi / (_SIDES * sin_cos_degrees(360 / _SIDES)[0]))
_RING = _CORNER_RADIUS * np.array(
    [sin_cos_degrees(360 * at / _SIDES)[::-1] for at in range(_SIDES)]
)
_RING_EDGES = np.hstack([_RING, np.roll(_RING, -1, axis=0)])


class Edges(NamedTuple):
    segments: Records
    ends: Floats  # ax, ay, bx, by of each, about its body's centre
    mitres: Floats  # how each end moves as a polygon's edges move 1 m in
    deepest: Floats  # m; the most that they may
    turns: Records  # a Rotor's record for each body


def _polygon_rows(polygon: Polyline, fixed: bool) -> list[tuple[float, ...]]:
    sides = list(edges(polygon))
    lengths = [
        math.sqrt((b[0] - a[0]) * (b[0] - a[0]) + (b[1] - a[1]) * (b[1] - a[1])) for a, b in sides
    ]
    inward = [
        ((a[1] - b[1]) / n, (b[0] - a[0]) / n) for (a, b), n in zip(sides, lengths, strict=True)
    ]
    mitres = []
    for (px, py), (nx, ny) in zip([inward[-1], *inward], inward, strict=False):
        bluntness = max(1 + px * nx + py * ny, _SHARPEST)
        mitres.append(((px + nx) / bluntness, (py + ny) / bluntness))
    deepest = 0.0 if fixed else _DEEPEST * signed_area(polygon) / math.fsum(lengths)
    pairs = zip(sides, edges(mitres), strict=True)
    return [(*a, *b, 1.0, *start, *end, deepest) for (a, b), (start, end) in pairs]


def _edges_of(body: Body) -> Floats:
    """Rows of the ends, 1 if it has a solid on its left, the mitres, and the deepest inset."""
    geometry, none = body.geometry, (0.0,) * 5
    rows = [row for polygon in geometry.polygons for row in _polygon_rows(polygon, body.fixed)]
    rows += [(*a, *b, 0.0, *none) for line in geometry.lines for a, b in itertools.pairwise(line)]
    rest = np.tile((1.0, *none), (_SIDES, 1))
    rings = [np.hstack([_RING_EDGES * r + (x, y, x, y), rest]) for x, y, r in geometry.circles]
    return np.vstack([np.array(rows).reshape(-1, _COLUMNS), *rings])


@packed(RigidBody)
def packed_edges() -> Edges:
    pairs = pairs_by_name(RigidBody, Body)
    for body, item in pairs:
        body.edges = body.edges or _edges_of(item).tobytes()
    rows = np.frombuffer(b"".join(body.edges for body, _ in pairs)).reshape(-1, _COLUMNS)
    owners = np.repeat(
        np.arange(len(pairs)), [len(body.edges) // rows[0].nbytes for body, _ in pairs]
    )
    segments = np.zeros(len(rows), KINEMATIC_SEGMENT)
    segments["body"], segments["wall"], segments["solid"] = owners, -2 - owners, rows[:, 4]
    for key in ("elasticity", "friction"):
        segments[key] = np.array([getattr(item, key) for _, item in pairs])[owners]
    turns = np.zeros(len(pairs), Rotor.dtype)
    turns["emitter"] = -1
    return Edges(segments, rows[:, :4].copy(), rows[:, 5:9].copy(), rows[:, 9].copy(), turns)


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
