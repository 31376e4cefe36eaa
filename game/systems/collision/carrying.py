"""How a droplet that cannot bounce its way clear goes along with a moving segment."""

from game.numerics.jit import inline, routine
from game.systems.collision.kinematic import (
    Leg,
    Movers,
    Stroke,
    first_mover_hit,
    normal_of,
    stroke_of,
)
from game.systems.collision.time_of_impact import SKIN


@inline
def ride(stroke: Stroke, x: float, y: float) -> tuple[float, float]:
    """The move of a point that is carried with the segment, as if glued to it."""
    square = stroke.ex * stroke.ex + stroke.ey * stroke.ey + 1e-300
    rx, ry = x - stroke.x, y - stroke.y
    along = (rx * stroke.ex + ry * stroke.ey) / square
    across = (ry * stroke.ex - rx * stroke.ey) / square
    return (
        stroke.dx + along * stroke.dex - across * stroke.dey,
        stroke.dy + along * stroke.dey + across * stroke.dex,
    )


@routine
def dodge(movers: Movers, carrier: int, leg: Leg, ghost: int) -> Leg:
    """A riding droplet's leg, ended further along its segment if another would pass over it.

    That happens in a corner that closes, as when a wall is reshaped. With no room left on the
    segment, the droplet is crushed and the leg stays as it is.
    """
    hit = first_mover_hit(movers, leg, ghost, carrier)
    if hit.surface < 0:
        return leg
    own = stroke_of(movers.poses, carrier, leg.stage, 1.0)
    other = stroke_of(movers.poses, hit.surface, leg.stage, 1.0)
    nx, ny = normal_of(other)
    x, y = leg.x + leg.dx, leg.y + leg.dy
    lacking = SKIN - hit.side * ((x - other.x) * nx + (y - other.y) * ny)
    share = lacking / (hit.side * (own.ex * nx + own.ey * ny))
    along = ((x - own.x) * own.ex + (y - own.y) * own.ey) / (own.ex * own.ex + own.ey * own.ey)
    if not (lacking > 0 and 0 <= along + share <= 1):
        return leg
    return Leg(leg.x, leg.y, leg.dx + share * own.ex, leg.dy + share * own.ey, leg.stage, leg.done)
