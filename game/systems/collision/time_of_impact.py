"""Time of impact: when a path first touches a line or a segment.

A path runs from s = 0 to 1. Its height above the line, and its distance from each end of the
segment, are quadratics in s, so the test is exact for a parabola against a static wall and for a
straight path against a kinematic one.

Why nothing leaks: a path that would come within CORE of a segment stops, earlier along that same
path, at SKIN from it. Both dwarf rounding error, so the side a droplet is on is never in doubt;
and since a droplet is never pushed, only stopped short, one wall cannot put it through another.
"""

import math

from game.numerics.jit import inline, routine

SKIN = 1e-7  # m; where a droplet stops and rests
CORE = SKIN / 2  # m; also how far a segment reaches past its ends, which seals the joints
NEVER = 2.0  # an s beyond the end of any path
ROUNDING = 2e-15  # bounds the error of a height, relative to the coordinates it comes from

Quadratic = tuple[float, float, float]  # q0 + q1·s + q2·s²


@inline
def at(q: Quadratic, s: float) -> float:
    return q[0] + (q[1] + q[2] * s) * s


@inline
def descent(height: float, slope: float, curve: float) -> float:
    """The s at which a quadratic that starts at or above zero falls through it."""
    square = slope * slope - 4 * curve * height
    if slope < 0:
        return 2 * height / (math.sqrt(square) - slope) if square >= 0 else NEVER
    return (slope + math.sqrt(square)) / (-2 * curve) if curve < 0 else NEVER


@inline
def stays_clear(height: Quadratic) -> bool:
    """A quick, safe test: a parabola lies within the triangle of its ends and their tangents."""
    middle, end = height[0] + 0.5 * height[1], height[0] + height[1] + height[2]
    return min(height[0], min(middle, end)) > CORE or max(height[0], max(middle, end)) < -CORE


@inline
def plane_time_of_impact(height: Quadratic, noise: float) -> float:
    """The s at which a path enters a plane. One that starts behind counts as starting on it."""
    start = max(height[0], 0.0)
    slope, curve = height[1], height[2]
    lowest = start + slope + curve
    if 0 < -slope < 2 * curve:
        lowest = start - slope * slope / (4 * curve)
    return min(descent(start, slope, curve), 1.0) if lowest < -noise else NEVER


@inline
def _reaches(inside: Quadratic, enter: float, leave: float) -> bool:
    first = at(inside, enter)
    middle = first + (0.5 * inside[1] + inside[2] * enter) * (leave - enter)
    return max(first, max(middle, at(inside, leave))) >= -CORE


@routine
def segment_time_of_impact(
    height: Quadratic, from_a: Quadratic, from_b: Quadratic, noise: float
) -> tuple[float, float]:
    """(s, side): where the path must stop, and which side it is on: +1 left of a→b, −1 right.

    `from_a` and `from_b` measure inwards from the segment's ends. Side 0 means that the path
    starts on the segment itself, as when a droplet is born there.
    """
    on_line = abs(height[0]) <= noise
    if on_line and from_a[0] >= 0 and from_b[0] >= 0:
        return 0.0, 0.0
    # A descent within rounding error is let pass, but many add up: none may end below this.
    lowest = max(2 * noise, 0.01 * SKIN)
    turn = -0.5 * height[1] / height[2] if height[2] != 0 else 1.0
    if not 0 < turn < 1:
        turn = 1.0
    # Before and after its turn the height is monotonic, so each piece crosses at most once.
    for piece in range(1 if on_line else 0, 2 if turn < 1 else 1):
        begin, end = (0.0, turn) if piece == 0 else (turn, 1.0)
        first, last = at(height, begin), at(height, end)
        side = 1.0 if last < first else -1.0
        first, last = side * first, side * last
        if first <= 0 or last >= min(CORE, max(first - noise, min(first, lowest))):
            continue
        slope, curve = side * (height[1] + 2 * height[2] * begin), side * height[2]
        enter = min(begin + descent(first - CORE, slope, curve), end) if first > CORE else begin
        leave = min(begin + descent(first, slope, curve), end) if last < 0 else end
        if _reaches(from_a, enter, leave) and _reaches(from_b, enter, leave):
            stop = begin + descent(first - SKIN, slope, curve) if first > SKIN else begin
            return min(stop, enter), side
    return NEVER, 0.0
