"""The sweep along straight legs: for Euler's step, for liquid, and beside moving walls."""

from game.numerics.intrinsics import plain
from game.numerics.jit import routine
from game.systems.collision.carrying import dodge
from game.systems.collision.contact_response import (
    AIRBORNE,
    Approach,
    Runner,
    Setting,
    Support,
    carried,
    hit_fixed,
    hit_moving,
    leg_of,
    placed,
    squeezed,
    waiting,
)
from game.systems.collision.kinematic import (
    Leg,
    Movers,
    first_mover_hit,
)
from game.systems.collision.static import (
    NOT_CAUGHT,
    Hit,
    Path,
    Surfaces,
    catch,
    cradled,
    first_hit_seldom,
)
from game.systems.collision.time_of_impact import NEVER

MOST_HITS = 128  # in a stage; then the droplet waits, or rides with the wall that moves


@routine
def sweep_chords(
    surfaces: Surfaces, movers: Movers, drop: Runner, setting: Setting, stage: int, done: float
) -> tuple[Runner, Support, int]:
    """Carry a droplet through the rest of one stage, or of the tick if no moving wall is near.

    Returns it, the last surface it settled against, and the drain bin that caught it.
    """
    length = setting.dt / (len(movers.poses) - 1) if setting.near else setting.dt
    last, before = AIRBORNE, AIRBORNE
    ghost = plain(-1)  # a wall that has crushed this droplet, and passes through it
    carrier = plain(-1)  # the last moving segment that it touched
    riding = False
    for hits in range(MOST_HITS + 2):
        time = (1 - done) * length
        if time <= 0:
            break
        spent = hits >= MOST_HITS
        leg = leg_of(drop, time, stage, done)
        if spent and carrier >= 0:
            drop = carried(movers, carrier, leg, time, setting.dt)
            leg = dodge(movers, carrier, leg_of(drop, time, stage, done), ghost)
        elif spent:
            leg = Leg(drop.x, drop.y, 0.0, 0.0, stage, done)
            drop = waiting(drop, setting, time) if hits == MOST_HITS else drop
        hit = first_hit_seldom(
            surfaces, Path(leg.x, leg.y, leg.dx, leg.dy, 0.0, 0.0), surfaces.planes
        )
        other = Hit(NEVER, -1, 0.0)
        if setting.near and not (spent and carrier >= 0):
            other = first_mover_hit(movers, leg, ghost, plain(-1))

        s = min(min(hit.s, other.s), 1.0)
        drop = placed(drop, (leg.x + leg.dx * s, leg.y + leg.dy * s))
        if len(surfaces.drains):
            caught = catch(surfaces.drains, Path(leg.x, leg.y, leg.dx * s, leg.dy * s, 0.0, 0.0))
            if caught != NOT_CAUGHT:
                return drop, last, caught
        done += (1 - done) * s
        time = (1 - done) * length
        if s == 1 or time <= 0 or (spent and carrier >= 0):
            break

        leg = leg_of(drop, time, stage, done)
        approach = Approach((stage + done) * length / setting.dt, last)
        if other.s < hit.s:
            carrier = other.surface
            drop, support = hit_moving(surfaces, movers, other, drop, setting, leg, time, approach)
        else:
            drop, support = hit_fixed(surfaces, hit, drop, setting, approach)

        # Settling on one surface, then another, then the first again means a corner.
        cornered = support.key != 0 and last.key != 0 and support.key == before.key != last.key
        if support.key > 0 and last.key > 0 and not setting.wet:
            slow = abs(drop.vx) + abs(drop.vy) <= (abs(setting.ax) + abs(setting.ay)) * setting.dt
            held = cradled(setting.ax, setting.ay, support.nx, support.ny, last.nx, last.ny)
            cornered |= slow and held
        if cornered and support.key > 0 and last.key > 0:
            drop = Runner(drop.x, drop.y, 0.0, 0.0, 0.0, 0.0)
        elif cornered and support.key < 0 and last.key < 0 and not riding:
            drop, riding = carried(movers, carrier, leg, time, setting.dt), True
        elif cornered:
            drop, crushed = squeezed(drop, support, last)
            if crushed and support.key < 0 and last.key < 0:
                drop = carried(movers, carrier, leg, time, setting.dt)
            elif crushed:
                ghost, carrier = movers.records[carrier].wall, -1
        before, last = (AIRBORNE if cornered else last), support
    return drop, last, NOT_CAUGHT
