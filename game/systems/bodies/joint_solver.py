"""Joints as constraints, solved by sequential impulses.

Every joint is three rows of a Jacobian: two that are locked, and its axis, along which it may move
against a damper, a motor, friction and limits. An impulse along the axis comes with what the locked
rows need to stay put, so a motor at the end of a long arm converges at once.

| Joint  | Locked                  | Axis           |
| hinge  | x, y                    | the angle      |
| slider | across, the angle       | along          |
| spring | none                    | its length     |
| rod    | its length              | none           |
| grab   | x, y, by a soft spring  | the angle      |
"""

import math
from typing import Any

from game.numerics.functions import RADIANS
from game.numerics.intrinsics import plain
from game.numerics.jit import inline, routine
from game.scene.params import Vec
from game.storage.bodies import GRAB, HINGE, ROD, SLIDER, SPRING
from game.systems.bodies.contact_solver import RIGID, Softness, softness
from game.systems.bodies.shapes import turned

AXIS = 2  # its row
DAMPER, MOTOR, FRICTION, LOWER, UPPER = 2, 3, 4, 5, 6  # in `impulse`, after the locked rows

_GRAB_RATE = 2 * math.pi * 6  # rad/s of the spring by which the pointer pulls
_GRAB_DAMPING_RATIO = 0.8
_STOP_GIVE = 0.01  # of a joint's. It goes by one link's inertia, but a stop may hold a whole boom
_EXPLICIT = 0.1  # (ωh)² up to which a spring is integrated as a force, which keeps its energy


@inline
def _set_row(row: Any, nx: float, ny: float, arm_a: float, arm_b: float) -> None:
    row[0], row[1], row[2], row[3] = nx, ny, arm_a, arm_b


@inline
def _coupling(one: Any, other: Any, a: Any, b: Any) -> float:
    """The speed along one row that a unit impulse along the other gives."""
    linear = (a.inv_mass + b.inv_mass) * (one[0] * other[0] + one[1] * other[1])
    return float(linear + a.inv_inertia * one[2] * other[2] + b.inv_inertia * one[3] * other[3])


@inline
def speed_along(row: Any, a: Any, b: Any) -> float:
    linear = (b.vx - a.vx) * row[0] + (b.vy - a.vy) * row[1]
    return float(linear + b.omega * row[3] - a.omega * row[2])


@inline
def apply_impulse(row: Any, a: Any, b: Any, impulse: float) -> None:
    a.vx -= a.inv_mass * impulse * row[0]
    a.vy -= a.inv_mass * impulse * row[1]
    a.omega -= a.inv_inertia * impulse * row[2]
    b.vx += b.inv_mass * impulse * row[0]
    b.vy += b.inv_mass * impulse * row[1]
    b.omega += b.inv_inertia * impulse * row[3]


@inline
def _solved(joint: Any, give1: float, give2: float, first: float, second: float) -> Vec:
    """The impulses along the locked rows that give these speeds. A row that is unused gets none."""
    k11, k12, k22 = joint.k11 + give1, joint.k12, joint.k22 + give2
    determinant = k11 * k22 - k12 * k12
    if determinant > 0:
        return (k22 * first - k12 * second) / determinant, (
            k11 * second - k12 * first
        ) / determinant
    return first / k11 if k11 > 0 else 0.0, 0.0


@inline
def _set_masses(joint: Any, a: Any, b: Any) -> None:
    """The axis's mass is the Schur complement of the locked rows' 2 × 2 block."""
    first, second, axis = joint.rows[0], joint.rows[1], joint.rows[AXIS]
    joint.k11, joint.k12 = _coupling(first, first, a, b), _coupling(first, second, a, b)
    joint.k22 = _coupling(second, second, a, b)
    k1, k2 = _coupling(first, axis, a, b), _coupling(second, axis, a, b)
    joint.follow1, joint.follow2 = _solved(joint, 0.0, 0.0, k1, k2)
    k = _coupling(axis, axis, a, b) - joint.follow1 * k1 - joint.follow2 * k2
    joint.axis_mass = 1 / k if k > 0 else 0.0


@inline
def bulk_ease(row: Any, a: Any, b: Any) -> float:
    """A row's inverse mass by the whole bodies. Its own is huge at the end of a long, light arm."""
    if row[0] or row[1]:
        return float(a.inv_mass + b.inv_mass)
    return float((a.inv_inertia + b.inv_inertia) * row[3])


