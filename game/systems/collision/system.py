"""Moves the droplets that ForceSystem held back, along their whole path, bounce by bounce."""

import functools
import math
import operator
from typing import NamedTuple

import esper
import numpy as np
from numpy.typing import NDArray

from game.components import ASLEEP, DRAINED, ESCAPED, HELD, NEWBORN, WET, Columns
from game.numerics import threads
from game.numerics.integrators import Field, Step, longest_path, pull, steady_pull, step_of
from game.numerics.intrinsics import on_stack, plain, prefetch
from game.numerics.jit import inline, kernel
from game.numerics.rows import RUN, list_flagged, share_of
from game.scene.params import Box
from game.storage.droplets import DropletTable
from game.storage.parts import Parts
from game.storage.world import the
from game.systems.collision.arc_sweep import Travel, sweep_arcs
from game.systems.collision.chord_sweep import sweep_chords
from game.systems.collision.contact_response import Runner, Setting, rub
from game.systems.collision.kinematic import Movers, within_reach
from game.systems.collision.static import NOT_CAUGHT, Surfaces, put_back

Row = np.uint64  # unsigned, so that indexing need not allow for negative rows

_BATCH = 512  # most held droplets listed at a time
_AHEAD = 4


class CollisionSystem(esper.Processor):
    def process(self) -> None:
        parts, table = the(Parts), the(DropletTable)
        collide(table, parts.field_for(table), parts.surfaces, parts.movers)


def collide(table: DropletTable, field: Field, surfaces: Surfaces, movers: Movers) -> None:
    rows = len(table)
    args = (table.columns, rows, table.clock.elapsed, field, surfaces, movers)
    left = HELD if rows else 0
    for sweep in (along_chords,) if field.euler else (along_arcs, along_chords):
        if left & HELD:
            left = functools.reduce(operator.or_, threads.share(sweep, rows, *args), left - HELD)
    table.ending = bool(left & (DRAINED | ESCAPED))


@inline
def _gather(drops: Columns, start: int, last: int, batch: NDArray[np.int64]) -> tuple[int, int]:
    """List the next held rows from `start`. Returns how many, and the row to go on from."""
    count = plain(0)
    while start < last and count <= _BATCH - RUN:
        count = list_flagged(drops.state, start, min(start + RUN, last), HELD, batch, count)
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
    """A row of the batch. Held rows are scattered, so a later one is loaded during its sweep."""
    _fetch(drops, batch[Row(min(index + _AHEAD, count - 1))])
    return Row(batch[index])


class Start(NamedTuple):
    """A held droplet as its sweep begins."""

    x: float
    y: float
    vx: float
    vy: float
    ax: float
    ay: float
    k: float
    span: float  # s; less than a tick for a newborn


@inline
def _start(drops: Columns, row: Row, elapsed: int, field: Field, surfaces: Surfaces) -> Start:
    x, y = put_back(surfaces, drops.x[row], drops.y[row])
    vx, vy = drops.vx[row], drops.vy[row]
    if math.isnan(field.mass):
        ax, ay, k = pull(field, x, y, vx, vy, drops.mass[row], np.float64(drops.diameter[row]))
    else:
        ax, ay, k = steady_pull(field, field.mass)
    share = elapsed + 1 - drops.born[row] if drops.state[row] & NEWBORN else 1.0
    return Start(x, y, vx, vy, ax, ay, k, share * field.dt)


@inline
def _near(movers: Movers, start: Start, drift: float) -> bool:
    reach = longest_path(start.vx, start.vy, start.ax, start.ay, start.span) + drift * start.span
    return len(movers.records) > 0 and within_reach(movers, start.x, start.y, reach)


