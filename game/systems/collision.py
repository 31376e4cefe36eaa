"""Moves the droplets that ForceSystem held back, along their whole path, bounce by bounce."""

import esper
import numpy as np

from game.components import ASLEEP, DRAINED, HELD, NEWBORN, WET, Columns
from game.numerics import threads
from game.numerics.arcs import Travel, sweep_arcs
from game.numerics.chords import Runner, Setting, rub, sweep_chords
from game.numerics.flight import Field, Step, longest_path, pull, step_of
from game.numerics.jit import inline, kernel
from game.numerics.movers import Movers, within_reach
from game.numerics.rows import any_flag, share_of
from game.numerics.surfaces import NOT_CAUGHT, Surfaces, put_back
from game.storage.droplets import DropletTable
from game.storage.parts import Parts
from game.storage.world import the

_RUN = 32  # rows that are looked over at once for a held droplet


class CollisionSystem(esper.Processor):
    def process(self) -> None:
        parts, table = the(Parts), the(DropletTable)
        if rows := len(table):
            obstacles = (parts.field, parts.surfaces, parts.movers)
            threads.share(collide, rows, table.columns, rows, table.clock.elapsed, *obstacles)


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
def _travel(
    drops: Columns, row: int, span: float, field: Field, surfaces: Surfaces, movers: Movers
) -> Travel:
    x, y = put_back(surfaces, drops.x[row], drops.y[row])
    vx, vy = drops.vx[row], drops.vy[row]
    ax, ay, k = pull(field, x, y, vx, vy, drops.mass[row], np.float64(drops.diameter[row]))
    wet = drops.state[row] & WET != 0
    drift_x = np.float64(drops.step_x[row]) if wet else 0.0
    drift_y = np.float64(drops.step_y[row]) if wet else 0.0

    near = False
    if len(movers.records):
        reach = longest_path(vx, vy, ax, ay, span) + (abs(drift_x) + abs(drift_y)) * span
        near = within_reach(movers, x, y, reach)
    if not (wet or near or field.euler):
        drop = Travel(x, y, vx, vy, np.int64(drops.contact[row]), NOT_CAUGHT)  # type: ignore[arg-type]
        return sweep_arcs(surfaces, drop, ax, ay, k, span, field.dt)
    step = Step(1.0, 0.0, 0.0, 0.0, span) if wet else step_of(field.euler, k, span)
    heading = (0.0, 0.0) if wet else (vx, vy)  # liquid poured on a wall lies on it
    setting = Setting(ax, ay, heading[0], heading[1], field.dt, field.euler, wet, near)
    return _by_chords(surfaces, movers, Runner(x, y, vx, vy, drift_x, drift_y), setting, step, span)


@inline
def _arrive(drops: Columns, row: int, end: Travel) -> None:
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
    else:
        drops.contact[row], drops.state[row] = end.contact, ASLEEP if asleep else flags & WET


@kernel
def collide(
    drops: Columns,
    rows: int,
    elapsed: int,
    field: Field,
    surfaces: Surfaces,
    movers: Movers,
    part: int,
    parts: int,
) -> None:
    first, last, _ = share_of(rows, part, parts)
    for start in range(first, last, _RUN):
        stop = min(start + _RUN, last)
        if not any_flag(drops.state[start:stop], HELD):
            continue
        for row in range(start, stop):
            if drops.state[row] & HELD:
                share = elapsed + 1 - drops.born[row] if drops.state[row] & NEWBORN else 1.0
                _arrive(drops, row, _travel(drops, row, share * field.dt, field, surfaces, movers))
