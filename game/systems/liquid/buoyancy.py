"""The liquid's push on rigid bodies, after Batty, Bertails and Bridson (2007).

J sums the pressures on a body's faces into its impulse, and Jᵀ turns its velocity into the flow
that it displaces. With its mobility W, the pressure equations gain Jᵀ W J, so buoyancy and added
mass come out of the one solve. Impulses here are in N·s, and of torque in N·m·s.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from game.components import Floats, Records
from game.numerics.arena import Arena, take, zeros
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, stage
from game.numerics.lanes import lanes, store
from game.numerics.sorting import radix_sort
from game.systems.liquid.hydrostatics import add_push, add_weight
from game.systems.liquid.mesh import NONE, Indices, Mesh, Rows, WetMesh, row_of
from game.systems.liquid.tick import Tick
from game.systems.liquid.viscosity import mean_velocity, wall_grip

_LEAST_COLUMN = 1e-4  # of U; a smaller one is what rounding leaves of a body that cannot move


class Outlines(NamedTuple):
    """The bodies' edges. They are the last of the mesh's segments."""

    owners: Any
    solid: Any
    loose: Any  # as a segment has it
    insets: Floats  # m, by which each was moved into its solid
    scales: Floats  # by which each body is enlarged
    areas: Floats  # m², of each body
    bodies: Records
    cell_mass: float  # kg


class Immersed(NamedTuple):
    """The bodies in one tick. The last four have a row for each."""

    outlines: Outlines
    patches: Records
    responses: Records
    known: Floats  # the impulse that no unknown gives
    impulses: Floats
    velocities: Floats


@inline
def _cell_mass(outlines: Outlines, body: Any) -> float:
    """That of a cell of liquid, to a body that may be enlarged."""
    return float(outlines.cell_mass / (outlines.scales[body] * outlines.scales[body]))


@stage
def find_patches(
    cut: Mesh, water: WetMesh, tick: Tick, outlines: Outlines, known: Floats, patches: Records
) -> int:
    """List the faces that liquid or trapped air may press, and return how many.

    `known` gains what no unknown accounts for.
    """
    grid, segments, pieces, faces = cut.grid, cut.segments, cut.pieces, cut.faces
    count, first, size = 0, len(segments) - len(outlines.owners), 1 / grid.scale
    last = NONE
    for index in range(len(faces)):
        face = faces[index]
        if face.segment < first:
            continue
        piece, edge = pieces[np.uint32(face.piece)], np.uint32(face.segment - first)
        if piece.unknown == NONE and piece.pocket == NONE and not piece.shore:
            continue  # the air outside does nothing
        patch, owner = patches[np.uint32(count)], np.uint32(outlines.owners[edge])
        body, total = outlines.bodies[owner], water.sums[np.uint32(face.piece)]
        patch.face, patch.body, patch.row, count = index, owner, NONE, count + 1
        patch.leads, last = face.piece != last, face.piece
        patch.x = grid.left + (face.column + face.x + face.dx / 2) * size - body.x
        patch.y = grid.bottom + (face.row + face.y + face.dy / 2) * size - body.y
        wall = segments[np.uint32(face.segment)]
        if outlines.solid[edge] and face.dx * wall.dx + face.dy * wall.dy > 0:
            # It faces into the solid. Water in an enlarged one goes along, but does not turn.
            if outlines.scales[owner] > 1:
                patch.x = patch.y = 0.0
            continue
        patch.row = row_of(piece, len(water.rows))
        patch.push[0] = patch.push[1] = patch.push[2] = 0.0
        mass = _cell_mass(outlines, patch.body)
        push = mass * face.dy, -mass * face.dx
        add_push(patch.push, patch.x, patch.y, push)
        fall = body.gravity_x * tick.dt, body.gravity_y * tick.dt
        if total.count > 0:
            fall = np.float64(total.kick[0] / total.count), np.float64(total.kick[1] / total.count)
        low, high = add_weight(known[patch.body], patch, face, pieces, fall, size)
        # The skin between the inset face and the true one displaces water too.
        length = math.sqrt(push[0] * push[0] + push[1] * push[1]) * (high - low)
        skin = length * outlines.insets[edge] * outlines.scales[patch.body] * grid.scale
        add_push(known[patch.body], patch.x, patch.y, (-skin * fall[0], -skin * fall[1]))
    return count


@inline
def _cholesky(matrix: Floats, lower: Floats) -> None:
    """Of a 3 × 3 matrix that may be singular. `lower` is by rows."""
    for at in range(9):
        lower[at] = 0.0
    for column in range(3):
        for row in range(column, 3):
            rest = matrix[row, column]
            for at in range(column):
                rest -= lower[3 * row + at] * lower[3 * column + at]
            if row == column and not rest > 1e-9 * abs(matrix[row, row]):
                break
            lower[3 * row + column] = math.sqrt(rest) if row == column else rest / lower[4 * column]


@stage
def find_ties(arena: Arena, bodies: Immersed, ties: Records) -> int:
    """U = Jᵀ √W. Returns how many ties it has."""
    patches, responses, outlines = bodies.patches, bodies.responses, bodies.outlines
    roots = take(arena, np.float64, (len(responses), 9))
    for body in range(len(responses)):
        _cholesky(responses[body].mobility, roots[body])
        scale = 1 / math.sqrt(_cell_mass(outlines, body))
        for at in range(9):
            roots[body, at] *= scale
    count = 0
    for patch in patches:
        root, push, tie = roots[patch.body], patch.push, ties[np.uint32(count)]
        if patch.row != NONE and root[0] + root[4] + root[8] > 0:
            tie.node, tie.body, count = patch.row, patch.body, count + 1
            first = push[0] * root[0] + push[1] * root[3] + push[2] * root[6]
            store(
                tie.push, lanes(first, push[1] * root[4] + push[2] * root[7], push[2] * root[8], 0)
            )
    return count


@stage
def move_faces(bodies: Immersed, pressures: Floats, faces: Records) -> None:
    """Find the bodies' impulses and velocities, and give the velocities to their faces.

    With no `pressures`, they have only the `known` impulses.
    """
    _, patches, responses, known, impulses, velocities = bodies
    for body in range(len(responses)):
        for at in range(3):
            impulses[body, at] = known[body, at]
    for patch in patches[: len(patches) if len(pressures) else 0]:
        for at in range(3 if patch.row != NONE else 0):
            impulses[patch.body, at] += patch.push[at] * pressures[np.uint32(patch.row)]
    for body in range(len(responses)):
        response = responses[body]
        for row in range(3):
            velocities[body, row] = response.velocity[row]
            for at in range(3):
                more = impulses[body, at] - response.impulse[at]
                velocities[body, row] += response.mobility[row, at] * more
    for patch in patches:
        face, velocity = faces[patch.face], velocities[patch.body]
        face.u, face.v = velocity[0] - velocity[2] * patch.y, velocity[1] + velocity[2] * patch.x


@stage
def estimate_added_mass(bodies: Immersed, cut: Mesh, added: Floats) -> None:
    """That of a disc with each body's wetted perimeter. Only the contacts' solver uses it."""
    patches, outlines = bodies.patches, bodies.outlines
    pieces, faces, grid = cut.pieces, cut.faces, cut.grid
    for patch in patches:
        face = faces[patch.face]
        if patch.row != NONE and pieces[face.piece].unknown != NONE:
            added[patch.body] += math.sqrt(face.dx * face.dx + face.dy * face.dy)
    for body in range(len(added)):
        radius = min(added[body] / (2 * math.pi), outlines.bodies[body].radius * grid.scale)
        added[body] = outlines.cell_mass * math.pi * radius * radius


@stage
def add_shear(
    arena: Arena, bodies: Immersed, cut: Mesh, flows: Records, changes: Floats, tick: Tick
) -> None:
    """What viscosity took from the water at a body. A light one takes less, to be stable."""
    patches, outlines, known = bodies.patches, bodies.outlines, bodies.known
    pieces, faces = cut.pieces, cut.faces
    sums = zeros(arena, np.float64, (len(known), 4))  # an impulse, and how far it would overshoot
    for patch in patches:
        face, body = faces[patch.face], outlines.bodies[patch.body]
        piece, flow = pieces[np.uint32(face.piece)], flows[np.uint32(face.piece)]
        if piece.unknown != NONE and patch.row != NONE:
            grip, row = wall_grip(piece, face, tick), np.uint32(piece.unknown)
            slip_x = mean_velocity(flow, plain(0)) + changes[0, row] - face.u
            slip_y = mean_velocity(flow, plain(1)) + changes[1, row] - face.v
            mass = _cell_mass(outlines, patch.body)
            add_push(
                sums[patch.body], patch.x, patch.y, (mass * grip * slip_x, mass * grip * slip_y)
            )
            ease = max(body.inv_mass, body.inv_inertia * (patch.x * patch.x + patch.y * patch.y))
            sums[patch.body, 3] += mass * min(piece.area, grip) * ease
    for body in range(len(known)):
        for at in range(3):
            known[body, at] += sums[body, at] / max(sums[body, 3], 1.0)


@inline
def _unseal_by(
    ties: Records, own: Indices, column: int, groups: Rows, volumes: Floats, totals: Floats
) -> None:
    size = 0.0
    for at in own:
        totals[groups[ties[at].node]] += ties[at].push[column]
        size += abs(ties[at].push[column])
    size = size if size > _LEAST_COLUMN else math.inf
    for at in own:
        group = groups[ties[at].node]
        volumes[group] *= abs(totals[group]) < 0.01 * size
        totals[group] = 0.0


@stage
def unseal(arena: Arena, ties: Records, pieces: Records, rows: Rows, volumes: Floats) -> None:
    """Water that a piston closes in can change its volume."""
    groups, totals = take(arena, np.uint32, len(rows)), zeros(arena, np.float64, len(volumes))
    for row in range(len(rows)):
        groups[row] = pieces[rows[row]].parent
    keys, own, count = take(arena, np.int64, len(ties)), take(arena, np.int32, len(ties)), 0
    for at in range(len(ties)):
        keys[count], count = ties[at].body << 32 | at, count + (ties[at].node < len(rows))
    radix_sort(keys[:count], take(arena, np.int64, count))
    first = 0
    for at in range(count):
        own[at] = keys[at]
        if at + 1 == count or keys[at + 1] >> 32 != keys[at] >> 32:
            for column in range(3):
                _unseal_by(ties, own[first : at + 1], column, groups, volumes, totals)
            first = at + 1
