"""What the droplets next to a wall or a drain need that the mesh is too coarse to give."""

import math
from typing import Any

import numpy as np

from game.components import Records
from game.numerics.intrinsics import plain
from game.numerics.jit import inline
from game.systems.liquid.cells import CLEARANCE, NEAR
from game.systems.liquid.clipping import on_edge
from game.systems.liquid.mesh import NONE, record
from game.systems.liquid.ports import drain_speed, way_into
from game.systems.liquid.tick import Tick

Motion = tuple[float, float, float, float]  # a droplet's velocity, and the one that carries it

_MARGIN = 0.1  # cells inside a gate's ends, where droplets are aimed
_STEEPEST = 8.0  # sideways speed over closing speed; so a stream that passes a gate is let be

# A droplet and the walls near it.
CONTACT = record(
    x="f8",
    y="f8",
    out_x="f8",  # the way to where it is clear of them all
    out_y="f8",
    height="f8",  # above the nearest
    unit="f8",  # what makes that one's extent a unit vector with the droplet on its left
    along="f8",  # the share of its length
    wall="i4",  # its segment, or NONE
    entry="i4",  # the head of the list of them
    grips="?",  # it is near, and has friction
)


@inline
def find_contact(entries: Records, segments: Records, contact: Any) -> None:
    """Only the faces of walls count, not their ends, so that a small gap stays open."""
    x, y, entry, out_x, out_y = contact.x, contact.y, contact.entry, 0.0, 0.0
    nearest = (math.inf, 0.0, 0.0, NONE, False)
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
            short = max(CLEARANCE - height - out_x * nx - out_y * ny, 0.0)
            out_x, out_y = out_x + short * nx, out_y + short * ny
            if height < nearest[0]:
                grips = (wall.friction > 0) & (height < NEAR)
                nearest = (height, unit, along * (unit * unit), plain(listed.segment), grips)
    contact.out_x, contact.out_y = out_x, out_y
    contact.height, contact.unit, contact.along, contact.wall, contact.grips = nearest


@inline
def _velocity_at(segments: Records, contact: Any) -> tuple[float, float]:
    """That of the nearest wall."""
    if contact.wall == NONE:
        return 0.0, 0.0
    wall, along = segments[np.uint32(contact.wall)], contact.along
    return wall.u + along * (wall.end_u - wall.u), wall.v + along * (wall.end_v - wall.v)


@inline
def _rubbed(
    segments: Records, contact: Any, flow: Any, pressure: float, vx: float, vy: float
) -> tuple[float, float]:
    """Coulomb's law: the wall's stress is friction × pressure, on the layer one spacing thick."""
    wall, (u, v) = segments[np.uint32(contact.wall)], _velocity_at(segments, contact)
    nx, ny = -wall.dy * contact.unit, wall.dx * contact.unit
    pressure -= contact.height * (flow.slope[0] * nx + flow.slope[1] * ny)
    slip = (vx - u) * ny - (vy - v) * nx
    lost = math.copysign(min(wall.friction * max(pressure, 0.0) / NEAR, abs(slip)), slip)
    return vx - lost * ny, vy + lost * nx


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
    walls: tuple[Records, Records],
    ports: Records,
    piece: Any,
    flow: Any,
    contact: Any,
    pressure: float,
    motion: Motion,
) -> Motion:
    (segments, faces), (vx, vy, go_x, go_y) = walls, motion
    if contact.grips:
        vx, vy = _rubbed(segments, contact, flow, pressure, vx, vy)
    if piece.port != NONE:
        # The mesh spreads a drain's flow over the whole piece, so few droplets would find it.
        way_x, way_y = way_into(ports[piece.port], contact.x, contact.y)
        speed = drain_speed(pressure, tick.pace) * min(piece.drain, 1.0)
        return vx, vy, go_x + speed * way_x, go_y + speed * way_y
    if piece.gate != NONE:
        u, v = _velocity_at(segments, contact)
        frame_x, frame_y = go_x - u, go_y - v
        add = _aim(
            faces[piece.gate], contact.x, contact.y, frame_x * tick.pace, frame_y * tick.pace
        )
        return vx, vy, go_x + add[0] / tick.pace, go_y + add[1] / tick.pace
    # A droplet that reaches a wall would stay on it. But to lift a film would add energy.
    haste = 0.0 if piece.shore and pressure >= 0 else flow.relax / tick.pace
    return vx, vy, go_x + haste * contact.out_x, go_y + haste * contact.out_y
