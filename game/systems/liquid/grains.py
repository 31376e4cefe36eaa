"""Small bodies beside others or a wall, which the mesh cannot tell apart, go as point particles.

Their enlarged outlines would overlap those, and shoot out the water or stick. So they cut no cells.
Each feels the pressure's gradient, added mass and drag of the flow at its centre (Maxey and Riley,
1983, with a drag in the square of the speed). Droplets hit it as they do any body.
"""

import math
from typing import Any

import numpy as np

from game.components import Records
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, stage
from game.systems.liquid.buoyancy import Outlines
from game.systems.liquid.clipping import TINY
from game.systems.liquid.level_set import depth_of
from game.systems.liquid.mesh import NONE, LiquidGrid, Mesh
from game.systems.liquid.ports import locate
from game.systems.liquid.viscosity import mean_velocity

_DRAG = 1.2  # a cylinder's coefficient, at Reynolds numbers from 1e4 to 2e5


@inline
def _reaches_body(outlines: Outlines, row: int) -> bool:
    bodies, scales = outlines.bodies, outlines.scales
    for other in range(len(bodies)):
        x, y = bodies[other].x - bodies[row].x, bodies[other].y - bodies[row].y
        reach = bodies[row].radius * scales[row] + bodies[other].radius * scales[other]
        if x * x + y * y < reach * reach and other != row:
            return True
    return False


@inline
def _reaches_wall(walls: Records, x: float, y: float, reach: float) -> bool:
    """In cells."""
    for wall in walls:
        off_x, off_y, square = x - wall.x, y - wall.y, wall.dx * wall.dx + wall.dy * wall.dy
        along = min(max(off_x * wall.dx + off_y * wall.dy, 0.0), square) / max(square, TINY)
        off_x, off_y = off_x - along * wall.dx, off_y - along * wall.dy
        if off_x * off_x + off_y * off_y < reach * reach:
            return True
    return False


@stage
def mark_grains(grid: LiquidGrid, walls: Records, outlines: Outlines) -> None:
    for row in range(len(outlines.bodies)):
        body, scale = outlines.bodies[row], outlines.scales[row]
        x, y = (body.x - grid.left) * grid.scale, (body.y - grid.bottom) * grid.scale
        body.grain = (scale > 1 and body.inv_mass > 0) and (
            _reaches_body(outlines, row)
            or _reaches_wall(walls, x, y, body.radius * scale * grid.scale)
        )


@inline
def _wet_share(piece: Any, body: Any, x: float, y: float, side: float) -> float:
    """Of a square of this side, at a place in a piece's cell."""
    if not piece.shore:
        return 0.0 if piece.unknown == NONE else 1.0
    gravity = math.sqrt(body.gravity_x * body.gravity_x + body.gravity_y * body.gravity_y)
    below = (x - 0.5) * body.gravity_x + (y - 0.5) * body.gravity_y
    depth = depth_of(piece) + (below / gravity if gravity else 0.0)
    return float(min(max(0.5 + depth / side, 0.0), 1.0))


@inline
def _load(body: Any, flow: Any, displaced: float, density: float, dt: float) -> None:
    """The water that it displaces is its added mass too, as a cylinder's is. Drag is implicit."""
    mass = 1 / body.inv_mass
    slip_x = mean_velocity(flow, plain(0)) - body.vx - body.gravity_x * dt
    slip_y = mean_velocity(flow, plain(1)) - body.vy - body.gravity_y * dt
    gain_x, gain_y = (flow.change[0] + flow.change[1]) / 2, (flow.change[2] + flow.change[3]) / 2
    width = 2 * math.sqrt(displaced / (math.pi * density))
    drag = _DRAG / 2 * density * width * math.sqrt(slip_x * slip_x + slip_y * slip_y) * dt
    share = mass / (mass + displaced + drag) / dt
    body.load_x = share * (2 * displaced * gain_x + drag * slip_x)
    body.load_y = share * (2 * displaced * gain_y + drag * slip_y)


@stage
def load_grains(cut: Mesh, flows: Records, outlines: Outlines, dt: float) -> None:
    grid, density = cut.grid, outlines.cell_mass * cut.grid.scale * cut.grid.scale
    for row in range(len(outlines.bodies)):
        body, area = outlines.bodies[row], outlines.areas[row]
        if not (body.grain and area > 0):
            continue
        x, y = (body.x - grid.left) * grid.scale, (body.y - grid.bottom) * grid.scale
        index = locate(grid, cut.chart, cut.cells, cut.pieces, cut.faces, x, y)
        if index != NONE:
            side = math.sqrt(area) * grid.scale
            wet = _wet_share(cut.pieces[index], body, x - np.floor(x), y - np.floor(y), side)
            if wet > 0:
                _load(body, flows[index], wet * area * density, density, dt)