@routine
def refresh(joint: Any, a: Any, b: Any) -> None:
    """Find the rows, their errors and their masses for where the bodies are now."""
    ax, ay = turned(a, joint.ax, joint.ay)
    bx, by = turned(b, joint.bx, joint.by)
    x, y = b.x + bx - a.x, b.y + by - a.y  # both bodies are pushed here, at b's anchor
    dx, dy = x - ax, y - ay
    angle = (b.angle - a.angle) * RADIANS
    # The anchors go round in circles, so the errors change even at no speed along the rows.
    curve_x = a.omega * a.omega * ax - b.omega * b.omega * bx
    curve_y = a.omega * a.omega * ay - b.omega * b.omega * by
    rows, errors, curves = joint.rows, joint.errors, joint.curves
    for row in range(3):
        _set_row(rows[row], 0.0, 0.0, 0.0, 0.0)
        errors[row] = curves[row] = 0.0
    if joint.kind == HINGE or joint.kind == GRAB:
        _set_row(rows[0], 1.0, 0.0, -y, -by)
        _set_row(rows[1], 0.0, 1.0, x, bx)
        _set_row(rows[AXIS], 0.0, 0.0, 1.0, 1.0)
        errors[0], errors[1], errors[AXIS], curves[0], curves[1] = dx, dy, angle, curve_x, curve_y
    elif joint.kind == SLIDER:
        tx, ty = turned(a, joint.tx, joint.ty)
        _set_row(rows[0], -ty, tx, x * tx + y * ty, 0.0)
        _set_row(rows[1], 0.0, 0.0, 1.0, 1.0)
        _set_row(rows[AXIS], tx, ty, x * ty - y * tx, 0.0)
        errors[0], errors[1], errors[AXIS] = dy * tx - dx * ty, angle, dx * tx + dy * ty
    else:
        row, length = 0 if joint.kind == ROD else AXIS, math.sqrt(dx * dx + dy * dy)
        nx, ny = (dx / length, dy / length) if length > 0 else (0.0, 1.0)
        _set_row(rows[row], nx, ny, x * ny - y * nx, bx * ny - by * nx)
        swing = (b.vy + b.omega * bx - a.vy - a.omega * ax) * nx
        swing -= (b.vx - b.omega * by - a.vx + a.omega * ay) * ny
        errors[row] = length - joint.length
        curves[row] = curve_x * nx + curve_y * ny + swing * swing / max(length, joint.length, 1e-9)
    _set_masses(joint, a, b)


@inline
def _is_stiff(joint: Any, h: float) -> bool:
    return bool(joint.stiffness * h * h > _EXPLICIT * joint.axis_mass)


@inline
def _is_slack(joint: Any) -> bool:
    return bool(joint.slack and joint.errors[AXIS] < 0)


@inline
def _along_axis(impulses: Any) -> float:
    driven = impulses[DAMPER] + impulses[MOTOR] + impulses[FRICTION]
    return float(driven + impulses[LOWER] + impulses[UPPER])


@routine
def warm_start(joint: Any, a: Any, b: Any, share: float, h: float, span: float) -> None:
    """Apply a share of the last sub-step's impulses, and a soft spring's pull for `span`."""
    pulls = joint.kind == SPRING and not _is_stiff(joint, h) and not _is_slack(joint)
    joint.pull = -joint.stiffness * joint.errors[AXIS] * span if pulls else 0.0
    joint.total[DAMPER] += joint.pull
    apply_impulse(joint.rows[0], a, b, share * joint.impulse[0])
    apply_impulse(joint.rows[1], a, b, share * joint.impulse[1])
    apply_impulse(joint.rows[AXIS], a, b, share * _along_axis(joint.impulse) + joint.pull)


@inline
def _correction(joint: Any, row: int, soft: Softness, h: float) -> float:
    """The speed that undoes a row's error. It is capped, so a joint made far off does not fling."""
    if soft.rate == 0:
        return 0.0
    fastest = math.inf if joint.kind == GRAB else joint.pace / h
    speed = min(max(soft.rate * joint.errors[row], -fastest), fastest)
    return float(speed + 0.5 * h * joint.curves[row])


@inline
def _solve_locked(joint: Any, a: Any, b: Any, soft: Softness, h: float, most: float) -> None:
    aims, gives, impulses = joint.aims, joint.gives, joint.impulse
    for row in range(2):
        aims[row] = -_correction(joint, row, soft, h)
        gives[row] = soft.give * bulk_ease(joint.rows[row], a, b)
    lack1 = aims[0] - speed_along(joint.rows[0], a, b) - gives[0] * impulses[0]
    lack2 = aims[1] - speed_along(joint.rows[1], a, b) - gives[1] * impulses[1]
    more = _solved(joint, gives[0], gives[1], lack1, lack2)
    first, second = impulses[0] + more[0], impulses[1] + more[1]
    size = math.sqrt(first * first + second * second)
    if size > most:
        first, second = first * most / size, second * most / size
    apply_impulse(joint.rows[0], a, b, first - impulses[0])
    apply_impulse(joint.rows[1], a, b, second - impulses[1])
    impulses[0], impulses[1] = first, second


