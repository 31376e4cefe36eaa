"""The narrow phase: sweeps each candidate along its whole path, from one impact to the next."""

import functools
import math
import operator
from typing import NamedTuple

import esper
import numpy as np
from numpy.typing import NDArray

from game.components import ASLEEP, CANDIDATE, DRAINED, ESCAPED, NEWBORN, WET, Columns
from game.numerics import threads
from game.numerics.blocks import RUN, list_flagged
from game.numerics.integrators import Step, longest_path, step_of
from game.numerics.intrinsics import on_stack, plain, prefetch
from game.numerics.jit import inline, kernel
from game.numerics.stealing import Claims, claim, no_claims
from game.scene.params import Box
from game.storage.droplets import DropletTable, moving_droplets
from game.storage.world import singleton
from game.systems.collision.arc_sweep import SweepState, sweep_arcs
from game.systems.collision.chord_sweep import sweep_chords
from game.systems.collision.colliders import static_colliders
from game.systems.collision.contact_response import Conditions, Particle, last_bounce
from game.systems.collision.grid import Grid, cell_at
from game.systems.collision.kinematic_walls import KinematicWalls, within_reach
from game.systems.collision.static_colliders import NOT_CAUGHT, StaticColliders, put_back
from game.systems.force.field import ForceField, pull_on
from game.systems.force.system import tick_forces
from game.systems.kinematics import PosedWalls

Row = np.uint64  # unsigned, so that indexing need not allow for negative rows

_BATCH = 512  # most candidates listed at a time
_AHEAD = 6


class CollisionSystem(esper.Processor):
    def process(self) -> None:
        for table, drops in moving_droplets():
            field, kinematic = tick_forces(table), singleton(PosedWalls).walls
            collide(table, drops, field, static_colliders(), kinematic)


def collide(
    table: DropletTable,
    drops: Columns,
    field: ForceField,
    static: StaticColliders,
    kinematic: KinematicWalls,
) -> None:
    rows = len(table)
    args = (drops, rows, table.clock.elapsed, field, static, kinematic)
    left = CANDIDATE if rows else 0
    for sweep in (along_chords,) if field.euler else (along_arcs, along_chords):
        if left & CANDIDATE:
            flags = threads.share(sweep, rows, *args, no_claims())
            left = functools.reduce(operator.or_, flags, left - CANDIDATE)
    table.ending |= bool(left & (DRAINED | ESCAPED))


@inline
def _gather(drops: Columns, start: int, last: int, batch: NDArray[np.int64]) -> tuple[int, int]:
    """List the next candidates from `start`. Returns how many, and the row to go on from."""
    count = plain(0)
    while start < last and count <= _BATCH - RUN:
        count = list_flagged(drops.state, start, min(start + RUN, last), CANDIDATE, batch, count)
        start += RUN
    for index in range(min(count, _AHEAD)):
        _fetch(drops, batch[index])
    return count, start


@inline
def _fetch(drops: Columns, row: int) -> None:
    for column in (drops.x, drops.y, drops.vx, drops.vy):
        prefetch(column, row)
    for single in (drops.step_x, drops.step_y):
        prefetch(single, row)
    prefetch(drops.contact, row)


@inline
def _next(drops: Columns, batch: NDArray[np.int64], index: int, count: int) -> Row:
    """A row of the batch. Candidates are scattered, so a later one is loaded during its sweep."""
    _fetch(drops, batch[Row(min(index + _AHEAD, count - 1))])
    return Row(batch[index])


@inline
def _fetch_cells(drops: Columns, row: Row, grid: Grid, dt: float) -> None:
    """Start loading the grid along a later candidate's path, once its own row has come."""
    x, y, rise = drops.x[row], drops.y[row], drops.vy[row] * dt
    for share in (0.0, 0.5, 1.0):
        prefetch(grid.starts, cell_at(grid, x, y + share * rise))


class Start(NamedTuple):
    """A candidate as its sweep begins."""

    x: float
    y: float
    vx: float
    vy: float
    ax: float
    ay: float
    k: float
    span: float  # s; less than a tick for a newborn


@inline
def _start(
    drops: Columns, row: Row, elapsed: int, field: ForceField, static: StaticColliders
) -> Start:
    x, y = put_back(static, drops.x[row], drops.y[row])
    vx, vy = drops.vx[row], drops.vy[row]
    ax, ay, k = pull_on(field, drops, row, x, y)
    share = elapsed + 1 - drops.born[row] if drops.state[row] & NEWBORN else 1.0
    return Start(x, y, vx, vy, ax, ay, k, share * field.dt)


@inline
def _near(kinematic: KinematicWalls, start: Start, drift: float) -> bool:
    reach = longest_path(start.vx, start.vy, start.ax, start.ay, start.span) + drift * start.span
    return len(kinematic.records) > 0 and within_reach(kinematic, start.x, start.y, reach)


