"""How a droplet that cannot bounce its way clear goes along with a kinematic segment."""

from game.numerics.jit import inline, routine
from game.systems.collision.kinematic_walls import (
    KinematicWalls,
    Leg,
    SweptSegment,
    first_kinematic_hit,
    normal_of,
    swept_segment,
)
from game.systems.collision.time_of_impact import SKIN


@inline
def carried_move(swept: SweptSegment, x: float, y: float) -> tuple[float, float]:
    """The move of a point that is carried with the segment, as if glued to it."""
    square = swept.ex * swept.ex + swept.ey * swept.ey + 1e-300
    rx, ry = x - swept.x, y - swept.y
    along = (rx * swept.ex + ry * swept.ey) / square
    across = (ry * swept.ex - rx * swept.ey) / square
    return (
        swept.dx + along * swept.dex - across * swept.dey,
        swept.dy + along * swept.dey + across * swept.dex,
    )


@routine
def slide_from_corner(kinematic: KinematicWalls, carrier: int, leg: Leg, crusher: int) -> Leg:
    """A carried droplet's leg, ended further along its segment if another would pass over it.

    That happens in a corner that closes, as when a wall is reshaped. With no length left on the
    segment, the droplet is crushed and the leg stays as it is.
    """
    hit = first_kinematic_hit(kinematic, leg, crusher, carrier)
    if hit.surface < 0:
        return leg
    own = swept_segment(kinematic.poses, carrier, leg.stage, 1.0)
    other = swept_segment(kinematic.poses, hit.surface, leg.stage, 1.0)
    nx, ny = normal_of(other)
    x, y = leg.x + leg.dx, leg.y + leg.dy
    lacking = SKIN - hit.side * ((x - other.x) * nx + (y - other.y) * ny)
    share = lacking / (hit.side * (own.ex * nx + own.ey * ny))
    along = ((x - own.x) * own.ex + (y - own.y) * own.ey) / (own.ex * own.ex + own.ey * own.ey)
    if not (lacking > 0 and 0 <= along + share <= 1):
        return leg
    return Leg(leg.x, leg.y, leg.dx + share * own.ex, leg.dy + share * own.ey, leg.stage, leg.done)
