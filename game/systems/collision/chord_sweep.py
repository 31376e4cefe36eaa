"""Continuous collision along straight legs: for Euler's step, liquid and kinematic walls."""

from game.numerics.intrinsics import plain
from game.numerics.jit import routine
from game.systems.collision.carrying import slide_from_corner
from game.systems.collision.contact_response import (
    AIRBORNE,
    Approach,
    Conditions,
    Contact,
    Particle,
    body_of,
    carried,
    hit_kinematic,
    hit_static,
    leg_of,
    placed,
    solid_edge,
    squeezed,
    steered,
    waiting,
)
from game.systems.collision.kinematic_walls import (
    KinematicWalls,
    Leg,
    first_kinematic_hit,
)
from game.systems.collision.recoil import note_drift
from game.systems.collision.static_colliders import (
    NOT_CAUGHT,
    Hit,
    Path,
    StaticColliders,
    catch,
    first_hit_outlined,
    wedged,
)
from game.systems.collision.time_of_impact import NEVER

MOST_HITS = 128  # in a stage; then the droplet waits, or is carried by the wall that moves


@routine
def sweep_chords(
    static: StaticColliders,
    kinematic: KinematicWalls,
    drop: Particle,
    conditions: Conditions,
    stage: int,
    done: float,
) -> tuple[Particle, Contact, int]:
    """Carry a droplet through the rest of one stage, or of the tick if no moving wall is near.

    Returns it, the last surface it settled against, and the drain bin that caught it.
    """
    length = conditions.dt / (len(kinematic.poses) - 1) if conditions.near else conditions.dt
    last, before = AIRBORNE, AIRBORNE
    crusher = plain(-1)  # a wall that has crushed this droplet, and passes through it
    carrier = plain(-1)  # the last moving segment that it touched
    body = plain(-1)  # the rigid body that this is an edge of
    thin = plain(-1)  # the last that it touched with no solid behind
    is_carried = False
    for hits in range(MOST_HITS + 2):
        time = (1 - done) * length
        if time <= 0:
            break
        spent = hits >= MOST_HITS
        leg = leg_of(drop, time, stage, done)
        if spent and carrier >= 0:
            carrier = thin if thin >= 0 and kinematic.records[carrier].solid else carrier
            drop = steered(body, drop, carried(kinematic, carrier, leg, time, conditions.dt))
            leg = slide_from_corner(kinematic, carrier, leg_of(drop, time, stage, done), crusher)
        elif spent:
            leg = Leg(drop.x, drop.y, 0.0, 0.0, stage, done)
            drop = waiting(drop, conditions, time) if hits == MOST_HITS else drop
        hit = first_hit_outlined(
            static, Path(leg.x, leg.y, leg.dx, leg.dy, 0.0, 0.0), static.planes
        )
        other = Hit(NEVER, -1, 0.0)
        if conditions.near and not (spent and carrier >= 0):
            other = first_kinematic_hit(kinematic, leg, crusher, plain(-1))

        s = min(min(hit.s, other.s), 1.0)
        drop = placed(drop, (leg.x + leg.dx * s, leg.y + leg.dy * s))
        if not conditions.wet:
            moment = (leg.dx * drop.vy - leg.dy * drop.vx) * s
            note_drift(kinematic.recoil, body, conditions.mass * moment)
        if len(static.drains):
            caught = catch(static.drains, Path(leg.x, leg.y, leg.dx * s, leg.dy * s, 0.0, 0.0))
            if caught != NOT_CAUGHT:
                return drop, last, caught
        done += (1 - done) * s
        time = (1 - done) * length
        if s == 1 or time <= 0 or (spent and carrier >= 0):
            break

        leg = leg_of(drop, time, stage, done)
        approach = Approach((stage + done) * length / conditions.dt, last)
        if other.s < hit.s:
            carrier, body = other.surface, body_of(kinematic, -other.surface - 1)
            thin = thin if kinematic.records[carrier].solid else carrier
            drop, contact = hit_kinematic(
                static, kinematic, other, drop, conditions, leg, time, approach
            )
        else:
            drop, contact = hit_static(static, hit, drop, conditions, approach)

        # Settling on one surface, then another, then the first again means a corner.
        cornered = contact.key != 0 and last.key != 0 and contact.key == before.key != last.key
        if contact.key > 0 and last.key > 0 and not conditions.wet:
            slow = (
                abs(drop.vx) + abs(drop.vy)
                <= (abs(conditions.ax) + abs(conditions.ay)) * conditions.dt
            )
            held = wedged(conditions.ax, conditions.ay, contact.nx, contact.ny, last.nx, last.ny)
            cornered |= slow and held
        free = drop
        if cornered and contact.key > 0 and last.key > 0:
            drop = Particle(drop.x, drop.y, 0.0, 0.0, 0.0, 0.0)
        elif cornered and contact.key < 0 and last.key < 0 and not is_carried:
            drop, is_carried = carried(kinematic, carrier, leg, time, conditions.dt), True
        elif cornered:
            drop, crushed = squeezed(drop, contact, last)
            solid = max(solid_edge(kinematic, contact.key), solid_edge(kinematic, last.key))
            if crushed and solid >= 0:  # it is let into a solid body, rather than through a hull
                crusher, carrier = kinematic.records[solid].wall, -1
            elif crushed and contact.key < 0 and last.key < 0:
                drop = carried(kinematic, carrier, leg, time, conditions.dt)
            elif crushed:
                crusher, carrier = kinematic.records[carrier].wall, -1
        if cornered and min(contact.key, last.key) < 0:
            drop = steered(
                max(body_of(kinematic, contact.key), body_of(kinematic, last.key)), free, drop
            )
        before, last = (AIRBORNE if cornered else last), contact
    return drop, last, NOT_CAUGHT