@inline
def _by_chords(
    static: StaticColliders,
    kinematic: KinematicWalls,
    particle: Particle,
    conditions: Conditions,
    step: Step,
    span: float,
) -> SweepState:
    """Fly straight at the mean velocity of `step`, then add what is left of the tick's forces.

    For Euler's step nothing is left. For the exact one, a droplet that hits nothing ends just
    where, and as fast as, the closed form says.
    """
    ax, ay, vx, vy = conditions.ax, conditions.ay, particle.vx, particle.vy
    if span <= 0:
        return SweepState(particle.x, particle.y, vx, vy, 0, NOT_CAUGHT)
    glide, fall = (step.keep, step.gain) if step.coast else (step.glide / span, step.fall / span)
    mean_x, mean_y = glide * vx + fall * ax, glide * vy + fall * ay
    particle = Particle(particle.x, particle.y, mean_x, mean_y, particle.drift_x, particle.drift_y)

    stages = len(kinematic.poses) - 1 if conditions.near else 1
    begin = (1 - span / conditions.dt) * stages
    stage = min(int(begin), stages - 1)
    drift_x, drift_y = particle.drift_x, particle.drift_y
    while True:
        done = max(begin - stage, 0.0)
        particle, contact, caught = sweep_chords(
            static, kinematic, particle, conditions, stage, done
        )
        stage += 1
        if stage == stages or caught != NOT_CAUGHT:
            break
        particle = Particle(particle.x, particle.y, particle.vx, particle.vy, drift_x, drift_y)

    vx, vy = particle.vx, particle.vy
    if not step.coast:
        kept = step.keep / glide
        push = step.gain - kept * fall
        vx, vy = kept * vx + push * ax, kept * vy + push * ay
        if contact.key != 0:
            particle = Particle(particle.x, particle.y, vx, vy, 0.0, 0.0)
            vx, vy = last_bounce(kinematic, contact, particle, conditions)
    return SweepState(particle.x, particle.y, vx, vy, 0, caught)


@inline
def _arrive(drops: Columns, row: Row, end: SweepState, box: Box) -> None:
    dx, dy = end.x - drops.x[row], end.y - drops.y[row]
    flags = drops.state[row]
    still = (
        dx == 0 and dy == 0 and end.vx == 0 and end.vy == 0 and end.contact == drops.contact[row]
    )
    asleep = still and flags == CANDIDATE and drops.vx[row] == 0 and drops.vy[row] == 0
    drops.x[row], drops.y[row], drops.vx[row], drops.vy[row] = end.x, end.y, end.vx, end.vy
    drops.step_x[row], drops.step_y[row] = dx, dy
    if end.caught != NOT_CAUGHT:
        drops.contact[row], drops.state[row] = end.caught, DRAINED
    elif not (box[0] <= end.x <= box[2] and box[1] <= end.y <= box[3]):
        drops.state[row] = ESCAPED
    elif flags & WET:  # `contact` holds its pressure
        drops.state[row] = WET
    else:
        drops.contact[row], drops.state[row] = end.contact, ASLEEP if asleep else 0


@kernel
def along_arcs(
    drops: Columns,
    rows: int,
    elapsed: int,
    field: ForceField,
    static: StaticColliders,
    kinematic: KinematicWalls,
    claims: Claims,
    part: int,
    parts: int,
) -> int:
    """The exact sweep. Returns the flags that it left; candidates that remain need the other."""
    batch, left = on_stack(_BATCH, np.int64), 0
    first, last = claim(claims, rows, part, parts)
    while first < last:
        count, first = _gather(drops, first, last, batch)
        if first >= last:
            first, last = claim(claims, rows, part, parts)
        for index in range(count):
            row = _next(drops, batch, index, count)
            if not drops.state[row] & WET:
                if len(static.grid.entries):
                    later = batch[Row(min(index + _AHEAD // 3, count - 1))]
                    _fetch_cells(drops, Row(later), static.grid, field.dt)
                start = _start(drops, row, elapsed, field, static)
                if not _near(kinematic, start, 0.0):
                    x, y, vx, vy, ax, ay, k, span = start
                    drop = SweepState(x, y, vx, vy, plain(drops.contact[row]), NOT_CAUGHT)
                    end = sweep_arcs(static, drop, ax, ay, k, span, field.dt)
                    _arrive(drops, row, end, static.escape_box)
            left |= drops.state[row]
    return left


@inline
def sweep_along_chords(
    drops: Columns,
    row: Row,
    elapsed: int,
    field: ForceField,
    static: StaticColliders,
    kinematic: KinematicWalls,
    mass: float,
) -> bool:
    """Sweep one candidate. Given its `mass`, it does so only if a kinematic segment is near."""
    start = _start(drops, row, elapsed, field, static)
    x, y, vx, vy, ax, ay, k, span = start
    wet = drops.state[row] & WET != 0
    if wet:  # its forces are applied, and if it was poured on a wall it lies on it
        particle = Particle(x, y, vx, vy, drops.step_x[row] + 0.0, drops.step_y[row] + 0.0)
        step, heading_x, heading_y = Step(1.0, 0.0, 0.0, 0.0, span), 0.0, 0.0
    else:
        particle = Particle(x, y, vx, vy, 0.0, 0.0)
        step, heading_x, heading_y = step_of(field.euler, k, span), vx, vy
    near = _near(kinematic, start, abs(particle.drift_x) + abs(particle.drift_y))
    if not near and not math.isnan(mass):
        return False
    conditions = Conditions(ax, ay, heading_x, heading_y, field.dt, field.euler, wet, near, mass)
    end = _by_chords(static, kinematic, particle, conditions, step, span)
    _arrive(drops, row, end, static.escape_box)
    return True


@kernel
def along_chords(
    drops: Columns,
    rows: int,
    elapsed: int,
    field: ForceField,
    static: StaticColliders,
    kinematic: KinematicWalls,
    claims: Claims,
    part: int,
    parts: int,
) -> int:
    """The sweep for Euler's step, for liquid, and near kinematic walls. Returns the flags left."""
    batch, left = on_stack(_BATCH, np.int64), 0
    first, last = claim(claims, rows, part, parts)
    while first < last:
        count, first = _gather(drops, first, last, batch)
        if first >= last:
            first, last = claim(claims, rows, part, parts)
        for index in range(count):
            row = _next(drops, batch, index, count)
            sweep_along_chords(drops, row, elapsed, field, static, kinematic, math.nan)
            left |= drops.state[row]
    return left
