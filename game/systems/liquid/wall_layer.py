"""What the droplets next to a wall or a drain need that the mesh is too coarse to give."""

import math
from typing import Any, NamedTuple

import numpy as np

from game.components import Records
from game.numerics.jit import inline
from game.systems.liquid.cells import NEAR
from game.systems.liquid.clipping import on_edge
from game.systems.liquid.mesh import NONE
from game.systems.liquid.ports import drain_speed, way_into
from game.systems.liquid.tick import Tick

Motion = tuple[float, float, float, float]  # a droplet's velocity, and the one that carries it

_CLEARANCE = 0.2  # cells that droplets keep from a wall: a little under half a spacing
_MARGIN = 0.1  # cells inside a gate's ends, where droplets are aimed
_STEEPEST = 8.0  # sideways speed over closing speed; so a stream that passes a gate is let be


class NearWalls(NamedTuple):
    """A droplet and the walls near it."""

    out_x: float  # the way to where it is clear of them all
    out_y: float
    height: float  # above the nearest
    nx: float  # that one's normal, towards the droplet
    ny: float
    u: float
    v: float
    friction: float


@inline
def _contact(entry: int, entries: Records, segments: Records, x: float, y: float) -> NearWalls:
    """Only the faces of walls count, not their ends, so that a small gap stays open."""
    out_x, out_y = 0.0, 0.0
    nearest = (math.inf, 0.0, 0.0, 0.0, 0.0, 0.0)
    while entry != NONE:
        listed = entries[np.uint32(entry)]
        wall, entry = segments[np.uint32(listed.segment)], listed.next
        squared = wall.dx * wall.dx + wall.dy * wall.dy
        along = (x - wall.x) * wall.dx + (y - wall.y) * wall.dy
        if (along >= 0) & (along <= squared):
            unit = 1 / math.sqrt(squared)
            height = (wall.dx * (y - wall.y) - wall.dy * (x - wall.x)) * unit
            unit = math.copysign(unit, height)
            height, nx, ny = abs(height), -wall.dy * unit, wall.dx * unit
            short = max(_CLEARANCE - height - out_x * nx - out_y * ny, 0.0)
            out_x, out_y = out_x + short * nx, out_y + short * ny
            if height < nearest[0]:
                along *= unit * unit
                u, v = (
                    wall.u + along * (wall.end_u - wall.u),
                    wall.v + along * (wall.end_v - wall.v),
                )
                nearest = (height, nx, ny, u, v, wall.friction)
    return NearWalls(out_x, out_y, *nearest)


@inline
def _rubbed(
    wall: NearWalls, flow: Any, pressure: float, vx: float, vy: float
) -> tuple[float, float]:
    """Coulomb's law: the wall's stress is friction × pressure, on the layer one spacing thick."""
    pressure -= wall.height * (flow.slope[0] * wall.nx + flow.slope[1] * wall.ny)
    slip = (vx - wall.u) * wall.ny - (vy - wall.v) * wall.nx
    lost = math.copysign(min(wall.friction * max(pressure, 0.0) / NEAR, abs(slip)), slip)
    return vx - lost * wall.ny, vy + lost * wall.nx


@inline
def _aim(gate: Any, x: float, y: float, dx: float, dy: float) -> tuple[float, float]:
    """What to add to a tick's move, so that a droplet which is closing on a gate will go through.

    The mesh spreads a gate's flow over a whole side, so many droplets would meet the wall.
    """
    width = math.sqrt(gate.dx * gate.dx + gate.dy * gate.dy)
    tx, ty, margin = gate.dx / width, gate.dy / width, min(_MARGIN, width / 2)
    x, y = x - gate.column - gate.x, y - gate.row - gate.y
    height = y * tx - x * ty
    closing = (dx * ty - dy * tx) * math.copysign(1.0, height)
    if closing <= 0:
        return 0.0, 0.0
    ticks = max(abs(height) / closing, 1.0)
    lands = (x + ticks * dx) * tx + (y + ticks * dy) * ty
    # Where a gate ends at the cell's edge, the gap goes on.
    first = -math.inf if on_edge(gate.x, gate.y) else margin
    last = math.inf if on_edge(gate.x + gate.dx, gate.y + gate.dy) else width - margin
    add = (min(max(lands, first), last) - lands) / ticks
    add = min(max(add, -_STEEPEST * closing), _STEEPEST * closing)
    return add * tx, add * ty


@inline
def beside_walls(
    tick: Tick,
    walls: tuple[Records, Records, Records],
    ports: Records,
    piece: Any,
    flow: Any,
    at: tuple[float, float],
    pressure: float,
    motion: Motion,
) -> Motion:
    (entries, segments, faces), (vx, vy, go_x, go_y) = walls, motion
    wall = _contact(piece.entry, entries, segments, at[0], at[1])
    if wall.height < NEAR and wall.friction > 0:
        vx, vy = _rubbed(wall, flow, pressure, vx, vy)
    if piece.port != NONE:
        # The mesh spreads a drain's flow over the whole piece, so few droplets would find it.
        way_x, way_y = way_into(ports[piece.port], at[0], at[1])
        speed = drain_speed(pressure, tick.pace) * min(piece.drain, 1.0)
        return vx, vy, go_x + speed * way_x, go_y + speed * way_y
    if piece.gate != NONE:
        frame_x, frame_y = go_x - wall.u, go_y - wall.v
        add = _aim(faces[piece.gate], at[0], at[1], frame_x * tick.pace, frame_y * tick.pace)
        return vx, vy, go_x + add[0] / tick.pace, go_y + add[1] / tick.pace
    # A droplet that reaches a wall would stay on it. But to lift a film would add energy.
    haste = 0.0 if piece.shore and pressure >= 0 else flow.relax / tick.pace
    return vx, vy, go_x + haste * wall.out_x, go_y + haste * wall.out_y