@routine
def _drive(
    joint: Any, a: Any, b: Any, at: int, speed: float, give: float, low: float, high: float
) -> None:
    """Bring the axis to `speed` by the impulse `at`, which stays from `low` to `high`.

    If that is enough, it is the axis's `holder`.
    """
    row, impulses = joint.rows[AXIS], joint.impulse
    wanted = (impulses[at] + joint.axis_mass * (speed - speed_along(row, a, b))) / (1 + give)
    if low < wanted < high and joint.axis_mass > 0:
        joint.holder, joint.least, joint.most = at, low, high
        joint.aims[AXIS], joint.gives[AXIS] = speed, give / joint.axis_mass
    change = min(max(wanted, low), high) - impulses[at]
    impulses[at] += change
    apply_impulse(row, a, b, change)
    for locked, follow in enumerate((joint.follow1, joint.follow2)):
        impulses[locked] -= follow * change
        apply_impulse(joint.rows[locked], a, b, -follow * change)


@inline
def _damp(joint: Any, a: Any, b: Any, h: float, span: float) -> None:
    """Backward Euler for the damper, and for a spring that is too stiff to be a force."""
    stiffness = joint.stiffness if _is_stiff(joint, h) else 0.0
    resistance = (joint.damping + stiffness * h) * span
    if resistance == 0 and joint.impulse[DAMPER] != 0:  # the spring is no longer stiff
        _drive(joint, a, b, plain(DAMPER), 0.0, 0.0, 0.0, 0.0)
    elif resistance > 0:
        speed = -stiffness * span * joint.errors[AXIS] / resistance
        low, high = 0.0 if _is_slack(joint) else -math.inf, -joint.pull if joint.slack else math.inf
        give = joint.axis_mass / resistance
        _drive(joint, a, b, plain(DAMPER), speed, give, low, high)


@inline
def _gap(joint: Any, at: int) -> float:
    """How far the axis is from its LOWER or UPPER limit."""
    error = joint.errors[AXIS]
    return float(error - joint.lower if at == LOWER else joint.upper - error)


@inline
def _least_parting(joint: Any, gap: float, soft: Softness, h: float) -> float:
    """The speed away from a limit: an open gap may just close, and an overrun is undone."""
    return -gap / h if gap > 0 else float(min(-gap * soft.rate, joint.pace / h))


@inline
def _limit(joint: Any, a: Any, b: Any, at: int, soft: Softness, h: float) -> None:
    gap = _gap(joint, at)
    if gap < math.inf:
        speed = (1.0 if at == LOWER else -1.0) * _least_parting(joint, gap, soft, h)
        speed -= 0.5 * h * joint.curves[AXIS] if soft.rate else 0.0
        low, high = (0.0, math.inf) if at == LOWER else (-math.inf, 0.0)
        give = 0.0 if gap > 0 else soft.give * (1.0 if joint.slack else _STOP_GIVE)
        _drive(joint, a, b, at, speed, give, low, high)


@inline
def _motor_speed(joint: Any, soft: Softness, h: float) -> float:
    """A motor asks for no more than the limits allow, or the two would wind each other up."""
    least = _least_parting(joint, _gap(joint, LOWER), soft, h)
    return float(min(max(joint.speed, least), -_least_parting(joint, _gap(joint, UPPER), soft, h)))


@routine
def solve(joint: Any, a: Any, b: Any, soft: Softness, h: float, span: float) -> None:
    """One iteration. It updates `impulse`, which is what the joint has given in `span` seconds.

    Springs and dampers act only in the soft pass, since the rigid one would count them again.
    """
    if joint.kind == GRAB:
        if soft != RIGID:
            spring = softness(_GRAB_RATE * h, _GRAB_DAMPING_RATIO, h, span)
            _solve_locked(joint, a, b, spring, h, joint.strongest * span)
            _damp(joint, a, b, h, span)
        return
    joint.holder = 0
    _solve_locked(joint, a, b, soft, h, math.inf)
    if soft != RIGID:
        _damp(joint, a, b, h, span)
    motor = MOTOR, _motor_speed(joint, soft, h), joint.strongest
    for at, speed, most in ((FRICTION, 0.0, joint.friction), motor):
        if most > 0:
            _drive(joint, a, b, at, speed, 0.0, -most * span, most * span)
    for at in range(LOWER, UPPER + 1):
        _limit(joint, a, b, at, soft, h)


@inline
def tally(joint: Any, a: Any, b: Any, h: float) -> None:
    """Add a sub-step to the tick's impulses, and to the work done on the damper and friction."""
    for at in range(len(joint.impulse)):
        joint.total[at] += joint.impulse[at]
    speed = 0.0 if _is_slack(joint) else speed_along(joint.rows[AXIS], a, b)
    joint.work += joint.damping * speed * speed * h + abs(joint.impulse[FRICTION] * speed)