@inline
def _by_chords(
    surfaces: Surfaces,
    movers: Movers,
    runner: Runner,
    setting: Setting,
    step: Step,
    span: float,
) -> Travel:
    """Fly straight at the mean velocity of `step`, then add what is left of the tick's forces.

    For Euler's step nothing is left. For the exact one, a droplet that hits nothing ends just
    where, and as fast as, the closed form says.
    """
    ax, ay, vx, vy = setting.ax, setting.ay, runner.vx, runner.vy
    if span <= 0:
        return Travel(runner.x, runner.y, vx, vy, 0, NOT_CAUGHT)
    glide, fall = (step.keep, step.gain) if step.coast else (step.glide / span, step.fall / span)
    mean_x, mean_y = glide * vx + fall * ax, glide * vy + fall * ay
    runner = Runner(runner.x, runner.y, mean_x, mean_y, runner.drift_x, runner.drift_y)

    stages = len(movers.poses) - 1 if setting.near else 1
    begin = (1 - span / setting.dt) * stages
    stage = min(int(begin), stages - 1)
    drift_x, drift_y = runner.drift_x, runner.drift_y
    while True:
        done = max(begin - stage, 0.0)
        runner, support, caught = sweep_chords(surfaces, movers, runner, setting, stage, done)
        stage += 1
        if stage == stages or caught != NOT_CAUGHT:
            break
        runner = Runner(runner.x, runner.y, runner.vx, runner.vy, drift_x, drift_y)

    vx, vy = runner.vx, runner.vy
    if not step.coast:
        kept = step.keep / glide
        push = step.gain - kept * fall
        vx, vy = kept * vx + push * ax, kept * vy + push * ay
        if support.key != 0:
            vx, vy = rub(support, vx, vy, 0.0)
    return Travel(runner.x, runner.y, vx, vy, 0, caught)


@inline
def _arrive(drops: Columns, row: Row, end: Travel, fence: Box) -> None:
    dx, dy = end.x - drops.x[row], end.y - drops.y[row]
    flags = drops.state[row]
    still = (
        dx == 0 and dy == 0 and end.vx == 0 and end.vy == 0 and end.contact == drops.contact[row]
    )
    asleep = still and flags == HELD and drops.vx[row] == 0 and drops.vy[row] == 0
    drops.x[row], drops.y[row], drops.vx[row], drops.vy[row] = end.x, end.y, end.vx, end.vy
    drops.step_x[row], drops.step_y[row] = dx, dy
    if end.caught != NOT_CAUGHT:
        drops.contact[row], drops.state[row] = end.caught, DRAINED
    elif not (fence[0] <= end.x <= fence[2] and fence[1] <= end.y <= fence[3]):
        drops.state[row] = ESCAPED
    else:
        drops.contact[row], drops.state[row] = end.contact, ASLEEP if asleep else flags & WET


@kernel
def along_arcs(
    drops: Columns,
    rows: int,
    elapsed: int,
    field: Field,
    surfaces: Surfaces,
    movers: Movers,
    part: int,
    parts: int,
) -> int:
    """The exact sweep. Returns the flags that it left; those still held need the other sweep."""
    batch, left = on_stack(_BATCH, np.int64), 0
    first, last = share_of(rows, part, parts)
    while first < last:
        count, first = _gather(drops, first, last, batch)
        for index in range(count):
            row = _next(drops, batch, index, count)
            if not drops.state[row] & WET:
                start = _start(drops, row, elapsed, field, surfaces)
                if not _near(movers, start, 0.0):
                    x, y, vx, vy, ax, ay, k, span = start
                    drop = Travel(x, y, vx, vy, plain(drops.contact[row]), NOT_CAUGHT)
                    end = sweep_arcs(surfaces, drop, ax, ay, k, span, field.dt)
                    _arrive(drops, row, end, field.fence)
            left |= drops.state[row]
    return left


@kernel
def along_chords(
    drops: Columns,
    rows: int,
    elapsed: int,
    field: Field,
    surfaces: Surfaces,
    movers: Movers,
    part: int,
    parts: int,
) -> int:
    """The sweep for Euler's step, for liquid, and beside moving walls. Returns the flags left."""
    batch, left = on_stack(_BATCH, np.int64), 0
    first, last = share_of(rows, part, parts)
    while first < last:
        count, first = _gather(drops, first, last, batch)
        for index in range(count):
            row = _next(drops, batch, index, count)
            start = _start(drops, row, elapsed, field, surfaces)
            x, y, vx, vy, ax, ay, k, span = start
            wet = drops.state[row] & WET != 0
            if wet:  # its forces are applied, and if it was poured on a wall it lies on it
                runner = Runner(x, y, vx, vy, drops.step_x[row] + 0.0, drops.step_y[row] + 0.0)
                step, heading_x, heading_y = Step(1.0, 0.0, 0.0, 0.0, span), 0.0, 0.0
            else:
                runner = Runner(x, y, vx, vy, 0.0, 0.0)
                step, heading_x, heading_y = step_of(field.euler, k, span), vx, vy
            near = _near(movers, start, abs(runner.drift_x) + abs(runner.drift_y))
            setting = Setting(ax, ay, heading_x, heading_y, field.dt, field.euler, wet, near)
            _arrive(
                drops, row, _by_chords(surfaces, movers, runner, setting, step, span), field.fence
            )
            left |= drops.state[row]
    return left
